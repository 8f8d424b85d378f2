"""The ways in which a grid may lie: where its headings are, and which way its questions run."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import IntEnum
from functools import partial, reduce
from itertools import accumulate, pairwise

import numpy as np

from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.mapping.answer_strings import holds_strings, with_fields_cut, with_strings_split
from cdm_desktop.importing.mapping.arranged_grid import ArrangedGrid
from cdm_desktop.importing.mapping.expected import Expected, stem
from cdm_desktop.importing.mapping.known_headings import heads_questions, names_a_question, part_of, role_of
from cdm_desktop.importing.mapping.roles import IDENTIFYING, Role
from cdm_desktop.importing.mapping.student_sheets import as_student_sheet
from cdm_desktop.importing.responses.choices import TableChoices
from cdm_desktop.importing.vocabulary.cell_values import is_letters, is_score, mostly
from cdm_desktop.importing.vocabulary.headings import plain, question_number


class Likeness(IntEnum):
    """How much a row or column of names looks like questions."""

    NONE = 0
    HEADED = 1
    """A word such as "Question" stands before them."""
    COUNTED = 2
    """They are 1, 2, 3 or "P1", "P2", "P3", as students may be too."""
    HEADED_AND_COUNTED = 3
    NAMED = 4
    """They are "Q1", "Q2", "Q3", or the names expected."""


def arrangements(
    source: Grid, chosen: TableChoices, expected: Expected, book: Sequence[Grid]
) -> Iterator[tuple[ArrangedGrid, Likeness]]:
    """Yield each way that the grid may lie, with how like questions that makes its headings.

    `book` holds the sheets of its file.
    """
    grid = source.corrected(chosen.cells)

    def with_corrections(wider: ArrangedGrid) -> ArrangedGrid:
        added = [cell for cell in chosen.cells if cell[1] >= grid.cells.shape[1]]
        problems = tuple(each for each in wider.problems if all(each[0] != row for row, _, _ in added))
        return replace(wider, cells=wider.corrected(added).cells, problems=problems)

    if grid.fixed_width:
        lines = replace(ArrangedGrid.of(grid, -1), headings=("",))
        yield with_corrections(with_fields_cut(lines, chosen.fields)), Likeness.NAMED
        return
    upright = _headed(grid, None if chosen.turned else chosen.header_row, expected)
    asking, down = _column_of_questions(upright, expected)
    if chosen.turned:
        yield _turned(upright, asking, chosen.header_row, expected), down
    elif down and (sheet := as_student_sheet(upright, book)):
        yield with_corrections(sheet), down
    else:
        doubtful = down or (not expected.qmatrices and _may_be_turned(upright))
        if doubtful and chosen.turned is None:
            yield _turned(upright, asking, None, expected), down
        for aligned in _alignments(replace(upright, guesses=("rows",)) if doubtful else upright):
            across = _likeness([], [c.heading for c in aligned.columns if c.role is None], expected)
            yield aligned, across
            if strings := _columns_of_strings(aligned, chosen, expected, across):
                yield with_corrections(reduce(with_strings_split, strings, aligned)), Likeness.NAMED


def _columns_of_strings(
    grid: ArrangedGrid, chosen: TableChoices, expected: Expected, across: Likeness
) -> list[int]:
    strings = [at for at in range(len(grid.columns)) if chosen.roles.get(at) is Role.ANSWERS]
    if strings or across >= Likeness.COUNTED:
        return strings
    return [at for at, column in enumerate(grid.columns) if holds_strings(column, expected)]


def _headed(grid: Grid, chosen_row: int | None, expected: Expected) -> ArrangedGrid:
    if chosen_row == -1:
        return _without_headings(ArrangedGrid.of(grid, int(grid.filled_rows[0])))
    if chosen_row is not None:
        return ArrangedGrid.of(grid, min(chosen_row, len(grid.cells) - 1))
    headed = ArrangedGrid.of(grid, grid.find_header(partial(_known_headings, expected)))
    return _without_headings(headed) if _is_a_students_row(headed, expected) else _in_one_tier(headed)


def _in_one_tier(grid: ArrangedGrid) -> ArrangedGrid:
    """Return the grid headed "Q1 Answer", "Q1 Score", if "Q1" stands once above each such pair."""
    for row in (row for row in (grid.header_row, grid.header_row + 1) if 0 < row < len(grid.cells)):
        upper, lower = grid.cells[row - 1].tolist(), grid.cells[row].tolist()
        counts = Counter(text for text in lower if text and not (is_score(text) or is_letters(text)))
        parts = [at for at, text in enumerate(lower) if counts[text] > 1]
        groups = sum(bool(upper[at]) for at in parts)
        if 1 < groups < len(parts) and {counts[lower[at]] for at in parts} == {groups}:
            spread: list[str] = list(accumulate(upper, lambda last, own: own or last))
            headings = (
                f"{spread[at]} {text}" if at in parts else text or upper[at] for at, text in enumerate(lower)
            )
            return replace(grid, header_at=row, headings=tuple(headings))
    return grid


def _known_headings(expected: Expected, texts: list[str]) -> int:
    """Count the headings for students and of questions. A log's row names a question too, and has figures."""
    series = defaultdict(list)
    for text in texts:
        if number := re.fullmatch(r"(\D*)(\d{1,3})\D?", text):
            series[number[1]].append(int(number[2]))
    counted = [len(each) for each in series.values() if len(each) > 2 and each == [*range(1, len(each) + 1)]]
    named = {
        text
        for text in texts
        if not is_score(text) and (plain(text) in expected.names or names_a_question(text))
    }
    if len(named) < (3 if any(map(is_score, texts)) else 2):
        named.clear()
    return sum(role_of(text) in IDENTIFYING for text in set(texts)) + max([len(named), *counted])


def _is_a_students_row(grid: ArrangedGrid, expected: Expected) -> bool:
    """Return whether the first row is like those below it, so that the file has no headings."""
    headings = [text for text in grid.header if text]
    if any(column.role for column in grid.columns):
        return False
    if len(set(headings)) == len(headings):
        strings = [column for column in grid.columns if holds_strings(column, expected)]
        return any(len(c.heading) == len(c.usual) and {*c.heading} <= {*"".join(c.counts)} for c in strings)
    return mostly(lambda text: is_score(text) or is_letters(text), headings)


def _without_headings(grid: ArrangedGrid) -> ArrangedGrid:
    """Return the grid with its columns of marks or letters numbered as questions."""
    bare = replace(ArrangedGrid.of(grid, grid.header_row - 1), headings=("",) * grid.cells.shape[1])
    asking = [c.has_letters or (c.has_scores and not (c.is_distinct and c.has_codes)) for c in bare.columns]
    numbers = np.cumsum(asking).tolist()
    return replace(
        bare, headings=tuple(f"Q{n}" if asks else "" for n, asks in zip(numbers, asking, strict=True))
    )


def _likeness(above: list[str], names: list[str], expected: Expected) -> Likeness:
    names = [name for name in names if name]
    if mostly(names_a_question, names):
        return Likeness.NAMED
    if sum(plain(name) in expected.names and not name.isdecimal() for name in names) > len(names) / 2:
        return Likeness.NAMED
    numbers = [int(digits[0]) for name in names if (digits := re.search(r"\d{1,9}", name))]
    counted = (
        len(numbers) > len(names) / 2 and min(numbers) == 1 and len({*map(stem, names)}) <= len(names) / 2 + 1
    )
    return Likeness(Likeness.COUNTED * counted + Likeness.HEADED * any(map(heads_questions, above)))


def _column_of_questions(grid: ArrangedGrid, expected: Expected) -> tuple[int, Likeness]:
    """Return the column that questions may go down, and how like questions it is."""
    filled = [(at, column) for at, column in enumerate(grid.columns) if column.heading or column.counts]
    best = filled[0][0] if filled else 0, Likeness.NONE
    if grid.header_row < 0 or any(column.role in IDENTIFYING for _, column in filled[1:]):
        return best
    for at, column in filled:
        # A log's column of questions repeats them.
        if len(column.counts) < max(column.counts.total() * 0.9, 1):
            continue
        likeness = _likeness(grid.cells[: grid.header_row + 1, at].tolist(), list(column.counts), expected)
        # Students are counted too, so only the very questions that are expected will do.
        if likeness is Likeness.COUNTED and (column.role or not _are_expected(list(column.counts), expected)):
            continue
        best = max(best, (at, likeness), key=lambda each: each[1])
    return best


def _may_be_turned(grid: ArrangedGrid) -> bool:
    """Return whether "Soal 1", "Soal 2" go down beside unnumbered names, as students or questions may."""
    first, *others = grid.columns
    counted = (
        not first.role
        and not first.has_scores
        and _likeness([], [*first.counts], Expected()) is Likeness.COUNTED
    )
    return counted and not any(re.search(r"\d", each.heading) or each.role in IDENTIFYING for each in others)


def _are_expected(names: list[str], expected: Expected) -> bool:
    named = expected.named(names)
    return len(named) in expected.counts and all(name in named for name in names if question_number(name))


def _turned(grid: ArrangedGrid, asking: int, chosen_row: int | None, expected: Expected) -> ArrangedGrid:
    cells = np.roll(grid.cells.T, -asking, axis=0)
    cells[0, : max(grid.header_row, 0)] = ""  # a title would become a question
    turned = Grid(grid.file, grid.sheet, cells, encoding=grid.encoding)
    headed = _headed(turned, chosen_row or 0, expected)
    return replace(headed, turned_from=asking, guesses=("columns",))


def _alignments(grid: ArrangedGrid) -> Iterator[ArrangedGrid]:
    """Yield the grid, or it with its headings one cell to the right, as R writes them one short, or both."""
    first, *others = grid.columns
    short = others and first.heading and not others[-1].heading and all(grid.header[:-1])
    if not short or len(first.counts) < len(first.cells):
        yield grid
        return
    misplaced = (
        first.role not in (None, *IDENTIFYING)
        or part_of(first.heading)
        or any(map(str.isdigit, first.heading))
    )
    if not (misplaced and (first.has_codes or first.has_names) and len(first.cells) > 2):
        yield grid
        who = [after for own, after in pairwise(grid.columns) if own.role in IDENTIFYING]
        if not others[-1].counts or any(column.has_scores and not column.is_distinct for column in who):
            return
    cells = grid.cells.copy()
    cells[grid.header_row] = np.roll(cells[grid.header_row], 1)
    yield replace(grid, cells=cells, shifted=True, guesses=("shifted",))
