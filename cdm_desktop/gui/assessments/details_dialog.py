"""Asks for a sitting's title and date. The dates decide which way progress runs, so all are shown."""

import datetime
from dataclasses import replace

from PySide6.QtCore import QDate, QLocale, Qt
from PySide6.QtWidgets import QCheckBox, QDateEdit, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from cdm_desktop.domain.errors import listed
from cdm_desktop.domain.project import Project
from cdm_desktop.gui.widgets.controls import label

Button = QDialogButtonBox.StandardButton
DAY = "d MMMM yyyy"


class SittingDialog(QDialog):
    def __init__(self, parent: QWidget, purpose: str, project: Project, *more: QWidget) -> None:
        super().__init__(parent)
        self._project = project
        self.setWindowTitle(purpose)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.title = QLineEdit(project.sitting.title)
        self.title.setMinimumWidth(340)
        self.dates = [QDateEdit(_day(each.date)) for each in project.sittings]
        self.order, self.meant = label(role="strong"), QCheckBox("They really were sat in that &order")
        self._buttons = QDialogButtonBox(Button.Ok | Button.Cancel)

        form = QFormLayout(self)
        form.setSizeConstraint(QFormLayout.SizeConstraint.SetFixedSize)
        form.addRow("&Title of the test", self.title)
        form.addRow("&Date it was sat", self.dates[project.current])
        for number in project.by_date:
            if number != project.current:
                caption = label(f"Date of {_name(project, number)}")
                caption.setWordWrap(False)
                self.dates[number].setAccessibleName(caption.text())
                form.addRow(caption, self.dates[number])
        for widget in (*more, self.order, self.meant, self._buttons):
            form.addRow(widget)
        for date in self.dates:
            date.setCalendarPopup(True)
            date.setDisplayFormat(DAY)
            date.dateChanged.connect(self._check_order)
        self.meant.toggled.connect(self._check_order)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        self.title.selectAll()
        self._check_order()

    def applied_to(self, project: Project) -> Project:
        days = (datetime.date(day.year(), day.month(), day.day()) for day in map(QDateEdit.date, self.dates))
        dated = (replace(each, date=day) for each, day in zip(project.sittings, days, strict=True))
        return replace(project, sittings=tuple(dated)).with_sitting(title=self.title.text().strip())

    def accept(self) -> None:
        """Enter may bring a half-typed date into force, so the order is checked once more."""
        if self._check_order():
            super().accept()

    def _check_order(self) -> bool:
        """A date that was left at the day of reading would silently turn every gain into a loss."""
        dated = self.applied_to(self._project)
        reordered = dated.by_date != self._project.by_date
        names = listed((_name(dated, number) for number in dated.by_date), "and then")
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


def _name(project: Project, number: int) -> str:
    title = project.sittings[number].title
    return f'"{title[:40]}"' if title else "the untitled test"


def _day(date: datetime.date) -> QDate:
    return QDate(date.year, date.month, date.day)
