"""A grid rearranged so that questions go across it, whose cells are still named as in the file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from cdm_desktop.importing.files.grid import Grid, Texts
from cdm_desktop.importing.files.headed_grid import Problem
from cdm_desktop.importing.mapping.column import Column

SAMPLE_ROWS = 300


@dataclass(frozen=True, eq=False, kw_only=True)
class ArrangedGrid(Grid):
    header_at: int
    """The row of headings. With none, it is the row above the table, which may be -1."""
    headings: tuple[str, ...] = ()
    """The headings, where no row holds them."""
    turned_from: int | None = None
    """The file's column that is the first row, if the grid was turned. The other rows wrap round."""
    shifted: bool = False
    """True if the headings were moved one cell to the right."""
    sources: Mapping[int, int] = field(default_factory=dict)
    """For each column that was cut out of another, that column."""
    with_classmates: Texts | None = None
    """For one student's sheet, the rows of several students' sheets, one below another."""
    problems: tuple[Problem, ...] = ()
    guesses: tuple[str, ...] = ()
    """The names of the `GUESSES` that this arrangement makes."""

    @classmethod
    def of(cls, grid: Grid, header_at: int) -> ArrangedGrid:
        arranged = cls(grid.file, grid.sheet, grid.cells, header_at=header_at, encoding=grid.encoding)
        vars(arranged)["filled_rows"] = grid.filled_rows  # slow to find again in a large grid
        return replace(arranged, fixed_width=True) if grid.fixed_width else arranged

    @cached_property
    def header_row(self) -> int:
        return self.header_at

    @property
    def header(self) -> list[str]:
        return list(self.headings) or super().header

    def sample(self, count: int) -> Texts:
        """Return this many of the rows by which its columns are judged."""
        return (
            self.cells[self.body_rows[:count]]
            if self.with_classmates is None
            else self.with_classmates[:count]
        )

    @cached_property
    def columns(self) -> list[Column]:
        columns = []
        # They are spread over the table, since a sorted one changes on the way down.
        count = min(len(self.body_rows), SAMPLE_ROWS)
        rows = np.sort(np.random.default_rng(0).choice(self.body_rows, count, replace=False))
        sample = self.cells[rows] if self.with_classmates is None else self.with_classmates
        for at, (heading, cells) in enumerate(zip(self.header, sample.T, strict=True)):
            texts = cells if any(cells) else pd.unique(self.cells[self.body_rows, at])[:SAMPLE_ROWS]
            columns.append(Column(heading, texts.tolist()))
        return columns

    def in_file(self, row: int, column: int) -> tuple[int, int]:
        if self.turned_from is not None:
            return column, (row + self.turned_from) % len(self.cells)
        if self.shifted and row == self.header_at:
            return row, (column - 1) % self.cells.shape[1]
        return row, column

    def address(self, row: int, column: int) -> str:
        return super().address(max(row, 0), self.sources.get(column, column))

    def extended(self, headings: Sequence[str], cells: Texts, source: int) -> ArrangedGrid:
        """Return the grid with further columns (rows, columns), which were cut out of the column `source`."""
        width, whole = self.cells.shape[1], np.hstack([self.cells, cells])
        if self.header_at >= 0:
            whole[: self.header_at, width:], whole[self.header_at, width:] = "", headings
        return replace(
            self,
            cells=whole,
            headings=self.headings and (*self.headings, *headings),
            sources={**self.sources, **dict.fromkeys(range(width, whole.shape[1]), source)},
        )
