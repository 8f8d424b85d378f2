"""The grid of questions by skills, and the gestures that tick it."""

import numpy as np
from PySide6.QtCore import QItemSelectionModel, QModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QApplication, QTableView

from cdm_desktop.domain.arrays import Flags
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.gui.skills.headers import Header
from cdm_desktop.gui.skills.model import ACROSS, DOWN, TickModel

TYPED = {"1": True, "x": True, "y": True, "0": False, "n": False, "-": False}

NAME_LINES = 3


class TickGrid(QTableView):
    ticked = Signal(str, object)
    """This carries the edit's name, and all the ticks (questions, skills) as they should be."""
    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.cells = TickModel(self)
        self._plain_click = False
        self.setAccessibleName("Skills of each question")
        self.setHorizontalHeader(Header(ACROSS, self))
        self.setVerticalHeader(Header(DOWN, self))
        self.setModel(self.cells)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self._line = self.fontMetrics().height()
        self.verticalHeader().setDefaultSectionSize(self._line + 12)
        self.verticalHeader().setSectionResizeMode(Header.ResizeMode.Fixed)
        self.horizontalHeader().setDefaultSectionSize(
            self.fontMetrics().horizontalAdvance("⚠ 00 questions") + 12
        )
        self.horizontalHeader().setFixedHeight(self._line * (NAME_LINES + 1) + 10)
        self.clicked.connect(self._toggle_clicked)
        self.selectionModel().currentChanged.connect(self._follow_current)

    @property
    def at(self) -> tuple[int, int]:
        """Return the current row and column."""
        current = self.currentIndex()
        return max(current.row(), 0), max(current.column(), 0)

    def fill(self, test: AssessmentView) -> None:
        at = self.at
        self.cells.fill(test)
        measure = self.fontMetrics().horizontalAdvance
        longest = max(test.question_names, key=len, default="")
        wanted = 20 * self._line if self.cells.texts else round(measure(longest) * 1.2) + 24
        rekeyed = bool(self.cells.rekeyed)
        width = wanted + measure("new key · " * rekeyed + "⚠ no skill")
        self.verticalHeader().setFixedWidth(min(width, 20 * self._line))
        if not self.currentIndex().isValid():
            self.go_to(*at)
        self.updateGeometries()
        self._follow_current()

    def minimumSizeHint(self) -> QSize:
        return QSize(16 * self._line, 8 * self._line)

    def go_to(self, row: int, column: int) -> None:
        index = self.cells.index(
            min(row, self.cells.rowCount() - 1), min(column, self.cells.columnCount() - 1)
        )
        self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def selected(self) -> Flags:
        """Return which cells (questions, skills) are selected. Listing them one by one takes seconds."""
        chosen = np.zeros(self.cells.ticks.needs.shape, bool)
        selection = self.selectionModel().selection()
        for block in map(selection.at, range(selection.size())):
            chosen[block.top() : block.bottom() + 1, block.left() : block.right() + 1] = True
        return chosen

    def set_selected(self, ticked: bool) -> None:
        self._set("Tick" if ticked else "Clear ticks", self.selected(), ticked)

    def fill_down(self) -> None:
        """Copy the selection's first row down or, if it has only one row, the row above, as Excel does."""
        chosen = self.selected()
        if len(rows := np.flatnonzero(chosen.any(axis=1))):
            self._set("Fill down", chosen, self.cells.ticks.needs[max(int(rows[0]) - (len(rows) == 1), 0)])

    def copy(self) -> None:
        chosen = self.selected()
        block = self.cells.ticks.needs[np.ix_(chosen.any(axis=1), chosen.any(axis=0))]
        QApplication.clipboard().setText(
            "".join("\t".join(row) + "\n" for row in np.where(block, "1", "0").tolist())
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._plain_click = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        control = event.modifiers() == Qt.KeyboardModifier.ControlModifier
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif control and event.key() == Qt.Key.Key_D:
            self.fill_down()
        elif event.key() == Qt.Key.Key_Space and not event.modifiers():
            self._toggle()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.set_selected(False)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.go_to(self.at[0] + 1, self.at[1])
        elif event.text().lower() in TYPED:
            self.set_selected(TYPED[event.text().lower()])
            self._advance()
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Do nothing, since there is no text to find and Qt would look through every row."""

    def _advance(self) -> None:
        """Move on to the next cell, so that row after row can be typed as ones and zeros."""
        if np.count_nonzero(self.selected()) == 1:
            row, column = divmod(
                self.at[0] * self.cells.columnCount() + self.at[1] + 1, self.cells.columnCount()
            )
            if row < self.cells.rowCount():
                self.go_to(row, column)

    def _toggle_clicked(self, index: QModelIndex) -> None:
        if self._plain_click:
            self.go_to(index.row(), index.column())
            self._toggle()

    def _toggle(self) -> None:
        self.set_selected(not self.cells.ticks.needs[self.selected()].all())

    def _set(self, name: str, chosen: Flags, ticked: bool | Flags) -> None:
        before = self.cells.ticks.needs
        if ((after := np.where(chosen, ticked, before)) != before).any():
            self.ticked.emit(name, after)

    def _follow_current(self) -> None:
        self.horizontalHeader().viewport().update()
        self.verticalHeader().viewport().update()
        self.moved.emit()
