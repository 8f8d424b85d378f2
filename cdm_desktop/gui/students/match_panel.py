"""Where the user says who is who: each doubtful paper of a test, beside the children that it may be."""

from collections.abc import Callable, Collection, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QDialog, QGridLayout, QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.identity_edits import match_afresh, settle_students
from cdm_desktop.domain.errors import InputError, counted
from cdm_desktop.domain.keys import StudentKey
from cdm_desktop.domain.students.details import Register
from cdm_desktop.domain.students.enrolment import class_list_of
from cdm_desktop.domain.task import Task
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.widgets.controls import button, label, size_window
from cdm_desktop.gui.widgets.directory import Directory
from cdm_desktop.gui.widgets.tables import TableView, ViewColumn, student_columns
from cdm_desktop.gui.widgets.theme import FAULT
from cdm_desktop.jobs.students import MatchReview, keeping_models, review_matches


class StudentList(TableView):
    """A table of students, one of whom can be chosen."""

    _register: Register

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(TableView.SelectionMode.SingleSelection)
        self.horizontalHeader().setStretchLastSection(True)

    @property
    def chosen(self) -> StudentKey | None:
        rows = map(self.source_row, self.selectionModel().selectedRows())
        return next((self._register.key(row) for row in rows), None)

    def present(self, register: Register, note: ViewColumn) -> None:
        self._register = register
        who = [each for each in student_columns(register.students) if each.title != "Form"]
        self.fill(len(register), [*who, note])


class MatchPanel(QWidget):
    _directory: Directory

    def __init__(self, services: WindowServices) -> None:
        super().__init__()
        self._services, self._test = services, services.document.test
        self.review: MatchReview | None = None
        """It is None while the lists are being made for a new state of the project."""
        self._listing: Job | None = None
        self.summary, self.fault = label(), label(role="warning")
        self.papers, self.others = StudentList("Students to match"), StudentList("Who it may be")
        self.search = QLineEdit(placeholderText="Find a name or ID")
        self.search.setAccessibleName("Find a child")
        self._same = button("This is that child", lambda: self._settle_one(self.others.chosen), primary=True)
        self._other = button("A different child", lambda: self._settle_one(None))
        self._namesakes = button("Match all with the same name", self._settle_namesakes)
        self._undo_one = button("Take back", lambda: self._take_back([*filter(None, [self.papers.chosen])]))
        self._undo_all = button("Take back all", lambda: self._take_back(self._test.assessment.settled))
        self._lay_out()
        self.papers.selectionModel().selectionChanged.connect(self._list_others)
        self.others.selectionModel().selectionChanged.connect(self._enable)
        self.search.textChanged.connect(self._list_others)
        services.document.changed.connect(self._follow_document)
        services.runner.busy_changed.connect(self._enable)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_document()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._listing:
            self._listing.cancel.set()
        self._listing = None

    def _lay_out(self) -> None:
        grid, row = QGridLayout(self), QHBoxLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(10)
        grid.addWidget(self.summary, 0, 0, 1, 3)
        grid.addWidget(label("In this test", "strong"), 1, 0)
        grid.addWidget(label("Who it may be", "strong"), 1, 1)
        grid.addWidget(self.search, 1, 2)
        grid.addWidget(self.papers, 2, 0)
        grid.addWidget(self.others, 2, 1, 1, 2)
        grid.addWidget(self.fault, 3, 0, 1, 3)
        grid.addLayout(row, 4, 0, 1, 3)
        for column, stretch in enumerate((5, 2, 3)):
            grid.setColumnStretch(column, stretch)
        for each in (self._same, self._other, self._namesakes, self._undo_one, self._undo_all):
            each.setAutoDefault(False)  # Enter in the search box must not match anybody
            row.addWidget(each)
        row.insertStretch(3)

    def _follow_document(self) -> None:
        test = self._services.document.find(self._test)
        if not self.isVisible() or test is None or (self._listing and test.project is self._test.project):
            return

        def work(task: Task) -> tuple[MatchReview, Directory]:
            review = review_matches(test)
            return review, Directory(review.known.students, ranked=False)

        if self._listing:
            self._listing.cancel.set()
        self._test, self.review, self._listing = test, None, Job("Matching students", work, self._present)
        self._services.runner.start_quietly(self._listing)
        self.fault.hide()
        self._enable()

    def _present(self, found: tuple[MatchReview, Directory]) -> None:
        review, self._directory = found
        assessment, listed = review.test.assessment, class_list_of(review.test)

        def doubt(row: int) -> str:
            key = review.students.key(row)
            if conflict := review.conflicts.get(key):
                return "In conflict" if conflict.withholds_page else "History unclear"
            if key in assessment.settled:
                return f"Settled as {assessment.enrolment.students.caption(assessment.enrolment.row(key))}"
            return "Not on the class list" if listed and key not in listed.register else "No earlier test"

        def tint(row: int) -> str | None:
            return FAULT if review.students.key(row) in review.conflicts else None

        def likelihood(row: int) -> str:
            conflict = review.conflicts.get(student) if (student := self.papers.chosen) else None
            if not review.free[row]:
                return "Has a paper too"
            return (
                "Details agree in part" if conflict and review.known.key(row) in conflict.candidates else ""
            )

        self.review = review
        self.summary.setText(_summary(review))
        self.papers.present(review.students, ViewColumn("Note", doubt, tint=tint))
        self.others.present(review.known, ViewColumn("Note", likelihood))
        self.papers.selectRow(0)
        self._list_others()

    def _list_others(self) -> None:
        if self.review:
            wanted = self._directory.matching(self.search.text())
            self.others.keep(self.review.choices(self.papers.chosen, wanted))
        self._enable()

    def _enable(self) -> None:
        review = None if self._services.runner.busy else self.review
        student, settled = review and self.papers.chosen, self._test.assessment.settled
        self._same.setEnabled(bool(student and self.others.chosen))
        self._other.setEnabled(bool(student) and student not in settled)
        self._namesakes.setEnabled(bool(review and review.namesakes))
        self._undo_one.setEnabled(student in settled)
        self._undo_all.setEnabled(bool(review and settled))

    def _settle_one(self, other: StudentKey | None) -> None:
        if self.review and (student := self.papers.chosen):
            # None would part a paper that is in no conflict from its own row of the class list.
            self._settle({student: other or (None if student in self.review.conflicts else student)})

    def _settle_namesakes(self) -> None:
        if self.review:
            self._settle(self.review.namesakes)

    def _settle(self, same_as: Mapping[StudentKey, StudentKey | None]) -> None:
        self._edit("Match students", lambda test: settle_students(test, same_as))

    def _take_back(self, students: Collection[StudentKey]) -> None:
        self._edit("Take back matches", lambda test: match_afresh(test, students))

    def _edit(self, name: str, edit: Callable[[AssessmentView], AssessmentView]) -> None:
        self._services.reviser.start(name, keeping_models(edit), self._test, refused=self._refuse)

    def _refuse(self, refusal: InputError) -> None:
        if not self.isVisible():
            self._services.reviser.refused.emit(refusal)
        else:
            self.fault.setText(str(refusal))
            self.fault.show()


class MatchDialog(QDialog):
    def __init__(self, services: WindowServices, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Match students")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.panel, layout = MatchPanel(services), QVBoxLayout(self)
        layout.setContentsMargins(20, 20, 20, 16)
        layout.setSpacing(14)
        layout.addWidget(self.panel)
        layout.addWidget(button("Close", self.accept), alignment=Qt.AlignmentFlag.AlignRight)
        size_window(self, 1000, 540)


def _summary(review: MatchReview) -> str:
    if not len(review.students):
        return "No student of this test needs matching. On the right are those who have no answers in it."
    how = "To say that two rows are one child, choose one on each side."
    held = f"{counted(review.withheld, 'student')} in conflict will get no family page until that is settled."
    return f"{held} {how}" if review.withheld else how
