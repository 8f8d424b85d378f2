"""Which rows are no student's: keys, maxima, summaries and remarks."""

import re
from dataclasses import replace

import numpy as np

from cdm_desktop.domain.arrays import Integers
from cdm_desktop.importing.files.grid import error_problem
from cdm_desktop.importing.mapping.line import TYPED_ROWS, Line, coded_columns, is_an_id
from cdm_desktop.importing.mapping.roles import IDENTIFYING, PER_QUESTION, Role, RowRole
from cdm_desktop.importing.mapping.summary_rows import sums_up
from cdm_desktop.importing.mapping.table import Table
from cdm_desktop.importing.vocabulary.cell_values import (
    holds_nothing,
    is_letters,
    is_score,
    mostly,
    number,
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
_ROWS_AT_EITHER_END = 12


def row_roles(table: Table, *, has_key: bool) -> dict[int, RowRole]:
    """Return the role of each row that is no student's. With a key from elsewhere, none is guessed."""
    lines = [Line(table, row) for row in _rows_in_doubt(table).tolist()]
    roles = {line.row: role for line in lines if (role := by_label(line))}
    if table.having(Role.QUESTION):
        return roles
    for line in lines:
        if line.row not in roles and _is_unlike_its_columns(line):
            roles[line.row] = RowRole.OTHER
    # Rows with no ID may be keys or sums themselves, so each is judged against the others alone.
    unsure = dict.fromkeys((line.row for line in lines if line.lacks_id), RowRole.OTHER)
    for line in lines:
        if line.row not in roles and line.row > table.header_row and sums_up(line, roles | unsure):
            roles[line.row] = RowRole.OTHER
    for line in (line for line in lines if line.row not in roles):
        if not (line.row < table.header_row or line.lacks_id or _lacks_total(line)):
            break
        students = replace(table, rows=roles | unsure | {line.row: RowRole.OTHER})
        if (role := _by_cells(Line(students, line.row), has_key)) and role not in roles.values():
            roles[line.row] = role
    return roles


def _rows_in_doubt(table: Table) -> Integers:
    """Return the rows at either end, and those between that may be headings, averages or spare lines."""
    grid, who = table.grid, table.having(*IDENTIFYING)
    above = grid.filled_rows[grid.filled_rows < grid.header_row]
    rows, cells = grid.body_rows[:TYPED_ROWS], grid.cells[grid.body_rows[:TYPED_ROWS]]
    odd = (cells[:, table.having(*PER_QUESTION)] == "").all(axis=1) | (cells == grid.header).all(axis=1)
    if table.having(Role.QUESTION):
        # In a log, a row with a question is an answer, whatever its name. Only the last may be a summary.
        unasked = cells[:, table.having(Role.QUESTION)[0]] == ""
        return np.unique([*rows[unasked | (cells == grid.header).all(axis=1)], *grid.body_rows[-1:]]).astype(
            int
        )
    odd |= np.array([has_summing_word(" ".join(texts)) for texts in cells[:, who]], bool)
    for at in coded_columns(table):
        odd |= np.array([not is_an_id(text) for text in cells[:, at]], bool)
    odd |= (cells[:, who] == "").all(axis=1) & bool(who)
    # An average is a figure that is rare in its column.
    for at in [] if coded_columns(table) else table.having(Role.SCORE, Role.ANSWER)[:3]:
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
    if names_key(line.labels):
        return RowRole.KEY
    undated = table.having(Role.DATE) and not any(line.texts[at] for at in table.having(Role.DATE))
    averages = table.layout.has_averages and undated and len(line.names) < 2 and not line.has_id
    return RowRole.OTHER if averages else None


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
    return figures and not line.has_id and line.row not in line.table.grid.body_rows[:3]


def _lacks_total(line: Line) -> bool:
    totals = [at for at in line.table.having(Role.TOTAL) if line.table.grid.columns[at].has_scores]
    return bool(totals) and not line.has_id and not any(line.texts[at] for at in totals)


def _by_cells(line: Line, has_key: bool) -> RowRole | None:
    """Return the role of a row above the students that has no known label."""
    table = line.table
    cells = [(table.students_cells(at), text) for at, _, text in line.cells if not holds_nothing(text)]
    if not cells:
        return None
    figures = [(column, number(text)) for column, text in cells if is_score(text)]
    if len(figures) == len(cells) and any(value > 1 for _, value in figures):
        scores = [(column, value) for column, value in figures if column.has_scores]
        if all(value >= max(column.numbers, default=0) and value > 0 for column, value in scores):
            return RowRole.MAXIMA
    if has_key or 2 * len(cells) < len(table.questions):
        return None
    # Options that are digits count from 1, and marks from 0.
    if len(figures) == len(cells) and any(0 in column.numbers for column, _ in figures):
        return None
    given = sum(is_letters(text) or text in column.counts for column, text in cells)
    return RowRole.KEY if 2 * given >= len(cells) else None
