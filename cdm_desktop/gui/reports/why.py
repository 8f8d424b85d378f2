"""Shows, prints and saves the page that explains one of a child's verdicts."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QDialog, QHBoxLayout, QVBoxLayout, QWidget

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.task import Task
from cdm_desktop.gui.reports.letterhead import headed
from cdm_desktop.gui.reports.pages import PagePictures
from cdm_desktop.gui.reports.printer import choose_printer
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.widgets.controls import ChoiceBox, button, captioned, label, size_window
from cdm_desktop.jobs.printing import print_pages
from cdm_desktop.jobs.report import save_pages
from cdm_desktop.pages.document import PagedDocument
from cdm_desktop.pages.lettering import prepare_drawing
from cdm_desktop.pages.output import page_images
from cdm_desktop.pages.why import why_document
from cdm_desktop.reports.why import why

_DPI = 150


class WhyDialog(QDialog):
    def __init__(
        self, services: WindowServices, test: AssessmentView, row: int, skill: str, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Why?")
        size_window(self, 860, 700)
        self._services, self._test, self._row = services, headed(test, services.chooser.settings), row
        self._jobs: list[Job] = []
        self.skill = ChoiceBox("Skill", {name: name for name in test.skill_names}, lambda _: self._draw())
        self.skill.show_value(skill)
        self.pages, self.message = PagePictures(), label()
        below, column = QHBoxLayout(), QVBoxLayout(self)
        below.addWidget(self.message, 1)
        below.addWidget(button("Print…", self._print))
        below.addWidget(button("Save as PDF…", self._save, primary=True))
        below.addWidget(button("Close", self.reject))
        column.addWidget(captioned("Skill", self.skill))
        column.addWidget(self.pages.area, 1)
        column.addLayout(below)
        self.finished.connect(self._stop)
        prepare_drawing()
        self._draw()

    def _job(self, title: str, use: Callable[[PagedDocument, Task], object], said: str = "") -> Job:
        """Return a job that lays the page out afresh and uses it. Qt's text belongs to its own thread."""
        test, row, skill = self._test, self._row, self.skill.currentText()

        def work(task: Task) -> object:
            try:
                return use(why_document(why(test, row, skill, task)), task)
            except InputError as refusal:  # the window's own message would be behind this dialog
                return refusal

        def done(result: list[QImage] | InputError | None) -> None:
            self.message.setText(str(result) if isinstance(result, InputError) else said)
            if not said:
                self.pages.present(result if isinstance(result, list) else [])

        self._jobs.append(Job(title, work, done))
        return self._jobs[-1]

    def _stop(self) -> None:
        for job in self._jobs:
            job.cancel.set()

    def _draw(self) -> None:
        self._stop()
        self.pages.present(None)
        self._services.runner.start_quietly(self._job("Explaining", lambda page, _: page_images(page, _DPI)))

    def _save(self) -> None:
        who = self._test.inputs()[0].students
        stem = f"{who.called(self._row)} - {self.skill.currentText()}"
        if path := self._services.chooser.new("Save as PDF", stem, "PDF files", ".pdf"):
            self._services.runner.start(
                self._job("Saving", lambda page, _: save_pages(page, path), f"✓ Saved as {path}")
            )

    def _print(self) -> None:
        if printer := choose_printer(self, self._test.project.letterhead.paper):
            job = self._job(
                "Printing", lambda page, task: print_pages([page], 1, printer, task), "✓ Sent to the printer"
            )
            self._services.runner.start(job)
