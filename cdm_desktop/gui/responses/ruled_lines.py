"""The lines of a fixed-width file under a ruler. Each character has a column, so runs can be selected."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, QObject, QRect, QSize, Qt
from PySide6.QtGui import QFontDatabase, QPainter
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from cdm_desktop.gui.widgets.tables import ROOT, Index, Role, see_through

STEP = 10
"""The ruler has a number at every tenth character."""


class _Characters(QAbstractTableModel):
    def __init__(self, parent: QObject, lines: Sequence[str]) -> None:
        super().__init__(parent)
        self._lines, self._width = lines, max(map(len, lines))
        self.tints: Mapping[int, str] = {}

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._lines)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._width

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        column = index.column()
        if role == Role.BackgroundRole and column in self.tints:
            return see_through(self.tints[column])
        return self._lines[index.row()][column : column + 1] if role == Role.DisplayRole else None


class _Character(QStyledItemDelegate):
    """Paints a character with no margins, which in so narrow a cell would leave it no room."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        palette, selected = option.palette, option.state & QStyle.StateFlag.State_Selected
        if colour := palette.accent() if selected else index.data(Role.BackgroundRole):
            painter.fillRect(option.rect, colour)
        painter.setFont(option.font)
        painter.setPen((palette.highlightedText() if selected else palette.text()).color())
        painter.drawText(option.rect, Qt.AlignmentFlag.AlignCenter, index.data())


class _Ruler(QHeaderView):
    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 12)

    def paintSection(self, painter: QPainter, rect: QRect, column: int) -> None:
        number = column + 1
        painter.setPen(self.palette().placeholderText().color())
        middle, length = rect.center().x(), 3 if number % 5 else 8
        painter.drawLine(middle, rect.bottom() - length, middle, rect.bottom())
        # A number is wider than a character, so each section draws its own part of the nearest one.
        if nearest := round(number / STEP) * STEP:
            room = rect.translated((nearest - number) * rect.width(), 0).adjusted(-30, 0, 30, -9)
            painter.setClipRect(rect)
            painter.drawText(room, Qt.AlignmentFlag.AlignCenter, str(nearest))


class RuledLines(QTableView):
    def __init__(self, lines: Sequence[str]) -> None:
        super().__init__()
        self._model = _Characters(self, lines)
        self.setAccessibleName("The file's lines")
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.setHorizontalHeader(ruler := _Ruler(Qt.Orientation.Horizontal, self))
        self.setModel(self._model)
        self.setItemDelegate(_Character(self))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectColumns)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        ruler.setSectionsClickable(True)
        metrics = self.fontMetrics()
        widest = max(map(metrics.horizontalAdvance, {"0", *"".join(lines)}))
        for header, size in (ruler, widest + 1), (self.verticalHeader(), metrics.height() + 4):
            header.setMinimumSectionSize(size)
            header.setDefaultSectionSize(size)
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    @property
    def run(self) -> range:
        """Return the selected characters' places, counted from 0."""
        blocks = self.selectionModel().selection().toList()
        return (
            range(min(b.left() for b in blocks), max(b.right() for b in blocks) + 1) if blocks else range(0)
        )

    def select(self, run: range) -> None:
        first, last = self._model.index(0, run[0]), self._model.index(self._model.rowCount() - 1, run[-1])
        self.setCurrentIndex(first)
        self.selectionModel().select(
            QItemSelection(first, last), QItemSelectionModel.SelectionFlag.ClearAndSelect
        )

    def tint(self, colours: Mapping[int, str]) -> None:
        """Colour the characters at these places."""
        self._model.tints = colours
        self.viewport().update()
