"""Reading a file into the project. If it is refused, its faults are marked and can be typed over."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from threading import Event

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import InputError, quoted
from cdm_desktop.domain.task import Task
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.widgets.code_page import LastFileCodePage
from cdm_desktop.gui.widgets.controls import button, label
from cdm_desktop.gui.widgets.fault_list import FaultList, leading_on
from cdm_desktop.gui.widgets.sheet import SheetCells, SheetView
from cdm_desktop.importing.files.cell_faults import also_in, by_kind
from cdm_desktop.importing.files.code_pages import Decoded, decoding
from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.files.headed_grid import FaultyCellsError
from cdm_desktop.importing.files.reader import read_grids
from cdm_desktop.jobs.changes import Verb

Load = Callable[[AssessmentView, Sequence[Grid], Task], AssessmentView]


class FileFaults(QWidget):
    refused = Signal(object)
    """A file or an edit was refused. This carries the `InputError`."""
    edited = Signal()
    correcting = Signal(bool)
    """This says whether a file's cells are on show."""
    _opened: tuple[str, Load, AssessmentView]

    def __init__(self, services: WindowServices) -> None:
        super().__init__()
        self._services = services
        self._cancels: list[Event] = []
        self._grids: list[Grid] = []
        self._shown = 0
        self._cells: list[list[tuple[int, int]]] = []
        """These are the cells that each line of the list stands for."""
        self._typed = False
        self.messages, self.sheet = FaultList(), SheetView("The file as it was read")
        self.code_page = LastFileCodePage(services.document)
        """Its owner places it, since it stays on show once a file has been read."""
        self._offer_code_page: Callable[[], object] = self.code_page.hide
        self.sheet.setMinimumHeight(140)
        advice = label("Type your corrections in the cells. Your file itself stays as it is.", "muted")
        discard = button("Discard", self.discard_typing)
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
        services.document.replaced.connect(self.discard_typing)
        services.typing.watch(self)
        self.hide()

    @property
    def working(self) -> bool:
        return any(map(self._services.runner.awaits, self._cancels))

    @property
    def unsaved_typing(self) -> str:
        return f"your corrections to {quoted([self._grids[self._shown].file])}" if self._typed else ""

    def discard_typing(self) -> None:
        self.cancel()
        self._close()
        self.code_page.hide()

    def open(self, name: str, path: Path, load: Load, encoding: str | None = None) -> None:
        if not self._services.typing.may_drop(self):
            return
        test = self._services.document.test

        def read(task: Task) -> tuple[list[Grid], list[Decoded]] | InputError:
            try:
                with decoding(encoding) as decoded:
                    return read_grids(path, task), decoded
            except InputError as refusal:
                return refusal

        def finish(result: tuple[list[Grid], list[Decoded]] | InputError) -> None:
            if isinstance(result, InputError):
                self.show_refusal(result)
            else:
                grids, decoded = result
                self.take(name, grids, load, test)
                self._offer_code_page = partial(
                    self.code_page.offer, decoded, partial(self.open, name, path, load)
                )

        if not encoding:
            self.code_page.hide()
        self._close()
        self._services.runner.start(job := Job(name, read, finish))
        self._cancels.append(job.cancel)

    def take(self, name: str, grids: list[Grid], load: Load, test: AssessmentView | None = None) -> None:
        """Load these sheets into a test, which by default is the one on screen."""
        if self._services.typing.may_drop(self):
            self._opened, self._grids = (name, load, test or self._services.document.test), grids
            self._offer_code_page = self.code_page.hide
            self._load()

    def take_again(self, load: Load) -> None:
        """Load the same sheets, with any corrections, in another way."""
        name, _, test = self._opened
        self._opened = name, load, test
        self._load()

    def edit(
        self,
        name: str,
        verb: Verb,
        test: AssessmentView | None = None,
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """Run a verb as one edit. A refusal is shown here, with the test that it concerns on screen."""
        document = self._services.document
        test = test or document.test

        def done() -> None:
            self._close()
            then()
            self.edited.emit()

        def refused(refusal: InputError) -> None:
            document.go_to(test.key)
            self.show_refusal(refusal)
            then()
            self.refused.emit(refusal)

        self._cancels.append(self._services.reviser.start(name, verb, test, done=done, refused=refused))

    def show_refusal(self, refusal: InputError) -> None:
        first, self._cells, messages = self.isHidden(), [], [str(refusal)]
        if isinstance(refusal, FaultyCellsError):
            self._shown = self._grids.index(refusal.grid)
            grid = refusal.grid
            kinds = by_kind(refusal.faults, lambda fault: fault[1].removeprefix(grid.place(*fault[0])))
            self._cells = [[cell for cell, _ in kind] for kind in kinds]
            messages = [
                leading_on(first, also_in([grid.address(*cell) for cell, _ in others]))
                for (_, first), *others in kinds
            ]
            self.sheet.fill(SheetCells(refusal.grid.cells, faults=dict(refusal.faults)))
        elif self._typed:  # the fault lies in no one cell, but the corrections must stay within reach
            self.sheet.fill(SheetCells(self._grids[self._shown].cells))
        for part in self._for_cells:
            part.setVisible(self._has_sheet)
        self._layout.setColumnStretch(0, 3 if self._has_sheet else 0)
        self.messages.fill(messages)
        self.show()
        if first:
            self._go_to(0)

    def setVisible(self, visible: bool) -> None:
        # Each gives up its room before the other takes it, or the window would grow to hold both.
        if visible and self._has_sheet:
            self.correcting.emit(True)
        super().setVisible(visible)
        if not (visible and self._has_sheet):
            self.correcting.emit(False)

    @property
    def _has_sheet(self) -> bool:
        return bool(self._cells) or self._typed

    def _load(self) -> None:
        (name, load, chosen_in), grids = self._opened, tuple(self._grids)
        self.edit(
            name, lambda test, task: load(test, grids, task), chosen_in, lambda: self._offer_code_page()
        )

    def _correct(self, row: int, column: int, text: str) -> None:
        self.cancel()
        self._typed = True
        self._grids[self._shown] = self._grids[self._shown].corrected([(row, column, text)])
        self._load()

    def _go_to(self, line: int, turn: int = 0) -> None:
        if self._cells:
            self.sheet.go_to(*self._cells[line][turn % len(self._cells[line])])
            self.sheet.setFocus()

    def _follow_document(self) -> None:
        """Show typed corrections only with their own test, and hide any other refusal after an edit."""
        document = self._services.document
        self.setVisible(self._has_sheet and document.find(self._opened[2]) is document.test)

    def _close(self) -> None:
        self._cells, self._typed = [], False
        self.hide()

    def cancel(self) -> None:
        while self._cancels:
            self._cancels.pop().set()
