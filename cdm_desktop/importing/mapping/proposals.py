"""Every column mapping that the layouts propose for a grid, with the user's choices made in each."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.layouts.layout import Claims, question_column
from cdm_desktop.importing.layouts.registry import PLATFORMS, SHAPES
from cdm_desktop.importing.mapping.arranged_grid import ArrangedGrid
from cdm_desktop.importing.mapping.arrangements import arrangements
from cdm_desktop.importing.mapping.expected import Expected
from cdm_desktop.importing.mapping.roles import PER_QUESTION, ColumnRole, Role, RowRole
from cdm_desktop.importing.mapping.row_roles import row_roles
from cdm_desktop.importing.mapping.student_columns import student_roles
from cdm_desktop.importing.mapping.table import Table
from cdm_desktop.importing.responses.choices import Choices, TableChoices

Rank = tuple[int, ...]
"""How likely a mapping is before any evidence. Where it is equal too, the user is asked."""


def proposals(
    index: int, source: Grid, book: Sequence[Grid], choices: Choices, expected: Expected
) -> list[tuple[Table, Rank]]:
    """Return the grid's possible mappings. One that is sure stands alone."""
    own = choices.table(index)
    found: list[tuple[Table, Rank]] = []
    for grid, likeness in arrangements(
        source, replace(own, fields=own.fields or choices.fields), expected, book
    ):
        chosen = replace(own, roles=_stated_roles(grid, choices) | own.roles)
        for place, layout in enumerate((*PLATFORMS, *SHAPES)):
            if (claims := layout.claims(grid, expected)) is None:
                continue
            table = _mapped(Table(index, grid, layout, guesses=grid.guesses, chosen=chosen), claims, expected)
            if layout.is_sure(table):
                return [(table, ())]
            for variant in layout.variants(table, expected):
                rank = (-place, likeness, len(table.questions) - len(variant.questions))
                found.append((_as_chosen(variant), rank))
    return found


def _stated_roles(grid: ArrangedGrid, choices: Choices) -> dict[int, Role]:
    return {at: role for name, role in choices.columns.items() if (at := grid.column_named(name)) is not None}


def _mapped(table: Table, claims: Claims, expected: Expected) -> Table:
    """Return the table with the layout's claims, and with roles for the other columns and for the rows."""
    grid, chosen = table.grid, table.chosen
    claims = _with_chosen_roles(
        grid, {**dict.fromkeys(grid.sources.values(), _split(grid)), **claims}, chosen
    )
    settled = {at: claim.role for at, claim in claims.items()}
    roles = student_roles(grid.columns, settled, repeating=Role.QUESTION in settled.values())
    table = replace(table, columns=tuple(claims.get(at) or ColumnRole(role) for at, role in enumerate(roles)))
    return _as_chosen(replace(table, rows=row_roles(table, expected.key)))


def _split(grid: ArrangedGrid) -> ColumnRole:
    return ColumnRole(Role.OTHER if grid.fixed_width or grid.with_classmates is not None else Role.ANSWERS)


def _as_chosen(table: Table) -> Table:
    chosen = table.chosen
    columns = _with_chosen_roles(table.grid, dict(enumerate(table.columns)), chosen)
    for at, maximum in chosen.maxima.items():
        if at in columns and np.isfinite(maximum) and maximum > 0:
            columns[at] = replace(columns[at], maximum=maximum)
    rows = {**table.rows, **{row: role for row, role in chosen.rows.items() if row < len(table.grid.cells)}}
    others = {row: role for row, role in rows.items() if role is not RowRole.STUDENT}
    return replace(table, columns=tuple(columns.values()), rows=others)


def _with_chosen_roles(grid: ArrangedGrid, found: Claims, chosen: TableChoices) -> Claims:
    columns, roles = dict(found), {at: role for at, role in chosen.roles.items() if at < len(grid.header)}
    if Role.QUESTION in (*roles.values(), *(column.role for column in found.values())):
        # A log has one column in each such role, so the user's takes the place of any other.
        taken = {*roles.values()} & {*PER_QUESTION, Role.QUESTION}
        columns |= {at: ColumnRole(Role.OTHER) for at, column in found.items() if column.role in taken}
    changed = {at for at, role in roles.items() if at not in columns or role is not columns[at].role}
    for at in changed:
        if roles[at] not in PER_QUESTION:
            columns[at] = ColumnRole(roles[at])
        elif at in columns and columns[at].question:
            columns[at] = replace(columns[at], role=roles[at])
        else:
            columns[at] = question_column(grid.header[at], roles[at])
    return _gathered(columns, changed) if changed else columns


def _gathered(columns: Claims, changed: set[int]) -> Claims:
    """Give neighbouring columns in different roles, such as answer, key and score, one question's name."""
    runs: list[list[int]] = []
    for at, column in sorted(columns.items()):
        if column.role in PER_QUESTION:
            if runs and runs[-1][-1] == at - 1 and all(columns[c].role is not column.role for c in runs[-1]):
                runs[-1].append(at)
            else:
                runs.append([at])
    for run in runs:
        names = [columns[at].question for at in run if columns[at].role in (Role.SCORE, Role.ANSWER)]
        # An answer to Q4 beside a score for Q5 belongs to another question.
        numbers = {tuple(digits) for name in names if (digits := re.findall(r"\d+", name))}
        if changed & {*run} and names and len(numbers) < 2:
            columns |= {at: replace(columns[at], question=names[0]) for at in run}
    return columns
