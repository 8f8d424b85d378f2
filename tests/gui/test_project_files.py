import subprocess
import sys

from PySide6.QtCore import Qt

from cdm_desktop.jobs.files import open_project

ARROW = ("Mixed numbers", "Word problems")

# Runs the module as `python -m` does, with its settings in a scratch folder, and reads its window.
WATCH = """
import runpy, sys
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtWidgets import QApplication

QSettings.setDefaultFormat(QSettings.Format.IniFormat)
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, sys.argv.pop())

def look():
    for window in QApplication.topLevelWidgets():
        if window.isVisible() and window.results.tabs.isVisible():
            print(window.results.students.table.model().rowCount())
            window.close()

def watched(application, run=QApplication.exec):
    QTimer(application, timeout=look).start(20)
    return run()

QApplication.exec = watched
runpy.run_module("cdm_desktop", run_name="__main__")
"""


def test_a_project_named_on_the_command_line_opens_on_its_results(on_canvas, tmp_path, pytestconfig):
    user = on_canvas
    user.shortcut(Qt.Key.Key_R)
    user.shortcut(Qt.Key.Key_S, choosing=tmp_path / "project.cdm")
    command = [sys.executable, "-c", WATCH, tmp_path / "project.cdm", tmp_path]
    shown = subprocess.run(command, capture_output=True, text=True, timeout=60, cwd=pytestconfig.rootpath)
    assert shown.returncode == 0, shown.stderr
    assert "Traceback" not in shown.stderr
    assert int(shown.stdout) == len(user.project.sitting.responses.students)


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
    before = user.project
    (tmp_path / "letter.cdm").write_text("Dear parents")
    user.drop(tmp_path / "letter.cdm")
    assert "letter.cdm" in user.message
    assert user.project is before


def test_the_window_comes_back_at_the_height_it_was_left(launch):
    first = launch().window
    first.resize(first.width(), 611)
    first.close()
    assert launch().window.height() == 611
