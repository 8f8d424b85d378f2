"""Going from test to test, and editing while a job runs."""

from contextlib import contextmanager
from threading import Event

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from cdm_desktop.domain.edits.assessment_edits import add_retest
from cdm_desktop.gui.reports import step as reports
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.jobs.load import sample_project
from tests.gui.assessments.test_retests import diagnose
from tests.gui.responses.test_import_step import CLEAN, OTHER_CLASS, TYPOS, Importing
from tests.views import nth

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def two(user):
    """The sample is on screen, and an empty retest follows it."""
    user.window.document.replace(nth(add_retest(sample_project()), 0))
    return user


def pick(user, words):
    """Click an entry of "Tests and retests", without waiting for any job."""
    menu = user.window.card.menu
    menu.popup(QPoint())
    (action,) = (each for each in menu.actions() if words in each.text())
    user.qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())


@contextmanager
def slowly(user):
    """The jobs that are started within take the project as it is then, and finish only afterwards."""
    released = Event()
    user.window.runner.start(Job("Waiting", lambda _: released.wait(30), lambda _: None))
    try:
        yield
    finally:
        released.set()
    user.wait()


def retitle(user, title):
    user.press("Title and date…", wait=False)
    user.qtbot.keyClicks(QApplication.activeModalWidget().title, title)
    user.press("OK", wait=False)


def test_going_to_another_test_is_no_edit(two):
    document, project, first = two.window.document, two.test.project, two.test
    pick(two, "Sample test")
    assert two.test is first
    pick(two, "Retest (")
    assert two.window.card.title.text() == "Retest" and "Open responses…" in two.buttons()
    assert document.project is project and not (document.history.count() or two.window.isWindowModified())


def test_undo_and_redo_return_to_the_test_in_which_the_edit_was_made(two):
    retitle(two, "Autumn")
    pick(two, "Retest (")
    two.shortcut(Qt.Key.Key_Z)
    assert two.window.card.title.text().startswith("Sample test") and not two.window.isWindowModified()
    pick(two, "Retest (")
    two.window.document.history.redo()
    assert two.window.card.title.text() == "Autumn"


def test_a_fit_lands_on_its_own_test_and_keeps_the_edits_made_meanwhile(two):
    two.visit("Results")
    with slowly(two):
        two.window.results.diagnose()
        retitle(two, "Autumn")
        pick(two, "Retest (")
        retitle(two, "Winter")
    first = nth(two.test, 0)
    assert (first.assessment.title, first.diagnosed) == ("Autumn", True)
    assert (two.test.assessment.title, two.test.assessment.fit) == ("Winter", None)
    two.shortcut(Qt.Key.Key_Z)
    assert (two.test.assessment.title, two.test.assessment.fit) == ("Autumn", None)


def test_a_fit_whose_ticks_changed_meanwhile_is_made_again(two):
    two.visit("Skills")
    grid = two.window.skills.table
    with slowly(two):
        two.window.results.diagnose()
        two.qtbot.mouseClick(grid.viewport(), LEFT, pos=grid.visualRect(grid.model().index(0, 1)).center())
    assert two.test.ticks.needs[0, 1] and two.test.diagnosed


def test_a_file_goes_into_the_test_that_it_was_opened_in(two, file):
    first = two.test.assessment
    pick(two, "Retest (")
    with slowly(two):
        two.press("Open responses…", choosing=file("a.csv", CLEAN), wait=False)
        pick(two, "Sample test")
    assert two.test.assessment is first
    assert nth(two.test, 1).responses.students.ids == ("01", "02", "03")


def test_a_result_whose_test_is_gone_is_dropped_with_a_message(two, file):
    pick(two, "Retest (")
    with slowly(two):
        two.press("Open responses…", choosing=file("a.csv", CLEAN), wait=False)
        pick(two, "Remove this test")
        left = two.test
    assert two.test is left
    assert "Open responses" in two.message and "Retest" in two.message


def test_two_files_dropped_in_quick_succession_are_both_read(user, file):
    user.press("New project")
    with slowly(user):
        for name, text in (("a.csv", CLEAN), ("b.csv", OTHER_CLASS)):
            user.press("Open responses…", choosing=file(name, text), wait=False)
    assert len(user.test.responses.students) == 5


def test_corrections_wait_in_their_test_while_the_user_looks_at_another(two, tmp_path):
    at = Importing(two, tmp_path)
    pick(two, "Retest (")
    at.drop(TYPOS)
    at.type("0")
    pick(two, "Sample test")
    assert two.steps_done()[0] and two.window.files.at_risk
    pick(two, "Retest (")
    assert at.marked == [(3, 2)]


@pytest.mark.parametrize("leaving_for", ["another test", "another project"])
def test_a_workbook_is_put_on_record_in_its_own_test_only(two, tmp_path, monkeypatch, leaving_for):
    diagnose(two)
    two.visit("Reports")
    begun, released = Event(), Event()
    monkeypatch.setattr(reports, "export_workbook", lambda *_: begun.set() or (released.wait(30) and []))
    two.press("Export the workbook…", choosing=tmp_path / "a.xlsx", wait=False)
    two.qtbot.waitUntil(begun.is_set, timeout=30_000)
    if leaving_for == "another test":
        pick(two, "Retest (")
    else:
        two.window.document.replace(sample_project())
    released.set()
    two.wait()
    exports = [len(each.exports) for each in two.test.project.assessments.values()]
    assert exports == ([1, 0] if leaving_for == "another test" else [0])
