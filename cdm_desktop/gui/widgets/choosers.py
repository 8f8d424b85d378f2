"""Asks the user for files, starting from the folder that they used last."""

from pathlib import Path

from PySide6.QtCore import QDir, QMimeData, QSettings, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

PROJECTS = "Projects (*.cdm)"
TABLES = "Spreadsheets (*.csv *.tsv *.txt *.dat *.xlsx *.xlsm *.xls *.xlsb *.ods *.zip);;All files (*)"
Answer = QMessageBox.StandardButton


def ask(parent: QWidget, question: str, answers: Answer, default: Answer) -> Answer:
    box = QMessageBox(QMessageBox.Icon.Question, "", question, answers, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(default)
    answer = Answer(box.exec())
    box.deleteLater()
    return answer


def files_in(data: QMimeData | None) -> list[Path]:
    """Return the local files that were dropped or copied."""
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()] if data else []


class Chooser:
    def __init__(self, window: QWidget, settings: QSettings) -> None:
        self._window, self.settings = window, settings

    def existing(self, title: str, kinds: str = TABLES, *, several: bool = False) -> list[Path]:
        """Ask for files to open, and return them. The list is empty if the user cancels."""
        if several:
            names = QFileDialog.getOpenFileNames(self._window, title, self._folder(), kinds)[0]
        else:
            names = [QFileDialog.getOpenFileName(self._window, title, self._folder(), kinds)[0]]
        return [self._remember(Path(name)) for name in names if name]

    def new(self, title: str, stem: str, kind: str, suffix: str) -> Path | None:
        stem = "".join("-" if letter in '\\/:*?"<>|' else letter for letter in stem)
        proposed = str(Path(self._folder(), stem + suffix))
        name = QFileDialog.getSaveFileName(self._window, title, proposed, f"{kind} (*{suffix})")[0]
        if not name:
            return None
        if name.lower().endswith(suffix):
            return self._remember(Path(name))
        # The dialog asked about the name as typed, which is not the file that would be replaced.
        path = Path(name + suffix)
        question = f"{path.name} already exists. Replace it?"
        if path.exists() and ask(self._window, question, Answer.Yes | Answer.No, Answer.No) != Answer.Yes:
            return None
        return self._remember(path)

    def folder(self, title: str) -> Path | None:
        name = QFileDialog.getExistingDirectory(self._window, title, self._folder())
        return self._remember(Path(name)) if name else None

    def _folder(self) -> str:
        return str(self.settings.value("folder", QDir.homePath()))

    def _remember(self, path: Path) -> Path:
        self.settings.setValue("folder", str(path.parent))
        return path
