"""From grids to tables: corrected, the right way up, and with a role for each column."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.layouts import log, plain
from cdm_desktop.importing.layouts.layout import Layout, sample
from cdm_desktop.importing.layouts.registry import LAYOUTS, PLATFORMS
from cdm_desktop.importing.mapping.known_headings import role_of
from cdm_desktop.importing.mapping.roles import IDENTIFYING, PER_QUESTION, ColumnRole, Role
from cdm_desktop.importing.responses.choices import Choices, TableChoices, signature
from cdm_desktop.importing.responses.marking.key_file import KeyFile
from cdm_desktop.importing.responses.reading import Table
from cdm_desktop.importing.responses.tables.row_roles import row_roles
from cdm_desktop.importing.vocabulary.cell_values import (
    holds_nothing,
    is_letters,
    is_score,
    is_yes_or_no,
    mostly,
    number,
)
from cdm_desktop.importing.vocabulary.headings import QUESTION_WORD, keyword

_OWN_ADDRESS = re.compile(
    "username|nombredeusuario|(?!.*(parent|teacher|guardian|family|points)).{0,12}mail.{0,8}"
)
_ROWS_ABOVE = 3
_is_a_name = re.compile(r"[^\W\d]+([ ,.'’-]+[^\W\d]+){0,3}\.?").fullmatch
_has_date = re.compile(r"\d+[-/.]\d+[-/.]\d+").search
_has_at_sign, _has_digit = re.compile("@").search, re.compile(r"\d").search


@dataclass(frozen=True, eq=False)
class _ArrangedGrid(Grid):
    """A grid with its header row settled, whose places are still named as in the file."""

    header_at: int = 0
    turned: bool = False
    labels: int = 0
    """Once turned, the rows start at this column of the file and wrap round."""

    @cached_property
    def header_row(self) -> int:
        return self.header_at

    def in_file(self, row: int, column: int) -> tuple[int, int]:
        return (column, (row + self.labels) % len(self.cells)) if self.turned else (row, column)


def lay_out(grids: Sequence[Grid], choices: Choices, key: KeyFile | None) -> tuple[Table, ...]:
    tables = [_table(at, grid, choices.table(at), key) for at, grid in enumerate(grids)]
    # Of a workbook's sheets, those that are most surely responses are used. A text file stands alone.
    books = [table.grid.file if table.grid.sheet else table.index for table in tables]
    ranks = [_rank(table) for table in tables]
    for at, book in enumerate(books):
        best = max(rank for other, rank in zip(books, ranks, strict=True) if other == book)
        guess = ranks[at] == best and (best > 0 or books.index(book) == at)
        use = choices.table(at).use
        tables[at] = replace(tables[at], used=guess if use is None else use)
    return tuple(tables)


def layout_of(table: Table) -> Layout:
    return next(layout for layout in LAYOUTS if layout.name == table.layout)


def _rank(table: Table) -> int:
    roles = {column.role for column in table.columns}
    if not roles & {Role.SCORE, Role.ANSWER} or not len(table.grid.body_rows):
        return 0
    if layout_of(table) in PLATFORMS:
        return 3
    named = any(role_of(heading) in IDENTIFYING for heading in table.grid.header)
    # A class list may have a figure or two of its own, such as a reading level.
    asked = [table.grid.header[at] for at in table.having(Role.SCORE, Role.ANSWER)]
    listing = Role.QUESTION not in roles and len(asked) < 3 and not any(map(_has_digit, asked))
    return 2 if roles & IDENTIFYING and (named or not table.turned) and not listing else 1


def _table(index: int, source: Grid, chosen: TableChoices, key: KeyFile | None) -> Table:
    grid = source.corrected(chosen.cells)
    labels = None if chosen.turned is False else _column_of_questions(grid)
    turned = labels is not None if chosen.turned is None else chosen.turned
    labels = labels if labels and labels != grid.filled_columns[0] else 0
    if turned:
        cells = np.roll(grid.cells.T, -labels, axis=0)
        cells[:, : grid.header_row] = ""  # a title would become a question
        grid = Grid(grid.file, grid.sheet, cells)
    header_row = (
        _header_row(grid) if chosen.header_row is None else min(chosen.header_row, len(grid.cells) - 1)
    )
    if turned or header_row != grid.header_row:
        grid = _ArrangedGrid(
            grid.file, grid.sheet, grid.cells, header_at=header_row, turned=turned, labels=labels
        )
    layout, columns = next((each, found) for each in LAYOUTS if (found := each.columns(grid)) is not None)
    columns = _by_content(grid, columns)
    table = Table(index, grid, True, turned, layout.name, tuple(columns), signature(source.header))
    if layout is plain.LAYOUT:
        columns = _by_key_and_maxima(table, key)
    elif layout is log.LAYOUT and not key and not table.having(Role.SCORE, Role.KEY):
        # With nothing to mark it by, a "response" of 0 or 1 is a score.
        (at,) = table.having(Role.ANSWER)
        if {text for text in sample(grid, at) if not holds_nothing(text)} == {"0", "1"}:
            columns[at] = ColumnRole(Role.SCORE)
    return replace(table, columns=_as_chosen(grid, columns, chosen))


def _header_row(grid: Grid) -> int:
    """Return the row that heads the students' names, above which may stand rows of topics or maxima."""
    rows = [grid.header_row, *grid.body_rows[: 2 * _ROWS_ABOVE].tolist()]
    naming = [row for row in rows if any(role_of(text) in IDENTIFYING for text in set(grid.cells[row]))]
    if len(naming) != 1 or naming[0] not in rows[: _ROWS_ABOVE + 1]:
        return grid.header_row
    headings = [text for text in grid.cells[naming[0]] if text]
    return (
        naming[0]
        if len(set(headings)) == len(headings) >= sum(map(bool, grid.header)) - 1
        else grid.header_row
    )


def _column_of_questions(grid: Grid) -> int | None:
    """Return the column that the questions go down, or None if they go along the header."""

    def is_question(text: str) -> object:
        return re.match(rf"(q|{QUESTION_WORD})\d", keyword(text))

    header = grid.header
    first = next((at for at in range(len(header)) if header[at] or sample(grid, at)), 0)
    others = [heading for heading in header[first + 1 :] if heading]
    if not others or mostly(is_question, others) or any(role_of(text) in IDENTIFYING for text in others):
        return None
    # In the corner, "Question" may head the numbers to its right, and not the names below it.
    if others == [str(number + 1) for number in range(len(others))] and mostly(
        _is_a_name, sample(grid, first)
    ):
        return None
    for at in range(first, len(header)):
        texts = sample(grid, at)
        headed = re.fullmatch(QUESTION_WORD + "(s|no|number|id)?", keyword(header[at]))
        # A log's column of questions repeats them.
        if (at == first or len(set(texts)) == len(texts) > 0) and (headed or mostly(is_question, texts)):
            return at
    return None


def _by_content(grid: Grid, columns: list[ColumnRole]) -> list[ColumnRole]:
    """Return the roles, with headings that mean different things in different files settled by the cells."""
    roles = Counter(column.role for column in columns)
    settled = list(columns)
    for at, column in enumerate(columns):
        word = keyword(grid.header[at])
        if column.role is Role.ID and word == "id" and roles[Role.ID] > 1:
            settled[at] = ColumnRole(Role.OTHER)
        elif word == "form" and mostly(re.compile(r"\d+\s*[^\W\d]+").fullmatch, sample(grid, at)):
            settled[at] = ColumnRole(Role.CLASS)
        elif word == "time" and not roles[Role.DATE] and mostly(_has_date, sample(grid, at)):
            settled[at] = ColumnRole(Role.DATE)
        elif word == "state" and Role.DATE not in roles:
            settled[at] = ColumnRole(Role.OTHER)
        elif (
            not roles[Role.EMAIL] and _OWN_ADDRESS.fullmatch(word) and mostly(_has_at_sign, sample(grid, at))
        ):
            settled[at] = ColumnRole(Role.EMAIL)
    return settled


def _by_key_and_maxima(table: Table, key: KeyFile | None) -> list[ColumnRole]:
    """Return the roles, with keyed columns as answers and scaled scores left out.

    Answers may be digits or words, but scores under a key of letters stay scores.
    """
    grid, columns = table.grid, list(table.columns)
    roles = row_roles(table)
    asking = table.having(Role.SCORE, Role.ANSWER)
    numbered = mostly(_has_digit, [grid.header[at] for at in asking])
    lettered = bool(roles.keys) and mostly(is_letters, grid.cells[roles.keys[0], asking].tolist())
    names = [plain.question_column(grid.header[at], Role.ANSWER).question for at in range(len(columns))]
    keyed = dict(zip(names, key.paired(names), strict=True)) if key and key.named else {}
    for at, heading in enumerate(grid.header):
        if role_of(heading) is not Role.SCORE or columns[at].role not in (Role.SCORE, Role.OTHER):
            continue
        asked = plain.question_column(heading, Role.ANSWER)
        right = (
            grid.cells[roles.keys[0], at]
            if roles.keys
            else key.first(keyed.get(asked.question) or "")
            if key
            else ""
        )
        # The key's row may have a remark too, or a class, in a column that is unlike the questions.
        unlike = not _has_digit(heading) and (numbered or (lettered and not is_letters(right)))
        if roles.keys and unlike and columns[at].role is Role.OTHER:
            continue
        texts = [text for text in grid.cells[roles.students[:1000], at] if text] if right or unlike else []
        texts = [text for text in texts if not holds_nothing(text)]
        bounded = columns[at].maximum or (roles.maxima is not None and grid.cells[roles.maxima, at])
        if right and _are_answers(texts, right):
            columns[at] = asked
        elif unlike and not bounded and mostly(lambda text: number(text) > 1, texts):
            columns[at] = ColumnRole(Role.OTHER)  # a level or a scaled score, after the numbered questions
    return columns


def _are_answers(texts: list[str], right: str) -> bool:
    if is_yes_or_no(right) and mostly(is_score, texts):
        return mostly(is_yes_or_no, texts)
    return is_score(right) or not mostly(is_score, texts)


def _as_chosen(grid: Grid, found: list[ColumnRole], chosen: TableChoices) -> tuple[ColumnRole, ...]:
    columns = list(found)
    for at, role in sorted(chosen.roles.items()):
        if at >= len(columns) or role is columns[at].role:
            continue
        if role not in PER_QUESTION:
            columns[at] = ColumnRole(role)
        elif columns[at].question:
            columns[at] = replace(columns[at], role=role)
        else:
            columns[at] = plain.question_column(grid.header[at], role)
    _gather(columns, {at for at in chosen.roles if at < len(columns) and columns[at] is not found[at]})
    for at, maximum in chosen.maxima.items():
        if at < len(columns) and np.isfinite(maximum) and maximum > 0:
            columns[at] = replace(columns[at], maximum=maximum)
    return tuple(columns)


def _gather(columns: list[ColumnRole], changed: set[int]) -> None:
    """Give neighbouring columns in different roles, such as answer, key and score, one question's name."""
    runs: list[list[int]] = []
    for at, column in enumerate(columns):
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
            for at in run:
                columns[at] = replace(columns[at], question=names[0])
