"""Step 2: which skills each question needs."""

from functools import partial
from pathlib import Path

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import InputError, counted, quoted
from cdm_desktop.gui.responses.importer import Importer
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.shell.step import Step
from cdm_desktop.gui.skills.borrowing import ask_for_skills
from cdm_desktop.gui.skills.editor import SkillsEditor
from cdm_desktop.gui.skills.model import marking_of
from cdm_desktop.gui.skills.opener import QMatrixOpener
from cdm_desktop.gui.widgets.controls import button
from cdm_desktop.gui.widgets.templates import template_button
from cdm_desktop.importing.files.reader import pasted_grid
from cdm_desktop.importing.qmatrix.pasted_ticks import paste_ticks
from cdm_desktop.jobs.blueprint import export_qmatrix
from cdm_desktop.jobs.templates import Template
from cdm_desktop.reports.notices import sentences

MOST_NOTICES = 4


class SkillsStep(Step):
    title = "Skills"
    purpose = "Which skills each question needs. This table is called the Q-matrix."

    def __init__(self, services: WindowServices, importer: Importer) -> None:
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
        self._opener = QMatrixOpener(self, services, importer)
        self.faults = self._opener.faults
        self.responses_wanted, self.retest_added = self._opener.responses_wanted, self._opener.retest_added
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
            self._opener.open(path)

    def take_text(self, text: str) -> None:
        test, selected = self.services.document.test, self.table.selected()
        try:
            if not (pasted := paste_ticks(test, text, selected)):
                self._opener.paste(pasted_grid(text))
            elif self.prompt.isVisible() and pasted.ticks.untagged:
                # It may be the whole Q-matrix, and the columns that it lacks no questions.
                self._opener.paste(pasted_grid(text), lambda test: paste_ticks(test, text, selected))
            else:
                self.services.document.edit("Paste ticks", pasted)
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

    def _choose(self) -> None:
        self.take_files(self.services.chooser.existing("Open a Q-matrix"))
