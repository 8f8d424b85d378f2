"""The window keeps earlier work: other tests' reports, and backups of the project."""

import shutil

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QMenu, QMessageBox

from cdm_desktop.jobs.files import open_project, save_project
from cdm_desktop.storage.backups import backups
from tests.districts import index, snapshot
from tests.folders import ok, reporting, small_test
from tests.saved_projects import SAMPLES
from tests.views import without_row

WRITE = "Write the files…"


def answering(user, answer):
    """Answer the next question, and return a list that will hold its text."""
    asked = []

    def look():
        if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
            asked.append(box.text())
            user.will_answer(answer)
        else:
            QTimer.singleShot(5, user.window, look)

    look()
    return asked


def offered_backups(user):
    (menu,) = (each for each in user.window.findChildren(QMenu) if each.title() == "Open a back&up")
    menu.aboutToShow.emit()
    return [action for action in menu.actions() if action.isEnabled()]


@pytest.fixture
def year(tmp_path):
    return shutil.copy(SAMPLES / "version-1.cdm", tmp_path / "Year 5.cdm")


def test_a_second_tests_reports_are_offered_a_folder_named_for_it(user, tmp_path):
    project, reports = tmp_path / "out" / "project.cdm", tmp_path / "reports"
    ok("diagnose", *small_test(tmp_path), "--out", project.parent)
    ok(*reporting(project, reports))
    ok("add-test", project, *small_test(tmp_path, 1), "--title", "Quiz 1/2", "--date", "2099-10-01")
    before, own = snapshot(reports), reports / "Quiz 1 2 (2099-10-01)"
    user.drop(project)
    user.visit("Reports")
    for answer in ("No", "Yes", "Yes"):
        user.qtbot.waitUntil(lambda: WRITE in user.buttons(), timeout=20_000)
        asked = answering(user, answer)
        user.press(WRITE, choosing=reports)
        assert str(own) in asked[0]
        assert own.exists() == (answer == "Yes")
    assert len(index(own)) == 3
    assert snapshot(reports) == before | {f"{own.name}/{name}": data for name, data in snapshot(own).items()}


def test_a_backup_opens_from_the_file_menu_even_if_the_project_is_damaged(launch, year, tmp_path):
    user = launch()
    user.drop(year)
    for title in ("First", "Second", "Third"):
        user.window.document.edit("Retitle", user.test.changed(title=title))
        user.shortcut(Qt.Key.Key_S)
    user.window.close()
    year.write_bytes(year.read_bytes()[:500])
    user, before = launch(), snapshot(tmp_path / "Year 5 backups")
    user.drop(year)
    assert "open a backup" in user.message
    for action, title in zip(offered_backups(user), ("Second", "First"), strict=True):
        action.trigger()
        user.wait()
        assert user.test.assessment.title == title
    user.shortcut(Qt.Key.Key_S, choosing=tmp_path / "Restored.cdm")
    assert open_project(tmp_path / "Restored.cdm").assessment.title == "First"
    assert snapshot(tmp_path / "Year 5 backups") == before


@pytest.mark.parametrize("answer", ["Yes", "No"])
def test_saving_a_removal_lists_the_copies_that_hold_the_child_and_deletes_them_if_asked(user, year, answer):
    whole = open_project(year)
    for test in (without_row(whole, 0), whole):
        save_project(test, year)
    aside = shutil.copy(year, year.with_stem("Year 5 (2026-10-01 09.00.00)"))
    shutil.copy(year, year.with_stem("Year 5 (mine)"))
    before = snapshot(year.parent)
    user.drop(year)
    user.wait_for_results()
    results = user.window.results
    results.tabs.setCurrentWidget(results.student)
    results.student.choice.setCurrentIndex(0)
    user.press("Remove…")
    QApplication.activeModalWidget().buttons.button(QDialogButtonBox.StandardButton.Ok).click()
    user.wait()
    asked = answering(user, answer)
    user.shortcut(Qt.Key.Key_S)

    listed = asked[0].split("\n\n")[1].splitlines()
    assert asked[0].startswith("Zoë Muñoz")
    assert listed[:2] == [aside.name, "Year 5 (format 1).cdm"] and len(listed) == 3
    assert len(backups(year)) == 1 + (answer == "No")
    after = snapshot(year.parent)
    gone = {name for name in before if name != year.name and after.get(name) != before[name]}
    assert gone == (set(listed[:2]) if answer == "Yes" else set())
    if answer == "Yes":
        holding = (
            p
            for p in year.parent.rglob("Year*.cdm")
            if "Zoë Muñoz" in open_project(p).responses.students.names
        )
        assert [path.name for path in holding] == ["Year 5 (mine).cdm"]
