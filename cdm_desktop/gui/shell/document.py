"""The open project, the test that is on screen, and the history of edits."""

from itertools import accumulate
from pathlib import Path
from typing import cast

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.caches import forget_students
from cdm_desktop.domain.edits.assessment_edits import new_project
from cdm_desktop.domain.keys import AssessmentKey, StudentKey
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.students.details import Students
from cdm_desktop.gui.shell.differences import steps_showing, unshared_bytes
from cdm_desktop.jobs.changes import Lineage

MOST_EDITS = 500
MOST_BYTES = 400_000_000
"""Earlier states may hold this much memory. The last edit can be undone whatever its size."""


class Document(QObject):
    changed = Signal()
    """The project has been edited or saved, or another of its tests is on screen."""
    replaced = Signal()
    """Another project has taken this one's place."""
    revisited = Signal(int)
    """An edit that shows in this step was undone or redone."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.history = QUndoStack(self)
        self.step = 0
        """This is the place in the sidebar of the step on screen."""
        self.test = new_project()
        """This is the test on screen. It stays one object until an edit, or a move to another test."""
        self.path: Path | None = None
        self.removed: dict[StudentKey, Students] = {}
        """These are the details of removed students, until the user has been asked about the backups."""
        self._saved: Project | None = self.project
        self._lineage = Lineage(self.project)
        self._run: tuple[object, AssessmentView] | None = None

    @property
    def project(self) -> Project:
        return self.test.project

    @property
    def modified(self) -> bool:
        return self.project is not self._saved

    @property
    def name(self) -> str:
        return self.path.stem if self.path else self.test.assessment.title or "Untitled"

    @property
    def remembered(self) -> list[Project]:
        """Return the present project, and every state of it that undo and redo can bring back."""
        return [self.project, *(swap.other.project for swap in self._swaps())]

    def find(self, test: AssessmentView) -> AssessmentView | None:
        """Return the present state of a test that was once in the document, or None if it is gone."""
        now = self._lineage.find(test, self.project)
        return self.test if now and now.key == self.test.key else now

    def go_to(self, key: AssessmentKey) -> None:
        """Put another test on screen. That is no edit."""
        if key != self.test.key:
            self.test = self.test.at(key)
            self.changed.emit()

    def edit(
        self,
        name: str,
        test: AssessmentView,
        run: object = None,
        *,
        shown_here: bool = False,
        made_in: AssessmentKey | None = None,
    ) -> None:
        """Take the project of `test` as one edit, and show that test unless the user has left `made_in`.

        Edits that follow one another with an equal `run`, as keys do in a text, are undone together.
        Undo goes to a step that shows the change, which with `shown_here` is the one on screen.
        """
        old = self.test.at(made_in or self.test.key)
        self._lineage.add(test.project, old.project)
        self.test = test if old is self.test else self.test.within(test.project)
        continued = run is not None and self._run == (run, old) and not self.history.canRedo()
        self._run = None if run is None else (run, test)
        if not continued:
            steps = steps_showing(old, test)
            step = self.step if shown_here or self.step in steps else next(iter(steps), None)
            size = unshared_bytes(old.project, test.project)
            self.history.push(_Swap(name, self, old, test.key, step, size))
            self._forget_oldest()
        self.changed.emit()

    def amend(self, project: Project) -> None:
        """Add to the last edit, so that one undo takes back both."""
        self._lineage.add(project, self.project)
        self.test = self.test.within(project)
        self.changed.emit()

    def replace(self, test: AssessmentView, path: Path | None = None) -> None:
        self.history.clear()
        self.removed.clear()
        forget_students()
        self.test, self._lineage, self._run = test, Lineage(test.project), None
        self.mark_saved(test.project, path)
        self.replaced.emit()

    def mark_saved(self, project: Project | None, path: Path | None) -> None:
        """Note which state the file holds. The user may have edited while it was being written."""
        self._saved, self.path = project, path
        self.changed.emit()

    def _swaps(self) -> list[_Swap]:
        return [cast(_Swap, self.history.command(number)) for number in range(self.history.count())]

    def _forget_oldest(self) -> None:
        swaps = self._swaps()
        totals = accumulate(swap.size for swap in reversed(swaps))
        room = max(1, min(MOST_EDITS, sum(total <= MOST_BYTES for total in totals)))
        if room < len(swaps):
            # A QUndoStack cannot drop its oldest commands on request, so it is filled afresh.
            kept = [
                _Swap(swap.text(), self, swap.other, swap.key, swap.step, swap.size) for swap in swaps[-room:]
            ]
            self.history.clear()
            for swap in kept:
                self.history.push(swap)


class _Swap(QUndoCommand):
    """An edit on the undo stack. It has been made already, so pushing it changes nothing."""

    def __init__(
        self,
        name: str,
        document: Document,
        other: AssessmentView,
        key: AssessmentKey,
        step: int | None,
        size: int,
    ) -> None:
        super().__init__(name)
        self._document, self._undone = document, False
        self.other, self.step, self.size = other, step, size
        self.key = key
        """This is the test to show on coming back from `other`."""

    def redo(self) -> None:
        if self._undone:
            self._swap()

    def undo(self) -> None:
        self._swap()

    def _swap(self) -> None:
        self._undone = not self._undone
        left = self._document.test.at(self.key)
        self._document.test, self.other, self.key = self.other, left, self.other.key
        self._document.changed.emit()
        if self.step is not None:
            self._document.revisited.emit(self.step)
