"""A plain table's doubtful columns: questions after all, by their keys or the total, or unused bubbles."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from cdm_desktop.importing.layouts.keyed import keyed_variants
from cdm_desktop.importing.layouts.layout import question_column
from cdm_desktop.importing.mapping.arranged_grid import SAMPLE_ROWS
from cdm_desktop.importing.mapping.expected import Expected
from cdm_desktop.importing.mapping.roles import ColumnRole, Role, RowRole
from cdm_desktop.importing.mapping.table import Table, numbers_in
from cdm_desktop.importing.vocabulary.cell_values import is_letters, mostly, number

_STRAY_SHARE = 0.2
_MOST_DOUBTFUL = 8


def variants(table: Table, expected: Expected) -> Iterator[Table]:
    """Yield the mapping, and the same with the columns that the file's total may need."""
    table = _without_unused_bubbles(_with_keyed_columns(table, expected), expected)
    doubtful = [at for at in _unexplained(table) if table.grid.columns[at].has_scores][-_MOST_DOUBTFUL:]
    additions: set[tuple[int, ...]] = {()}
    # The total may be any of them, and is most often the first or the last.
    if len(doubtful) + len(table.having(Role.TOTAL)) > 1:
        additions |= {*zip(doubtful, strict=True), (*doubtful,), (*doubtful[:-1],), (*doubtful[1:],)}
    for keyed, added in product(keyed_variants(table, expected), sorted(additions)):
        yield _with_questions(keyed, added, Role.SCORE)


def _unexplained(table: Table) -> list[int]:
    columns = table.grid.columns
    return [
        at
        for at in table.having(Role.OTHER)
        if columns[at].heading and columns[at].counts and not columns[at].role
    ]


def _with_questions(table: Table, places: Iterable[int], role: Role) -> Table:
    columns = list(table.columns)
    for at in places:
        columns[at] = question_column(table.grid.header[at], role)
    return replace(table, columns=tuple(columns))


def _with_keyed_columns(table: Table, expected: Expected) -> Table:
    """Return the table with each further column as a question if it has a key or a maximum."""
    keys, columns = table.rows_of(RowRole.KEY)[:1], table.grid.columns
    stated = [
        next(filter(None, texts), "")
        for texts in table.grid.cells[keys + table.rows_of(RowRole.MAXIMA)[:1]].T
    ]
    lettered = mostly(is_letters, [stated[at] for at in table.having(Role.ANSWER)])
    worth = sum(
        number(stated[at]) if number(stated[at]) > 0 else 1 for at in table.having(Role.SCORE, Role.ANSWER)
    )

    def maximum(at: int) -> float:
        return question_column(columns[at].heading).maximum or number(stated[at])

    def has_key(at: int) -> bool:
        # The key's row may have a remark, which is unlike the answers.
        own = (
            is_letters(stated[at])
            if lettered
            else columns[at].counts[stated[at]] > 1 and not columns[at].has_scores
        )
        return bool((keys and own) or (expected.key and expected.key.first(columns[at].heading)))

    bounded = [at for at in _unexplained(table) if columns[at].has_scores and maximum(at) > 0]
    # A total has a maximum too. If one that is taken for a total is none, the totals will differ.
    totals = [
        at
        for at in bounded
        if maximum(at) in (worth, 100) or (maximum(at) > worth / 2 and not table.having(Role.TOTAL))
    ]
    totals = [at for at in totals if not _falls_short(table, at)]
    table = _with_questions(
        table.with_roles(dict.fromkeys(totals, Role.TOTAL)), {*bounded} - {*totals}, Role.SCORE
    )
    return _with_questions(table, filter(has_key, _unexplained(table)), Role.ANSWER)


def _falls_short(table: Table, column: int) -> bool:
    """Return whether a column is often below the sum of the scores, as no total is."""
    rows = table.student_rows[:SAMPLE_ROWS]
    sums = sum(np.nan_to_num(numbers_in(table.grid, rows, at)) for at in table.having(Role.SCORE))
    return bool(np.count_nonzero(numbers_in(table.grid, rows, column) < sums - 0.1) > len(rows) / 10)


def _without_unused_bubbles(table: Table, expected: Expected) -> Table:
    """Return the table without the last columns of letters if they have no key, and at most stray marks."""
    grid, columns, keys = table.grid, list(table.columns), table.rows_of(RowRole.KEY)
    if not (keys or expected.key):
        return table
    asking = table.having(Role.ANSWER, Role.SCORE)
    names = [columns[at].question for at in asking]
    named, in_key_file = (
        expected.named(names),
        expected.key.paired(names) if expected.key else [None] * len(names),
    )
    for at, name, keyed in reversed([*zip(asking, names, in_key_file, strict=True)]):
        marks, students = grid.columns[at].counts.total(), len(grid.columns[at].cells)
        stray = columns[at].role is Role.ANSWER and marks <= _STRAY_SHARE * students
        if keyed or any(grid.cells[keys, at]) or name in named or not stray:
            break
        columns[at] = ColumnRole(Role.OTHER)
    return replace(table, columns=tuple(columns))
