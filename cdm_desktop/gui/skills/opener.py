"""Brings a Q-matrix into the test, and asks what its file does not say: the sheet, or the pairs."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QDialog, QInputDialog, QWidget

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.keys import AssessmentKey
from cdm_desktop.domain.task import Task
from cdm_desktop.gui.responses.importer import Importer
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.skills.pairing_dialog import PairingDialog
from cdm_desktop.gui.widgets.file_faults import FileFaults, Load
from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.qmatrix.reader import SeveralSheetsError
from cdm_desktop.jobs.intake.rereading import Rereading, take_qmatrix
from cdm_desktop.jobs.load import UnpairedBlueprintError


class QMatrixOpener(QObject):
    responses_wanted = Signal()
    retest_added = Signal()

    def __init__(self, step: QWidget, services: WindowServices, importer: Importer) -> None:
        super().__init__(step)
        self._step, self._services, self._importer = step, services, importer
        self._reread: Rereading | None = None
        """The job leaves its reading of the responses here, until its edit has gone into the project."""
        self.faults = FileFaults(services)
        self.faults.refused.connect(self._ask)
        self.faults.edited.connect(self._hand_over)

    def open(self, path: Path) -> None:
        self.faults.open("Open Q-matrix", path, self._loader(None))

    def paste(
        self, grid: Grid, otherwise: Callable[[AssessmentView], AssessmentView | None] = lambda test: None
    ) -> None:
        """Take pasted cells as the Q-matrix. If they are refused, `otherwise` may use them another way."""

        def load(test: AssessmentView, grids: Sequence[Grid], task: Task) -> AssessmentView:
            try:
                return self._loader(None)(test, grids, task)
            except InputError:
                if after := otherwise(test):
                    return after
                raise

        self.faults.take("Paste Q-matrix", [grid], load)

    def _loader(self, sheet: str | None) -> Load:
        def load(test: AssessmentView, grids: Sequence[Grid], task: Task) -> AssessmentView:
            self._reread, earlier = None, self._importer.draft_of(test)
            after, draft = take_qmatrix(test, earlier, grids, sheet, task)
            self._reread = Rereading(test, earlier, after, draft) if earlier and draft else None
            return after

        return load

    def _hand_over(self) -> None:
        if reread := self._reread:
            self._reread = None
            self._importer.adopt(reread)
            if reread.draft.held_up and reread.after.key == self._services.document.test.key:
                self.responses_wanted.emit()

    def _ask(self, refusal: InputError) -> None:
        responses = self._services.document.test.assessment.responses
        if isinstance(refusal, SeveralSheetsError):
            dialog = self._sheet_dialog(refusal.sheets)
        elif isinstance(refusal, UnpairedBlueprintError) and responses:
            dialog = PairingDialog(self._services, responses, refusal, self._step)
            dialog.accepted.connect(self.faults.discard_typing)  # it is in the project now
            dialog.accepted.connect(partial(self._lead_on, self._services.document.test.key))
        else:
            return
        if not self.faults.unsaved_typing:  # the dialog gives the reason
            self.faults.hide()
        dialog.open()

    def _sheet_dialog(self, sheets: Sequence[str]) -> QDialog:
        dialog = QInputDialog(self._step)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Choose the sheet")
        dialog.setLabelText("The workbook has several Q-matrices. Which sheet is this test's?")
        dialog.setOption(QInputDialog.InputDialogOption.UseListViewForComboBoxItems)
        dialog.setComboBoxItems(sheets)
        dialog.setOkButtonText("Use this sheet")
        dialog.textValueSelected.connect(lambda sheet: self.faults.take_again(self._loader(sheet)))
        return dialog

    def _lead_on(self, began_in: AssessmentKey) -> None:
        """Ask for what a new test still lacks: its answers and, for a retest, its title and date."""
        test = self._services.document.test
        if test.assessment.responses is None:
            self.responses_wanted.emit()
        if test.key != began_in:
            self.retest_added.emit()
