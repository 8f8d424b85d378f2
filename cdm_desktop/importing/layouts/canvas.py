"""Canvas's Student Analysis: "88403: text" heads an answer, and the next column's heading is its maximum."""

import re
from collections.abc import Iterator

import numpy as np

from cdm_desktop.importing.layouts.hand_marked import hand_marked_zeros
from cdm_desktop.importing.layouts.layout import Claims, Layout, Unmarked, headed, worded
from cdm_desktop.importing.mapping.arranged_grid import ArrangedGrid
from cdm_desktop.importing.mapping.expected import Expected
from cdm_desktop.importing.mapping.roles import ColumnRole, Role
from cdm_desktop.importing.mapping.table import Table, numbers_in
from cdm_desktop.importing.vocabulary.cell_values import number
from cdm_desktop.importing.vocabulary.headings import keyword
from cdm_desktop.importing.vocabulary.question_matching import leading_numbers

_QUESTION = re.compile(r"(\d{1,20}):\s*(.*)", re.DOTALL)
_OWN = {"id": Role.STUDENT, "sectionid": Role.OTHER}


def _questions(header: list[str]) -> dict[int, tuple[str, str]]:
    """Return each question's ID and text, by its column of points."""
    return {
        at: (match[1], " ".join(match[2].split()))
        for at in range(1, len(header))
        if (match := _QUESTION.fullmatch(header[at - 1])) and number(header[at]) >= 0
    }


def _claims(grid: ArrangedGrid, expected: Expected) -> Claims | None:
    header, questions = grid.header, _questions(grid.header)
    if not (scored := {at: question for at, question in questions.items() if number(header[at])}):
        return None
    claims = headed(grid, _OWN) | {at - back: ColumnRole(Role.OTHER) for at in questions for back in (0, 1)}
    ids, texts = zip(*scored.values(), strict=True)
    # Canvas lists grouped questions last, in one student's shuffled order. A name that has a number of
    # its own is never paired by its place.
    drawn = any((grid.cells[grid.body_rows, at - 1 : at + 1] == "").all(axis=1).any() for at in scored)
    shuffled = drawn or list(ids) != sorted(ids, key=int)
    by_id = (shuffled and not any(leading_numbers(texts))) or {*ids} <= expected.names
    for at, (own_id, text) in scored.items():
        name = f"{own_id}: {text}".strip() if by_id or not text else worded(text, claims)
        claims[at - 1] = ColumnRole(Role.ANSWER, name)
        claims[at] = ColumnRole(Role.SCORE, name, number(header[at]), text or name)
    return claims


def _unmarked(table: Table) -> Iterator[Unmarked]:
    """Yield the essays with no points, which "n correct" counts whether they are marked or not."""
    grid, rows = table.grid, table.student_rows
    columns, words = list(_questions(grid.header)), [*map(keyword, grid.header)]
    # In any language, the count is the first of the three columns after the questions.
    if "ncorrect" in words or len(words) == columns[-1] + 4:
        count = numbers_in(grid, rows, words.index("ncorrect") if "ncorrect" in words else columns[-1] + 1)
        for column, zeros in hand_marked_zeros(grid, rows, columns, count):
            cells = grid.cells[rows, column]
            # A box that the marker left empty is "0". An essay that nobody has opened is "0.0", and so is
            # a mark of nothing, which is the likelier once most of the essays have been marked.
            if "0" in cells:
                yield Unmarked(column, rows[zeros & (cells == "0")])
            else:
                marked = np.sum(numbers_in(grid, rows, column) > 0)
                yield Unmarked(column, rows[zeros], is_likely=bool(marked <= zeros.sum()))


LAYOUT = Layout("Canvas", _claims, scores_skips=True, has_penalties=True, unmarked=_unmarked)
