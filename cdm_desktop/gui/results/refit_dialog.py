"""Shows what a new fit would change, before it replaces results that people rely on."""

import numpy as np
from PySide6.QtWidgets import QDialog, QHBoxLayout, QVBoxLayout, QWidget

from cdm_desktop.analysis.refit import Changes
from cdm_desktop.analysis.states import State
from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import counted
from cdm_desktop.gui.widgets.controls import button, label, size_window
from cdm_desktop.gui.widgets.tables import TableView, ViewColumn, known_columns

KEEP, USE = "Keep the old results", "Use the new results"
WIDEST = 170
"""No column is wider than this, so that long names leave the old and new verdicts in sight."""


class RefitDialog(QDialog):
    def __init__(
        self, before: AssessmentView, after: AssessmentView, changes: Changes | None, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("What a new diagnosis would change")
        self.heading, self.table = (
            label(_heading(changes), "heading"),
            TableView("Verdicts that would change"),
        )
        layout, row = QVBoxLayout(self), QHBoxLayout()
        layout.setContentsMargins(24, 22, 24, 18)
        layout.setSpacing(12)
        layout.addWidget(self.heading)
        layout.addWidget(label(_advice(before), "muted"))
        if changes and len(changes.students):
            self.table.fill(len(changes.students), _columns(after, changes))
            layout.addWidget(self.table, 1)
            size_window(self, 1040, 520)
        row.addStretch()
        row.addWidget(keep := button(KEEP, self.reject))
        row.addWidget(button(USE, self.accept, primary=True))
        layout.addLayout(row)
        keep.setDefault(True)
        keep.setFocus()
        self.setMinimumWidth(560)


def _heading(changes: Changes | None) -> str:
    if changes is None:
        return "The students or skills have changed, so the verdicts cannot be compared"
    if not len(changes.students):
        return "No verdict would change"
    students = counted(len(np.unique(changes.students)), "student")
    return f"{len(changes.students):,} of {changes.compared:,} verdicts would change, for {students}"


def _advice(before: AssessmentView) -> str:
    origin = before.assessment.fit and before.assessment.fit.diagnosis.origin
    sentences = ["Nothing has changed yet."]
    if before.assessment.frozen:
        sentences.append("Family pages have gone home with the old results.")
    if origin and origin.source:
        sentences.append(f"A fit to these students alone would replace the model in {origin.source}.")
    if before.stale:
        sentences.append("The old results are out of date: to report them, undo the changes made since.")
    return " ".join(sentences)


def _columns(test: AssessmentView, changes: Changes) -> list[ViewColumn]:
    def looked_up(title: str, texts: tuple[str, ...], places: Integers) -> ViewColumn:
        return ViewColumn(title, lambda row: texts[places[row]], widest=WIDEST)

    words, who = (
        tuple(s.caption(test.project.criteria) for s in State),
        known_columns(test.inputs()[0].students),
    )
    return [
        *(looked_up(title, texts, changes.students) for title, texts in who.items()),
        looked_up("Skill", test.skill_names, changes.skills),
        looked_up("Old", words, changes.was),
        looked_up("New", words, changes.now),
    ]
