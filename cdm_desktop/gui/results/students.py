"""The grid of students by skills."""

from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from cdm_desktop.analysis.states import State
from cdm_desktop.domain.errors import counted
from cdm_desktop.gui.results.outcome import Outcome
from cdm_desktop.gui.tables import Column, Table, student_columns


class StudentGrid(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.table = Table("Skills of each student")
        self.probabilities = QCheckBox("Show the probability of mastery")
        self.probabilities.toggled.connect(lambda: self.table.viewport().update())
        layout = QVBoxLayout(self)
        layout.addWidget(self.table)
        layout.addWidget(self.probabilities)

    def present(self, outcome: Outcome) -> None:
        students = outcome.project.inputs()[0].students
        skills = [self._skill_column(outcome, skill) for skill in range(len(outcome.skills))]
        self.table.fill(len(students), student_columns(students) + skills)

    def _skill_column(self, outcome: Outcome, skill: int) -> Column:
        verdicts, mastery = outcome.verdicts, outcome.project.current_diagnosis().mastery

        def state(row: int) -> State:
            return State(verdicts.states[row, skill])

        def text(row: int) -> str:
            shown = state(row)
            as_number = self.probabilities.isChecked() and shown != State.NOT_ASSESSED
            return f"{shown.symbol} {f'{mastery[row, skill]:.0%}' if as_number else shown.word}"

        def evidence(row: int) -> str:
            asked = counted(int(verdicts.asked[row, skill]), "question")
            others = verdicts.put_down[row, skill]
            rest = f"; {others} more also needed another skill" if others else ""
            return f"{state(row).word}: {verdicts.right[row, skill]:.4g} of {asked} right{rest}"

        return Column(
            outcome.skills[skill].name,
            text,
            tint=lambda row: state(row).colour,
            detail=evidence,
            width_of=f"{State.NEEDS_PRACTICE.symbol} {State.NEEDS_PRACTICE.word}",
        )
