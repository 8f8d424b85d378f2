"""What a layout is, and the steps that layouts share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import pandas as pd

from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.mapping.known_headings import role_of
from cdm_desktop.importing.mapping.roles import ColumnRole, Role
from cdm_desktop.importing.vocabulary.headings import keyword

_SAMPLE_ROWS = 1000


@dataclass(frozen=True)
class Layout:
    name: str
    columns: Callable[[Grid], list[ColumnRole] | None]
    """Returns a role for each of the grid's columns, or None for a grid of another shape."""
    skips: frozenset[str] = frozenset()
    """What stands in place of a score where a question was skipped and the platform counts it as zero."""
    scores_skips: bool = False
    """A skipped question has 0, so an empty score was not drawn for the student or is not graded yet."""
    hides_maxima: bool = False
    """Questions may be worth several points, and the export does not say how many."""
    has_penalties: bool = False
    """A score below zero is a wrong answer, and no code."""
    has_polls: bool = False
    """In a log, a question with no right answer, which nobody got right, was no question."""
    question_name: Callable[[str], str] = str
    """In a log, returns the name for a question's cell, or "" for one that has no right answer."""


def by_heading(heading: str, own: Mapping[str, Role] | None = None) -> ColumnRole:
    """Return the role of a platform's column that is no question's. `own` overrides it by keyword."""
    role = role_of(heading)
    return ColumnRole((own or {}).get(keyword(heading), Role.OTHER if role is Role.SCORE else role))


def sample(grid: Grid, column: int) -> list[str]:
    """Return the filled texts of a column's first rows or, if those are all empty, its distinct texts."""
    rows = grid.body_rows
    texts = [text for text in grid.cells[rows[:_SAMPLE_ROWS], column] if text]
    return texts or [text for text in pd.unique(grid.cells[rows, column]) if text][:_SAMPLE_ROWS]


def worded(text: str, columns: list[ColumnRole]) -> str:
    """Return a name for a question that has only its text, numbered if an earlier one has that text too."""
    earlier = sum(column.role is Role.SCORE and column.text == text for column in columns)
    return f"{text} ({earlier + 1})" if earlier else text
