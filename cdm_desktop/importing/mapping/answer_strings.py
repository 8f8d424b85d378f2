"""All of a student's answers in one string, in a cell or in a line of a fixed-width file."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cdm_desktop.importing.mapping.arranged_grid import ArrangedGrid
from cdm_desktop.importing.mapping.column import Column
from cdm_desktop.importing.mapping.expected import Expected
from cdm_desktop.importing.mapping.roles import Field, Role
from cdm_desktop.importing.vocabulary.cell_values import holds_nothing

_BLANKS = frozenset(" .-_")
_STRING = re.compile(r"[a-h*?]+|[tf*?]+|[\d*?]+", re.IGNORECASE)
_SEPARATOR = re.compile(r"[;,|]")
_SPACED = re.compile(r"\S( \S){2,}")
_SHORTEST, _MOST_SIGNS = 4, 7


def answers_in(text: str) -> list[str]:
    """Return the answers in "AB.D", "A;B;;D" or "A B - D", with "" for a blank."""
    if _SEPARATOR.search(text):
        parts = [part.strip() for part in _SEPARATOR.split(text)]
    else:
        parts = text.split() if _SPACED.fullmatch(text) else list(text)
    return ["" if part in _BLANKS else part for part in parts]


def holds_strings(column: Column, expected: Expected) -> bool:
    """Return whether the cells are runs of a few signs that differ at every place, as IDs do not."""
    if column.role not in (None, Role.TOTAL) or not column.mostly(lambda text: len(text) > 2):
        return False
    if not column.mostly(lambda text: _STRING.fullmatch("".join(answers_in(text)))):
        return False
    strings = [answers_in(text) for text in column.counts]
    length = Counter(map(len, strings)).most_common(1)[0][0]
    places = [set(place) for place in zip(*(each for each in strings if len(each) == length), strict=True)]
    signs = set().union(*places)
    varied = any(map(str.isalpha, signs)) or sum(len(place) > 1 for place in places) > 0.8 * length
    return (length >= _SHORTEST or length in expected.counts) and len(signs) <= _MOST_SIGNS and varied


def with_strings_split(grid: ArrangedGrid, column: int) -> ArrangedGrid:
    """Return the grid with a column for each answer in this column's strings."""
    rows = [row for row in grid.body_rows.tolist() if not holds_nothing(grid.cells[row, column])]
    strings = [answers_in(grid.cells[row, column]) for row in rows]
    length = max(Counter(map(len, strings)).items(), key=lambda each: each[::-1], default=(0, 0))[0]
    cells, problems = np.full((len(grid.cells), length), "", object), []
    for row, answers in zip(rows, strings, strict=True):
        if len(answers) == length:
            cells[row] = answers
        else:
            # Spaces at either end are lost, so nothing shows which questions a short string skips.
            problem = f"this has {len(answers)} answers where most have {length}. Type a dot for each blank."
            problems.append((row, column, problem))
    return replace(
        grid.extended(_numbered(grid, length), cells, column), problems=(*grid.problems, *problems)
    )


def with_fields_cut(grid: ArrangedGrid, fields: Sequence[Field]) -> ArrangedGrid:
    """Return a fixed-width file's grid with a column for each field, and for each answer."""
    lines = grid.cells[:, 0].tolist()
    for field in sorted(fields, key=lambda each: (each.role is Role.ANSWERS, each.start)):
        if field.role is Role.ANSWERS:
            width = min(field.end, max(map(len, lines))) - field.start
            cut = [line[field.start : field.end].ljust(width) for line in lines]
            cells = np.array([["" if sign in _BLANKS else sign for sign in each] for each in cut], object)
            # A scanner has room for more answers than the test asks.
            cells = cells[:, : np.flatnonzero((cells != "").any(axis=0)).max(initial=-1) + 1]
            grid = grid.extended(_numbered(grid, cells.shape[1]), cells, 0)
        else:
            cells = np.array([[line[field.start : field.end].strip()] for line in lines], object)
            grid = grid.extended([field.role.value], cells, 0)
    return grid


def _numbered(grid: ArrangedGrid, count: int) -> list[str]:
    first = sum(grid.header[at][1:].isdecimal() for at in grid.sources) + 1
    return [f"Q{number}" for number in range(first, first + count)]
