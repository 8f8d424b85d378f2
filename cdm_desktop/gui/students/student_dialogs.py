"""The dialogs that change one student. Each ends in a named change, or stays open and says why not."""

import math
from collections.abc import Callable
from functools import partial
from threading import Event

from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QWidget,
)

from cdm_desktop.analysis.states import State
from cdm_desktop.domain.assessments.adjustments import MOST_LETTERS, Absence
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits import student_edits
from cdm_desktop.domain.edits.identity_edits import correct_details
from cdm_desktop.domain.edits.removal import remove_student
from cdm_desktop.domain.errors import InputError
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.widgets.controls import label, size_window
from cdm_desktop.jobs.earlier_copies import rows_of
from cdm_desktop.jobs.students import keeping_models

StudentEdit = Callable[[AssessmentView], AssessmentView]
WIDTH = 520
KEPT_MODEL = 'No other student\'s result changes unless you press "Diagnose again".'
ANSWER, POINTS, AS_READ = "The answer given", "The points earned", "Nothing: as in the file"


class StudentDialog(QDialog):
    name = ""
    """This names the dialog, and its edit."""
    advice = ""

    def __init__(self, services: WindowServices, row: int, parent: QWidget) -> None:
        super().__init__(parent)
        self._services, self.test, self.row = services, services.document.test, row
        self.student = self.test.assessment.enrolment.key(row)
        self._cancel: Event | None = None
        self.students = self.test.inputs()[0].students
        self.setWindowTitle(self.name)
        self.fault = label(role="warning")
        answer = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(answer.Ok | answer.Cancel)
        self.buttons.button(answer.Ok).setText(self.name)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.form = QFormLayout(self)
        self.form.setContentsMargins(24, 22, 24, 18)
        self.form.setSpacing(10)
        self.form.addRow(label(self.students.called(row), "strong"))
        self.form.addRow(label(self.advice, "muted"))
        self.add_fields()
        self.form.addRow(self.fault)
        self.form.addRow(self.buttons)
        self.fault.hide()
        self.finished.connect(self.deleteLater)
        size_window(self, WIDTH)

    def add_fields(self) -> None:
        pass

    def edit(self) -> StudentEdit:
        """Return the edit that the fields ask for. It runs off the main thread, so it must not read them."""
        raise NotImplementedError

    def accept(self) -> None:
        if not self._services.runner.awaits(self._cancel):
            self._cancel = self._services.reviser.start(
                self.name,
                keeping_models(self.edit()),
                self.test,
                done=super().accept,
                refused=self._refuse,
                shown_here=True,
            )

    def reject(self) -> None:
        if self._cancel:
            self._cancel.set()
        super().reject()

    def _refuse(self, refusal: InputError) -> None:
        self.fault.setText(str(refusal))
        self.fault.show()
        size_window(self, self.width())


class StatusDialog(StudentDialog):
    name = "Set the status"
    advice = (
        "A student with a status is left out of every figure but participation, and gets no family page. "
        f"Their answers are kept. {KEPT_MODEL}"
    )

    def add_fields(self) -> None:
        self.kind, self.note = QComboBox(), QLineEdit(maxLength=MOST_LETTERS)
        self.kind.addItems(["No status", *(kind.value for kind in Absence)])
        if status := self.test.scored.statuses.get(self.row):
            self.kind.setCurrentText(status.kind.value)
            self.note.setText(status.note)
        self.form.addRow("&Status", self.kind)
        self.form.addRow("&Note", self.note)

    def edit(self) -> StudentEdit:
        kind = (None, *Absence)[self.kind.currentIndex()]
        return partial(student_edits.set_status, student=self.student, kind=kind, note=self.note.text())


class OverrideDialog(StudentDialog):
    name = "Override the verdict"
    advice = (
        "The teacher's judgement takes the verdict's place, and is marked as theirs on every report. "
        "No other result changes. The reason stays off the family's page."
    )
    _STATES = (None, State.SECURE, State.NOT_SURE, State.NEEDS_PRACTICE)

    def add_fields(self) -> None:
        self.skill, self.state, self.reason = QComboBox(), QComboBox(), QLineEdit(maxLength=MOST_LETTERS)
        self.skill.addItems(self.test.skill_names)
        criteria = self.test.project.criteria
        self.state.addItems(["As the test found" if s is None else s.caption(criteria) for s in self._STATES])
        self.skill.currentIndexChanged.connect(self._show)
        self.form.addRow("S&kill", self.skill)
        self.form.addRow("&State", self.state)
        self.form.addRow("&Reason", self.reason)
        self._show()

    def _show(self) -> None:
        old = self.test.judgements.get((self.row, self.skill.currentIndex()))
        self.state.setCurrentIndex(old.state + 1 if old else 0)
        self.reason.setText(old.reason if old else "")

    def edit(self) -> StudentEdit:
        chosen = self.skill.currentText(), self._STATES[self.state.currentIndex()], self.reason.text()
        return lambda test: student_edits.set_judgement(test, self.student, *chosen)


class AnswerDialog(StudentDialog):
    name = "Correct the answer"
    advice = KEPT_MODEL

    def add_fields(self) -> None:
        self._responses = self.test.inputs()[0]
        self.question, self.what = QComboBox(), QComboBox()
        self.answer, self.points = QLineEdit(maxLength=MOST_LETTERS), QDoubleSpinBox()
        self.question.addItems(self._responses.question_names)
        self.form.addRow("&Question", self.question)
        self.form.addRow("&What to correct", self.what)
        self.form.addRow("&Answer", self.answer)
        self.form.addRow("&Points", self.points)
        self.question.currentIndexChanged.connect(self._show)
        self.what.currentIndexChanged.connect(self._enable)
        self._show()

    def _show(self) -> None:
        at, responses = self.question.currentIndex(), self._responses
        question, score = responses.questions[at], responses.scores.item(self.row, at)
        self.what.clear()
        self.what.addItems([ANSWER] if responses.forms_answering(question.name) else [])
        self.what.addItems([POINTS, AS_READ])
        self.answer.setText(responses.answer(self.row, question.name))
        self.points.setMaximum(question.points)
        self.points.setSuffix(f" of {question.points:g}")
        self.points.setValue(0 if math.isnan(score) else score * question.points)

    def _enable(self) -> None:
        self.answer.setEnabled(self.what.currentText() == ANSWER)
        self.points.setEnabled(self.what.currentText() == POINTS)

    def edit(self) -> StudentEdit:
        cell, answer, points = (
            (self.student, self.question.currentText()),
            self.answer.text(),
            self.points.value(),
        )
        edits: dict[str, StudentEdit] = {
            ANSWER: lambda test: student_edits.correct_answer(test, *cell, answer),
            POINTS: lambda test: student_edits.correct_points(test, *cell, points),
            AS_READ: lambda test: student_edits.uncorrect(test, *cell),
        }
        return edits[self.what.currentText()]


class DetailsDialog(StudentDialog):
    name = "Correct the details"
    advice = (
        "An ID or name is corrected in every test, and a class in this one. Comments, statuses and teachers' "
        "judgements stay with the student. No result changes."
    )

    def add_fields(self) -> None:
        columns = self.students.ids, self.students.names, self.students.classes
        self.fields = [QLineEdit(column[self.row]) for column in columns]
        for caption, field in zip(("&ID", "&Name", "&Class"), self.fields, strict=True):
            self.form.addRow(caption, field)

    def edit(self) -> StudentEdit:
        texts = [field.text() for field in self.fields]
        return lambda test: correct_details(test, self.student, *texts)


class RemovalDialog(StudentDialog):
    name = "Remove the student"
    advice = (
        "They go from every test in the project and from the class list, with all that is noted of them. "
        "Once you save, the project's file holds no trace of them, and you are shown the backups that "
        "still do, which you can delete. Reports already written are not touched."
    )

    def add_fields(self) -> None:
        self.buttons.button(QDialogButtonBox.StandardButton.Cancel).setDefault(True)

    def edit(self) -> StudentEdit:
        self._services.document.removed[self.student] = rows_of(self.test.project, self.student)
        return lambda test: test.within(remove_student(test.project, self.student))
