"""What is noted about a sheet before its values are read, and how the two make a grid."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from cdm_desktop.domain.task import Task
from cdm_desktop.importing.files.grid import Grid, sheet_title
from cdm_desktop.importing.files.limits import check_shape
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
    merges: list[Merge] = field(default_factory=list)
    texts: dict[tuple[int, int], str] = field(default_factory=dict)
    """Cells whose text is not their value."""
    formats: defaultdict[str, array[int]] = field(default_factory=lambda: defaultdict(lambda: array("i")))
    """For each significant format, its cells' rows and columns in turn."""

    def reach(self, row: int, column: int, filled: int = 1) -> None:
        self.rows, self.columns = max(self.rows, row + 1), max(self.columns, column + 1)
        self.filled += filled

    def checked(self) -> Survey:
        check_shape(sheet_title(self.file, self.sheet), self.rows, self.columns, self.filled)
        return self

    def grid(self, rows: Iterable[list[str]], task: Task) -> Grid:
        cells = stacked(
            sheet_title(self.file, self.sheet),
            rows,
            lambda done: task.report(f"Reading {self.file}", done / max(self.rows, done)),
        )
        for code, places in self.formats.items():
            for start in range(0, len(places), 2 * _STEP):
                where = tuple(np.reshape(places[start : start + 2 * _STEP], (-1, 2)).T)
                codes, texts = pd.factorize(cells[where])
                cells[where] = np.array([formatted(text, code) for text in texts], object)[codes]
        for place, text in self.texts.items():
            cells[place] = text
        unmerge(cells, self.merges)
        return Grid(self.file, self.sheet, cells)
