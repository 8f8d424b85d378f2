import gc
import multiprocessing
import weakref

import pandas as pd
import psutil
import pytest
from PySide6.QtCore import QEvent, QObject, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from cdm_desktop.domain.edits.assessment_edits import new_project
from cdm_desktop.jobs import load
from cdm_desktop.jobs.files import save_project
from cdm_desktop.jobs.workers import Workers
from tests.cohorts import cohort
from tests.districts import district


def settle(user):
    """Until the jobs that views start for themselves have ended too."""
    while user.window.runner._running:
        user.window.runner._pool.waitForDone()
        QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    folder, test = tmp_path_factory.mktemp("large"), cohort(10_000, questions=40, skills=10)
    test.responses.astype(int).to_csv(folder / "responses.csv", index_label="Student ID")
    test.qmatrix.to_csv(folder / "qmatrix.csv", index_label="Question")
    return load.load_qmatrix(
        load.load_responses(new_project(), [folder / "responses.csv"]), folder / "qmatrix.csv"
    )


def test_closing_during_a_fit_asks_about_unsaved_work_and_stops_the_workers(launch, large, qtbot):
    others, user = set(multiprocessing.active_children()), launch(Workers(2))
    window = user.window
    window.files.new()
    window.document.edit("Import", large)
    window.results.diagnose()
    qtbot.waitUntil(lambda: len(set(multiprocessing.active_children()) - others) == 2, timeout=30_000)
    user.will_answer("Cancel")
    window.close()
    assert window.isVisible()
    assert window.runner.busy
    user.will_answer("Discard")
    window.close()
    qtbot.waitUntil(lambda: not window.isVisible() and not window.runner.busy, timeout=30_000)
    assert set(multiprocessing.active_children()) == others
    assert user.test.assessment.fit is None


@pytest.fixture
def one_round(user, tmp_path):
    save_project(district(tmp_path).changed(fit=None), tmp_path / "test.cdm")

    def one_round(visiting=()):
        window = user.window
        window.files.open(tmp_path / "test.cdm")
        settle(user)
        window.go_to(window.results)
        window.results.diagnose()
        settle(user)
        assert window.results.tabs.isVisible()
        for step in visiting:
            window.go_to(step)
            settle(user)
        held = [weakref.ref(each) for each in (user.test.responses, user.test.current_diagnosis())]
        user.will_answer("Discard")
        window.files.new()
        settle(user)
        return held

    return one_round


def test_a_closed_projects_students_leave_memory_once_the_next_is_on_screen(user, one_round):
    held = one_round(user.window.steps)
    one_round(user.window.steps)
    gc.collect()
    assert [each() for each in held] == [None, None]


@pytest.fixture
def no_message_kept():
    """pytest-qt keeps all of Qt's messages. Its `no_qt_log` mark would not stop it after a skipped test."""
    keeper = qInstallMessageHandler(None)
    yield
    qInstallMessageHandler(keeper)


def test_a_hundred_rounds_of_open_diagnose_and_close_leak_nothing(no_message_kept, user, one_round):
    program = psutil.Process()

    def after_ten_rounds():
        for _ in range(10):
            one_round()
        gc.collect()
        return {
            "processes": len(program.children()),
            "threads": program.num_threads(),
            "files": program.num_handles() if psutil.WINDOWS else program.num_fds(),
            "widgets": len(QApplication.allWidgets()),
            "Qt objects": len(user.window.findChildren(QObject)),
            "objects": len(gc.get_objects()),
            "bytes": program.memory_info().rss,
        }

    # A leak grows in every stretch. A thread's first chart takes its fonts and its heap just once.
    growth = pd.DataFrame([after_ten_rounds() for _ in range(10)]).diff().median()
    allowed = {"objects": 50, "bytes": 1_000_000}
    assert {name: more for name, more in growth.items() if more > allowed.get(name, 0)} == {}
