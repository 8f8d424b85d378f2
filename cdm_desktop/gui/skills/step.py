"""Step 2: which skills each question needs."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import InputError, counted, quoted
from cdm_desktop.domain.keys import AssessmentKey
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.shell.step import Step
from cdm_desktop.gui.skills.borrowing import ask_for_skills
from cdm_desktop.gui.skills.editor import SkillsEditor
from cdm_desktop.gui.skills.model import marking_of
from cdm_desktop.gui.skills.pairing_dialog import PairingDialog
from cdm_desktop.gui.widgets.controls import button
from cdm_desktop.gui.widgets.file_faults import FileFaults
from cdm_desktop.gui.widgets.templates import template_button
from cdm_desktop.importing.files.reader import pasted_grid
from cdm_desktop.importing.qmatrix.pasted_ticks import paste_ticks
from cdm_desktop.jobs.blueprint import export_qmatrix
from cdm_desktop.jobs.load import UnpairedBlueprintError, load_qmatrix
from cdm_desktop.jobs.templates import Template
from cdm_desktop.reports.notices import sentences

MOST_NOTICES = 4


class SkillsStep(Step):
    title = "Skills"
    purpose = "Which skills each question needs. This table is called the Q-matrix."
    responses_wanted = Signal()
    retest_added = Signal()

    def __init__(self, services: WindowServices) -> None:
        super().__init__(services)
        self._by_hand = False
        self.editor = SkillsEditor(services.document, self.paste)
        self.editor.refused.connect(self.refused)
        services.typing.watch(self.editor)
        self.table = self.editor.grid
        self._open = button("", self._choose)
        self.tools.addWidget(self._open)
        self.tools.addWidget(button("Export Q-matrix…", self._export))
        self.body.addWidget(self.editor)
        self.prompt.extras.addStretch()
        self.prompt.extras.addWidget(button("Tick the skills here", self._start_by_hand))
        self.prompt.extras.addWidget(button("Use another project's skills…", self._borrow))
        self.prompt.extras.addWidget(template_button(services, Template.QMATRIX))
        self.prompt.extras.addStretch()
        self.faults = FileFaults(services)
        self.faults.refused.connect(self._ask_for_pairs)
        self.show_faults(self.faults)
        services.document.replaced.connect(self._start_afresh)

    def is_done(self, test: AssessmentView) -> bool:
        return test.qmatrix is not None and not test.qmatrix.untagged

    def draw(self, test: AssessmentView) -> None:
        read = test.assessment.qmatrix_source
        self.editor.fill(test)
        if not (read or test.skills or self._by_hand):
            self.show_prompt(
                "Drop the test's blueprint (Q-matrix) here",
                "Use a CSV or Excel file that ticks the skills of each question, or names them beside it, "
                "or paste its cells. Name or number the questions as they are in the responses.",
                "Open Q-matrix…",
                self._choose,
            )
            return
        self._open.setText("Replace Q-matrix…" if read else "Open Q-matrix…")
        size = f"{counted(len(test.question_names), 'question')} and {counted(len(test.skills), 'skill')}"
        size += f", from {quoted([read.file])}." if read and read.file else "."
        if left_out := marking_of(test).left_out:
            size += f" {counted(len(left_out), 'question')} left out."
        notices = read.pairing_notices + read.notices[:MOST_NOTICES] if read else ()
        self.show_body(" ".join((size, *sentences(notices))))

    def take_files(self, paths: list[Path]) -> None:
        if path := self.only_file(paths):
            self.faults.open("Open Q-matrix", path, load_qmatrix)

    def take_text(self, text: str) -> None:
        document = self.services.document
        try:
            if pasted := paste_ticks(document.test, text, self.table.selected()):
                document.edit("Paste ticks", pasted)
            else:
                self.faults.take("Paste Q-matrix", [pasted_grid(text)], load_qmatrix)
        except InputError as error:
            self.refused.emit(str(error))

    def _start_by_hand(self) -> None:
        self._by_hand = True
        self.redraw()
        self.editor.new_skill.setFocus()

    def _start_afresh(self) -> None:
        self._by_hand = False
        self.table.go_to(0, 0)
        self.redraw()

    def _borrow(self) -> None:
        if verb := ask_for_skills(self.services.chooser):
            self.services.reviser.start("Use another project's skills", verb)

    def _export(self) -> None:
        document = self.services.document
        if path := self.services.chooser.new(
            "Export the Q-matrix", f"{document.name} Q-matrix", "Excel workbook", ".xlsx"
        ):
            work = partial(export_qmatrix, document.test, path)
            self.services.runner.start(Job("Exporting the Q-matrix", work, lambda _: None))

    def _ask_for_pairs(self, refusal: InputError) -> None:
        responses = self.services.document.test.assessment.responses
        if isinstance(refusal, UnpairedBlueprintError) and responses:
            if not self.faults.unsaved_typing:  # the dialog gives the reason
                self.faults.hide()
            dialog = PairingDialog(self.services, responses, refusal, self)
            dialog.accepted.connect(self.faults.discard_typing)  # it is in the project now
            dialog.accepted.connect(partial(self._lead_on, self.services.document.test.key))
            dialog.open()

    def _lead_on(self, began_in: AssessmentKey) -> None:
        """Ask for what a new test still lacks: its answers and, for a retest, its title and date."""
        test = self.services.document.test
        if test.assessment.responses is None:
            self.responses_wanted.emit()
        if test.key != began_in:
            self.retest_added.emit()

    def _choose(self) -> None:
        self.take_files(self.services.chooser.existing("Open a Q-matrix"))
