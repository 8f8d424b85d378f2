"""A sheet's cells at their own addresses, as in Excel. Faults are marked, and can be typed over."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, QObject, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent
from PySide6.QtWidgets import QApplication, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from cdm_desktop.gui.widgets.column_heads import ColumnHeads
from cdm_desktop.gui.widgets.controls import tooltip
from cdm_desktop.gui.widgets.tables import ROOT, ROWS_MEASURED, Index, Role, see_through
from cdm_desktop.gui.widgets.theme import FAULT
from cdm_desktop.importing.files.grid import Texts

WIDEST_COLUMN = 170
Command = QItemSelectionModel.SelectionFlag


@dataclass(frozen=True, eq=False)
class SheetCells:
    cells: Texts = field(default_factory=lambda: np.empty((0, 0), object))
    """(rows, columns): the text of each cell."""
    header_row: int | None = None
    captions: Sequence[str] = ()
    """These say what each column holds, beneath its letter."""
    faults: Mapping[tuple[int, int], str] = field(default_factory=dict)
    """This gives the message of each (row, column) at fault."""
    unused_columns: Container[int] = ()
    unused_rows: Container[int] = ()
    row_captions: Mapping[int, str] = field(default_factory=dict)
    """These say what some rows hold, beside their numbers."""


class SheetModel(QAbstractTableModel):
    typed = Signal(int, int, str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.sheet = SheetCells()
        self._just_typed: dict[tuple[int, int], str] = {}

    def fill(self, sheet: SheetCells) -> None:
        """Show a sheet. One of the same shape keeps the selection, and any cell that is being typed in."""
        reshaped = sheet.cells.shape != self.sheet.cells.shape
        if reshaped:
            self.beginResetModel()
        self.sheet, self._just_typed = sheet, {}
        if reshaped:
            self.endResetModel()
        elif len(sheet.cells):
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, len(sheet.cells) - 1)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.sheet.cells)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else int(self.sheet.cells.shape[1])

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in _SHOWN:
            return None
        sheet, cell = self.sheet, (index.row(), index.column())
        if role == _BACKGROUND:
            return see_through(FAULT) if cell in sheet.faults else None
        if role == _FOREGROUND:
            unused = cell[0] in sheet.unused_rows or cell[1] in sheet.unused_columns
            return QApplication.palette().placeholderText() if unused else None
        if role == _FONT:
            return _bold() if cell[0] == sheet.header_row or cell in sheet.faults else None
        text = self._just_typed.get(cell, str(sheet.cells[cell]))
        if role == Role.ToolTipRole:
            return tooltip(sheet.faults.get(cell, text)) if text or cell in sheet.faults else None
        return sheet.faults.get(cell) if role == Role.AccessibleDescriptionRole else text

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        text = str(value).strip()
        if text != self.data(index):
            self._just_typed[index.row(), index.column()] = text
            self.dataChanged.emit(index, index)
            self.typed.emit(index.row(), index.column(), text)
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        sheet = self.sheet
        if orientation == Qt.Orientation.Horizontal:
            caption = sheet.captions[section] if section < len(sheet.captions) else ""
            return tooltip(caption) if role == Role.ToolTipRole else caption if role == _DISPLAY else None
        return f"{sheet.row_captions.get(section, '')}  {section + 1}".strip() if role == _DISPLAY else None


# Looked up once, since `data` runs seven times for each cell on screen.
_DISPLAY, _FONT = int(Role.DisplayRole), int(Role.FontRole)
_BACKGROUND, _FOREGROUND = int(Role.BackgroundRole), int(Role.ForegroundRole)
_SHOWN = {_DISPLAY, _FONT, _BACKGROUND, _FOREGROUND}
_SHOWN |= {int(Role.EditRole), int(Role.ToolTipRole), int(Role.AccessibleDescriptionRole)}
_EDITABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable


def _bold() -> QFont:
    font = QFont()
    font.setBold(True)
    return font


class _MarksOverSelection(QStyledItemDelegate):
    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if index.data(_BACKGROUND):
            option.state &= ~QStyle.StateFlag.State_Selected


class SheetView(QTableView):
    typed = Signal(int, int, str)
    """The user has typed this text at this row and column. The owner reads again, and calls `fill`."""
    selected = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self._model = SheetModel(self)
        self._heads = ColumnHeads(self)
        self.setHorizontalHeader(self._heads)
        self.setModel(self._model)
        self.setItemDelegate(_MarksOverSelection(self))
        self.setAccessibleName(name)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self.verticalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.verticalHeader().setHighlightSections(False)
        self._model.typed.connect(self.typed)
        self._heads.picked.connect(self._pick_column)
        self.selectionModel().selectionChanged.connect(self._follow_selection)

    def fill(self, sheet: SheetCells) -> None:
        before = self._model.sheet
        self._model.fill(sheet)
        if sheet.cells.shape != before.cells.shape or list(sheet.captions) != list(before.captions):
            self._fit_columns(sheet)
        # Qt measures only the first and last rows' headers, and a caption may lie between them.
        captions = (f"{caption}  {len(sheet.cells)}" for caption in set(sheet.row_captions.values()))
        self.verticalHeader().setMinimumWidth(
            max(map(self.fontMetrics().horizontalAdvance, captions), default=0) + 16
        )
        self.viewport().update()
        self._follow_selection()

    def go_to(self, row: int, column: int) -> None:
        index = self._model.index(row, column)
        self.setCurrentIndex(index)
        self.scrollTo(index, QTableView.ScrollHint.PositionAtCenter)

    def type_in(self, text: str) -> None:
        if self.currentIndex().isValid():
            self._model.setData(self.currentIndex(), text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.type_in("")
        elif event.key() == Qt.Key.Key_Space and event.modifiers() == Qt.KeyboardModifier.ShiftModifier:
            self.selectRow(self.currentIndex().row())
        else:
            super().keyPressEvent(event)

    def chosen_columns(self) -> list[int]:
        """Return the columns that have any selected cell, unless whole rows are selected."""
        blocks = [] if self.chosen_rows() else self.selectionModel().selection().toList()
        return sorted({column for block in blocks for column in range(block.left(), block.right() + 1)})

    def chosen_rows(self) -> list[int]:
        """Return the selected rows, if the selection is of whole rows and not of the whole sheet."""
        blocks, (height, width) = self.selectionModel().selection().toList(), self._model.sheet.cells.shape
        if not all(block.width() == width and block.height() < height for block in blocks):
            return []
        return sorted({row for block in blocks for row in range(block.top(), block.bottom() + 1)})

    def _follow_selection(self) -> None:
        self._heads.mark(set(self.chosen_columns()), self._model.sheet.unused_columns)
        self.selected.emit()

    def _pick_column(self, column: int, keys: Qt.KeyboardModifier) -> None:
        """Select a column as one range. Qt's own way asks about every row, which takes seconds."""
        selection, index = self.selectionModel(), self._model.index
        extending = bool(keys & Qt.KeyboardModifier.ShiftModifier) and self.currentIndex().isValid()
        start = self.currentIndex().column() if extending else column
        if not extending:
            selection.setCurrentIndex(index(max(0, self.rowAt(0)), column), Command.NoUpdate)
        first, last = sorted((start, column))
        command = Command.ClearAndSelect
        if keys & Qt.KeyboardModifier.ControlModifier:
            command = Command.Deselect if column in self.chosen_columns() else Command.Select
        selection.select(QItemSelection(index(0, first), index(self._model.rowCount() - 1, last)), command)
        self.setFocus()

    def _fit_columns(self, sheet: SheetCells) -> None:
        measure, top = self.fontMetrics().horizontalAdvance, sheet.header_row or 0
        for column, texts in enumerate(sheet.cells[top : top + ROWS_MEASURED].T):
            caption = sheet.captions[column] if column < len(sheet.captions) else ""
            # The longest cell is often a class's average, to fifteen places.
            usual = sorted(texts, key=len)[-2:][0]
            alone = sheet.cells.shape[1] == 1  # such as the lines of a fixed-width file
            letters, room = (400, 2000) if alone else (40, WIDEST_COLUMN)
            widest = max(measure(usual[:letters]), measure(texts[0][:letters]) * 1.15, measure(caption), 24)
            self.setColumnWidth(column, min(room, round(widest) + 18))
