"""Asks where each line of a fixed-width file holds the student and the answers."""

from collections.abc import Sequence
from functools import partial
from itertools import cycle

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QDialog, QHBoxLayout, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from cdm_desktop.gui.responses.ruled_lines import RuledLines
from cdm_desktop.gui.responses.wording import role_name
from cdm_desktop.gui.widgets.controls import button, label, size_window
from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.mapping.roles import Field, Role
from cdm_desktop.importing.responses.choices import FIELD_ROLES

LINES_SHOWN = 100
_HUES = "#e69f00", "#cc79a7", "#9467bd", "#d55e00", "#56b4e9", "#bcbd22", "#009e73"
COLOURS = dict(zip(FIELD_ROLES, cycle(_HUES), strict=False))
HOW = (
    "Each line is one student. Drag across the characters that belong together, such as the ID, and press "
    "the button that says what they hold. With the keyboard, hold Shift and use the arrow keys."
)


class FieldsDialog(QDialog):
    marked = Signal(object)
    """This carries the fields, in the order of the line."""

    def __init__(self, grid: Grid, fields: Sequence[Field], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Mark the fields")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        lines: list[str] = grid.cells[grid.filled_rows[:LINES_SHOWN], 0].tolist()
        self._example = lines[0]
        self.lines, self.list, self._selected = RuledLines(lines), QListWidget(), label(role="strong")
        self.list.setAccessibleName("The marked fields")
        self.list.setFixedHeight(self.fontMetrics().height() * 7)
        self._roles = [button(role_name(role), partial(self._mark, role)) for role in FIELD_ROLES]
        for role, each in zip(FIELD_ROLES, self._roles, strict=True):
            each.setIcon(_swatch(role))
        self._remove = button("Remove the field", self._unmark)
        self._lacking = label('Mark "All answers" to go on.', "muted")
        self._use = button("Use these fields", self.accept, primary=True)
        self._lay_out()
        self.lines.selectionModel().selectionChanged.connect(self._follow_selection)
        self.list.currentRowChanged.connect(self._follow_list)
        self.accepted.connect(lambda: self.marked.emit(self._fields))
        self._show(fields)
        self._follow_selection()
        self.lines.setFocus()
        size_window(self, 1100, 640)

    def _lay_out(self) -> None:
        roles, marked, answers, layout = QHBoxLayout(), QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        for each in self._roles:
            roles.addWidget(each)
        roles.addStretch()
        marked.addWidget(self.list, 1)
        marked.addWidget(self._remove, alignment=Qt.AlignmentFlag.AlignTop)
        answers.addWidget(self._lacking, 1)
        answers.addStretch()
        answers.addWidget(button("Cancel", self.reject))
        answers.addWidget(self._use)
        layout.setContentsMargins(20, 20, 20, 16)
        layout.setSpacing(10)
        layout.addWidget(label(HOW))
        layout.addWidget(self.lines, 1)
        layout.addWidget(self._selected)
        for row in (roles, marked, answers):
            layout.addLayout(row)
        self._use.setDefault(True)

    def _show(self, fields: Sequence[Field]) -> None:
        self._fields = tuple(sorted(fields, key=lambda field: field.start))
        self.lines.tint({at: COLOURS[field.role] for field in fields for at in _run(field)})
        self.list.clear()
        for field in self._fields:
            example = self._example[field.start : field.end].strip()
            text = f'{role_name(field.role)}: {_places(_run(field))}, such as "{example}"'
            self.list.addItem(QListWidgetItem(_swatch(field.role), text))
        self._remove.setEnabled(False)
        self._use.setEnabled(any(field.role is Role.ANSWERS for field in fields))
        self._lacking.setVisible(not self._use.isEnabled())

    def _follow_selection(self) -> None:
        run = self.lines.run
        self._selected.setText(
            f"What is in {_places(run)}? ({len(run)} selected)" if run else "Select some characters above."
        )
        for each in self._roles:
            each.setEnabled(bool(run))

    def _follow_list(self, row: int) -> None:
        self._remove.setEnabled(row >= 0)
        if row >= 0:
            self.lines.select(_run(self._fields[row]))

    def _mark(self, role: Role) -> None:
        """Mark the selection, in place of any field that it overlaps or that had this role."""
        run = self.lines.run
        kept = [f for f in self._fields if f.role is not role and (f.end <= run.start or f.start >= run.stop)]
        self._replace([*kept, Field(role, run.start, run.stop)])

    def _unmark(self) -> None:
        self._replace([field for at, field in enumerate(self._fields) if at != self.list.currentRow()])

    def _replace(self, fields: Sequence[Field]) -> None:
        self.lines.setFocus()
        self.list.setCurrentRow(-1)
        self.lines.clearSelection()
        self._show(fields)


def _run(field: Field) -> range:
    return range(field.start, field.end)


def _places(run: range) -> str:
    if len(run) == 1:
        return f"character {run.stop}"
    return f"characters {run.start + 1} to {run.stop}"


def _swatch(role: Role) -> QIcon:
    square = QPixmap(16, 12)  # wider than its colour, to keep it apart from the words
    square.fill(Qt.GlobalColor.transparent)
    with QPainter(square) as painter:
        painter.fillRect(0, 0, 12, 12, QColor(COLOURS[role]))
    return QIcon(square)
