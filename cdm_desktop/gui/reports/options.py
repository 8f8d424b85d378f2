"""Who the reports are for, and in which language."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFrame, QVBoxLayout

from cdm_desktop.analysis.classes import ClassResult
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.students.enrolment import class_list_of
from cdm_desktop.gui.results.filters import ClassFilter
from cdm_desktop.gui.widgets.controls import OfferBar, label
from cdm_desktop.gui.widgets.scroll_page import ScrollPage
from cdm_desktop.reports.order import Order


class Options(QFrame):
    changed = Signal()
    language_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.office, self.schools = (
            QCheckBox("The office: one workbook"),
            QCheckBox("Each school: a workbook"),
        )
        self.classes = QCheckBox("Teachers: a report for each class")
        self.families = QCheckBox("Families: a page for each child")
        self.filter, self.language = ClassFilter(stacked=True), QComboBox()
        self.by_roster = QCheckBox("Unless the class list has another")
        self.language.setAccessibleName("Language of the family pages")
        self.language.activated.connect(lambda: self.language_chosen.emit(self.language.currentData()))
        self.filter.changed.connect(self.changed)
        self.notices, self.offers = label(), OfferBar()
        page, column = ScrollPage("Who the reports are for"), QVBoxLayout()
        page.column.insertLayout(0, column)
        frame = QVBoxLayout(self)
        frame.setContentsMargins(0, 0, 0, 0)
        frame.addWidget(page)
        column.setSpacing(8)
        column.addWidget(label("For whom", "strong"))
        for box in (self.office, self.schools, self.classes, self.families, self.by_roster):
            box.setChecked(True)
            box.toggled.connect(self.changed)
        for widget in (self.office, self.schools, self.classes, self.families, self.filter):
            column.addWidget(widget)
        column.addSpacing(8)
        column.addWidget(label("Language of family pages", "strong"))
        column.addWidget(self.language)
        column.addWidget(self.by_roster)
        column.addSpacing(8)
        column.addWidget(self.notices)
        column.addWidget(self.offers)
        self.setFixedWidth(self.classes.sizeHint().width() + 52)  # with the margins and a scroll bar
        self._offered: list[ClassResult] = []

    @property
    def order(self) -> Order:
        chosen = self.filter.chosen
        some = len(chosen) < len(self._offered)
        return Order(
            self.office.isChecked(),
            self.schools.isChecked() and not self.schools.isHidden(),
            self.classes.isChecked(),
            self.families.isChecked(),
            frozenset(row for each in chosen for row in each.rows.tolist()) if some else None,
            one_language=not self.by_roster.isChecked(),
        )

    def offer(self, test: AssessmentView, classes: list[ClassResult], languages: Mapping[str, str]) -> None:
        """Offer these classes, and these languages, whose names are given by their codes."""
        self._offered = classes
        self.filter.offer(classes)
        self.schools.setVisible(len({each.school for each in classes}) > 1)
        self.by_roster.setVisible(bool((listed := class_list_of(test)) and any(listed.roster.languages)))
        self.language.clear()
        for code, name in languages.items():
            self.language.addItem(name, code)
        self.language.setCurrentIndex(self.language.findData(test.project.letterhead.language))
