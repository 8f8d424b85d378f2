"""A grid below its headings, as Q-matrices, prerequisites and rosters are read."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.errors import InputError, counted
from cdm_desktop.importing.files.grid import Grid, Texts
from cdm_desktop.importing.vocabulary.headings import keyword
from cdm_desktop.importing.vocabulary.row_labels import is_remark

Problem = tuple[int, int, str]
"""A cell's row and column, and a sentence on what is wrong there and what to do."""

_TOP_ROWS = 30
_FOOTNOTES = 3
_FAULTS_IN_A_MESSAGE = 5


class FaultyCellsError(InputError):
    """A refusal of cells. Its message gives the first few, and `faults` all, with their (row, column)."""

    def __init__(self, grid: Grid, problems: list[Problem]) -> None:
        self.grid = grid
        self.faults = [(problem[:2], str(grid.refusal(*problem))) for problem in problems]
        messages, more = [message for _, message in self.faults], len(problems) - _FAULTS_IN_A_MESSAGE
        rest = [f"And {counted(more, 'more fault')}."] if more > 0 else []
        super().__init__("\n".join(messages[:_FAULTS_IN_A_MESSAGE] + rest))


@dataclass(frozen=True, eq=False)
class HeadedGrid:
    grid: Grid
    top: int
    """The row of the headings; -1 if there are none."""

    @cached_property
    def headings(self) -> list[str]:
        return self.grid.cells[self.top].tolist() if self.top >= 0 else [""] * self.grid.cells.shape[1]

    @cached_property
    def rows(self) -> Integers:
        """Return the filled rows below the headings, apart from footnotes that follow an empty row."""
        rows = self.grid.filled_rows[self.grid.filled_rows > self.top]
        for gap in np.flatnonzero(np.diff(rows) > 1)[-_FOOTNOTES:].tolist():
            lines = self.grid.cells[rows[gap + 1 :]]
            if ((lines != "").sum(axis=1) == 1).all() and is_remark("".join(lines[0])):
                return rows[: gap + 1]
        return rows

    @cached_property
    def columns(self) -> list[int]:
        """Return the columns that hold anything, from the headings down."""
        return [at for at, column in enumerate(self.grid.cells[max(self.top, 0) :].T) if any(column)]

    def under(self, column: int) -> Texts:
        return self.grid.cells[self.rows, column]

    def headed(self, pattern: str) -> list[int]:
        """Return the columns whose heading's keyword matches this pattern."""
        return [at for at in self.columns if re.fullmatch(pattern, keyword(self.headings[at]))]


def below_headings(grid: Grid, is_heading: Callable[[str], object]) -> HeadedGrid:
    """Return the grid, headed by its first row of several cells that has a known heading.

    A label such as "Class:" is part of a title, and is no heading.
    """
    for row in grid.filled_rows[:_TOP_ROWS].tolist():
        texts = [text for text in grid.cells[row] if text]
        titled = len(texts) == 2 and row < grid.header_row and texts[1][0].isdigit()
        if len(texts) > 1 and not titled and any(is_heading(text) for text in texts if text[-1] != ":"):
            return HeadedGrid(grid, row)
    return HeadedGrid(grid, grid.header_row)


def refuse(grid: Grid, problems: Iterable[Problem]) -> None:
    """Raise one refusal for all the problems, if there are any."""
    if found := sorted(set(problems)):
        raise FaultyCellsError(grid, found)
