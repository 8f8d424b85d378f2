"""The open project, and the history of its edits."""

from itertools import accumulate
from pathlib import Path
from typing import cast

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from cdm_desktop.domain.caches import forget_students
from cdm_desktop.domain.project import Project
from cdm_desktop.gui.shell.differences import steps_showing, unshared_bytes

MOST_EDITS = 500
MOST_BYTES = 400_000_000
"""That earlier values may hold. The last edit can be undone whatever its size."""


class Document(QObject):
    changed = Signal()
    """The project is another value, or has been saved."""
    replaced = Signal()
    """Another project has taken this one's place."""
    revisited = Signal(int)
    """An edit that shows in this step was undone or redone."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.history = QUndoStack(self)
        self.step = 0
        """The one on screen."""
        self.project = self._saved = Project()
        self.path: Path | None = None
        self._run: tuple[object, Project] | None = None

    @property
    def modified(self) -> bool:
        return self.project is not self._saved

    @property
    def name(self) -> str:
        return self.path.stem if self.path else self.project.sitting.title or "Untitled"

    @property
    def remembered(self) -> list[Project]:
        """The present value, and all that undo and redo can bring back."""
        return [self.project, *(swap.other for swap in self._swaps())]

    def edit(self, name: str, project: Project, run: object = None, *, shown_here: bool = False) -> None:
        """Edits that follow one another with an equal `run`, as keys do in a text, are undone together.

        Undo goes to a step that shows the change, which with `shown_here` is the one on screen.
        """
        old, self.project = self.project, project
        continued = run is not None and self._run == (run, old) and not self.history.canRedo()
        self._run = None if run is None else (run, project)
        if continued:
            self.changed.emit()
            return
        steps = steps_showing(old, project)
        step = self.step if shown_here or self.step in steps else next(iter(steps), None)
        self.history.push(_Swap(name, self, old, step, unshared_bytes(old, project)))
        self._forget_oldest()
        self.changed.emit()

    def amend(self, project: Project) -> None:
        """Adds to the last edit, so that one undo takes back both."""
        self.project = project
        self.changed.emit()

    def replace(self, project: Project, path: Path | None = None) -> None:
        self.history.clear()
        forget_students()
        self.project = project
        self.mark_saved(project, path)
        self.replaced.emit()

    def mark_saved(self, project: Project, path: Path | None) -> None:
        """Takes the value that was written, since the user may have edited while it was being saved."""
        self._saved, self.path = project, path
        self.changed.emit()

    def _swaps(self) -> list["_Swap"]:
        return [cast(_Swap, self.history.command(number)) for number in range(self.history.count())]

    def _forget_oldest(self) -> None:
        swaps = self._swaps()
        totals = accumulate(swap.size for swap in reversed(swaps))
        room = max(1, min(MOST_EDITS, sum(total <= MOST_BYTES for total in totals)))
        if room < len(swaps):
            # A QUndoStack cannot drop its oldest commands on request, so it is filled afresh.
            kept = [_Swap(swap.text(), self, swap.other, swap.step, swap.size) for swap in swaps[-room:]]
            self.history.clear()
            for swap in kept:
                self.history.push(swap)


class _Swap(QUndoCommand):
    """An edit that has been made already, so pushing it changes nothing."""

    def __init__(self, name: str, document: Document, other: Project, step: int | None, size: int) -> None:
        super().__init__(name)
        self._document, self._undone = document, False
        self.other, self.step, self.size = other, step, size

    def redo(self) -> None:
        if self._undone:
            self._swap()

    def undo(self) -> None:
        self._swap()

    def _swap(self) -> None:
        self._undone = not self._undone
        self._document.project, self.other = self.other, self._document.project
        self._document.changed.emit()
        if self.step is not None:
            self._document.revisited.emit(self.step)
