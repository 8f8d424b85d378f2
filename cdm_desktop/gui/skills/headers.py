"""The grid's headers: each name with its count, marked where there is a warning."""

from typing import cast

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QHeaderView, QTableView

from cdm_desktop.gui.skills.model import ACROSS, Heading, TickModel
from cdm_desktop.gui.widgets.controls import fitted
from cdm_desktop.gui.widgets.tables import see_through
from cdm_desktop.gui.widgets.theme import FAULT

Align = Qt.AlignmentFlag
MARGIN = 6


class Header(QHeaderView):
    def __init__(self, orientation: Qt.Orientation, grid: QTableView) -> None:
        super().__init__(orientation, grid)
        self._grid = grid
        self.setSectionsClickable(True)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        heading = cast(TickModel, self.model()).heading(section, self.orientation())
        across, current, palette = self.orientation() == ACROSS, self._grid.currentIndex(), self.palette()
        painter.save()
        painter.setClipRect(rect)
        if heading.warnings:
            painter.fillRect(rect, see_through(FAULT, 0.14))
        painter.setPen(self._grid.palette().mid().color())
        painter.drawLine(rect.bottomLeft(), rect.bottomRight())
        painter.drawLine(rect.topRight(), rect.bottomRight())
        if section == (current.column() if across else current.row()):
            edge = (
                rect.adjusted(0, rect.height() - 3, 0, 0)
                if across
                else rect.adjusted(rect.width() - 3, 0, 0, 0)
            )
            painter.fillRect(edge, palette.accent())
        inside = rect.adjusted(MARGIN, 0, -MARGIN, -MARGIN * across)
        (self._paint_skill if across else self._paint_question)(painter, inside, heading)
        painter.restore()

    def _paint_skill(self, painter: QPainter, rect: QRect, heading: Heading) -> None:
        self._paint_count(painter, rect, Align.AlignHCenter | Align.AlignBottom, heading)
        rect = rect.adjusted(0, 0, 0, -self.fontMetrics().height())
        measure = self._use(painter, self._grid.palette().text().color(), bold=True)
        name, wrap = fitted(heading.name, measure, rect.size())
        painter.drawText(rect, Align.AlignHCenter | Align.AlignBottom | wrap, name)

    def _paint_question(self, painter: QPainter, rect: QRect, heading: Heading) -> None:
        count = self._paint_count(painter, rect, Align.AlignRight | Align.AlignVCenter, heading)
        rect = rect.adjusted(0, 0, -count - MARGIN, 0)
        for text, bold in ((heading.name, True), (heading.text, False)):
            measure = self._use(
                painter, self._grid.palette().text().color(), bold=bold, struck=heading.left_out
            )
            text = measure.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, rect.width())
            painter.drawText(rect, Align.AlignLeft | Align.AlignVCenter, text)
            rect = rect.adjusted(measure.horizontalAdvance(text) + MARGIN, 0, 0, 0)

    def _paint_count(self, painter: QPainter, rect: QRect, where: Align, heading: Heading) -> int:
        """Draw a heading's count, and return its width."""
        palette = self._grid.palette()
        measure = self._use(
            painter, (palette.text() if heading.warnings else palette.placeholderText()).color()
        )
        text = "⚠ " * bool(heading.warnings) + heading.count
        painter.drawText(rect, where, text)
        return measure.horizontalAdvance(text)

    def _use(
        self, painter: QPainter, colour: QColor, *, bold: bool = False, struck: bool = False
    ) -> QFontMetrics:
        font = self._grid.font()
        font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        font.setStrikeOut(struck)
        painter.setFont(font)
        painter.setPen(colour)
        return QFontMetrics(font)
