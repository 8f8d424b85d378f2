"""The grid of students by skills."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from cdm_desktop.analysis.evidence import student_evidence
from cdm_desktop.analysis.states import ByTeacher, State
from cdm_desktop.domain.errors import counted
from cdm_desktop.gui.results.exporting import export_table
from cdm_desktop.gui.results.filters import ClassFilter, Filter
from cdm_desktop.gui.results.prepared_results import PreparedResults
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.widgets.controls import button, label
from cdm_desktop.gui.widgets.tables import TableView, ViewColumn, number_column, student_columns
from cdm_desktop.jobs.export import export_states


class StudentGrid(QWidget):
    opened = Signal(int)
    """The user has opened the student in this row of the responses."""

    def __init__(self, services: WindowServices) -> None:
        super().__init__()
        self._results: PreparedResults
        self.table = TableView("Skills of each student", sortable=True)
        self.table.activated.connect(lambda index: self.opened.emit(self.table.source_row(index)))
        self.search = QLineEdit(placeholderText="Find a name or ID", clearButtonEnabled=True)
        self.search.setAccessibleName("Find a student")
        self.classes = ClassFilter()
        self.state, self.skill = Filter("State", "Any state"), Filter("Skill in that state", "in any skill")
        changes = self.search.textChanged, self.classes.changed, self.state.activated, self.skill.activated
        for changed in changes:
            changed.connect(self._narrow)
        self.probabilities = QCheckBox("Show the probability of mastery")
        self.probabilities.toggled.connect(lambda: self.table.viewport().update())
        self.count = label(role="muted")
        above, below, layout = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        for control, width in ((self.search, 3), (self.classes, 4), (self.state, 2), (self.skill, 2)):
            above.addWidget(control, width)
        below.addWidget(self.count, 1)
        below.addWidget(self.probabilities)
        below.addWidget(
            button("Export the states…", partial(export_table, services, "states", export_states))
        )
        layout.addLayout(above)
        layout.addWidget(self.table)
        layout.addLayout(below)

    def present(self, results: PreparedResults) -> None:
        self._results = results
        students, totals = results.test.inputs()[0].students, results.totals
        who = [
            replace(column, order=results.directory.ranks[column.title].view)
            for column in student_columns(students)
        ]
        sums = [
            number_column("Points", totals.points, "g"),
            number_column("Correct", totals.correct, ".0%"),
        ]
        self.table.fill(len(students), who + sums + self._skill_columns(results))
        self.classes.offer(results.classes)
        self.state.offer([state.caption(results.test.project.criteria) for state in State])
        self.skill.offer([f"in {name}" for name in results.test.skill_names])
        self._narrow()

    def _narrow(self) -> None:
        results, state, skill = self._results, self.state.chosen, self.skill.chosen
        kept = np.zeros(len(results.verdicts.states), bool)
        kept[np.concatenate([each.rows for each in self.classes.chosen])] = True
        kept &= results.directory.matching(self.search.text())
        if state is not None:
            kept &= results.has_state[state] if skill is None else results.verdicts.states[:, skill] == state
        self.skill.setEnabled(state is not None)
        self.table.keep(np.flatnonzero(kept))
        some = "" if kept.all() else f"{kept.sum():,} of "
        self.count.setText(f"{some}{counted(len(kept), 'student')}. Double-click one to see their questions.")

    def _skill_columns(self, results: PreparedResults) -> list[ViewColumn]:
        test, states = results.test, results.verdicts.states
        mastery = test.current_diagnosis().mastery
        captions = [state.caption(test.project.criteria) for state in State]
        colours = [state.colour for state in State]

        def column(skill: int, name: str) -> ViewColumn:
            def text(row: int) -> str:
                state = states.item(row, skill)
                if results.verdicts.overridden[row, skill]:
                    return ByTeacher(State(state)).caption(test.project.criteria)
                if self.probabilities.isChecked() and state != State.NOT_ASSESSED:
                    return f"{State(state).symbol} {mastery[row, skill]:.0%}"
                return captions[state]

            def detail(row: int) -> str:
                evidence = student_evidence(test, results.verdicts, row)[skill]
                return f"{evidence.verdict(test.project.criteria)}: {evidence.counts}"

            return ViewColumn(
                name,
                text,
                tint=lambda row: colours[states[row, skill]],
                detail=detail,
                width_of=max(captions, key=len)
                + " (teacher)" * bool(results.verdicts.overridden[:, skill].any()),
                order=lambda: np.where(
                    states[:, skill] == State.NOT_ASSESSED.value,
                    np.nan,
                    mastery[:, skill] - 2.0 * states[:, skill],
                ),
            )

        return [column(*each) for each in enumerate(test.skill_names)]
