"""One student: their states, the questions behind each, and what they are ready to learn."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from cdm_desktop.analysis.evidence import Answer, Evidence, marks_of, some_of, student_evidence
from cdm_desktop.analysis.teaching import left_open
from cdm_desktop.domain.errors import quoted
from cdm_desktop.gui.prerequisites.picture import record, write_picture
from cdm_desktop.gui.prerequisites.scene import GraphScene
from cdm_desktop.gui.prerequisites.skill_marks import StudentChoice
from cdm_desktop.gui.prerequisites.view import CanvasView
from cdm_desktop.gui.reports.why import WhyDialog
from cdm_desktop.gui.results.prepared_results import PreparedResults
from cdm_desktop.gui.shell.checker import same_inputs
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.students.student_dialogs import (
    AnswerDialog,
    DetailsDialog,
    OverrideDialog,
    RemovalDialog,
    StatusDialog,
    StudentDialog,
)
from cdm_desktop.gui.widgets.controls import button, label
from cdm_desktop.gui.widgets.scroll_page import ScrollPage
from cdm_desktop.gui.widgets.tables import TableView, ViewColumn

READY = "Ready to learn"
EDITS: dict[str, type[StudentDialog]] = {
    "Override a verdict…": OverrideDialog,
    "Status…": StatusDialog,
    "Correct an answer…": AnswerDialog,
    "Correct ID, name or class…": DetailsDialog,
    "Remove…": RemovalDialog,
}


class _Graph(CanvasView):
    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() == Qt.KeyboardModifier.NoModifier:
            event.ignore()  # so that the page scrolls
        else:
            super().wheelEvent(event)


class StudentView(QWidget):
    def __init__(self, services: WindowServices) -> None:
        super().__init__()
        self._services = services
        self._results: PreparedResults | None = None
        self.choice = StudentChoice(everyone=False)
        self.choice.changed.connect(self._draw)
        self.summary = label(role="strong")
        self.table = TableView("The student's skills and the questions behind them")
        self.scene = GraphScene(self)
        self.graph = _Graph(self.scene)
        self.graph.setMinimumHeight(280)
        above, layout, page = QHBoxLayout(), QVBoxLayout(self), ScrollPage("The student's results")
        above.addWidget(self.choice, 1)
        above.addWidget(button("Previous", lambda: self._move(-1)))
        above.addWidget(button("Next", lambda: self._move(1)))
        above.addWidget(button("Why?", self._explain))
        above.addWidget(button("Save picture…", self._save))
        page.column.setContentsMargins(0, 0, 0, 0)
        page.column.insertWidget(0, self.table)
        page.column.insertWidget(1, self.graph, 1)
        layout.addLayout(above)
        layout.addWidget(self.summary)
        layout.addWidget(page, 1)
        layout.addLayout(below := QHBoxLayout())
        self._edits = {dialog: button(text, partial(self._edit, dialog)) for text, dialog in EDITS.items()}
        for each in self._edits.values():
            below.addWidget(each)
        below.insertStretch(len(EDITS) - 1)

    def present(self, results: PreparedResults) -> None:
        self._results = results
        self.scene.draw(results.places, results.test.prerequisites)
        self.choice.fill(results.marks.students)
        self._draw()

    def _edit(self, kind: type[StudentDialog]) -> None:
        student = self.choice.student
        # Until the tab has caught up with an edit, its row may be another student's.
        if (
            student is None
            or not self._results
            or not same_inputs(self._results.test, self._services.document.test)
        ):
            return
        dialog = kind(self._services, student, self)
        if isinstance(dialog, OverrideDialog):
            dialog.skill.setCurrentIndex(max(self.table.currentIndex().row(), 0))
        dialog.open()

    def _move(self, step: int) -> None:
        self.choice.setCurrentIndex((self.choice.currentIndex() + step) % self.choice.count())

    def _explain(self) -> None:
        if self._results and (student := self.choice.student) is not None:
            test = self._results.test
            skill = test.skill_names[max(self.table.currentIndex().row(), 0)]
            WhyDialog(self._services, test, student, skill, self).open()

    def _save(self) -> None:
        if path := self._services.chooser.new(
            "Save picture", self.choice.currentText(), "PNG picture", ".png"
        ):
            drawing = record(self.scene)
            job = Job("Saving the picture", lambda _: write_picture(*drawing, path), lambda _: None)
            self._services.runner.start(job)

    def _draw(self) -> None:
        results, student = self._results, self.choice.student
        if results is None or student is None:
            return
        test = results.test
        skills = student_evidence(test, results.verdicts, student)
        ready = tuple(test.skill_names[skill] for skill in results.readiness.next_steps(student, None))
        self.summary.setText(_summary(results, student, ready))
        marks = results.marks.of(student)
        self.scene.mark_skills(marks | {k: replace(marks[k], caption=f"{marks[k].caption} ▸") for k in ready})
        turns = {name: str(turn) for turn, name in enumerate(ready, 1)}

        def verdict(row: int) -> str:
            return f"{skills[row].state.symbol} {skills[row].verdict(test.project.criteria)}"

        columns = [
            ViewColumn("Skill", lambda row: skills[row].skill),
            ViewColumn("State", verdict, tint=lambda row: skills[row].state.colour, widest=480),
            ViewColumn("Next step", lambda row: turns.get(skills[row].skill, ""), centred=True),
            ViewColumn("Marks", lambda row: skills[row].counts, widest=480),
            ViewColumn("Questions", lambda row: _questions(skills[row]), widest=2000),
        ]
        if reasons := {k: each.reason for (row, k), each in test.judgements.items() if row == student}:
            columns.insert(2, ViewColumn("Teacher's reason", lambda row: reasons.get(row, "")))
        self.table.fill(len(skills), columns)
        self.table.fit_rows()
        for dialog in (OverrideDialog, AnswerDialog):
            self._edits[dialog].setEnabled(not test.inputs()[0].absent[student])


def _summary(results: PreparedResults, student: int, ready: tuple[str, ...]) -> str:
    responses, totals = results.test.inputs()[0], results.totals
    if status := results.test.scored.statuses.get(student):
        return f"{status.kind.value}: {status.note}" if status.note else f"{status.kind.value}."
    if responses.absent[student]:
        return "Gave no answers."
    sentences = [f"{marks_of(totals.points[student], totals.out_of[student])}."]
    if mended := [name for row, name in results.test.scored.corrections if row == student]:
        sentences.append(f"Corrected by hand: {quoted(mended)}.")
    if responses.unfinished[student]:
        sentences.append("Did not finish the paper.")
    if ready:
        sentences.append(f"{READY} (▸): {some_of(ready)}.")
    elif earlier := left_open(results.history, results.readiness, student):
        name = results.test.skill_names[earlier[0]]
        sentences.append(f"Next: {name}, which needed practice at an earlier test and was not in this one.")
    elif results.readiness.moving_on[student]:
        sentences.append("Ready to move on.")
    else:
        sentences.append("No skill clearly needs teaching again. A few more questions would settle the rest.")
    return " ".join(sentences)


def _questions(evidence: Evidence) -> str:
    return "   ".join(f"{answer.question} {_mark(answer)}" for answer in evidence.answers)


def _mark(answer: Answer) -> str:
    if answer.blank or not answer.reached:
        return "blank" if answer.reached else "not reached"
    if answer.marks == 1 and answer.score in (0, 1):
        return "✓" if answer.score else "✗"
    return f"{round(answer.score * answer.marks, 2):g}/{answer.marks:g}"
