"""Which rows are no student's: keys, maxima, summaries and remarks."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cdm_desktop.domain.arrays import Integers
from cdm_desktop.importing.files.grid import error_problem
from cdm_desktop.importing.mapping.column import Column
from cdm_desktop.importing.mapping.roles import IDENTIFYING, PER_QUESTION, Role, RowRole
from cdm_desktop.importing.mapping.table import Table, numbers_in
from cdm_desktop.importing.vocabulary.cell_values import (
    holds_nothing,
    is_letters,
    is_score,
    mostly,
    number,
    out_of,
)
from cdm_desktop.importing.vocabulary.headings import keyword
from cdm_desktop.importing.vocabulary.row_labels import (
    has_summing_word,
    is_remark,
    names_key,
    names_maxima,
    names_summary,
)

_UNIT = re.compile(r"[(\[]?(points?|pts?|marks?|score|%)[)\]]?", re.IGNORECASE)
_OUT_OF = re.compile(r"/ ?[\d.,]+")
_is_an_id = re.compile(r"\S*[1-9@]\S*").fullmatch
_ROWS_AT_EITHER_END = 12
_TYPED_ROWS = 1000
"""A sheet that somebody typed may also have headings and averages between its classes."""


@dataclass(frozen=True, eq=False)
class Line:
    """A row of a table, as the rules for rows see it."""

    table: Table
    row: int

    @cached_property
    def texts(self) -> list[str]:
        return self.table.grid.cells[self.row].tolist()

    @cached_property
    def cells(self) -> list[tuple[int, Column, str]]:
        """Return what it holds under the questions' scores and answers, with each place and column."""
        columns, asking = self.table.grid.columns, self.table.having(Role.SCORE, Role.ANSWER)
        return [(at, columns[at], self.texts[at]) for at in asking if self.texts[at]]

    @cached_property
    def names(self) -> list[str]:
        """Return its ID and names. A row that is no student's has one label in their place, or none."""
        who = (self.texts[at] for at in self.table.having(*IDENTIFYING))
        return list(dict.fromkeys(text for text in who if text.strip("0") and text != "NA"))

    @cached_property
    def labels(self) -> list[str]:
        before = range(min(self.table.having(*PER_QUESTION), default=0))
        beside = {self.texts[at] for at in before if self.table.columns[at].role is not Role.FORM}
        # Beside its label, a row with no name may have figures of its own, such as the total of the totals.
        return self.names or [text for text in beside if not (holds_nothing(text) or is_score(text))]

    @property
    def label(self) -> str:
        return self.labels[0] if len(self.labels) == 1 else ""

    @cached_property
    def lacks_id(self) -> bool:
        """Return whether it lacks the ID, or the name, that the other rows have."""
        if (coded := _coded_columns(self.table)) and len(self.names) < 2:
            return not any(_is_an_id(self.texts[at]) for at in coded)
        return bool(self.table.having(*IDENTIFYING)) and not self.names

    @property
    def has_id(self) -> bool:
        return any(_is_an_id(self.texts[at]) for at in _coded_columns(self.table))


def _coded_columns(table: Table) -> list[int]:
    columns = table.grid.columns
    return [at for at in table.having(*IDENTIFYING) if columns[at].has_codes or columns[at].has_addresses]


def row_roles(table: Table, *, has_key: bool) -> dict[int, RowRole]:
    """Return the role of each row that is no student's. With a key from elsewhere, none is guessed."""
    lines = [Line(table, row) for row in _rows_in_doubt(table).tolist()]
    roles = {line.row: role for line in lines if (role := by_label(line))}
    if table.having(Role.QUESTION):
        return roles
    for line in lines:
        if line.row not in roles and _is_unlike_its_columns(line):
            roles[line.row] = RowRole.OTHER
    for line in lines:
        if line.row not in roles and line.row > table.header_row and _sums_up(line, roles):
            roles[line.row] = RowRole.OTHER
    for line in lines:
        if line.row not in roles:
            if not (line.row < table.header_row or line.lacks_id or _lacks_total(line)):
                break
            if (role := _by_cells(line, has_key)) and role not in roles.values():
                roles[line.row] = role
    return roles


def _rows_in_doubt(table: Table) -> Integers:
    """Return the rows at either end, and those between that may be headings, averages or spare lines."""
    grid, who = table.grid, table.having(*IDENTIFYING)
    above = grid.filled_rows[grid.filled_rows < grid.header_row]
    rows, cells = grid.body_rows[:_TYPED_ROWS], grid.cells[grid.body_rows[:_TYPED_ROWS]]
    odd = (cells[:, table.having(*PER_QUESTION)] == "").all(axis=1) | (cells == grid.header).all(axis=1)
    if table.having(Role.QUESTION):
        # In a log, a row with a question is an answer, whatever its name. Only the last may be a summary.
        unasked = cells[:, table.having(Role.QUESTION)[0]] == ""
        return np.unique([*rows[unasked | (cells == grid.header).all(axis=1)], *grid.body_rows[-1:]]).astype(
            int
        )
    odd |= np.array([has_summing_word(" ".join(texts)) for texts in cells[:, who]], bool)
    for at in _coded_columns(table):
        odd |= np.array([not _is_an_id(text) for text in cells[:, at]], bool)
    odd |= (cells[:, who] == "").all(axis=1) & bool(who)
    # An average is a figure that is rare in its column.
    for at in [] if _coded_columns(table) else table.having(Role.SCORE, Role.ANSWER)[:3]:
        if not (column := grid.columns[at]).is_distinct:
            odd |= np.array([bool(text) and column.counts[text] < 2 for text in cells[:, at]], bool)
    ends = [*above, *rows[:_ROWS_AT_EITHER_END], *grid.body_rows[-_ROWS_AT_EITHER_END:]]
    return np.unique([*ends, *rows[odd]]).astype(int)


def by_label(line: Line) -> RowRole | None:
    """Return the role that a row's own words give it."""
    table, label = line.table, line.label
    cells = [line.texts[at] for at in table.having(*PER_QUESTION) if line.texts[at]]
    if line.row < table.header_row and not cells:
        return None
    dated = any(not holds_nothing(line.texts[at]) for at in table.having(Role.DATE))
    spare = (
        table.having(*IDENTIFYING)
        and not cells
        and not any(line.texts[at] for at in table.having(*IDENTIFYING))
    )
    if line.texts == table.grid.header or spare:
        return RowRole.OTHER
    if _names_maxima(line) or (not line.names and cells and all(map(_OUT_OF.fullmatch, cells))):
        return RowRole.MAXIMA
    if names_summary(label) or (has_summing_word(label) and not dated):
        return RowRole.OTHER
    if not cells and is_remark(next(filter(None, line.texts))):
        return RowRole.OTHER
    if not line.names and cells and all(map(_UNIT.fullmatch, cells)):
        return RowRole.OTHER
    return RowRole.KEY if names_key(line.labels) else None


def _names_maxima(line: Line) -> bool:
    table, label = line.table, line.label
    # Above the students, a total of marks is what there is to earn.
    if re.fullmatch("total(marks|points)", keyword(label)):
        return bool(line.row <= table.grid.body_rows[:1].max(initial=0))
    return names_maxima(label) and not (label == "Max" and line.names and not table.having(Role.ID))


def _is_unlike_its_columns(line: Line) -> bool:
    """Return whether a row has words where others have scores, or figures where they have letters."""
    judged = [
        (c, text) for _, c, text in line.cells if (c.has_scores or c.has_letters) and not holds_nothing(text)
    ]
    words = [text for _, text in judged if not (is_score(text) or is_letters(text) or error_problem(text))]
    words = [text for text in words if len(text) > 1 and not re.fullmatch(r"[\W\d]*|\W.*\W", text)]
    if len(words) == len(judged) > 0:
        return line.lacks_id or (len(set(words)) > 1 and not line.has_id)
    under_letters = [text for column, text in judged if column.has_letters]
    figures = mostly(is_score, under_letters) and len(set(under_letters)) > 1
    return figures and not line.has_id and line.row > line.table.grid.body_rows[:3].max(initial=0)


def _sums_up(line: Line, roles: dict[int, RowRole]) -> bool:
    """Return whether a row holds the averages or totals of the others, or figures that no student has."""
    scored = [(at, column, text) for at, column, text in line.cells if column.has_scores and is_score(text)]
    own = [number(out_of(text)[0]) for _, _, text in scored]
    rare = [column.counts[text] <= 1 + column.counts.total() // 20 for _, column, text in scored]
    if not (any(rare) or line.lacks_id) or {*own} <= {0, 1}:
        return False
    odd = [
        is_rare
        and (value * 4 % 1 > 0 or "%" in text)
        and not column.mostly(lambda text: number(out_of(text)[0]) * 4 % 1 or "%" in text)
        for (_, column, text), value, is_rare in zip(scored, own, rare, strict=True)
    ]
    if not line.has_id and 2 * sum(odd) >= len(odd) and (line.lacks_id or sum(odd) > 2):
        return True
    huge = [
        value > 100 * max(column.numbers - {value}, default=value)
        for (_, column, _), value in zip(scored, own, strict=True)
    ]
    if line.lacks_id and all(huge) and min(own) > 100:
        return True
    rows = line.table.grid.body_rows
    if len(rows) > _TYPED_ROWS and not (line.lacks_id and line.row in rows[-_ROWS_AT_EITHER_END:]):
        return False
    others = rows[~np.isin(rows, [line.row, *roles])]
    above = others[others < line.row]
    last_break = max((row for row in roles if row < above.max(initial=0)), default=-1)
    groups = [others, above, above[above > last_break]]
    fewest = 2 if line.lacks_id else 4
    return (line.lacks_id or len(scored) > 2) and any(
        _are_statistics(line, scored, group) for group in groups if len(group) >= fewest
    )


def _are_statistics(line: Line, scored: list[tuple[int, Column, str]], rows: Integers) -> bool:
    """Return whether the cells are these rows' sums or means, as far as they are written out."""
    fitting = np.ones(4, bool)
    for at, _, text in scored:
        scores, figure = numbers_in(line.table.grid, rows, at), out_of(text)[0]
        total, given = np.nansum(scores), max(np.count_nonzero(~np.isnan(scores)), 1)
        decimals = re.search(r"[.,](\d+)", figure)
        rounding = 0.51 / 10 ** len(decimals[1]) if decimals else 0.051
        statistics = np.array([total, total / given, total / len(rows), 100 * total / given])
        fitting &= np.abs(statistics - number(figure)) <= [rounding, rounding, rounding, max(rounding, 0.51)]
        if not fitting.any():
            return False
    return True


def _lacks_total(line: Line) -> bool:
    totals = [at for at in line.table.having(Role.TOTAL) if line.table.grid.columns[at].has_scores]
    return bool(totals) and not line.has_id and not any(line.texts[at] for at in totals)


def _by_cells(line: Line, has_key: bool) -> RowRole | None:
    """Return the role of a row above the students that has no known label."""
    table = line.table
    cells = [(column, text) for _, column, text in line.cells if not holds_nothing(text)]
    if not cells:
        return None
    figures = [(column, number(text)) for column, text in cells if is_score(text)]
    if len(figures) == len(cells) and any(value > 1 for _, value in figures):
        scores = [(column, value) for column, value in figures if column.has_scores]
        if all(value >= max(column.numbers) and value > 0 for column, value in scores):
            return RowRole.MAXIMA
    unscored = [at for at in table.having(Role.ANSWER, Role.SCORE) if table.grid.columns[at].counts]
    if has_key or 2 * len(cells) < len(table.questions) or not unscored:
        return None
    # Options that are digits count from 1, and marks from 0.
    if len(figures) == len(cells) and any(0 in column.numbers for column, _ in figures):
        return None
    given = sum(
        is_letters(text) or column.counts[text] > (line.row > table.header_row) for column, text in cells
    )
    return RowRole.KEY if 2 * given >= len(cells) else None
