"""Whom to teach together, and on what."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from cdm_desktop.analysis.classes import ClassResult
from cdm_desktop.analysis.next_steps import NO_STEP
from cdm_desktop.analysis.teaching import Group, TeachingPlan
from cdm_desktop.domain.arrays import Integers
from cdm_desktop.gui.results.filters import ClassFilter, class_title
from cdm_desktop.gui.results.prepared_results import PreparedResults
from cdm_desktop.gui.widgets.controls import label
from cdm_desktop.gui.widgets.tables import TableView, ViewColumn

MOST_NAMED = 200
MEANING = (
    "Prerequisites come first. A small group holds students who need practice in the same first skill. "
    "A follow-up is a few more questions, for students whom this test left in doubt."
)


class _Line(NamedTuple):
    result: ClassResult
    action: str
    skill: int
    students: Integers


class GroupList(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._results: PreparedResults
        self.classes, self.table = ClassFilter(), TableView("What to teach each class next")
        self.classes.changed.connect(self._draw)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.who = label(MEANING, "muted")
        self.table.selectionModel().currentRowChanged.connect(self._name_all)
        above, layout = QHBoxLayout(), QVBoxLayout(self)
        above.addWidget(self.classes, 1)
        above.addStretch(1)
        layout.addLayout(above)
        layout.addWidget(self.table)
        layout.addWidget(self.who)

    def present(self, results: PreparedResults) -> None:
        self._results = results
        self.classes.offer(results.classes)
        self._draw()

    def _name_all(self) -> None:
        """Name the current group's students below the table, where a row has room for only a few."""
        current = self.table.currentIndex()
        names = current.siblingAtColumn(self.table.model().columnCount() - 1).data() or MEANING
        self.who.setText(names if len(names) < 700 else names[:700] + "…")

    def _draw(self) -> None:
        results = self._results
        students, skills = results.test.inputs()[0].students, results.test.skill_names
        lines = [
            line
            for each in self.classes.chosen
            for line in _lines(results.plans[each], results.moving_on[each])
        ]

        def names(row: int) -> str:
            rows = lines[row].students
            rest = [f"and {len(rows) - MOST_NAMED:,} more"] if len(rows) > MOST_NAMED else []
            return "; ".join([students.called(at) for at in rows[:MOST_NAMED]] + rest)

        actions = {line.action for line in lines}
        columns = [
            ViewColumn(
                "Class", lambda row: class_title(lines[row].result, with_school=len(results.schools) > 1)
            ),
            ViewColumn(
                "What to do", lambda row: lines[row].action, width_of=max(actions, key=len, default="")
            ),
            ViewColumn("Skill", lambda row: "" if (skill := lines[row].skill) == NO_STEP else skills[skill]),
            ViewColumn("Students", lambda row: f"{len(lines[row].students):,}", centred=True),
            ViewColumn("Who", names, width_of=""),
        ]
        named = any(each.name or each.school for each in results.classes)
        self.table.fill(len(lines), columns if named else columns[1:])
        self.who.setText(MEANING)


def _lines(plan: TeachingPlan, moving_on: list[Group]) -> Iterator[_Line]:
    for group in plan.reteach:
        yield _Line(plan.result, "Teach the class again", group.skill, group.students)
    for number, group in enumerate(plan.groups, 1):
        yield _Line(plan.result, f"Small group {number}", group.skill, group.students)
    for group in moving_on:
        action = "Ready to move on" if group.skill == NO_STEP else "Move on to a skill left open"
        yield _Line(plan.result, action, group.skill, group.students)
    for group in plan.follow_up:
        yield _Line(plan.result, "Follow up", group.skill, group.students)
