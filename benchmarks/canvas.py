"""The canvas on a large graph: python -m benchmarks.canvas FOLDER

The folder holds qmatrix.csv and prerequisites.csv.
"""

import sys
import time
from itertools import pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

from PySide6.QtCore import QEventLoop, QPoint, QSettings, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.bench import print_table
from cdm_desktop.domain.edits.assessment_edits import new_project
from cdm_desktop.gui.prerequisites.picture import KINDS
from cdm_desktop.gui.shell.window import MainWindow
from cdm_desktop.gui.widgets.theme import LIGHT, apply_theme
from cdm_desktop.jobs.load import load_prerequisites, load_qmatrix
from cdm_desktop.jobs.workers import Workers

LEFT = Qt.MouseButton.LeftButton


def timed(title, act, finished=lambda: True):
    """How long it takes with its drawing, and the longest that the window is deaf meanwhile."""
    loop, timer, ticks, settled = QEventLoop(), QTimer(interval=2), [time.perf_counter()], []

    def tick():
        ticks.append(time.perf_counter())
        settled.append(finished())
        if sum(settled) == 3:
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    act()
    loop.exec()
    return title, ticks[-1] - ticks[0], max(b - a for a, b in pairwise(ticks))


def drag(step, view):
    busiest = max(step.scene.skills, key=lambda name: sum(name in arrow for arrow in step.scene.arrows))
    viewport, point = step.canvas.viewport(), step.canvas.mapFromScene(step.scene.skills[busiest].pos())
    yield timed(f"Select, {view}", lambda: QTest.mousePress(viewport, LEFT, pos=point))
    frames = []
    for _ in range(30):
        point += QPoint(-4, 3)
        started = time.perf_counter()
        QTest.mouseMove(viewport, point)
        QApplication.processEvents()
        QApplication.processEvents()
        frames.append(time.perf_counter() - started)
    yield f"Drag, {view} (median frame)", median(frames), max(frames)
    yield timed(f"Drop, {view}", lambda: QTest.mouseRelease(viewport, LEFT, pos=point))
    step.canvas.reveal(step.scene.skills[busiest])


def main(folder: Path, scratch: Path) -> None:
    apply_theme(QApplication([]), LIGHT)
    test = load_prerequisites(
        load_qmatrix(new_project(), folder / "qmatrix.csv"), folder / "prerequisites.csv"
    )
    window = MainWindow(QSettings(str(scratch / "settings.ini"), QSettings.Format.IniFormat), Workers())
    window.resize(1366, 768)
    window.show()
    window.document.replace(test)
    timed("", QApplication.processEvents)
    step = window.prerequisites
    (tidy,) = (action for action in step.editor.actions() if action.text() == "Tidy")
    rows = [timed("First layout", lambda: window.go_to(step), lambda: bool(step.scene.skills))]
    rows += [*drag(step, "whole graph"), *drag(step, "close up")]
    rows.append(timed("Tidy", tidy.trigger, lambda: not window.runner.busy))
    for suffix, export in zip(KINDS, step.exports.actions()[1:], strict=True):
        with patch.object(window.services.chooser, "new", return_value=scratch / f"graph{suffix}"):
            rows.append(timed(f"Export as {KINDS[suffix]}", export.trigger, lambda: not window.runner.busy))
    title = f"{len(test.skills)} skills, {len(test.prerequisites.arrows)} arrows"
    print_table(title, ["", "Seconds", "Longest pause"], [(t, f"{a:.3f}", f"{b:.3f}") for t, a, b in rows])
    window.document.mark_saved(window.document.project, None)
    window.close()


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(temporary))
