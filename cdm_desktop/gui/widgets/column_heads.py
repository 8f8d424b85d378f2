"""The top of a sheet: each column's letter, and beneath it what the column holds."""

from collections.abc import Container

from openpyxl.utils import get_column_letter
from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QWidget

from cdm_desktop.gui.widgets.tables import see_through

CENTRE = Qt.AlignmentFlag.AlignCenter


class ColumnHeads(QHeaderView):
    picked = Signal(int, Qt.KeyboardModifier)
    """A column was clicked with these keys held. Dragging across columns counts as Shift."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self._chosen: Container[int] = ()
        self._unused: Container[int] = ()
        self._dragging = False

    def mark(self, chosen: Container[int], unused: Container[int]) -> None:
        self._chosen, self._unused = chosen, unused
        self.viewport().update()

    def sizeHint(self) -> QSize:
        return QSize(0, 2 * self.fontMetrics().height() + 16)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._dragging = self.cursor().shape() != Qt.CursorShape.SplitHCursor
        self._pick(event, event.modifiers())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if event.buttons() and not event.modifiers():
            self._pick(event, Qt.KeyboardModifier.ShiftModifier)

    def paintSection(self, painter: QPainter, rect: QRect, column: int) -> None:
        palette, middle = self.window().palette(), rect.height() // 2
        chosen, unused = column in self._chosen, column in self._unused
        painter.setFont(self.window().font())
        painter.setPen(palette.mid().color())
        painter.drawLine(rect.bottomLeft(), rect.bottomRight())
        painter.setPen((palette.accent() if chosen else palette.placeholderText()).color())
        painter.drawText(rect.adjusted(0, 0, 0, -middle), CENTRE, get_column_letter(column + 1))
        if not (caption := self.model().headerData(column, Qt.Orientation.Horizontal)):
            return
        chip, accent = rect.adjusted(3, middle - 2, -3, -4), palette.accent().color()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(accent if chosen else palette.window() if unused else see_through(accent, 0.13))
        painter.drawRoundedRect(chip, 5, 5)
        ink = palette.highlightedText() if chosen else palette.placeholderText() if unused else palette.text()
        painter.setPen(ink.color())
        fitted = painter.fontMetrics().elidedText(caption, Qt.TextElideMode.ElideRight, chip.width())
        painter.drawText(chip, CENTRE, fitted)

    def _pick(self, event: QMouseEvent, keys: Qt.KeyboardModifier) -> None:
        if self._dragging and (column := self.logicalIndexAt(event.position().toPoint())) >= 0:
            self.picked.emit(column, keys)
