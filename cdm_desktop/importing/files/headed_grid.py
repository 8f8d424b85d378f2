"""A grid below its headings, as Q-matrices, prerequisites and rosters are read."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.errors import InputError
from cdm_desktop.importing.files.cell_faults import also_in, by_kind, refusal_of
from cdm_desktop.importing.files.grid import Grid, Texts
from cdm_desktop.importing.vocabulary.headings import keyword
from cdm_desktop.importing.vocabulary.row_labels import is_remark

Problem = tuple[int, int, str]
"""A cell's row and column, and a sentence on what is wrong there and what to do."""

_FOOTNOTES = 3


class FaultyCellsError(InputError):
    """A refusal of cells. Its message gives each kind once, and `faults` all, with their (row, column)."""

    def __init__(self, grid: Grid, problems: list[Problem]) -> None:
        self.grid = grid
        self.faults = [(problem[:2], str(grid.refusal(*problem))) for problem in problems]
        messages = [
            str(grid.refusal(*first)) + also_in([grid.address(*problem[:2]) for problem in others])
            for first, *others in by_kind(problems, lambda problem: problem[2])
        ]
        super().__init__(refusal_of(messages))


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
    """Return the grid, headed by its first row that has a known heading."""
    return HeadedGrid(grid, grid.find_header(lambda texts: any(map(is_heading, texts))))


def refuse(grid: Grid, problems: Iterable[Problem]) -> None:
    """Raise one refusal for all the problems, if there are any."""
    if found := sorted(set(problems)):
        raise FaultyCellsError(grid, found)
