"""The open project, and the history of its edits."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from cdm_desktop.domain.project import Project


class Document(QObject):
    changed = Signal()
    """The project is another value, or has been saved."""
    replaced = Signal()
    """Another project has taken this one's place."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.history = QUndoStack(self)
        self.project = self._saved = Project()
        self.path: Path | None = None

    @property
    def modified(self) -> bool:
        return self.project is not self._saved

    @property
    def name(self) -> str:
        return self.path.stem if self.path else self.project.sitting.title or "Untitled"

    def edit(self, name: str, project: Project) -> None:
        self.history.push(_Swap(name, self, project))

    def replace(self, project: Project, path: Path | None = None) -> None:
        self.history.clear()
        self.project = project
        self.mark_saved(project, path)
        self.replaced.emit()

    def mark_saved(self, project: Project, path: Path | None) -> None:
        """Takes the value that was written, since the user may have edited while it was being saved."""
        self._saved, self.path = project, path
        self.changed.emit()


class _Swap(QUndoCommand):
    def __init__(self, name: str, document: Document, project: Project) -> None:
        super().__init__(name)
        self._document, self._other = document, project

    def redo(self) -> None:
        self._document.project, self._other = self._other, self._document.project
        self._document.changed.emit()

    def undo(self) -> None:
        self.redo()
