"""The real page of any child or class, and the teacher's comment on it."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from cdm_desktop.analysis.classes import ClassResult
from cdm_desktop.domain.comments import MOST_LETTERS
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.task import Task
from cdm_desktop.gui.prerequisites.skill_marks import StudentChoice
from cdm_desktop.gui.reports.pages import PagePictures
from cdm_desktop.gui.results.filters import class_title
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.widgets.controls import ChoiceBox, button, captioned
from cdm_desktop.gui.widgets.tables import student_titles
from cdm_desktop.jobs.load import load_comments
from cdm_desktop.pages.output import page_images
from cdm_desktop.pages.report_pages import ReportPages
from cdm_desktop.reports.order import Order, bundles, family_notices

_DPI, _MOST_PAGES = 150, 12


@dataclass(frozen=True)
class Contents:
    """What an order holds, worked out off the main thread."""

    edition: ReportPages
    order: Order
    children: list[int]
    names: list[str]
    classes: list[ClassResult]
    notices: list[str]


def contents(edition: ReportPages, order: Order) -> Contents:
    project = edition.project
    found, who = bundles(edition.cohort, replace(order, families=True)), project.inputs()[0].students
    rows = [row for bundle in found for row in bundle.families]
    names = student_titles(who, rows)
    notices = [*edition.ledger.notices(), *family_notices(project, order)]
    return Contents(edition, order, rows, names, [bundle.group for bundle in found], notices)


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

    def _current(self) -> Project | None:
        """The open project, unless its rows are no longer those that are listed."""
        now, then = self._services.document.project, self._contents and self._contents.edition.project
        same = then and (now.sitting.responses, now.roster) == (then.sitting.responses, then.roster)
        return now if then and same and now.sitting.pairs == then.sitting.pairs else None

    def _draw(self) -> None:
        if self._drawing:
            self._drawing.cancel.set()
        shown, at, child, project = self._contents, self.choice.student, self.child, self._current()
        self._commenting.setEnabled(child is not None)
        text = project.comments.get(child, "") if project and child is not None else ""
        if text.strip() != self.comment.text().strip():
            self.comment.setText(text)
        if shown is None or at is None:
            self.pages.present([])
            return

        def draw(task: Task) -> list[QImage]:
            edition = shown.edition
            document = (
                edition.class_pages(shown.classes[at])
                if child is None
                else edition.family_pages(child, shown.order)
            )
            del document.pages[_MOST_PAGES:]
            return page_images(document, _DPI)

        self._drawing = Job("Drawing the preview", draw, self.pages.present)
        self._services.runner.start_quietly(self._drawing)

    def _write_comment(self, text: str) -> None:
        if (project := self._current()) and self.child is not None:
            commented = project.with_comments({self.child: text})
            self._services.document.edit("Comment", commented, ("comment", self.child), shown_here=True)

    def _import_comments(self) -> None:
        document = self._services.document
        project = document.project

        def done(read: Project) -> None:
            commented = document.project.with_sitting(comments=read.sitting.comments)
            document.edit("Import comments", commented, shown_here=True)

        for path in self._services.chooser.existing("Import teachers' comments")[:1]:
            self._services.runner.start(
                Job("Reading the comments", partial(load_comments, project, path), done)
            )
