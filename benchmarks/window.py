"""The real window, offscreen, on large projects: each action's time and the event loop's longest pause.

Usage: python -m benchmarks.window
"""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication

import cdm_desktop
from benchmarks.bench import print_table, shared, thirty_questions
from cdm_desktop.gui.shell.application import show_window
from cdm_desktop.gui.shell.window import MainWindow
from cdm_desktop.gui.widgets.theme import LIGHT, apply_theme

TICK_MS = 5
SETTLING_TICKS = 5
"""An action's painting comes after its end, and belongs to it."""


def timed(
    window: MainWindow, act: Callable[[], object], until: Callable[[], bool] = lambda: True
) -> list[str]:
    loop, timer = QEventLoop(), QTimer(interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)
    started = last = time.perf_counter()
    longest, settled = 0.0, 0

    def tick() -> None:
        nonlocal last, longest, settled
        now = time.perf_counter()
        last, longest = now, max(longest, now - last)
        settled = settled + 1 if until() and not window.runner.busy else 0
        if settled == SETTLING_TICKS or window.problem.isVisible():
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    act()
    loop.exec()
    timer.stop()
    if window.problem.isVisible():
        raise SystemExit(window.problem.text.text())
    return [f"{last - started:.2f}", f"{longest:.3f}"]


def actions(window: MainWindow, files: list[Path], folder: Path) -> Iterator[list[str]]:
    results, history, run = window.results, window.document.history, partial(timed, window)
    window.files.new()
    for step, path in zip(window.steps, files, strict=False):
        yield [f"Go to {step.title}", *run(partial(window.go_to, step))]
        yield [f"Load {step.title.lower()}", *run(partial(step.take_files, [path]))]
    window.go_to(results)
    results.diagnose()
    QTimer.singleShot(150, loop := QEventLoop(), loop.quit)
    loop.exec()
    yield ["Cancel a fit", *run(window.runner.cancel)]
    yield ["Fit", *run(results.diagnose)]
    yield ["Show the results", *run(lambda: None, results.tabs.isVisible)]
    yield ["Show the students", *run(partial(results.tabs.setCurrentWidget, results.students))]
    table, pages = results.students.table, iter(range(1, 31))

    def scroll() -> bool:
        if page := next(pages, 0):
            for bar in (table.verticalScrollBar(), table.horizontalScrollBar()):
                bar.setValue(bar.maximum() * page // 30)
            table.viewport().repaint()
        return not page

    yield ["Scroll 30 pages", *run(lambda: None, scroll)]
    yield ["Sort by a skill", *run(partial(table.sortByColumn, 4, Qt.SortOrder.DescendingOrder))]
    yield ["Search", *run(partial(results.students.search.setText, "1"))]
    yield ["Clear the search", *run(results.students.search.clear)]
    yield ["Select all", *run(table.selectAll)]
    yield ["Show one student", *run(partial(results.students.opened.emit, 9))]
    yield ["Show the groups", *run(partial(results.tabs.setCurrentWidget, results.groups))]
    yield ["Undo", *run(history.undo)]
    yield ["Redo", *run(history.redo, results.tabs.isVisible)]
    with patch.object(window.services.chooser, "new", return_value=folder / "project.cdm"):
        yield ["Save", *run(window.files.save)]
    window.files.new()
    yield ["Open", *run(partial(window.files.open, folder / "project.cdm"), results.tabs.isVisible)]
    for step in window.steps[:3]:
        yield [f"Revisit {step.title}", *run(partial(window.go_to, step))]


def simulated(folder: Path) -> list[Path]:
    qmatrix = thirty_questions()
    responses = cdm_desktop.simulate(qmatrix, 100_000, model="gdina", correlation=0.3)[0]
    responses.astype("int8").to_csv(folder / "responses.csv")
    qmatrix.to_csv(folder / "qmatrix.csv")
    return [folder / "responses.csv", folder / "qmatrix.csv"]


def junyi(folder: Path) -> list[Path]:
    return [shared(f"data/junyi/{name}.csv") for name in ("train", "qmatrix", "prerequisites")]


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    apply_theme(QApplication([]), LIGHT)
    for title, make in (("100,000 students × 30 questions", simulated), ("Junyi, 734 skills", junyi)):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            files = make(folder)
            window = show_window(QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat))
            window.resize(1366, 768)
            print_table(title, ["Action", "Seconds", "Longest pause"], actions(window, files, folder))
            window.close()


if __name__ == "__main__":
    main()
