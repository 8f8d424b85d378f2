import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMenu

from cdm_desktop.jobs.files import open_project, save_project
from tests.saved_projects import SAMPLES

ARROW = ("Mixed numbers", "Word problems")

# Runs the module as `python -m` does, with its settings in a scratch folder, and reads its window.
WATCH = """
import runpy, sys
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

QSettings.setDefaultFormat(QSettings.Format.IniFormat)
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, sys.argv.pop())
sent = sys.argv.pop() if sys.argv.pop() == "event" else None

def look():
    for window in QApplication.topLevelWidgets():
        if window.isVisible() and window.results.tabs.isVisible():
            print(window.results.students.table.model().rowCount())
            window.close()

def watched(application, run=QApplication.exec):
    QTimer(application, timeout=look).start(20)
    if sent:
        application.sendEvent(application, QFileOpenEvent(sent))
    return run()

QApplication.exec = watched
runpy.run_module("cdm_desktop", run_name="__main__")
"""


@pytest.mark.parametrize("way", ["argument", "event"])
def test_a_project_that_the_system_hands_over_opens_on_its_results(saved, way, tmp_path, pytestconfig):
    command = [sys.executable, "-c", WATCH, saved, way, tmp_path]
    shown = subprocess.run(command, capture_output=True, text=True, timeout=60, cwd=pytestconfig.rootpath)
    assert shown.returncode == 0, shown.stderr
    assert "Traceback" not in shown.stderr
    assert int(shown.stdout) == 25


def test_closing_asks_before_unsaved_work_is_lost(on_canvas, tmp_path, qtbot):
    user, window = on_canvas, on_canvas.window
    user.draw_arrow(*ARROW)
    assert window.isWindowModified()
    for answer, path in (("Cancel", None), ("Save", None), ("Save", tmp_path / "kept.cdm")):
        assert window.isVisible()
        user.choose(path)
        user.will_answer(answer)
        window.close()
        user.wait()
    qtbot.waitUntil(window.isHidden)
    assert ARROW in open_project(tmp_path / "kept.cdm").prerequisites.arrows


def test_a_failed_save_keeps_the_window_open_and_says_why(on_canvas, tmp_path):
    user = on_canvas
    user.draw_arrow(*ARROW)
    (tmp_path / "taken.cdm").mkdir()
    user.choose(tmp_path / "taken.cdm")
    user.will_answer("Save")
    user.window.close()
    user.wait()
    assert "taken.cdm" in user.message
    assert user.window.isVisible()
    assert user.window.isWindowModified()


def test_a_file_that_is_no_project_is_refused_and_the_open_one_stays(on_canvas, tmp_path):
    user = on_canvas
    before = user.test
    (tmp_path / "letter.cdm").write_text("Dear parents")
    user.drop(tmp_path / "letter.cdm")
    assert "letter.cdm" in user.message
    assert user.test is before


def test_the_window_comes_back_at_the_height_it_was_left(launch):
    first = launch().window
    first.resize(first.width(), 611)
    first.close()
    assert launch().window.height() == 611


@pytest.fixture
def saved(tmp_path):
    return Path(shutil.copy(SAMPLES / "version-1.cdm", tmp_path / "R&D.cdm"))


def retitle(user, title):
    user.window.document.edit("Change the title", user.test.changed(title=title))


def test_a_second_window_cannot_save_over_an_open_project_until_the_first_lets_go(launch, saved):
    first, second, third = launch(), launch(), launch()
    first.drop(saved)
    second.drop(saved)
    assert "open in another window" in second.message
    third.press("Try the sample")
    for user in (second, third):
        retitle(user, "Mine")
        user.shortcut(Qt.Key.Key_S, choosing=saved)
        assert "R&D.cdm is open in another window" in user.message
        assert open_project(saved).assessment.title == "Año 5"
    first.shortcut(Qt.Key.Key_N)
    second.shortcut(Qt.Key.Key_S)
    assert open_project(saved).assessment.title == "Mine"
    second.window.close()
    assert not list(saved.parent.glob(".*"))


@pytest.mark.parametrize(("answer", "kept"), [("Cancel", "Theirs"), ("No", "Theirs"), ("Yes", "Mine")])
def test_a_project_that_changed_on_disk_is_replaced_only_when_the_user_says_so(user, saved, answer, kept):
    user.drop(saved)
    save_project(user.test.changed(title="Theirs"), saved)
    retitle(user, "Mine")
    user.will_answer(answer)
    user.shortcut(Qt.Key.Key_S, choosing=saved.with_name("copy.cdm"))
    assert open_project(saved).assessment.title == kept
    assert saved.with_name("copy.cdm").exists() == (answer == "No")
    assert user.window.isWindowModified() == (answer == "Cancel")


def test_closing_waits_for_a_save_that_is_under_way(user, saved, qtbot):
    user.drop(saved)
    user.choose(saved.with_name("copy.cdm"))
    user.window.files.save_as()
    user.window.close()
    qtbot.waitUntil(user.window.isHidden)
    assert open_project(saved.with_name("copy.cdm")).assessment.title == "Año 5"


def test_recent_projects_open_from_the_start_page_and_the_menu_until_they_are_gone(launch, saved):
    first, link = launch(), f"R&&D ({saved.parent.name})"
    first.drop(saved)
    first.shortcut(Qt.Key.Key_N)
    (menu,) = (each for each in first.window.findChildren(QMenu) if each.title() == "Open &recent")
    menu.popup(QPoint())
    first.qtbot.keyClick(menu, Qt.Key.Key_1)
    first.wait()
    assert first.window.document.path == saved
    first.window.close()
    second = launch()
    second.press(link)
    assert second.test.assessment.title == "Año 5"
    saved.unlink()
    third = launch()
    third.press(link)
    assert "R&D.cdm was not found" in third.message
    assert link not in third.buttons()


@pytest.mark.parametrize("step", ["Skills", "Prerequisites"])
def test_a_project_dropped_on_an_editor_opens(on_canvas, saved, step):
    on_canvas.visit(step)
    files = QMimeData()
    files.setUrls([QUrl.fromLocalFile(saved)])
    details = Qt.DropAction.CopyAction, files, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    for event in (QDragEnterEvent(QPointF(600, 300), *details), QDropEvent(QPointF(600, 300), *details)):
        QApplication.sendEvent(on_canvas.window.windowHandle(), event)
        assert event.isAccepted()
    on_canvas.wait()
    assert on_canvas.window.document.path == saved
