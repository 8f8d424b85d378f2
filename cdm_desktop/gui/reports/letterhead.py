"""The school's name, logo, contact line and paper: set once, and remembered for the next project."""

from dataclasses import replace

import msgspec
from PySide6.QtCore import QLocale, QSettings
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QHBoxLayout, QLineEdit, QWidget

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.letterhead import PAPERS, Letterhead
from cdm_desktop.gui.widgets.choosers import Chooser
from cdm_desktop.gui.widgets.controls import ChoiceBox, button, label
from cdm_desktop.jobs.wording import copy_wording
from cdm_desktop.pages.logo import read_logo

_PICTURES = "Pictures (*.png *.jpg *.jpeg *.bmp *.gif *.svg *.webp);;All files (*)"
_ON_LETTER = {"US", "CA", "MX", "PR", "PH", "CL", "CO", "CR", "GT", "NI", "PA", "SV", "VE", "BZ"}


def remembered(settings: QSettings) -> Letterhead:
    try:
        return msgspec.json.decode(str(settings.value("letterhead", "")), type=Letterhead)
    except msgspec.MsgspecError:
        return Letterhead(
            paper="Letter" if QLocale.territoryToCode(QLocale().territory()) in _ON_LETTER else "A4"
        )


def headed(test: AssessmentView, settings: QSettings) -> AssessmentView:
    """Return the test under its project's letterhead or, if that has none, the one last set."""
    own = test.project.letterhead != Letterhead()
    return test if own else test.within(replace(test.project, letterhead=remembered(settings)))


def remember(settings: QSettings, letterhead: Letterhead) -> None:
    settings.setValue("letterhead", msgspec.json.encode(letterhead).decode())


class LetterheadDialog(QDialog):
    def __init__(self, letterhead: Letterhead, chooser: Chooser, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("School details")
        self.setMinimumWidth(600)
        self._letterhead, self._chooser = letterhead, chooser
        self.school, self.contact = QLineEdit(letterhead.school), QLineEdit(letterhead.contact)
        self.school.setPlaceholderText("At the head of each page")
        self.contact.setPlaceholderText("Such as: Call the school office on 555 0100.")
        self.paper = ChoiceBox("Paper", {paper: paper for paper in PAPERS}, lambda _: None)
        self.paper.show_value(letterhead.paper)
        self._logo, self._wording, self.problem = label(), label(), label(role="warning")
        self._no_logo = button("Remove", lambda: self._change(replace(self._letterhead, logo=b"")))
        self._shipped = button("Reset", lambda: self._change(replace(self._letterhead, wording_folder="")))
        logo, wording, form = QHBoxLayout(), QHBoxLayout(), QFormLayout(self)
        for row, shown, choose, undo in (
            (logo, self._logo, button("Choose a picture…", self._choose_logo), self._no_logo),
            (wording, self._wording, button("Copy out to edit…", self._copy_wording), self._shipped),
        ):
            row.addWidget(shown, 1)
            row.addWidget(choose)
            row.addWidget(undo)
        answers = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        answers.accepted.connect(self.accept)
        answers.rejected.connect(self.reject)
        form.setContentsMargins(24, 22, 24, 18)
        form.setSpacing(10)
        form.addRow("School's name", self.school)
        form.addRow("Contact line", self.contact)
        form.addRow("Paper", self.paper)
        form.addRow("Logo", logo)
        form.addRow("Wording", wording)
        form.addRow(self.problem)
        form.addRow(answers)
        answers.button(QDialogButtonBox.StandardButton.Ok).setDefault(True)
        self._change(letterhead)

    @property
    def chosen(self) -> Letterhead:
        school, contact = self.school.text().strip(), self.contact.text().strip()
        return replace(self._letterhead, school=school, contact=contact, paper=self.paper.currentText())

    def _change(self, letterhead: Letterhead) -> None:
        self._letterhead, picture = letterhead, QPixmap()
        if letterhead.logo and picture.loadFromData(letterhead.logo):
            picture.setDevicePixelRatio(max(picture.height() / 48, picture.width() / 160))
            self._logo.setPixmap(picture)
        else:
            self._logo.setText("None")
        self._wording.setText(letterhead.wording_folder or "As shipped")
        self._no_logo.setEnabled(bool(letterhead.logo))
        self._shipped.setEnabled(bool(letterhead.wording_folder))
        self.problem.hide()

    def _choose_logo(self) -> None:
        try:
            for path in self._chooser.existing("Choose the logo", _PICTURES):
                self._change(replace(self._letterhead, logo=read_logo(path)))
        except InputError as error:
            self._refuse(error)

    def _copy_wording(self) -> None:
        try:
            if folder := self._chooser.folder("Choose a folder for the wording files"):
                copy_wording(folder)
                self._change(replace(self._letterhead, wording_folder=str(folder)))
        except InputError as error:
            self._refuse(error)

    def _refuse(self, error: InputError) -> None:
        self.problem.setText(str(error))
        self.problem.show()
