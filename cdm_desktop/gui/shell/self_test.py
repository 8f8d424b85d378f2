"""`cdm-desktop --self-test FOLDER`: tries each part of an installed program, and writes down how it went."""

import json
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
from PySide6.QtCore import QEventLoop, QSettings
from PySide6.QtWidgets import QApplication

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.assessment_edits import new_project
from cdm_desktop.domain.resources import resource
from cdm_desktop.domain.results.diagnosis import Diagnosis
from cdm_desktop.domain.task import Task
from cdm_desktop.engine import fitting
from cdm_desktop.gui.shell.window import MainWindow
from cdm_desktop.importing.responses.reader import read_responses
from cdm_desktop.jobs.files import save_project
from cdm_desktop.jobs.report import write_reports
from cdm_desktop.jobs.simulate import simulate_fitted
from cdm_desktop.jobs.workers import LARGE_JOB, Workers

PATIENCE_SECONDS = 120


def self_test(folder: Path) -> bool:
    """Say whether every part works. The details go to a file, since a windowed program has no console."""
    folder.mkdir(parents=True, exist_ok=True)
    summary: dict[str, object] = {"passed": False}
    seconds: dict[str, float] = {}
    started = time.perf_counter()
    try:
        # Settings of its own, so that it leaves the user's alone.
        settings = QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat)
        with closing(MainWindow(settings, Workers())) as window, Workers(2) as workers:
            try:
                for part in _parts(window, workers, folder):
                    seconds[part], started = round(time.perf_counter() - started, 2), time.perf_counter()
                summary = {"passed": True}
            finally:
                window.grab().save(str(folder / "window.png"))
                window.document.mark_saved(window.document.project, None)
    except Exception:
        summary["failure"] = traceback.format_exc()
    (folder / "self-test.json").write_text(json.dumps(summary | {"seconds": seconds}, indent=2), "utf-8")
    return bool(summary["passed"])


def _parts(window: MainWindow, workers: Workers, folder: Path) -> Iterator[str]:
    document = window.document

    def until(done: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while window.runner.busy or not done():
            _require(not window.problem.isVisible(), window.problem.text.text())
            _require(time.monotonic() < deadline, "The window did not get there in time.")
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.AllEvents, 50)
            time.sleep(0.01)

    window.show()
    until(window.windowHandle().isExposed)
    yield "Open the window"

    sample = pd.read_csv(resource("sample", "responses.csv"), dtype={"Student ID": str})
    sample.to_excel(folder / "responses.xlsx", index=False)
    window.files.new()
    window.responses.take_files([folder / "responses.xlsx"])
    until(lambda: document.test.responses)
    window.skills.take_files([resource("sample", "qmatrix.csv")])
    until(lambda: document.test.qmatrix)
    window.prerequisites.take_files([resource("sample", "prerequisites.csv")])
    until(lambda: document.test.prerequisites.arrows)
    _require(document.test.inputs()[0].students.names == tuple(sample["Name"]), "The names were misread.")
    yield "Import a workbook"

    # The libraries for code pages and for foreign dates load their data only when it is needed.
    retakes = "ID,Name,Date,Q1\n7,Мария Иванова,12 марта 2026 9:05,0\n7,Мария Иванова,8 марта 2026 9:05,1\n"
    (folder / "retakes.csv").write_text(retakes, "cp1251")
    read = read_responses([folder / "retakes.csv"])
    _require((read.students.names, read.scores.tolist()) == (("Мария Иванова",), [[1]]), "It was misread.")
    yield "Read a code page and foreign dates"

    window.go_to(window.results)
    window.results.diagnose()
    until(window.results.tabs.isVisible)
    test = document.test
    mastery = test.current_diagnosis().mastery
    np.savetxt(folder / "mastery.csv", mastery, delimiter=",")
    yield "Diagnose the sample"

    in_pool = workers.run(lambda pool: _fit_in_pool(test, pool), LARGE_JOB)
    _require(
        np.allclose(in_pool.mastery, mastery, atol=1e-6, equal_nan=True), "The pool gave another result."
    )
    yield "Fit in the process pool"

    written = write_reports(test, folder / "reports", workers)
    pages = [path.read_bytes() for path in (folder / "reports" / "families").rglob("*.pdf")]
    _require(len(pages) == len(written.pages) > 0, "Some family pages are missing.")
    _require(all(b"/FontFile" in page and b"/ToUnicode" in page for page in pages), "A page has no text.")
    sheets = pd.read_excel(folder / "reports" / "office.xlsx", None, engine="calamine").values()
    _require(
        any(sheet.isin([sample["Name"][0]]).any(axis=None) for sheet in sheets), "The workbook is empty."
    )
    yield "Write workbooks and PDFs"

    save_project(test, folder / "sample.cdm")
    document.replace(new_project())
    window.files.open(folder / "sample.cdm")
    until(lambda: document.path and window.results.tabs.isVisible())
    reopened = document.test.current_diagnosis().mastery
    _require(np.array_equal(reopened, mastery, equal_nan=True), "The project did not open as it was saved.")
    yield "Save and open a project"


def _fit_in_pool(test: AssessmentView, pool: Executor | None) -> Diagnosis:
    """Return the sample's fit by a worker, after trying the shared memory on a large simulated cohort."""
    if not isinstance(pool, ProcessPoolExecutor):
        raise AssertionError("The worker processes did not start, or did not last.")
    responses, qmatrix = test.inputs()
    model = test.current_diagnosis().model
    cohort = simulate_fitted(model, qmatrix.questions, qmatrix.skills, 20_000, seed=0)[0]
    apart, together = (_fit(test, cohort, executor).mastery for executor in (pool, None))
    _require(np.allclose(apart, together, atol=1e-6), "Blocks in the pool gave another result.")
    return pool.submit(_fit, test, responses.scores, None).result()


def _fit(test: AssessmentView, scores: np.ndarray, executor: Executor | None) -> Diagnosis:
    return fitting.fit(scores, test.inputs()[1], test.prerequisites, test.assessment.method, executor, Task())


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)
