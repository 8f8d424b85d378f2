"""The test's title and date: shown under the steps, and changed in a dialog."""

from PySide6.QtCore import QDate, QLocale, Qt
from PySide6.QtWidgets import (
    QDateEdit,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QVBoxLayout,
    QWidget,
)

from cdm_desktop.gui.document import Document
from cdm_desktop.gui.parts import button, label, tooltip

Button = QDialogButtonBox.StandardButton


class SittingCard(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.title, self.date = label(role="strong"), label(role="muted")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 0, 4, 0)
        for widget in (self.title, self.date, button("Title and date…", self.edit)):
            layout.addWidget(widget)
        document.changed.connect(self._follow_document)

    def edit(self) -> None:
        document = self._document
        dialog = QDialog(self.window())
        dialog.setWindowTitle("Title and date")
        title = QLineEdit(document.project.sitting.title)
        title.setMinimumWidth(340)
        date = QDateEdit(self._day())
        date.setCalendarPopup(True)
        date.setDisplayFormat("d MMMM yyyy")
        buttons = QDialogButtonBox(Button.Ok | Button.Cancel)
        form = QFormLayout(dialog)
        form.addRow("&Title of the test", title)
        form.addRow("&Date it was sat", date)
        form.addRow(buttons)
        title.selectAll()

        def apply() -> None:
            new = {"title": title.text().strip(), "date": date.date().toPython()}
            if changed := [name for name in new if new[name] != getattr(document.project.sitting, name)]:
                document.edit(f"Change the {' and '.join(changed)}", document.project.with_sitting(**new))

        buttons.accepted.connect(dialog.accept)
        buttons.rejected.connect(dialog.reject)
        dialog.accepted.connect(apply)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _day(self) -> QDate:
        date = self._document.project.sitting.date
        return QDate(date.year, date.month, date.day)

    def _follow_document(self) -> None:
        title = self._document.project.sitting.title or "Untitled test"
        self.title.setText(self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, 400))
        self.title.setToolTip(tooltip(title))
        self.date.setText(QLocale().toString(self._day(), "d MMMM yyyy"))
