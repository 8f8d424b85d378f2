"""Asks whose classes count where a test's responses and the class list disagree."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QDialog, QHBoxLayout, QVBoxLayout, QWidget

from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.assessments.assessment import ClassSource
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.class_list_edits import choose_classes
from cdm_desktop.domain.errors import counted
from cdm_desktop.domain.keys import AssessmentKey
from cdm_desktop.domain.students.details import Register
from cdm_desktop.domain.students.enrolment import class_list_of, in_other_class
from cdm_desktop.gui.shell.remedies import USE_LIST, USE_SHEET
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.widgets.controls import button, label, size_window
from cdm_desktop.gui.widgets.tables import TableView, ViewColumn

ADVICE = (
    "Which classes should this test's results and reports go by? Until you say, the class list's are used. "
    "You can change your choice later, beside the responses."
)


def use_classes(services: WindowServices, source: ClassSource, test: AssessmentView | None = None) -> None:
    services.reviser.start("Choose the classes", lambda test, _: choose_classes(test, source), test)


class ClassDialog(QDialog):
    def __init__(
        self, services: WindowServices, test: AssessmentView, rows: Integers, parent: QWidget
    ) -> None:
        """List the students in these rows of the responses, whose class is not that on the class list."""
        super().__init__(parent)
        self.setWindowTitle("Which classes?")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        listed, papers, who = class_list_of(test), test.assessment.papers, test.assessment.enrolment.students
        assert listed

        def column(title: str, texts: tuple[str, ...], places: Integers) -> ViewColumn:
            return ViewColumn(title, lambda at: texts[places[at]])

        def choose(source: ClassSource) -> None:
            use_classes(services, source, test)
            self.accept()

        self.table = TableView("Students whose classes differ")
        self.table.horizontalHeader().setStretchLastSection(True)
        columns = [
            column("Student", who.ids, rows),
            column("Name", who.names, rows),
            column("In the responses", papers.students.classes, rows),
            column(
                "On the class list", listed.roster.students.classes, listed.register.rows(papers.keys[rows])
            ),
        ]
        self.table.fill(len(rows), columns)
        heading = f"The responses and the class list give {counted(len(rows), 'student')} different classes"
        layout, answers = QVBoxLayout(self), QHBoxLayout()
        layout.setContentsMargins(24, 22, 24, 18)
        layout.setSpacing(12)
        for widget in (label(heading, "heading"), label(ADVICE, "muted"), self.table):
            layout.addWidget(widget)
        answers.addWidget(later := button("Not now", self.reject))
        answers.addStretch()
        answers.addWidget(button(USE_SHEET, partial(choose, "sheet")))
        answers.addWidget(button(USE_LIST, partial(choose, "list")))
        layout.addLayout(answers)
        later.setDefault(True)  # the dialog comes unbidden, and may catch a key that was meant for another
        size_window(self, 720, 400)


class ClassQuestion(QObject):
    """The watcher that opens a `ClassDialog` as soon as the question arises, once for each child."""

    def __init__(self, services: WindowServices, window: QWidget) -> None:
        super().__init__(window)
        self._services, self._window = services, window
        self._asked: dict[AssessmentKey, Integers] = {}
        self._seen: Register | None = None
        self._job: Job | None = None
        services.document.changed.connect(self._follow_document)
        services.document.replaced.connect(self._asked.clear)

    def _follow_document(self) -> None:
        test = self._services.document.test
        if test.assessment.enrolment is self._seen:
            return
        self._seen = test.assessment.enrolment
        if self._job:
            self._job.cancel.set()
            self._job = None
        if test.assessment.class_source is None and class_list_of(test):
            self._job = Job(
                "Comparing the classes",
                lambda _: np.array(in_other_class(test), int),
                partial(self._ask, test),
            )
            self._services.runner.start_quietly(self._job)

    def _ask(self, test: AssessmentView, rows: Integers) -> None:
        keys, asked = test.assessment.paper_keys[rows], self._asked.get(test.key, rows[:0])
        if not np.isin(keys, asked).all():
            self._asked[test.key] = np.union1d(keys, asked)
            ClassDialog(self._services, test, rows, self._window).open()
