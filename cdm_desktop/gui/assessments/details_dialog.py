"""Asks for a test's title, subject and date. Dates decide which way progress runs, so all are shown."""

import datetime
from collections.abc import Callable
from typing import cast

from PySide6.QtCore import QDate, QLocale, Qt
from PySide6.QtWidgets import QCheckBox, QDateEdit, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.assessment_edits import describe_assessment
from cdm_desktop.domain.edits.class_list_edits import redated
from cdm_desktop.domain.errors import listed
from cdm_desktop.domain.keys import AssessmentKey
from cdm_desktop.domain.students.roster import Moment
from cdm_desktop.gui.widgets.controls import label

Button = QDialogButtonBox.StandardButton
DAY = "d MMMM yyyy"


class AssessmentDialog(QDialog):
    def __init__(self, parent: QWidget, purpose: str, test: AssessmentView, *more: QWidget) -> None:
        super().__init__(parent)
        self._test = test
        self.setWindowTitle(purpose)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.title, self.subject = QLineEdit(test.assessment.title), QLineEdit(test.assessment.subject)
        self.title.setMinimumWidth(340)
        self.subject.setPlaceholderText("Optional, such as Mathematics")
        self.dates = {key: QDateEdit(_day(each.date)) for key, each in test.project.assessments.items()}
        self.order, self.meant = label(role="strong"), QCheckBox("They really were sat in that &order")
        self._buttons = QDialogButtonBox(Button.Ok | Button.Cancel)

        form = QFormLayout(self)
        form.setSizeConstraint(QFormLayout.SizeConstraint.SetFixedSize)
        form.addRow("&Title of the test", self.title)
        form.addRow("&Subject", self.subject)
        form.addRow("&Date it was sat", self.dates[test.key])
        for other in test.project.by_date:
            if other.key != test.key:
                caption = label(f"Date of {_name(other.title)}")
                caption.setWordWrap(False)
                self.dates[other.key].setAccessibleName(caption.text())
                form.addRow(caption, self.dates[other.key])
        for widget in (*more, self.order, self.meant, self._buttons):
            form.addRow(widget)
        for date in self.dates.values():
            date.setCalendarPopup(True)
            date.setDisplayFormat(DAY)
            date.dateChanged.connect(self._check_order)
        self.meant.toggled.connect(self._check_order)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        self.title.selectAll()
        self._check_order()

    @property
    def changed(self) -> list[str]:
        """Return which of "title", "subject" and "date" the user has changed."""
        old, tests = self._test.assessment, self._test.project.assessments
        differing = {
            "title": self.title.text().strip() != old.title,
            "subject": self.subject.text().strip() != old.subject,
            "date": any(day != tests[key].date for key, day in self._days().items()),
        }
        return [what for what, differs in differing.items() if differs]

    def chosen(self) -> Callable[[AssessmentView], AssessmentView]:
        """Return the edit that gives a test what the fields hold now."""
        title, subject, days = self.title.text(), self.subject.text(), self._days()
        own = days.pop(self._test.key)

        def edit(test: AssessmentView) -> AssessmentView:
            return describe_assessment(
                test.within(redated(test.project, {**days, test.key: own})), title, subject
            )

        return edit

    def _days(self) -> dict[AssessmentKey, datetime.date]:
        return {key: cast(datetime.date, field.date().toPython()) for key, field in self.dates.items()}

    def accept(self) -> None:
        """Check the order once more before closing, since Enter may bring a half-typed date into force."""
        if self._check_order():
            super().accept()

    def _check_order(self) -> bool:
        """Say whether the tests keep their order, or the user means to change it. A wrong one hides gains."""
        days, was = self._days(), self._test.project.by_date
        now = sorted(was, key=lambda each: Moment(days[each.key], each.key))
        reordered = now != was
        titles = (self.title.text() if each.key == self._test.key else each.title for each in now)
        names = listed(map(_name, titles), "and then")
        self.order.setText(
            f"These dates put the tests in another order: {names}. Progress is measured in that order. "
            "A test has the date on which it was opened until you set one, so check each date above."
        )
        self.order.setVisible(reordered)
        self.meant.setVisible(reordered)
        settled = not reordered or self.meant.isChecked()
        self._buttons.button(Button.Ok).setEnabled(settled)
        return settled


def spelt_out(date: datetime.date) -> str:
    return QLocale().toString(_day(date), DAY)


def _name(title: str) -> str:
    return f'"{title[:40]}"' if title else "the untitled test"


def _day(date: datetime.date) -> QDate:
    return QDate(date.year, date.month, date.day)
