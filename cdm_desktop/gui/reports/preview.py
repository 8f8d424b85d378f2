"""The real page of any child or class, and the teacher's comment on it."""

from dataclasses import dataclass, replace

from PySide6.QtCore import Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from cdm_desktop.analysis.classes import ClassResult
from cdm_desktop.domain.assessments.adjustments import MOST_LETTERS
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.student_edits import with_comments
from cdm_desktop.domain.notices import Notice
from cdm_desktop.domain.task import Task
from cdm_desktop.gui.prerequisites.skill_marks import StudentChoice
from cdm_desktop.gui.reports.pages import PagePictures
from cdm_desktop.gui.results.filters import class_title
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.widgets.controls import ChoiceBox, button, captioned
from cdm_desktop.gui.widgets.tables import student_titles
from cdm_desktop.jobs.load import load_comments
from cdm_desktop.pages.held_pages import HeldPages, held_pages
from cdm_desktop.pages.output import page_images
from cdm_desktop.pages.report_pages import ReportPages
from cdm_desktop.reports.order import Order, bundles, family_notices

_DPI, _MOST_PAGES = 150, 12


@dataclass(frozen=True)
class Contents:
    """The children and classes that an order of reports covers, worked out off the main thread."""

    report_pages: ReportPages
    order: Order
    children: list[int]
    names: list[str]
    classes: list[ClassResult]
    notices: list[Notice]
    held: HeldPages


def contents(report_pages: ReportPages, order: Order, task: Task) -> Contents:
    test = report_pages.test
    found, who = bundles(report_pages.cohort, replace(order, families=True)), test.inputs()[0].students
    rows = [row for bundle in found for row in bundle.families]
    names = student_titles(who, rows)
    notices = family_notices(report_pages.ledger, order)
    classes = [bundle.group for bundle in found]
    held = held_pages(report_pages, order, rows, classes, task)
    return Contents(report_pages, order, rows, names, classes, notices, held)


class Preview(QWidget):
    kind_changed = Signal()

    def __init__(self, services: WindowServices) -> None:
        super().__init__()
        self._services = services
        self._contents: Contents | None = None
        self._drawing: Job | None = None
        self.kind = ChoiceBox(
            "Which page", {"Family page": True, "Class page": False}, lambda _: self._turn()
        )
        self.choice, self.pages = StudentChoice(everyone=False), PagePictures()
        self.choice.setMinimumContentsLength(10)
        self.choice.changed.connect(self._draw)
        self.comment = QLineEdit(maxLength=MOST_LETTERS, placeholderText="Printed on this child's page")
        self.comment.textEdited.connect(self._write_comment)
        self._commenting = captioned("Teacher's comment", self.comment)
        above, below, column = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        above.addWidget(self.kind)
        above.addWidget(self.choice, 1)
        above.addWidget(button("Previous", lambda: self._move(-1)))
        above.addWidget(button("Next", lambda: self._move(1)))
        below.addWidget(self._commenting, 1)
        below.addWidget(button("Import comments…", self._import_comments))
        column.addLayout(above)
        column.addWidget(self.pages.area, 1)
        column.addLayout(below)

    @property
    def of_family(self) -> bool:
        return self.kind.currentIndex() == 0

    @property
    def child(self) -> int | None:
        at = self.choice.student
        return self._contents.children[at] if self._contents and self.of_family and at is not None else None

    def present(self, shown: Contents) -> None:
        self._contents = shown
        several = len({each.school for each in shown.classes}) > 1
        classes = [class_title(each, with_school=several) for each in shown.classes]
        self.choice.blockSignals(True)
        self.choice.fill(shown.names if self.of_family else classes)
        self.choice.blockSignals(False)
        self._draw()

    def _turn(self) -> None:
        if self._contents:
            self.present(self._contents)
        self.kind_changed.emit()

    def _move(self, step: int) -> None:
        if count := self.choice.count():
            self.choice.setCurrentIndex((self.choice.currentIndex() + step) % count)

    def _current(self) -> AssessmentView | None:
        """Return the test on screen, or None if its rows are no longer those that are listed."""
        now, then = self._services.document.test, self._contents and self._contents.report_pages.test
        return now if then and now.assessment.enrolment is then.assessment.enrolment else None

    def _draw(self) -> None:
        if self._drawing:
            self._drawing.cancel.set()
        shown, at, child, test = self._contents, self.choice.student, self.child, self._current()
        self._commenting.setEnabled(child is not None)
        text = test.comments.get(child, "") if test and child is not None else ""
        if text.strip() != self.comment.text().strip():
            self.comment.setText(text)
        if shown is None or at is None:
            self.pages.present([])
            return

        def draw(task: Task) -> list[QImage]:
            report_pages = shown.report_pages
            document = (
                report_pages.class_pages(shown.classes[at])
                if child is None
                else report_pages.family_pages(child, shown.order)
            )
            del document.pages[_MOST_PAGES:]
            return page_images(document, _DPI)

        self._drawing = Job("Drawing the preview", draw, self.pages.present)
        self._services.runner.start_quietly(self._drawing)

    def _write_comment(self, text: str) -> None:
        if (test := self._current()) and self.child is not None:
            commented = with_comments(test, {test.assessment.enrolment.key(self.child): text})
            self._services.document.edit("Comment", commented, ("comment", self.child), shown_here=True)

    def _import_comments(self) -> None:
        if paths := self._services.chooser.existing("Import teachers' comments"):
            self._services.code_page.start(
                "Import comments", lambda test, task: load_comments(test, paths[0], task), shown_here=True
            )
