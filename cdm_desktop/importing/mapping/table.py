"""A file or sheet with its column mapping, which alone decides how it is read."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from cdm_desktop.domain.arrays import Floats, Integers
from cdm_desktop.domain.assessments.responses import Question
from cdm_desktop.importing.files.grid import Grid, Texts
from cdm_desktop.importing.mapping.arranged_grid import SAMPLE_ROWS, ArrangedGrid
from cdm_desktop.importing.mapping.column import Column
from cdm_desktop.importing.mapping.roles import ColumnRole, Role, RowRole
from cdm_desktop.importing.responses.choices import TableChoices
from cdm_desktop.importing.vocabulary.cell_values import number, out_of

if TYPE_CHECKING:
    from cdm_desktop.importing.layouts.layout import Layout


@dataclass(frozen=True, eq=False)
class Table:
    index: int
    """Its place among the grids, and its key in `Choices.tables`."""
    grid: ArrangedGrid
    """The cells, with the user's corrections."""
    layout: Layout
    columns: tuple[ColumnRole, ...] = ()
    """The role of each of the grid's columns."""
    rows: Mapping[int, RowRole] = field(default_factory=dict)
    """The role of each row that is no student's."""
    guesses: tuple[str, ...] = ()
    """The names of the `GUESSES` that set this mapping apart from others of the same grid."""
    chosen: TableChoices = field(default_factory=TableChoices)
    """What the user has said of it, which no rule overrules."""
    used: bool = True
    signature: str = ""
    """A digest of the headings before any choice, under which the user's choices are remembered."""
    most_rows: int | None = None
    """How many rows are read, if this is only a trial."""

    @property
    def header_row(self) -> int:
        return self.grid.header_row

    @property
    def turned(self) -> bool:
        return self.grid.turned_from is not None

    @property
    def of_one_student(self) -> bool:
        return self.grid.with_classmates is not None

    @property
    def source(self) -> str:
        """Return its title for a notice. That is stored, so it must not be a student's sheet's name."""
        return self.grid.file if self.of_one_student else self.grid.title

    @property
    def stored(self) -> bool:
        """Return whether it stands for answers that were read earlier, and so has no cells."""
        return not self.columns

    @cached_property
    def student_rows(self) -> Integers:
        rows = self.grid.body_rows[: self.most_rows]
        return rows[~np.isin(rows, list(self.rows))]

    @cached_property
    def questions(self) -> list[Question]:
        """Return the questions that the mapping names, with no more than their names and texts."""
        if asking := self.having(Role.QUESTION):
            cells = pd.unique(self.grid.cells[self.student_rows, asking[0]])
            return [Question(name) for cell in cells if (name := self.layout.question_name(cell))]
        texts = {
            self.columns[at].question: self.columns[at].text for at in self.having(Role.ANSWER, Role.SCORE)
        }
        return [Question(name, text=text) for name, text in texts.items()]

    def having(self, *roles: Role) -> list[int]:
        """Return the places of the columns with these roles."""
        return sorted(chain.from_iterable(self._places.get(role, ()) for role in roles))

    @cached_property
    def _places(self) -> dict[Role, list[int]]:
        places = defaultdict(list)
        for at, column in enumerate(self.columns):
            places[column.role].append(at)
        return places

    def students_cells(self, column: int) -> Column:
        """Return what a column looks like without the rows of keys, maxima and summaries."""
        return Column(
            self.grid.header[column], self.grid.cells[self.student_rows[:SAMPLE_ROWS], column].tolist()
        )

    def guessing(self, guess: str) -> Table:
        return replace(self, guesses=(*self.guesses, guess))

    def with_roles(self, roles: Mapping[int, Role]) -> Table:
        """Return the table with these columns in other roles."""
        columns = (replace(own, role=roles.get(at, own.role)) for at, own in enumerate(self.columns))
        return replace(self, columns=tuple(columns)) if roles else self

    def rows_of(self, role: RowRole) -> list[int]:
        return sorted(row for row, own in self.rows.items() if own is role)

    def first_filled(self, rows: Integers, columns: list[int]) -> Texts:
        """Return each row's first text in these columns that is not empty: (rows,)."""
        return first_filled(len(rows), (self.grid.cells[rows, column] for column in columns))


def first_filled(count: int, columns: Iterable[Texts]) -> Texts:
    """Return the first text that is not empty in each of this many rows: (count,)."""
    texts = np.full(count, "", object)
    for done, column in enumerate(columns):
        texts = np.where(texts == "", column, texts) if done else column
    return texts


def numbers_in(grid: Grid, rows: Integers, column: int) -> Floats:
    """Return these rows of a column as numbers, NaN for anything else: (rows,)."""
    return as_numbers(grid.cells[rows, column])


def as_numbers(cells: Texts) -> Floats:
    codes, texts = pd.factorize(cells)
    values = [float(text) if text.isdecimal() else number(out_of(text)[0]) for text in texts]
    return np.array(values, float)[codes]
