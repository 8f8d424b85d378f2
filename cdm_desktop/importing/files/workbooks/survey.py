"""What is noted about a sheet before its values are read, and how the two make a grid."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from cdm_desktop.domain.task import Task
from cdm_desktop.importing.files.grid import Grid, Texts, sheet_title
from cdm_desktop.importing.files.limits import check_shape, check_workbook_cells
from cdm_desktop.importing.files.stacking import stacked
from cdm_desktop.importing.files.workbooks.cell_text import formatted
from cdm_desktop.importing.files.workbooks.merges import Merge, unmerge

_STEP = 50_000


@dataclass
class Survey:
    """A sheet's extent, merges and number formats, noted as it is walked. Rows and columns count from 0."""

    file: str
    sheet: str
    rows: int = 0
    columns: int = 0
    filled: int = 0
    may_have_merges: bool = True
    """False if calamine need not look for any, which takes it a second pass."""
    merges: list[Merge] = field(default_factory=list)
    texts: dict[tuple[int, int], str] = field(default_factory=dict)
    """Cells whose text is not their value."""
    formats: defaultdict[str, array[int]] = field(default_factory=lambda: defaultdict(lambda: array("i")))
    """For each significant format, its cells' rows and columns in turn."""
    formats_below: tuple[int, dict[int, str]] = field(default_factory=lambda: (0, {}))
    """The first row that was not surveyed, and the format of the last number above it in each column."""

    def reach(self, row: int, column: int) -> None:
        self.rows, self.columns = max(self.rows, row + 1), max(self.columns, column + 1)

    def check(self) -> None:
        check_shape(sheet_title(self.file, self.sheet), self.rows, self.columns, self.filled)
        check_workbook_cells(self.file, self.rows * self.columns)

    def grid(self, rows: Iterable[list[str]], task: Task) -> Grid:
        cells = stacked(
            sheet_title(self.file, self.sheet),
            rows,
            lambda done: task.report(f"Reading {self.file}", done / max(self.rows, done)),
        )
        for code, places in self.formats.items():
            for start in range(0, len(places), 2 * _STEP):
                _format(cells, tuple(np.reshape(places[start : start + 2 * _STEP], (-1, 2)).T), code)
        first, codes = self.formats_below
        for column, code in codes.items():
            for start in range(first, len(cells), _STEP) if code else ():
                _format(cells, np.s_[start : start + _STEP, column], code)
        for place, text in self.texts.items():
            cells[place] = text
        unmerge(cells, self.merges)
        return Grid(self.file, self.sheet, cells)


def _format(cells: Texts, where: Any, code: str) -> None:
    codes, texts = pd.factorize(cells[where])
    cells[where] = np.array([formatted(text, code) for text in texts], object)[codes]
