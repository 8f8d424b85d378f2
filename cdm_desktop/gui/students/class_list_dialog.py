"""The dialog that opens or removes a class list, and shows who does not match it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QHBoxLayout, QVBoxLayout, QWidget

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.class_list_edits import without_class_list
from cdm_desktop.domain.errors import counted
from cdm_desktop.domain.students.enrolment import class_list_of
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.students.match_panel import MatchPanel
from cdm_desktop.gui.widgets.controls import button, label, size_window
from cdm_desktop.gui.widgets.file_faults import FileFaults
from cdm_desktop.gui.widgets.templates import template_button
from cdm_desktop.jobs.load import load_roster
from cdm_desktop.jobs.templates import Template

SCOPE = "A list that you open here holds from this test onwards, and changes no earlier test."


class ClassListDialog(QDialog):
    def __init__(self, services: WindowServices, parent: QWidget) -> None:
        super().__init__(parent)
        self._services, self._roomy = services, False
        self.setWindowTitle("Class list")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.summary, self.faults, self.panel = label(), FileFaults(services), MatchPanel(services)
        self._remove = button("Remove list", self._remove_list)
        files, layout = QHBoxLayout(), QVBoxLayout(self)
        files.addWidget(button("Open class list…", self._choose))
        files.addWidget(template_button(services, Template.ROSTER))
        files.addWidget(self._remove)
        files.addStretch()
        files.addWidget(close := button("Close", self.accept))
        layout.setContentsMargins(20, 20, 20, 16)
        layout.setSpacing(10)
        layout.addWidget(self.summary)
        layout.addWidget(label(SCOPE, "muted"))
        layout.addWidget(self.faults.code_page)
        layout.addWidget(self.faults, 10)
        layout.addWidget(self.panel, 20)
        layout.addStretch(1)
        layout.addLayout(files)
        close.setDefault(True)
        services.document.changed.connect(self._draw)
        self.rejected.connect(self.faults.cancel)
        self.faults.correcting.connect(self._make_room)
        self._draw()
        if not self._roomy:
            size_window(self, 640, 200)

    def accept(self) -> None:
        """Wait for a list that is still being read, and stay open if it is refused."""
        if self.faults.working:
            self.faults.edited.connect(self.accept, Qt.ConnectionType.QueuedConnection)
        elif self._services.typing.may_drop(self.faults):
            super().accept()

    def reject(self) -> None:
        if self._services.typing.may_drop(self.faults):
            super().reject()

    def _draw(self) -> None:
        test = self._services.document.test
        self.summary.setText(_summary(test))
        self._remove.setVisible(class_list_of(test) is not None)
        matching = bool(class_list_of(test) and test.assessment.responses)
        self._make_room(matching)
        self.panel.setVisible(matching)

    def _make_room(self, needed: bool) -> None:
        """Grow about the centre for tables of students or cells. Until then the dialog stays small."""
        if needed and not self._roomy:
            self._roomy = True
            centre = self.geometry().center()
            size_window(self, 1000, 580)
            if self.isVisible():
                self.move(self.pos() + centre - self.geometry().center())

    def _choose(self) -> None:
        if paths := self._services.chooser.existing("Open a class list"):
            self.faults.open("Open class list", paths[0], load_roster)

    def _remove_list(self) -> None:
        if self._services.typing.may_drop(self.faults):
            self.faults.edit("Remove class list", lambda test, _: without_class_list(test))


def _summary(test: AssessmentView) -> str:
    listed, assessment = class_list_of(test), test.assessment
    if listed is None:
        return (
            "A class list adds names, schools, classes and languages, and shows who was absent. "
            "Open a CSV or Excel file with a row for each student."
        )
    words = f"{listed.roster.source} lists {counted(len(listed.keys), 'student')}."
    if listed.since != assessment.moment:
        words += (
            f" It holds from {listed.since.date.isoformat()}, so removing it may change earlier tests too."
        )
    if assessment.responses is None:
        return f"{words} They will be matched when you open the responses."
    papers = len(assessment.papers)
    matched = papers + len(listed.keys) - len(assessment.enrolment)
    return f"{words} {matched:,} of the {papers:,} in the responses are matched."
