import os
import random
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path

import pytest
from PySide6.QtCore import QByteArray, QPoint, QSettings, Qt
from PySide6.QtGui import QAction, QDesktopServices

from cdm_desktop.gui.reports.letterhead import remembered
from cdm_desktop.gui.shell import recovery
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.jobs.files import open_project, save_project
from tests.saved_projects import SAMPLES

resource = pytest.importorskip("resource", reason="needs signals and limits that Windows lacks")

KILLED = """
import os, signal, sys, time
from pathlib import Path
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
from cdm_desktop.gui.shell import application
from cdm_desktop.gui.shell import recovery
import numpy as np

def until(done):
    while not done():
        qt.processEvents()
        time.sleep(0.01)

qt, saved, recovery.DELAY_MS = QApplication([]), Path(sys.argv[1]), 10
window = application.show_window(QSettings(str(saved.with_name("settings.ini")), QSettings.Format.IniFormat))
window.files.open(saved)
until(lambda: window.document.path)
window.document.edit("Retitle", window.document.test.changed(title="Unsaved"))
until(lambda: list(saved.parent.glob("recovery/*/*.cdm")))
np.lib.format.write_array = lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL)
window.files.save()
until(lambda: False)
"""
WINDOWED = """
import os, sys, threading
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox
from cdm_desktop.__main__ import main
from cdm_desktop.gui.shell import application

def fail(*_):
    raise KeyError("Zoë Quill")

def look():
    for window in filter(lambda each: each.isVisible(), QApplication.topLevelWidgets()):
        if isinstance(window, QMessageBox) or window.problem.isVisible():
            os.write(1, (window if where == "start" else window.problem.text).text().encode())
            window.close()

def watched(shown, run):
    QTimer(shown, timeout=look).start(20)
    if where != "start":
        QTimer.singleShot(0, fail if where == "main" else lambda: threading.Thread(target=fail).start())
    return run()

where, sys.stdout, sys.stderr = sys.argv.pop(), None, None
QApplication.exec = lambda shown, run=QApplication.exec: watched(shown, run)
QMessageBox.exec = lambda shown, run=QMessageBox.exec: watched(shown, lambda: run(shown))
if where == "start":
    application.MainWindow = fail
main()
"""
COMMAND = """
from cdm_desktop import cli
cli.cdm.command("fail")(lambda: {}["Zoë Quill"])
cli.main()
"""


@pytest.fixture
def saved(tmp_path):
    return Path(shutil.copy(SAMPLES / "version-1.cdm", tmp_path / "Year 5.cdm"))


@pytest.fixture
def python(tmp_path, pytestconfig):
    home = os.environ | {"HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)}
    options = {"capture_output": True, "text": True, "timeout": 60, "cwd": pytestconfig.rootpath}
    return lambda *arguments: subprocess.run([sys.executable, "-c", *arguments], env=home, **options)


@pytest.fixture
def edited(launch, saved, monkeypatch, qtbot):
    monkeypatch.setattr(recovery, "DELAY_MS", 10)
    user = launch()
    user.drop(saved)
    user.window.document.edit("Retitle", user.test.changed(title="Unsaved"))
    qtbot.waitUntil(lambda: bool(copies(saved)))
    return user


@pytest.fixture
def left(edited, saved):
    """A recovery file that no window holds."""
    folder = copies(saved)[0].parent
    copy = shutil.copytree(folder, folder.with_name("window-gone"))
    edited.will_answer("Discard")
    edited.window.close()
    edited.qtbot.waitUntil(lambda: not folder.exists())
    return copy / "unsaved.cdm"


def copies(saved):
    return list(saved.parent.glob("recovery/*/*.cdm"))


def test_a_kill_during_a_save_leaves_the_project_whole_and_the_work_on_offer(python, launch, saved, qtbot):
    before = saved.read_bytes()
    assert python(KILLED, saved).returncode == -signal.SIGKILL
    assert saved.read_bytes() == before
    assert list(saved.parent.glob(".*.part"))
    user = launch()
    assert "Year 5" in user.window.recovery.text.text()
    user.press("Restore")
    assert user.test.assessment.title == "Unsaved"
    assert user.window.isWindowModified()
    assert copies(saved)
    assert not list(saved.parent.glob(".*.part"))
    user.shortcut(Qt.Key.Key_S)
    assert open_project(saved).assessment.title == "Unsaved"
    qtbot.waitUntil(lambda: not list((saved.parent / "recovery").iterdir()))


def test_a_living_windows_copy_is_private_and_is_not_offered(edited, launch, saved):
    (copy,) = copies(saved)
    assert [path.stat().st_mode & 0o077 for path in (copy, *copy.parents[:2])] == [0, 0, 0]
    assert "Restore" not in launch().buttons()
    assert copy.exists()


def test_an_offer_stays_until_it_is_answered(left, launch, qtbot):
    launch().window.close()
    user = launch()
    user.press("Discard")
    assert "Restore" not in user.buttons()
    qtbot.waitUntil(lambda: not left.parent.exists())


def test_restored_work_does_not_silently_replace_a_later_save(left, launch, saved):
    save_project(open_project(saved).changed(title="Theirs"), saved)
    user = launch()
    user.press("Restore")
    user.will_answer("Cancel")
    user.shortcut(Qt.Key.Key_S)
    assert open_project(saved).assessment.title == "Theirs"


def test_a_damaged_recovery_file_does_no_harm(left, launch):
    whole = left.read_bytes()
    left.write_bytes(whole[:200] + bytes(200) + whole[400:])
    user = launch()
    user.press("Restore")
    assert "could not be restored" in user.message
    user.window.close()
    left.write_bytes(whole[:500])
    assert "Restore" not in launch().buttons()
    assert not left.parent.exists()


def test_only_drafts_that_are_long_abandoned_are_cleared_from_a_folder(saved):
    old, fresh, other = (saved.with_name(f".{name}.part") for name in ("a" * 16, "b" * 16, "download"))
    for path in (old, fresh, other):
        path.touch()
    for path in (old, other):
        os.utime(path, (0, 0))
    save_project(open_project(saved), saved)
    assert set(saved.parent.glob(".*.part")) == {fresh, other}


@contextmanager
def full(folder):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@contextmanager
def read_only(folder):
    folder.chmod(0o555)
    own = os.geteuid()
    os.seteuid(own or 65534)  # root may write anywhere
    try:
        yield
    finally:
        os.seteuid(own)
        folder.chmod(0o755)


@contextmanager
def gone(folder):
    away = folder.rename(folder.with_name("away"))
    yield
    away.rename(folder)


@pytest.mark.parametrize("trouble", [full, read_only, gone])
def test_a_save_that_fails_offers_another_place_and_loses_nothing(user, saved, tmp_path, trouble):
    (drive := tmp_path / "drive").mkdir()
    there = Path(shutil.copy(saved, drive))
    user.drop(there)
    user.window.document.edit("Retitle", user.test.changed(title="Unsaved"))
    with trouble(drive):
        user.shortcut(Qt.Key.Key_S)
    assert "Year 5.cdm could not be written" in user.message
    assert there.read_bytes() == saved.read_bytes()
    assert not list(drive.glob("*.part"))
    user.press("Save in another place…", choosing=tmp_path / "other.cdm")
    assert open_project(tmp_path / "other.cdm").assessment.title == "Unsaved"
    assert not user.window.isWindowModified()


@pytest.mark.parametrize("wrong", [None, 7, "a\0b", [1, QPoint(), [None]], QByteArray(b"\xff\0"), {"a": 1}])
def test_damaged_settings_give_the_defaults(launch, tmp_path, wrong, sample):
    def settings(name):
        return QSettings(str(tmp_path / name), QSettings.Format.IniFormat)

    if wrong is None:
        (tmp_path / "settings.ini").write_bytes(
            b"recent=@Variant(\\0\\xff)\n" + random.Random(0).randbytes(5000)
        )
    else:
        damaged = settings("damaged.ini")
        for key in ("geometry", "recent", "folder", "letterhead", "corrections/a"):
            damaged.setValue(key, wrong)
        damaged.sync()
        shutil.copy(tmp_path / "damaged.ini", tmp_path / "settings.ini")
    user = launch()
    assert user.window.files.recent.paths == []
    assert remembered(settings("settings.ini")) == remembered(settings("none.ini"))
    user.drop(sample / "responses.csv")
    assert user.test.responses
    user.shortcut(Qt.Key.Key_S, choosing=tmp_path / "new.cdm")
    assert user.window.files.recent.paths == [tmp_path / "new.cdm"]


def test_an_error_in_a_job_keeps_the_work_and_logs_no_names(edited, tmp_path, monkeypatch):
    def work(task):
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            pool.submit(open_project, tmp_path / "Quill.cdm", "Quill").result()

    before, shown = edited.test, []
    shutil.copy(SAMPLES / "version-1.cdm", tmp_path / "Quill.cdm")
    edited.window.runner.start(Job("Diagnosing", lambda task: failing(work, task), print))
    edited.wait()
    log = (tmp_path / "log.txt").read_text()
    assert "Diagnosing did not finish" in edited.message
    assert "Quill" not in log + edited.message
    assert all(place in log for place in ("KeyError", "cdm_desktop.gui.shell.runner:", "in read_project"))
    assert edited.test is before
    monkeypatch.setattr(QDesktopServices, "openUrl", shown.append)
    next(each for each in edited.window.findChildren(QAction) if "log's folder" in each.text()).trigger()
    assert [Path(url.toLocalFile()) for url in shown] == [tmp_path]


def failing(work, task):
    try:
        work(task)
    except Exception as error:
        raise KeyError("Quill") from error


@pytest.mark.parametrize(
    ("script", "where", "words", "status"),
    [
        (WINDOWED, "main", "your work is still here", 0),
        (WINDOWED, "thread", "your work is still here", 0),
        (WINDOWED, "start", "could not start", 1),
        (COMMAND, "fail", "The command did not finish", 1),
    ],
    ids=["main", "thread", "start", "command"],
)
def test_an_uncaught_error_gets_a_calm_message_and_a_log(python, tmp_path, script, where, words, status):
    ended = python(script, where)
    (log,) = tmp_path.rglob("log.txt")
    said = ended.stdout + ended.stderr
    assert ended.returncode == status
    assert words in said and str(log) in said and "Traceback" not in said
    assert "KeyError" in log.read_text()
    assert "Quill" not in said + log.read_text()
    assert str(tmp_path) not in log.read_text()
