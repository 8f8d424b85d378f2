"""The ticks as a table model, with what each header has to say."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QObject, Qt
from PySide6.QtWidgets import QApplication

from cdm_desktop.analysis.cautions import Coverage
from cdm_desktop.domain.assessments.marking import Marking
from cdm_desktop.domain.assessments.scoring import wanted_marking
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.assessment_edits import new_project
from cdm_desktop.domain.errors import counted
from cdm_desktop.gui.widgets.controls import tooltip
from cdm_desktop.gui.widgets.tables import ROOT, Index, Role, see_through

ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
_TEXT, _SPOKEN, _BACKGROUND = int(Role.DisplayRole), int(Role.AccessibleTextRole), int(Role.BackgroundRole)
_ALIGNMENT = int(Role.TextAlignmentRole)


def marking_of(test: AssessmentView) -> Marking:
    """Return the changes of marking that hold for the test's answers, or all of them if it has none."""
    return test.scored.marking if test.assessment.responses else wanted_marking(test.assessment)


@dataclass(frozen=True)
class Heading:
    name: str
    text: str
    count: str
    warnings: tuple[str, ...] = ()
    left_out: bool = False


class TickModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._take(new_project())

    def fill(self, test: AssessmentView) -> None:
        """Show this test's ticks. The selection stays unless the grid changes its size."""
        if test.ticks.needs.shape != self.ticks.needs.shape:
            self.beginResetModel()
            self._take(test)
            self.endResetModel()
            return
        self._take(test)
        if self.ticks.needs.size:
            self.dataChanged.emit(self.index(0, 0), self.index(self._rows - 1, self._columns - 1))

    def _take(self, test: AssessmentView) -> None:
        self.ticks, self._skills = test.ticks, test.skills
        self._rows, self._columns = self.ticks.needs.shape
        marking, self.texts = marking_of(test), test.question_texts
        self._left_out = set(marking.left_out)
        self.rekeyed = {*marking.flipped, *(name for name, _ in marking.key_changes)}
        self.coverage = Coverage(test.qmatrix or self.ticks.without(self._left_out))

    def heading(self, section: int, orientation: Qt.Orientation) -> Heading:
        if orientation == ACROSS:
            skill, count = self._skills[section], counted(int(self.coverage.questions[section]), "question")
            return Heading(skill.name, skill.description, count, self.coverage.warnings_on(section))
        name, skills = self.ticks.questions[section], int(np.count_nonzero(self.ticks.needs[section]))
        text = self.texts.get(name, "")
        text = "" if text in name else text
        if name in self._left_out:
            return Heading(name, text, "left out", left_out=True)
        count = "new key · " * (name in self.rekeyed) + (counted(skills, "skill") if skills else "no skill")
        return Heading(name, text, count, () if skills else ("Tick a skill, or leave the question out.",))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._columns

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == _ALIGNMENT:
            return Qt.AlignmentFlag.AlignCenter
        if role not in (_TEXT, _SPOKEN, _BACKGROUND):
            return None
        question, ticked = self.ticks.questions[index.row()], self.ticks.needs[index.row(), index.column()]
        if role == _TEXT:
            return "✓" if ticked else ""
        if role == _SPOKEN:
            return f"{question} {'needs' if ticked else 'does not need'} {self.ticks.skills[index.column()]}"
        if question in self._left_out:
            return see_through(QApplication.palette().mid().color(), 0.6)
        return see_through(QApplication.palette().accent().color()) if ticked else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        names = self.ticks.skills if orientation == ACROSS else self.ticks.questions
        if role not in (_TEXT, _SPOKEN, Role.ToolTipRole) or not 0 <= section < len(names):
            return None
        if role == _TEXT:
            return names[section]
        heading = self.heading(section, orientation)
        lines = [
            line for line in (f"{heading.name}: {heading.count}.", heading.text, *heading.warnings) if line
        ]
        return " ".join(lines) if role == _SPOKEN else "".join(map(tooltip, lines))
