"""Reading a file into the project. If it is refused, its faults are marked and can be typed over."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.task import Task
from cdm_desktop.gui.responses.fault_list import FaultList
from cdm_desktop.gui.responses.sheet import SheetCells, SheetView
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.widgets.controls import button, label
from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.files.headed_grid import FaultyCellsError
from cdm_desktop.importing.files.reader import read_grids

Outcome = TypeVar("Outcome")
Load = Callable[[Project, Sequence[Grid], Task], Project]


class FileFaults(QWidget):
    refused = Signal(object)
    """With the `InputError`."""
    edited = Signal()
    correcting = Signal(bool)
    """Whether a file's cells are on show."""
    _opened: tuple[str, Load]

    def __init__(self, services: WindowServices) -> None:
        super().__init__()
        self._services = services
        self._jobs: list[Job] = []
        self._grids: list[Grid] = []
        self._shown = 0
        self._cells: list[tuple[int, int]] = []
        self.messages, self.sheet = FaultList(), SheetView("The file as it was read")
        self.sheet.setMinimumHeight(140)
        advice = label("Type your corrections in the cells. Your file itself stays as it is.", "muted")
        discard = button("Discard", self._discard)
        self._for_cells = self.sheet, advice, discard
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.sheet, 0, 0)
        layout.addWidget(self.messages, 0, 1, Qt.AlignmentFlag.AlignTop)
        layout.addWidget(advice, 1, 0)
        layout.addWidget(discard, 1, 1, Qt.AlignmentFlag.AlignRight)
        layout.setColumnStretch(1, 2)
        layout.setRowStretch(0, 1)
        self._layout = layout
        self.messages.picked.connect(self._go_to)
        self.sheet.typed.connect(self._correct)
        services.document.changed.connect(self._follow_document)
        services.document.replaced.connect(self._discard)
        self.hide()

    @property
    def working(self) -> bool:
        return any(map(self._services.runner.awaits, self._jobs))

    def open(self, name: str, path: Path, load: Load) -> None:
        def read(task: Task) -> list[Grid] | InputError:
            return _or_refusal(lambda: read_grids(path, task))

        def finish(outcome: list[Grid] | InputError) -> None:
            if isinstance(outcome, InputError):
                self.show_refusal(outcome)
            else:
                self.take(name, outcome, load)

        self.hide()
        self._start(Job(name, read, finish))

    def take(self, name: str, grids: list[Grid], load: Load) -> None:
        self._opened, self._grids = (name, load), grids
        self._load()

    def edit(self, name: str, work: Callable[[Project, Task], Project]) -> None:
        """If the project changes meanwhile the work is redone, so that neither is lost."""
        before = self._services.document.project

        def finish(outcome: Project | InputError) -> None:
            if isinstance(outcome, InputError):
                self.show_refusal(outcome)
                self.refused.emit(outcome)
            elif self._services.document.project is before:
                self.hide()
                self._services.document.edit(name, outcome)
                self.edited.emit()
            else:
                self.edit(name, work)

        self._start(Job(name, lambda task: _or_refusal(lambda: work(before, task)), finish))

    def show_refusal(self, refusal: InputError) -> None:
        first, self._cells, messages = self.isHidden(), [], [str(refusal)]
        if isinstance(refusal, FaultyCellsError):
            self._shown = self._grids.index(refusal.grid)
            self._cells, messages = [cell for cell, _ in refusal.faults], [text for _, text in refusal.faults]
            self.sheet.fill(SheetCells(refusal.grid.cells, faults=dict(refusal.faults)))
        for part in self._for_cells:
            part.setVisible(bool(self._cells))
        self._layout.setColumnStretch(0, 3 if self._cells else 0)
        self.messages.fill(messages)
        self.show()
        if first:
            self._go_to(0)

    def setVisible(self, visible: bool) -> None:
        # Each gives up its room before the other takes it, or the window would grow to hold both.
        if visible and self._cells:
            self.correcting.emit(True)
        super().setVisible(visible)
        if not (visible and self._cells):
            self.correcting.emit(False)

    def _load(self) -> None:
        (name, load), grids = self._opened, tuple(self._grids)
        self.edit(name, lambda project, task: load(project, grids, task))

    def _correct(self, row: int, column: int, text: str) -> None:
        self.cancel()
        self._grids[self._shown] = self._grids[self._shown].corrected([(row, column, text)])
        self._load()

    def _go_to(self, fault: int) -> None:
        if self._cells:
            self.sheet.go_to(*self._cells[fault])
            self.sheet.setFocus()

    def _follow_document(self) -> None:
        if not self._cells:  # what was typed outlasts another edit
            self.hide()

    def _discard(self) -> None:
        self.cancel()
        self.hide()

    def cancel(self) -> None:
        while self._jobs:
            self._jobs.pop().cancel.set()

    def _start(self, job: Job) -> None:
        self._jobs = [*filter(self._services.runner.awaits, self._jobs), job]
        self._services.runner.start(job)


def _or_refusal(work: Callable[[], Outcome]) -> Outcome | InputError:
    try:
        return work()
    except InputError as error:
        return error
