"""Asks what every question is worth, in one list."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from cdm_desktop.gui.widgets.controls import button, label, size_window
from cdm_desktop.importing.vocabulary.cell_values import number
from cdm_desktop.jobs.intake.maxima import Worth

OUT_OF = 2


class _Column(QTableWidget):
    """A table in which Enter moves down a row, as in Excel, and closes no dialog."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.setCurrentCell(min(self.currentRow() + 1, self.rowCount() - 1), OUT_OF)
        else:
            super().keyPressEvent(event)


class MaximaDialog(QDialog):
    typed = Signal(object)
    """This carries each question's maximum, by its name."""

    def __init__(self, questions: Sequence[Worth], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Maximum marks")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._questions = questions
        self.table, self.problem = _Column(len(questions), 3), label(role="warning")
        self.table.setAccessibleName("Each question's maximum")
        self.table.setHorizontalHeaderLabels(["Question", "Highest score", "Out of"])
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.table.horizontalHeader().setDefaultSectionSize(self.fontMetrics().averageCharWidth() * 18)
        self.table.verticalHeader().hide()
        self.table.setTabKeyNavigation(False)
        self.table.setWordWrap(False)
        for row, each in enumerate(questions):
            for column, text in enumerate((each.question, f"{each.highest:g}", f"{each.maximum:g}")):
                self.table.setItem(row, column, item := QTableWidgetItem(text))
                if column:
                    item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                if column != OUT_OF:
                    item.setFlags(Qt.ItemFlag.NoItemFlags)
        answers, layout = QHBoxLayout(), QVBoxLayout(self)
        answers.addStretch()
        answers.addWidget(button("Cancel", self.reject))
        answers.addWidget(button("Use these maxima", self._use, primary=True))
        layout.setContentsMargins(20, 20, 20, 16)
        layout.setSpacing(12)
        layout.addWidget(label('Under "Out of", type what each question is worth, and press Enter.'))
        layout.addWidget(self.table, 1)
        layout.addWidget(self.problem)
        layout.addLayout(answers)
        self.problem.hide()
        self.table.setCurrentCell(0, OUT_OF)
        self.table.setFocus()
        size_window(self, 520, 520)

    def _use(self) -> None:
        maxima = {}
        for row, each in enumerate(self._questions):
            maxima[each.question] = points = number(self.table.model().index(row, OUT_OF).data().strip())
            if not points > 0:
                self.problem.setText(f'Type a number above 0 for "{each.question}".')
                self.problem.show()
                self.table.setCurrentCell(row, OUT_OF)
                self.table.setFocus()
                return
        self.typed.emit(maxima)
        self.accept()
