"""Meets an unexpected error with a calm message and a line in the log."""

import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QMessageBox

from cdm_desktop.domain.errors import InputError
from cdm_desktop.storage.trouble_log import record, users_folder


def own_folder(settings: QSettings) -> Path:
    """Return the folder for the log and recovery files, which is that of the settings' ini file, if any."""
    apart = settings.format() == QSettings.Format.IniFormat
    return Path(settings.fileName()).parent if apart else users_folder()


def show_folder(folder: Path) -> None:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    QDesktopServices.openUrl(QUrl.fromLocalFile(folder))


class Safeguard(QObject):
    """The handler of errors that nothing else caught, on any thread, for the rest of the process's life."""

    _caught = Signal(str)

    def __init__(self, parent: QObject, say: Callable[[str], None]) -> None:
        super().__init__(parent)
        # Queued, since the error may have come in the middle of painting.
        self._caught.connect(say, Qt.ConnectionType.QueuedConnection)
        sys.excepthook = lambda kind, error, frames: self._catch(error)
        threading.excepthook = lambda raised: self._catch(raised.exc_value)

    def _catch(self, error: BaseException | None) -> None:
        if isinstance(error, InputError):
            self._caught.emit(str(error))
        elif error is not None:
            self._caught.emit(f"That did not work, but your work is still here. {record(error)}")


def say_without_window(message: str) -> None:
    _application = QApplication.instance() or QApplication([])
    box = QMessageBox(QMessageBox.Icon.Warning, "CDM Desktop", message)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.exec()
