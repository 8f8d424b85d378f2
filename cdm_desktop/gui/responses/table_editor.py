"""One file or sheet as it was read, under the controls for its columns and its layout."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QHBoxLayout, QSpinBox, QVBoxLayout, QWidget

from cdm_desktop.gui.responses.fields_dialog import FieldsDialog
from cdm_desktop.gui.responses.importer import Importer
from cdm_desktop.gui.responses.maxima_dialog import MaximaDialog
from cdm_desktop.gui.responses.wording import role_name
from cdm_desktop.gui.widgets.controls import ChoiceBox, button, captioned
from cdm_desktop.gui.widgets.sheet import SheetCells, SheetView
from cdm_desktop.importing.mapping.roles import ColumnRole, Field, Role, RowRole
from cdm_desktop.importing.mapping.table import Table
from cdm_desktop.importing.vocabulary.headings import keyword
from cdm_desktop.jobs.intake.draft import Draft, Source
from cdm_desktop.jobs.intake.maxima import score_columns, with_maxima, worths

MOST_POINTS = 10_000
LONGEST_NAME = 12


class TableEditor(QWidget):
    _draft: Draft
    _table: Table
    _columns: list[ColumnRole]
    _rows: dict[int, RowRole]

    def __init__(self, importer: Importer) -> None:
        super().__init__()
        self._importer = importer
        self.sheet = SheetView("The file as it was read")
        self.role = ChoiceBox(
            "What the selected columns hold", {role.value: role for role in Role}, self._set_role
        )
        self.role.setPlaceholderText("Click a column or row")
        self.role.setMaxVisibleItems(len(Role))
        self.role.narrow_to(20)
        self.row_role = ChoiceBox(
            "What the selected rows hold", {role.value: role for role in RowRole}, self._set_rows
        )
        self.row_role.setPlaceholderText("Several kinds")
        self.maximum = QDoubleSpinBox(maximum=MOST_POINTS)
        self.maximum.setSpecialValueText("–")
        self.header_row = QSpinBox()
        for box in (self.maximum, self.header_row):
            box.setKeyboardTracking(False)
        self.turned, self.used = QCheckBox("Students in columns"), QCheckBox("Read this sheet")
        self._column, self._row = captioned("Column", self.role), captioned("Row", self.row_role)
        self._maxima = button("Max marks…", self.type_maxima)
        self._out_of = captioned("out of", self.maximum)
        self._header_row = captioned("Header row", self.header_row)
        self._fields = button("Change the fields…", self.mark_fields)

        above, below = QHBoxLayout(), QHBoxLayout()
        above.addWidget(self._column)
        above.addWidget(self._row)
        above.addWidget(self._out_of)
        below.addWidget(self._header_row)
        below.addWidget(self.turned)
        below.addWidget(self._fields)
        for bar in (above, below):
            bar.setSpacing(12)
            bar.addStretch(1)
        below.addWidget(self._maxima)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(above)
        layout.addWidget(self.sheet, 1)
        layout.addLayout(below)
        for control in (self._row, self._fields):  # each takes another's place, and needs no room beside it
            control.hide()

        self.sheet.selected.connect(self._follow_selection)
        self.sheet.typed.connect(self._correct)
        self.maximum.valueChanged.connect(self._set_maximum)
        self.header_row.valueChanged.connect(self._set_header_row)
        self.turned.clicked.connect(self._turn)
        self.used.clicked.connect(lambda use: self._choose("Choose the sheets", use=use))

    def fill(self, draft: Draft, table: Table) -> None:
        self._draft, self._table = draft, table
        self._columns = columns = _columns(draft, table)
        self._rows = rows = dict.fromkeys(range(table.header_row), RowRole.OTHER) | dict(table.rows)
        headed = table.header_row >= 0
        self.sheet.fill(
            SheetCells(
                table.grid.cells,
                table.header_row if headed else None,
                [_caption(*each, headed=headed) for each in zip(columns, table.grid.header, strict=True)],
                {f.cell: f.message for f in draft.faults if f.table == table.index and f.cell},
                {at for at, column in enumerate(columns) if column.role is Role.OTHER},
                {row for row, role in rows.items() if role is RowRole.OTHER},
                {row: role.value for row, role in table.rows.items() if table.used},
            )
        )
        self._maxima.setVisible(any(score_columns(draft)))
        self.header_row.blockSignals(True)
        self.header_row.setRange(int(headed), min(len(table.grid.cells), 999))
        self.header_row.setSpecialValueText("" if headed else "None")
        self.header_row.setValue(table.header_row + 1)
        self.header_row.blockSignals(False)
        self.turned.setChecked(table.turned)
        self.used.setChecked(table.used)
        for control in (self._header_row, self.turned):
            control.setVisible(not draft.source.grids[table.index].fixed_width)
        self._fields.setVisible(bool(draft.source.choices.table(table.index).fields))

    def mark_fields(self) -> None:
        """Ask for the fields of this fixed-width file, and give them to every other with lines as long."""
        source, table = self._draft.source, self._table
        alike = [each.index for each in self._draft.reading.tables if each.signature == table.signature]

        def mark(fields: tuple[Field, ...]) -> None:
            # Other choices name columns by their places, which the new fields may move.
            self._importer.change(
                "Mark the fields",
                lambda source: source.with_tables(alike, fields=fields, roles={}, maxima={}, cells=()),
            )

        dialog = FieldsDialog(source.grids[table.index], source.choices.table(table.index).fields, self)
        dialog.marked.connect(mark)
        dialog.open()

    def type_maxima(self) -> None:
        draft = self._draft

        def use(maxima: dict[str, float]) -> None:
            self._importer.change("Change the maxima", lambda source: with_maxima(source, draft, maxima))

        dialog = MaximaDialog(worths(draft), self)
        dialog.typed.connect(use)
        dialog.open()

    def _follow_selection(self) -> None:
        rows = self.sheet.chosen_rows()
        kinds = {self._rows.get(row, RowRole.STUDENT) for row in rows if row != self._table.header_row}
        self._column.setVisible(not kinds)
        self._row.setVisible(bool(kinds))
        self.row_role.setEnabled(self._table.used)
        self.row_role.show_value(kinds.pop() if len(kinds) == 1 else None)
        known = self._columns
        columns = [known[at] for at in self.sheet.chosen_columns() if at < len(known)]
        roles, maxima = {column.role for column in columns}, {column.maximum for column in columns}
        self.role.setEnabled(bool(columns) and self._table.used)
        self.role.setPlaceholderText("Several kinds" if columns else "Click a column or row")
        self._out_of.setVisible(roles == {Role.SCORE})
        self.role.show_value(roles.pop() if len(roles) == 1 else None)
        self.maximum.blockSignals(True)
        self.maximum.setValue((maxima.pop() or 0) if len(maxima) == 1 else 0)
        self.maximum.blockSignals(False)

    def _set_role(self, role: Role) -> None:
        self._set_columns("Change a column's role", "roles", role)

    def _set_rows(self, role: RowRole) -> None:
        table = self._table
        changes = {row: role for row in self.sheet.chosen_rows() if row != table.header_row}
        self._importer.change(
            "Change a row's role",
            lambda source: source.with_table(
                table.index, rows=source.choices.table(table.index).rows | changes
            ),
        )

    def _set_maximum(self, points: float) -> None:
        self._set_columns("Change a maximum", "maxima", points or None)

    def _set_columns(self, name: str, field: str, value: Role | float | None) -> None:
        """Set a field of the selected columns, here and on every other sheet with these headings."""
        header, changes = self._table.grid.header, dict.fromkeys(self.sheet.chosen_columns(), value)
        alike = [table.index for table in self._draft.reading.tables if table.grid.header == header]

        def change(source: Source) -> Source:
            for index in alike:
                chosen = getattr(source.choices.table(index), field) | changes
                source = source.with_table(index, **{field: {at: v for at, v in chosen.items() if v}})
            return source

        self._importer.change(name, change)

    def _set_header_row(self, number: int) -> None:
        self._choose("Change the header row", header_row=number - 1, turned=self._table.turned)

    def _turn(self, turned: bool) -> None:
        self._choose("Turn the table", turned=turned, header_row=None, roles={}, rows={}, maxima={})

    def _choose(self, name: str, **changes: Any) -> None:
        self._importer.change(name, lambda source: source.with_table(self._table.index, **changes))

    def _correct(self, row: int, column: int, text: str) -> None:
        index, cell = self._table.index, (*self._table.grid.in_file(row, column), text)
        self._importer.change(
            "Correct a cell",
            lambda source: source.with_table(index, cells=(*source.choices.table(index).cells, cell)),
        )


def _columns(draft: Draft, table: Table) -> list[ColumnRole]:
    """Return the table's columns, with the maxima that the reading assumed where the file has none."""
    if not table.used or (table.grid.fixed_width and len(table.columns) == 1):
        return [ColumnRole(Role.OTHER)] * table.grid.cells.shape[1]
    responses = draft.reading.responses
    points = {question.name: question.points for question in responses.questions} if responses else {}
    return [replace(each, maximum=each.maximum or points.get(each.question)) for each in table.columns]


def _caption(column: ColumnRole, heading: str, *, headed: bool) -> str:
    """Return what a column holds, after its question or heading if the sheet does not show that."""
    holds = (
        f"Out of {column.maximum:g}"
        if column.role is Role.SCORE and column.maximum
        else role_name(column.role)
    )
    name = column.question or heading
    if name in ("", column.role.value) or (headed and keyword(name) in keyword(heading)):
        return holds
    return f"{name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + '…'}: {holds}"
