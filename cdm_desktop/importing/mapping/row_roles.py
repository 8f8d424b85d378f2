"""Which rows are no student's: keys, maxima, summaries and remarks."""

import re
from dataclasses import replace

import numpy as np

from cdm_desktop.domain.arrays import Integers
from cdm_desktop.importing.files.grid import error_problem
from cdm_desktop.importing.mapping.column import Column
from cdm_desktop.importing.mapping.line import TYPED_ROWS, Line, coded_columns
from cdm_desktop.importing.mapping.roles import IDENTIFYING, PER_QUESTION, Role, RowRole
from cdm_desktop.importing.mapping.summary_rows import closing_rows, sums_up
from cdm_desktop.importing.mapping.table import Table
from cdm_desktop.importing.responses.marking.key_file import KeyFile
from cdm_desktop.importing.vocabulary.cell_values import (
    DASHES,
    compared,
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


def row_roles(table: Table, key: KeyFile | None) -> dict[int, RowRole]:
    """Return the role of each row that is no student's."""
    lines = [Line(table, row) for row in _rows_in_doubt(table).tolist()]
    roles = {line.row: role for line in lines if (role := by_label(line))}
    if table.having(Role.QUESTION):
        return roles
    for line in lines:
        if line.row not in roles and (_is_unlike_its_columns(line) or _stands_alone(line)):
            roles[line.row] = RowRole.OTHER
    # Rows with no ID may be keys or sums themselves, so each is judged against the others alone.
    unsure = dict.fromkeys((line.row for line in lines if line.lacks_id), RowRole.OTHER)
    for line in lines:
        if line.row not in roles and line.row > table.header_row and sums_up(line, roles | unsure):
            roles[line.row] = RowRole.OTHER
    roles |= dict.fromkeys(closing_rows(lines, roles), RowRole.OTHER)
    for line in (line for line in lines if line.row not in roles):
        students = Line(replace(table, rows=roles | unsure | {line.row: RowRole.OTHER}), line.row)
        unnamed = line.row < table.header_row or line.lacks_id or _lacks_total(line)
        if _gives_maxima(students, key, unnamed) and RowRole.MAXIMA not in roles.values():
            roles[line.row] = RowRole.MAXIMA
        elif unnamed and _gives_key(students, key) and RowRole.KEY not in roles.values():
            roles[line.row] = RowRole.KEY
        if not unnamed:
            break
    return roles


def guessed_rows(table: Table) -> list[int]:
    """Return the rows that are the key or the maxima only by their cells, and that may be children's."""
    stated = [
        row for row, role in table.rows.items() if role is not RowRole.OTHER and row not in table.chosen.rows
    ]
    lines = [Line(table, row) for row in stated if row > table.header_row]
    return [line.row for line in lines if line.may_be_a_child and not by_label(line)]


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
    unnumbered = [
        grid.body_rows[[" " in text or not text or text.isalpha() for text in grid.cells[grid.body_rows, at]]]
        for at in coded_columns(table)[:1]
    ]
    odd |= (cells[:, who] == "").all(axis=1) & bool(who)
    # An average is a figure that is rare in its column.
    for at in [] if coded_columns(table) else table.having(Role.SCORE, Role.ANSWER)[:3]:
        if not (column := grid.columns[at]).is_distinct:
            odd |= np.array([bool(text) and column.counts[text] < 2 for text in cells[:, at]], bool)
    ends = [*above, *rows[:_ROWS_AT_EITHER_END], *grid.body_rows[-_ROWS_AT_EITHER_END:]]
    return np.unique([*ends, *rows[odd], *(row for each in unnumbered for row in each[:TYPED_ROWS])]).astype(
        int
    )


def by_label(line: Line) -> RowRole | None:
    """Return the role that a row's own words give it."""
    table, label = line.table, line.label
    cells = [line.texts[at] for at in table.having(*PER_QUESTION) if line.texts[at]]
    if line.row < table.header_row and not cells:
        return None
    dated = any(not holds_nothing(line.texts[at]) for at in table.having(Role.DATE))
    who = [line.texts[at] for at in table.having(*IDENTIFYING)]
    spare = who and all(text in ("", *DASHES) for text in (*who, *cells))
    if line.texts == table.grid.header or spare:
        return RowRole.OTHER
    if _names_maxima(line) or (not line.names and cells and all(map(_OUT_OF.fullmatch, cells))):
        return RowRole.MAXIMA
    if (names_summary(label) and not _is_a_child_called_sum(line)) or (has_summing_word(label) and not dated):
        return RowRole.OTHER
    if (
        any(names_summary(line.texts[at]) for at in table.having(Role.QUESTION))
        and line.row == table.grid.filled_rows[-1]
    ):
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


def _is_a_child_called_sum(line: Line) -> bool:
    """Return whether a row such as "Mean" has 0s and 1s alone, as no mean or sum of several rows has."""
    marks = [text for _, _, text in line.cells]
    several = len(marks) > 2 and len(line.table.grid.body_rows) > 5
    return (
        several
        and line.may_be_a_child
        and not line.lacks_id
        and {*marks} == {"0", "1"}
        and keyword(line.label) in ("mean", "sum", "average")
    )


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
        topics = len(set(words)) > 1 and len(words) == len(line.table.questions) and not line.has_id
        return topics or (line.lacks_id and not line.may_be_a_child)
    under_letters = [text for column, text in judged if column.has_letters]
    figures = mostly(is_score, under_letters) and len(set(under_letters)) > 1
    return figures and not line.has_id and line.row not in line.table.grid.body_rows[:3]


def _lacks_total(line: Line) -> bool:
    totals = [at for at in line.table.having(Role.TOTAL) if line.table.grid.columns[at].has_scores]
    return bool(totals) and not line.has_id and not any(line.texts[at] for at in totals)


def _stands_alone(line: Line) -> bool:
    """Return whether a row is a subheading or a signature: words and no answers, after an empty row."""
    filled, first = line.table.grid.filled_rows, line.table.grid.body_rows[:1]
    after_gap = (line.row > first).any() and filled[np.searchsorted(filled, line.row) - 1] < line.row - 1
    alone = sum(map(bool, line.texts)) == 1 and len(line.table.having(*IDENTIFYING)) > 1
    return bool(after_gap and not line.cells and (line.lacks_id or alone))


def _beside_students(line: Line) -> list[tuple[Column, str]]:
    """Return what a row holds for each question, with the students' own cells there."""
    return [(line.table.students_cells(at), text) for at, _, text in line.cells if not holds_nothing(text)]


def _gives_maxima(line: Line, key: KeyFile | None, unnamed: bool) -> bool:
    """Return whether a row above the students has figures that nobody passes."""
    table, figures = line.table, [number(text) for _, _, text in line.cells]
    # Among names alone, it takes points that nothing else gives maxima for to make this likely.
    wanted = (
        not (key or line.has_id or any(column.maximum for column in table.columns))
        and len(table.student_rows) > 2
    )
    if not figures or not all(value > 0 for value in figures):
        return False
    if max(figures) > 1:
        likely = unnamed or wanted
    else:
        likely = (
            unnamed
            and len(figures) == len(table.questions)
            and not any(map(str.isdecimal, line.texts[: line.cells[0][0]]))
        )
    if not likely:
        return False
    return all(number(text) >= max(column.numbers, default=0) for column, text in _beside_students(line))


def _gives_key(line: Line, key: KeyFile | None) -> bool:
    """Return whether a row above the students has answers such as theirs, and those of any key file."""
    cells = _beside_students(line)
    # Options that are digits count from 1, and marks from 0.
    if all(is_score(text) for _, text in cells) and any(0 in column.numbers for column, _ in cells):
        return False
    if key and line.row > line.table.header_row:
        names = key.paired([line.table.columns[at].question for at, _, _ in line.cells])
        rights = zip((key.first(name or "") for name in names), line.cells, strict=True)
        if any(right and compared(right) != compared(text) for right, (_, _, text) in rights):
            return False
    given = sum(is_letters(text) or text in column.counts for column, text in cells)
    return 2 * given >= len(cells) >= len(line.table.questions) / 2 > 0
