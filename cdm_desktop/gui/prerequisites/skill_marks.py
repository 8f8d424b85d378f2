"""What the results say of each skill, for everyone or for one student."""

from dataclasses import dataclass

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtWidgets import QComboBox, QCompleter, QListView

from cdm_desktop.analysis.skills import SkillResult, skill_results
from cdm_desktop.analysis.states import ByTeacher, State, Verdicts
from cdm_desktop.domain.arrays import Flags, Integers
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.results.criteria import Criteria
from cdm_desktop.gui.prerequisites.items import Mark
from cdm_desktop.gui.widgets.tables import student_titles

EVERYONE = "All students"


@dataclass(frozen=True, eq=False)
class SkillMarks:
    skills: list[SkillResult]
    states: Integers
    """(students, skills): each student's state. `overridden` has the same shape."""
    overridden: Flags
    students: list[str]
    criteria: Criteria

    def of(self, student: int | None = None) -> dict[str, Mark]:
        if student is None:
            return {skill.name: _share(skill, self.criteria) for skill in self.skills}
        states = map(State, self.states[student].tolist())
        return {
            skill.name: Mark((ByTeacher(state) if own else state).caption(self.criteria), fill=state.colour)
            for skill, state, own in zip(self.skills, states, self.overridden[student], strict=True)
        }


def skill_marks(test: AssessmentView, judged: Verdicts) -> SkillMarks:
    who = test.inputs()[0].students
    students = student_titles(who, range(len(who)))
    return SkillMarks(
        skill_results(test, judged), judged.states, judged.overridden, students, test.project.criteria
    )


def _state(state: State, criteria: Criteria) -> Mark:
    return Mark(state.caption(criteria), fill=state.colour)


def _share(skill: SkillResult, criteria: Criteria) -> Mark:
    if not skill.assessed:
        return _state(State.NOT_ASSESSED, criteria)
    bar = tuple((state.colour, skill.share(state)) for state in State if state != State.NOT_ASSESSED)
    return Mark(f"{skill.share(State.SECURE):.0%} {criteria.words[State.SECURE].lower()}", bar)


class StudentChoice(QComboBox):
    """A drop-down list of students, which typing any part of a name narrows."""

    changed = Signal()

    def __init__(self, *, everyone: bool = True) -> None:
        super().__init__()
        self._above = [EVERYONE] if everyone else []
        self._students: list[str] = []
        self._model, rows = QStringListModel(self._above, self), QListView()
        rows.setUniformItemSizes(True)
        rows.setLayoutMode(QListView.LayoutMode.Batched)
        self.setAccessibleName("Whose results to show")
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(20)
        self.setView(rows)
        self.setModel(self._model)
        self.setEditable(True)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        completer = QCompleter(self._model, self)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.setCompleter(completer)
        self.currentIndexChanged.connect(self.changed)
        if line := self.lineEdit():
            line.editingFinished.connect(self._name_who_is_shown)
            self.currentIndexChanged.connect(lambda: line.home(False))  # a narrow box shows the name's start

    @property
    def student(self) -> int | None:
        row = self.currentIndex() - len(self._above)
        return row if row >= 0 else None

    def fill(self, students: list[str]) -> None:
        if students != self._students:
            differing = sum(map(str.__ne__, students, self._students, strict=False))
            corrected = len(students) == len(self._students) and differing == 1
            shown = self.currentIndex() if corrected else 0
            self._students = students
            self._model.setStringList(self._above + students)
            self.setCurrentIndex(shown)

    def _name_who_is_shown(self) -> None:
        """Show the chosen student's name again, lest a half-typed one stand over another's results."""
        self.setEditText(self.itemText(self.currentIndex()))
