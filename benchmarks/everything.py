"""Each feature through each door, at two sizes, with time, peak memory and the window's longest pause.

Usage: python -m benchmarks.everything [--students 300 3000] [--doors window cdm Python]
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import cdm_desktop
from benchmarks.bench import Cost, assessment, measured, print_table, shared
from benchmarks.reports import CDM, write_test
from cdm_desktop.domain.results.method import METHODS

MOST_GROWTH, LONGEST_PAUSE = 1.2, 0.2
"""Twelve times the cost for ten times the students, and seconds."""
REPORTS = ("office", "schools", "classes", "families")


@dataclass(frozen=True)
class Timing:
    feature: str
    cost: Cost
    pause: float | None = None


def call(feature: str, act: Callable[[], object], own: bool = True) -> Timing:
    with measured(own) as cost:
        act()
    return Timing(feature, cost)


def command(folder: Path, feature: str, *arguments: str) -> Timing:
    run = partial(subprocess.run, [*CDM, *arguments], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return call(feature, run, own=False)


def diagnosing(out: Path) -> list[str]:
    return ["diagnose", "responses.csv", "--qmatrix", "qmatrix.csv", "--out", str(out)]


def through_python(folder: Path) -> Iterator[Timing]:
    start = [sys.executable, "-c", "from cdm_desktop import diagnose"]
    yield call("Start", partial(subprocess.run, start, check=True), own=False)
    responses, qmatrix = assessment(str(folder))
    scores = responses[qmatrix.index]
    cdm_desktop.diagnose(scores[:30], qmatrix)  # or the first method would pay for the imports
    for method, choice in METHODS.items():
        title = choice.title
        yield call(title, partial(cdm_desktop.diagnose, scores, qmatrix, method=method))
    fitted, late = (
        cdm_desktop.diagnose(scores, qmatrix),
        cdm_desktop.simulate(qmatrix, len(scores), seed=1)[0],
    )
    yield call("Score as many again", lambda: fitted.score(late).mastery)


def through_cdm(folder: Path) -> Iterator[Timing]:
    run, project = partial(command, folder), "out/project.cdm"
    yield run("Diagnose, no checks", *diagnosing(folder / "unchecked"), "--no-checks")
    yield run("Diagnose", *diagnosing(folder / "out"))
    yield run("Score with a model", "score", project, "responses.csv", "--out", "scored", "--no-checks")
    yield run("All reports", "report", project, "--out", "reports", "--accept-keys")


def through_window(folder: Path) -> Iterator[Timing]:
    # Qt is imported here, so that the other doors' memory leaves it out.
    with measured() as cost:
        from PySide6.QtCore import QSettings
        from PySide6.QtWidgets import QApplication

        from benchmarks.window import actions, timed
        from cdm_desktop.gui.shell.application import show_window
        from cdm_desktop.gui.widgets.theme import LIGHT, apply_theme
        from cdm_desktop.reports.order import Order

        apply_theme(QApplication([]), LIGHT)
        window = show_window(QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat))
        QApplication.processEvents()
    yield Timing("Start", cost)

    def rows() -> Iterator[list[str]]:
        yield from actions(window, [folder / "responses.csv", folder / "qmatrix.csv"], folder)
        step = window.reports
        yield ["Go to Reports", *timed(window, partial(window.go_to, step), step._write_button.isEnabled)]
        for kind in REPORTS:
            order = Order(**{each: each == kind for each in REPORTS})
            yield [f"Report: {kind}", *timed(window, partial(step._write_into, folder / kind, order))]

    try:
        remaining = rows()
        while True:
            with measured() as cost:
                row = next(remaining, None)
            if row is None:
                return
            yield Timing(row[0], Cost(float(row[1]), cost.peak_bytes), float(row[2]))
    finally:
        window.document.mark_saved(window.document.project, None)
        window.close()


DOORS = {"window": through_window, "cdm": through_cdm, "Python": through_python}


def collect(door: str, folder: Path) -> list[Timing]:
    return list(DOORS[door](folder))


def afresh(door: str, students: int) -> list[Timing]:
    """In a new process and on new files, so that nothing is cached."""
    with TemporaryDirectory() as name, ProcessPoolExecutor(1, get_context("spawn")) as process:
        write_test(students, Path(name))
        return process.submit(collect, door, Path(name)).result()


def compared(small: Timing, large: Timing, growth: float) -> list[object]:
    slower = large.cost.seconds / small.cost.seconds
    larger = large.cost.peak_bytes / small.cost.peak_bytes
    pause = max(small.pause or 0, large.pause or 0)
    flags = ["growth"] * (max(slower, larger) > MOST_GROWTH * growth) + ["pause"] * (pause > LONGEST_PAUSE)
    ratios, paused = f"{slower:.1f}×, {larger:.1f}×", f"{pause:.2f} s" if pause else ""
    return [small.feature, small.cost, large.cost, ratios, paused, ", ".join(flags)]


def guides() -> Iterator[list[object]]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_test(30, folder)
        for timing, guide in (
            (command(folder, "cdm --help", "--help"), 0.3),
            (command(folder, "cdm diagnose, a class of 30", *diagnosing(folder / "class")), 2),
            (command(shared("data/ecpe"), "cdm diagnose, ECPE", *diagnosing(folder / "ecpe")), 5),
        ):
            yield [timing.feature, timing.cost, f"{guide} s", "time" * (timing.cost.seconds > guide)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", nargs=2, type=int, default=[300, 3_000])
    parser.add_argument("--doors", nargs="*", choices=DOORS, default=list(DOORS))
    options = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    few, many = options.students
    print_table("The guides", ["Command", "Cost", "Guide", "Over"], guides())
    print_table(
        "40 questions and 8 skills; memory is over all processes",
        ["Door", "Feature", f"{few:,} students", f"{many:,}", "Time, memory", "Longest pause", "Over"],
        (
            [door, *compared(small, large, many / few)]
            for door in options.doors
            for small, large in zip(afresh(door, few), afresh(door, many), strict=True)
        ),
    )


if __name__ == "__main__":
    main()
