"""Starts Qt and shows the window."""

import ctypes
import gc
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QSettings, Qt, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from cdm_desktop.domain.resources import resource
from cdm_desktop.gui.shell.trouble import Safeguard
from cdm_desktop.gui.shell.window import PRODUCT, MainWindow
from cdm_desktop.gui.widgets.theme import DARK, LIGHT, apply_theme
from cdm_desktop.jobs.workers import Workers, one_blas_thread
from cdm_desktop.pages.lettering import silence_font_warnings


class Application(QApplication):
    file_opened = Signal(Path)
    """macOS sends a double-clicked file as an event, not on the command line."""

    def __init__(self, arguments: list[str]) -> None:
        # Qt passes its arguments through Windows' code page, which loses the characters of other scripts.
        # So it gets only those in ASCII, to take its own options from.
        super().__init__([arguments[0], *filter(str.isascii, arguments[1:])])
        self.named = [each for each in arguments[1:] if not each.isascii() or each in self.arguments()]
        """The arguments as they were given, without the program's name and Qt's options."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_opened.emit(Path(event.file()))
            return True
        return super().event(event)


def show_window(settings: QSettings) -> MainWindow:
    window = MainWindow(settings, Workers())
    window.show()
    # A full collection stops every thread, and most of its time would go on the libraries' own objects.
    gc.freeze()
    # Each call from Qt into Python waits this long for a busy thread, and one repaint makes dozens.
    sys.setswitchinterval(0.001)
    return window


def run(arguments: list[str]) -> int:
    if sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version"):
        # Qt aborts on asking Wine for the system's theme.
        QApplication.setDesktopSettingsAware(False)
    silence_font_warnings()
    # The window's jobs overlap, and the first to end would lift the limit under the others.
    one_blas_thread()
    application = Application(arguments)
    application.setOrganizationName(PRODUCT)
    application.setApplicationName(PRODUCT)
    application.setWindowIcon(QIcon(str(resource("icon.svg"))))

    def follow_system(scheme: Qt.ColorScheme) -> None:
        apply_theme(application, DARK if scheme == Qt.ColorScheme.Dark else LIGHT)

    follow_system(application.styleHints().colorScheme())
    application.styleHints().colorSchemeChanged.connect(follow_system)

    named = application.named
    if named[:1] == ["--self-test"]:
        from cdm_desktop.gui.shell.self_test import self_test

        return 0 if self_test(Path(named[1] if named[1:] else "self-test")) else 1

    window = show_window(QSettings())
    Safeguard(window, window.problem.say)
    application.file_opened.connect(window.files.open)
    if named:
        window.files.open(Path(named[0]))
    return application.exec()
