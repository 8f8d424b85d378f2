"""One table model and one view for every grid. A cell is worked out only when it is on screen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTableView

from cdm_desktop.domain.responses import Students
from cdm_desktop.gui.parts import tooltip

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
Role = Qt.ItemDataRole
ROWS_MEASURED = 40
WIDEST_COLUMN = 280


@dataclass(frozen=True)
class Column:
    title: str
    text: Callable[[int], str]
    """Of a row's number, as are `tint` and `detail`."""
    centred: bool = False
    tint: Callable[[int], str | None] = lambda row: None
    detail: Callable[[int], str] | None = None
    width_of: str | None = None
    """The longest text, where it is known. It saves measuring cells in a grid of many columns."""


def student_columns(students: Students) -> list[Column]:
    """Who each row is, without the columns that this school's files did not have."""
    known = {
        "Student": students.ids,
        "Name": students.names if students.names != students.ids else (),
        "School": students.schools,
        "Class": students.classes,
        "Form": students.forms,
    }
    return [Column(title, values.__getitem__) for title, values in known.items() if any(values)]


def see_through(tint: str | QColor, strength: float = 0.35) -> QColor:
    """Text reads on it in either palette."""
    colour = QColor(tint)
    colour.setAlphaF(strength)
    return colour


class TableModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._rows = 0
        self._columns: Sequence[Column] = ()

    def fill(self, rows: int, columns: Sequence[Column]) -> None:
        self.beginResetModel()
        self._rows, self._columns = rows, columns
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        column, row = self._columns[index.column()], index.row()
        if role == Role.DisplayRole:
            return column.text(row)
        if role == Role.TextAlignmentRole:
            return _alignment(column)
        if role == Role.ToolTipRole and (text := (column.detail or column.text)(row)):
            return tooltip(text)
        if role == Role.BackgroundRole and (tint := column.tint(row)):
            return see_through(tint)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self._columns):
            return None
        column = self._columns[section]
        if role == Role.DisplayRole:
            return column.title
        if role == Role.TextAlignmentRole:
            return _alignment(column)
        return tooltip(column.title) if role == Role.ToolTipRole else None


def _alignment(column: Column) -> Qt.AlignmentFlag:
    flag = Qt.AlignmentFlag
    return flag.AlignVCenter | (flag.AlignHCenter if column.centred else flag.AlignLeft)


class Table(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._model = TableModel(self)
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setAlternatingRowColors(True)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 14)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)

    def fill(self, rows: int, columns: Sequence[Column]) -> None:
        self._model.fill(rows, columns)
        measure = self.fontMetrics().horizontalAdvance
        sample = range(0, rows, max(1, rows // ROWS_MEASURED))
        for number, column in enumerate(columns):
            texts = map(column.text, sample) if column.width_of is None else [column.width_of]
            bold_title = round(measure(column.title) * 1.15)
            self.setColumnWidth(number, min(WIDEST_COLUMN, max([bold_title, *map(measure, texts)]) + 22))
