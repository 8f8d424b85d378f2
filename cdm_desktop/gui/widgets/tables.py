"""One table model and one view for every grid. A cell is worked out only when it is on screen."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QSize,
    Qt,
)
from PySide6.QtGui import QColor, QContextMenuEvent, QFontMetrics, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QMenu, QStyleOptionHeader, QTableView, QWidget

from cdm_desktop.domain.arrays import Floats, Integers
from cdm_desktop.domain.students.details import Students
from cdm_desktop.gui.widgets.clipboard import Copier
from cdm_desktop.gui.widgets.controls import fitted, tooltip

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
Role = Qt.ItemDataRole
ROWS_MEASURED = 40
WIDEST_COLUMN = 280
WIDEST_HEADING = 160
PADDING = 18
NARROW_TABLE = 660
"""A table wider than this has its headings on two lines."""
MOST_ROWS_ON_PAGE = 12


@dataclass(frozen=True)
class ViewColumn:
    title: str
    text: Callable[[int], str]
    """This takes a row's number, as `tint` and `detail` do."""
    centred: bool = False
    tint: Callable[[int], str | None] = lambda row: None
    detail: Callable[[int], str] | None = None
    width_of: str | None = None
    """This is the longest text, where it is known. It saves measuring the cells of many columns."""
    widest: int = WIDEST_COLUMN
    order: Callable[[], Floats | Integers] | None = None
    """This gives a number for each row to sort by. NaN goes last either way."""


def number_column(title: str, values: Floats | Integers, form: str) -> ViewColumn:
    def text(row: int) -> str:
        return "–" if np.isnan(values[row]) else format(values[row], form)

    return ViewColumn(
        title, text, centred=True, width_of="100%" if "%" in form else None, order=lambda: values
    )


def student_columns(students: Students) -> list[ViewColumn]:
    return [ViewColumn(title, values.__getitem__) for title, values in known_columns(students).items()]


def known_columns(students: Students) -> dict[str, tuple[str, ...]]:
    """Return the columns that say who each row is, by title, without those that are empty."""
    known = {
        "Student": students.ids,
        "Name": students.names if students.names != students.ids else (),
        "School": students.schools,
        "Class": students.classes,
        "Form": students.forms,
    }
    return {title: values for title, values in known.items() if any(values)}


def student_titles(students: Students, rows: Iterable[int]) -> list[str]:
    """Return a line for each of these students, for a list to choose from."""
    known = students.names, students.ids, students.classes, students.schools
    return [" · ".join(filter(None, dict.fromkeys([each[row] for each in known]))) for row in rows]


def see_through(tint: str | QColor, strength: float = 0.35) -> QColor:
    """Return a colour made faint enough for text to be read on it in either palette."""
    colour = QColor(tint)
    colour.setAlphaF(strength)
    return colour


class TableModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._columns: Sequence[ViewColumn] = ()
        self._kept: Integers = np.arange(0)
        self.shown: Integers = self._kept
        self._sorting = -1, Qt.SortOrder.AscendingOrder

    def fill(self, rows: int, columns: Sequence[ViewColumn]) -> None:
        self._arrange(np.arange(rows), columns)

    def keep(self, rows: Integers) -> None:
        self._arrange(rows, self._columns)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = column, order
        self.keep(self._kept)

    def _arrange(self, rows: Integers, columns: Sequence[ViewColumn]) -> None:
        self.beginResetModel()
        self._columns, self._kept, self.shown = columns, rows, rows
        column, order = self._sorting
        if 0 <= column < len(columns) and (keys := columns[column].order):
            sign = 1 if order == Qt.SortOrder.AscendingOrder else -1
            self.shown = rows[np.argsort(sign * keys()[rows], kind="stable")]
        self.endResetModel()

    def texts(self, rows: Integers, columns: Integers, *, titled: bool) -> Iterator[list[str]]:
        """Return the texts at these places as they are now, however the table changes meanwhile."""
        chosen, sources = [self._columns[at] for at in columns], self.shown[rows].tolist()
        titles = [[column.title for column in chosen]] if titled else []
        return chain(titles, ([column.text(row) for column in chosen] for row in sources))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.shown)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        column, row = self._columns[index.column()], self.shown.item(index.row())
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
            return _alignment(column).value | Qt.TextFlag.TextWordWrap.value
        return tooltip(column.title) if role == Role.ToolTipRole else None


def _alignment(column: ViewColumn) -> Qt.AlignmentFlag:
    flag = Qt.AlignmentFlag
    return flag.AlignVCenter | (flag.AlignHCenter if column.centred else flag.AlignLeft)


class _Header(QHeaderView):
    def initStyleOptionForIndex(self, option: QStyleOptionHeader, section: int) -> None:
        """Cut short a heading that is too long for its two lines. Its tooltip has it whole."""
        super().initStyleOptionForIndex(option, section)
        lettering = _bold(self)
        room = QSize(self.sectionSize(section) - PADDING + 2, 2 * lettering.lineSpacing() + 1)
        option.text = fitted(option.text, lettering, room)[0]


class TableView(QTableView):
    def __init__(self, name: str, *, sortable: bool = False) -> None:
        super().__init__()
        self._model, self._copier = TableModel(self), Copier(self)
        self.setHorizontalHeader(_Header(Qt.Orientation.Horizontal, self, sectionsClickable=True))
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setAlternatingRowColors(True)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 14)
        self.horizontalHeader().setHighlightSections(False)
        # A header that shares the selection asks about every row of a selected column whenever it is drawn.
        self.horizontalHeader().setSelectionModel(QItemSelectionModel(self._model, self))
        if sortable:
            self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
            self.horizontalHeader().setSortIndicatorClearable(True)
            self.setSortingEnabled(True)

    def keep(self, rows: Integers) -> None:
        """Show only these of the rows that the table was filled with, in this order."""
        self._model.keep(rows)

    def source_row(self, index: Index) -> int:
        return int(self._model.shown[index.row()])

    def copy_all(self) -> None:
        self._copy(np.arange(self._model.rowCount()), np.arange(self._model.columnCount()))

    def copy(self) -> None:
        """Copy the rows and columns that hold a selected cell, or the whole table if there is none."""
        selection = self.selectionModel().selection()
        parts = [selection.at(number) for number in range(selection.count())]
        if not parts:
            self.copy_all()
            return
        rows = np.concatenate([np.arange(part.top(), part.bottom() + 1) for part in parts])
        columns = np.concatenate([np.arange(part.left(), part.right() + 1) for part in parts])
        self._copy(np.unique(rows), np.unique(columns))

    def _copy(self, rows: Integers, columns: Integers) -> None:
        if len(columns):
            self._copier.copy(self._model.texts(rows, columns, titled=len(rows) == self._model.rowCount()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Copy", self.copy)
        menu.addAction("Copy the whole table", self.copy_all)
        menu.popup(event.globalPos())

    def fill(self, rows: int, columns: Sequence[ViewColumn]) -> None:
        self._model.fill(rows, columns)
        header, measure, lettering = (
            self.horizontalHeader(),
            self.fontMetrics().horizontalAdvance,
            _bold(self),
        )
        sample = range(0, rows, max(1, rows // ROWS_MEASURED))
        cells = [
            max(map(measure, map(each.text, sample) if each.width_of is None else [each.width_of]), default=0)
            for each in columns
        ]

        def widths(titles: Iterable[int]) -> list[int]:
            needed = zip(columns, cells, titles, strict=True)
            return [min(column.widest, max(cell, title) + PADDING) for column, cell, title in needed]

        whole = [lettering.horizontalAdvance(column.title) for column in columns]
        chosen = widths(whole)
        if sum(chosen) > NARROW_TABLE:
            chosen = widths(min(WIDEST_HEADING, _on_two_lines(each.title, lettering)) for each in columns)
        for number, width in enumerate(chosen):
            self.setColumnWidth(number, width)
        wraps = any(title + PADDING > width for title, width in zip(whole, chosen, strict=True))
        header.setFixedHeight(lettering.lineSpacing() * (1 + wraps) + PADDING)

    def fit_rows(self) -> None:
        """Make the table as tall as its rows, unless they are many, for a page that scrolls."""
        rows = min(self._model.rowCount(), MOST_ROWS_ON_PAGE) * self.verticalHeader().defaultSectionSize()
        frame = self.horizontalHeader().height() + self.horizontalScrollBar().sizeHint().height() + 8
        self.setFixedHeight(frame + rows)


def _bold(widget: QWidget) -> QFontMetrics:
    font = widget.font()
    font.setBold(True)
    return QFontMetrics(font)


def _on_two_lines(title: str, lettering: QFontMetrics) -> int:
    """Return the least width that holds a title on two lines."""
    words = title.split(" ")
    halves = ((" ".join(words[:at]), " ".join(words[at:])) for at in range(len(words)))
    return min(max(map(lettering.horizontalAdvance, lines)) for lines in halves)
