"""The first rows of a grid that may be a log, and how its columns go together."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from cdm_desktop.domain.arrays import Flags, Floats
from cdm_desktop.importing.mapping.arranged_grid import ArrangedGrid
from cdm_desktop.importing.mapping.table import as_numbers
from cdm_desktop.importing.vocabulary.cell_values import marks_in

_SAMPLE_ROWS = 5_000


class LogSample:
    def __init__(self, grid: ArrangedGrid, question: int) -> None:
        self.grid, self.columns, self.question = grid, grid.columns, question
        rows = grid.sample(_SAMPLE_ROWS)
        self.rows = rows[rows[:, question] != ""]
        self.codes = [pd.factorize(cells)[0] for cells in self.rows.T]

    def distinct(self, *columns: int) -> int:
        """Return how many different combinations these columns hold."""
        combined = np.zeros(len(self.rows), np.int64)
        for at in columns:
            combined = pd.factorize(combined * len(self.rows) + self.codes[at])[0]
        return int(combined.max(initial=-1)) + 1

    def follows(self, column: int, others: Sequence[int]) -> bool:
        """Return whether a column is the same wherever the others are."""
        return self.distinct(*others, column) == self.distinct(*others)

    def is_the_questions(self, column: int) -> bool:
        """Return whether a column is the same for every student who had the question."""
        return self.follows(column, [self.question]) and self.distinct(self.question) < len(self.rows)

    def changes(self, column: int) -> Flags:
        """Return where a column differs from the row above: (rows - 1,)."""
        return np.diff(self.codes[column]) != 0

    def numbers(self, column: int) -> Floats:
        """Return a column as numbers (rows,), with ticks and words for right and wrong as 1 and 0."""
        if marks := marks_in(self.columns[column].counts):
            return np.array([marks.get(text, np.nan) for text in self.rows[:, column]])
        return as_numbers(self.rows[:, column])
