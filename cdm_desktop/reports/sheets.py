"""What a sheet says, with nothing of how a workbook is written."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Protocol

from cdm_desktop.analysis.states import USUAL, ByTeacher, State
from cdm_desktop.domain.results.criteria import Criteria

Value = str | float | State | ByTeacher | None
"""None and NaN are empty cells."""


class Rows(Protocol):
    """A list, or a long table that makes each row only when it is written."""

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[Sequence[Value]]: ...


class Kind(Enum):
    TEXT = "text"
    PROSE = "prose"
    STATE = "state"
    NUMBER = "number"
    SCORE = "score"
    """A bare number, which is much the quickest to write."""
    SHARE = "share"
    PROBABILITY = "probability"
    ERROR = "error"


@dataclass(frozen=True)
class Column:
    heading: str
    kind: Kind = Kind.TEXT


@dataclass(frozen=True)
class Sheet:
    title: str
    columns: Sequence[Column]
    rows: Rows
    frozen_columns: int = 1
    sentences: Sequence[str] = ()
    """The text above the table. The first sentence is its heading."""
    chart: str = ""
    """The title of a chart of the columns that follow the first, one for each of `charted`."""
    charted: Sequence[State] = ()
    criteria: Criteria = USUAL
    """It gives the words for the cells that hold a state."""

    def without_empty(self, *headings: str) -> Sheet:
        """Return the sheet without those of these columns in which no row has anything."""
        rows = list(self.rows)
        kept = [
            at
            for at, column in enumerate(self.columns)
            if column.heading not in headings or any(row[at] for row in rows)
        ]
        return replace(
            self,
            columns=[self.columns[at] for at in kept],
            rows=[[row[at] for at in kept] for row in rows],
            frozen_columns=sum(at < self.frozen_columns for at in kept),
        )


@dataclass(frozen=True)
class Book:
    sheets: Sequence[Sheet]
    paper: str = "A4"
    footer: str = ""
    """The text that says whose each printed page is."""
