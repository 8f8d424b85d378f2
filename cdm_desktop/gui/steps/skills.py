"""Step 2: which skills each question needs."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from cdm_desktop.domain.errors import InputError, counted, quoted
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.qmatrix import QMatrix
from cdm_desktop.gui.desk import Desk
from cdm_desktop.gui.file_faults import FileFaults
from cdm_desktop.gui.pairing_dialog import PairingDialog
from cdm_desktop.gui.parts import button
from cdm_desktop.gui.steps.step import Step
from cdm_desktop.gui.tables import Column, Table
from cdm_desktop.gui.templates import template_button
from cdm_desktop.jobs.load import UnpairedBlueprintError, load_qmatrix
from cdm_desktop.jobs.templates import Template

MOST_NOTICES = 4


class SkillsStep(Step):
    title = "Skills"
    purpose = "Which skills each question needs. This table is called the Q-matrix."

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.table = Table("Skills of each question")
        self.tools.addWidget(button("Replace Q-matrix…", self._choose))
        self.body.addWidget(self.table)
        self.prompt.extras.addWidget(
            template_button(desk, Template.QMATRIX), alignment=Qt.AlignmentFlag.AlignCenter
        )
        self.faults = FileFaults(desk)
        self.faults.refused.connect(self._ask_for_pairs)
        self.show_above(self.faults)

    def is_done(self, project: Project) -> bool:
        return project.qmatrix is not None and bool(project.qmatrix.needs.any(axis=1).all())

    def draw(self, project: Project) -> None:
        qmatrix = project.qmatrix
        if qmatrix is None:
            self.show_prompt(
                "Drop the test's Q-matrix here",
                "Use a CSV or Excel file that ticks the skills of each question, or names them beside it. "
                "Name or number the questions as they are in the responses.",
                "Open Q-matrix…",
                self._choose,
            )
            return
        ticks = [_tick_column(qmatrix, number) for number in range(len(qmatrix.skills))]
        self.table.fill(len(qmatrix.questions), [Column("Question", qmatrix.questions.__getitem__), *ticks])
        size = f"{counted(len(qmatrix.questions), 'question')} and {counted(len(ticks), 'skill')}"
        size += f", from {quoted([qmatrix.source])}." if qmatrix.source else "."
        notices = project.sitting.qmatrix.notices if project.sitting.qmatrix else ()
        self.show_body(" ".join((size, *project.sitting.pairing_notices, *notices[:MOST_NOTICES])))

    def take_files(self, paths: list[Path]) -> None:
        if path := self.only_file(paths):
            self.faults.open("Open Q-matrix", path, load_qmatrix)

    def _ask_for_pairs(self, refusal: InputError) -> None:
        responses = self.desk.document.project.sitting.responses
        if isinstance(refusal, UnpairedBlueprintError) and responses:
            self.faults.hide()  # the dialog gives the reason
            PairingDialog(self.desk, responses, refusal, self).open()

    def _choose(self) -> None:
        self.take_files(self.desk.chooser.existing("Open a Q-matrix"))


def _tick_column(qmatrix: QMatrix, skill: int) -> Column:
    needs = qmatrix.needs[:, skill]
    return Column(
        qmatrix.skills[skill],
        lambda row: "✓" if needs[row] else "",
        centred=True,
        tint=lambda row: QApplication.palette().accent().color().name() if needs[row] else None,
        width_of="✓",
    )
