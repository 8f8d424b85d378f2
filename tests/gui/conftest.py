import pytest
from PySide6.QtCore import QMimeData, QPointF, QSettings, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QPushButton

from cdm_desktop.domain.resources import resource
from cdm_desktop.gui.shell.typing_guard import finish_typing
from cdm_desktop.gui.shell.window import MainWindow
from cdm_desktop.gui.widgets.theme import LIGHT, apply_theme
from cdm_desktop.jobs.workers import Workers

LEFT = Qt.MouseButton.LeftButton
NO_KEY = Qt.KeyboardModifier.NoModifier


class User:
    """Works a window with the mouse and keyboard. Only the system's file dialogs are stood in for."""

    def __init__(self, window, qtbot, monkeypatch):
        self.window, self.qtbot, self.monkeypatch = window, qtbot, monkeypatch

    @property
    def test(self):
        return self.window.document.test

    @property
    def message(self):
        return self.window.problem.text.text() if self.window.problem.isVisible() else ""

    def buttons(self):
        return {b.text(): b for b in self.window.findChildren(QPushButton) if b.isVisible() and b.isEnabled()}

    def press(self, text, *, choosing=None, wait=True):
        self.choose(choosing)
        self.qtbot.mouseClick(self.buttons()[text], LEFT)
        if wait:
            self.wait()

    def shortcut(self, key, *, choosing=None):
        self.choose(choosing)
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)
        self.qtbot.keyClick(self.window, key, Qt.KeyboardModifier.ControlModifier)
        self.wait()

    def choose(self, path):
        name = str(path or "")
        self.monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (name, ""))
        self.monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([name], ""))
        self.monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: name)
        self.monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (name, ""))

    def will_answer(self, answer):
        def click():
            if (box := QApplication.activeModalWidget()) is None:
                QTimer.singleShot(5, self.window, click)
                return
            self.qtbot.mouseClick(box.button(QMessageBox.StandardButton[answer]), LEFT)

        QTimer.singleShot(0, click)

    def wait(self):
        QApplication.processEvents()
        self.qtbot.waitUntil(lambda: not self.window.runner.busy, timeout=30_000)
        QApplication.processEvents()

    def settle(self):
        """Wait for the jobs that views start for themselves, too."""
        self.qtbot.waitUntil(lambda: not self.window.runner._running, timeout=30_000)
        QApplication.processEvents()

    def click_row(self, table, row):
        middle = table.visualRect(table.model().index(row, 0)).center()
        self.qtbot.mouseClick(table.viewport(), LEFT, pos=middle)

    def wait_for_results(self):
        self.qtbot.waitUntil(self.window.results.tabs.isVisible, timeout=30_000)

    def visit(self, title):
        sidebar = self.window.sidebar
        (item,) = sidebar.findItems(title, Qt.MatchFlag.MatchExactly)
        self.qtbot.mouseClick(sidebar.viewport(), LEFT, pos=sidebar.visualItemRect(item).center())
        self.wait()

    def steps_done(self):
        items = map(self.window.sidebar.item, range(5))
        return [not item.data(Qt.ItemDataRole.AccessibleTextRole).endswith("not done") for item in items]

    def drop(self, *paths):
        files = QMimeData()
        files.setUrls([QUrl.fromLocalFile(path) for path in paths])
        details = Qt.DropAction.CopyAction, files, LEFT, NO_KEY
        QApplication.sendEvent(self.window, QDragEnterEvent(QPointF(600, 300), *details))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(600, 300), *details))
        self.wait()

    def skill(self, name):
        return self.window.prerequisites.scene.skills[name]

    def drag(self, start, end):
        canvas = self.window.prerequisites.canvas
        start, end = canvas.mapFromScene(start), canvas.mapFromScene(end)
        self.qtbot.mousePress(canvas.viewport(), LEFT, pos=start)
        for point in ((start + end) / 2, end):
            self.qtbot.mouseMove(canvas.viewport(), point)
        self.qtbot.mouseRelease(canvas.viewport(), LEFT, pos=end)

    def draw_arrow(self, before, after):
        self.drag(self.skill(before).dot, self.skill(after).pos())

    @staticmethod
    def read(table):
        model = table.model()
        return {
            model.headerData(column, Qt.Orientation.Horizontal): [
                model.index(row, column).data() for row in range(model.rowCount())
            ]
            for column in range(model.columnCount())
        }


@pytest.fixture(scope="session")
def themed(qapp):
    apply_theme(qapp, LIGHT)


@pytest.fixture
def launch(themed, qtbot, monkeypatch, tmp_path):
    windows = []

    def launch(workers=None):
        settings = QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat)
        window = MainWindow(settings, workers or Workers())
        windows.append(window)
        with qtbot.waitExposed(window):
            window.show()
        return User(window, qtbot, monkeypatch)

    yield launch
    for window in windows:
        finish_typing()
        for holder in window.services.typing.holding:
            holder.discard_typing()
        window.document.mark_saved(window.document.project, None)
        window.close()
        window.deleteLater()


@pytest.fixture
def user(launch):
    return launch()


@pytest.fixture
def on_canvas(user):
    user.press("Try the sample")
    user.visit("Prerequisites")
    return user


@pytest.fixture
def file(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def sample():
    return resource("sample")
