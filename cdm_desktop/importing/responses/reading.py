"""What came of reading responses: all that the import step shows."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.errors import InputError, counted
from cdm_desktop.domain.notices import Notice, NoticeKind, Remedy
from cdm_desktop.domain.students.details import Students
from cdm_desktop.importing.files.cell_faults import also_in, by_kind, refusal_of
from cdm_desktop.importing.mapping.table import Table
from cdm_desktop.importing.responses.response_rows import ResponseRows

MOST_FAULTS = 5000
"""Past this many a file is better put right at its source, and the rest go unlisted."""


@dataclass(frozen=True)
class Fault:
    message: str
    """The file, the place, what is wrong and the remedy."""
    table: int | None = None
    cell: tuple[int, int] | None = None
    """The row and column in the table's grid, if the fault lies in one cell."""
    brief: str = ""
    """For a fault in a cell: the message without the file's name."""
    remedies: tuple[Remedy, ...] = ()


@dataclass(frozen=True)
class Query:
    """A question that the files leave open. It is still listed once answered, so that it can be changed."""

    id: str
    """The field of `Choices` that it sets, or else its key in `Choices.answers`, such as "join:1"."""
    text: str
    options: tuple[tuple[str, str], ...]
    """Each option's value and wording."""
    guess: str
    answer: str | None
    """The value in use: the user's, or a guess that is safe. None while it holds up the reading."""
    advice: str = ""
    """What a refusal says to do, where there is no window to answer in."""
    remedies: tuple[Remedy, ...] = ()
    """The choices that answer it."""


@dataclass(frozen=True, eq=False)
class Reading:
    tables: tuple[Table, ...]
    notices: tuple[Notice, ...]
    """All that there is to tell, with what `gap_notices` says of the responses, if there are any."""
    students: Students
    """Those whose rows the notices give. They are here while the reading is held up, too."""
    faults: tuple[Fault, ...]
    queries: tuple[Query, ...]
    responses: Responses | None
    """The responses, or None while there is a fault or an unanswered query."""
    new_tests: tuple[int, ...] = ()
    """The tables that the user called another test's. They are no part of `responses`."""

    @cached_property
    def grouped_faults(self) -> list[tuple[Fault, ...]]:
        """Return the faults, with those of one kind in cells together."""
        return [
            *map(tuple, by_kind(self.faults, lambda fault: fault.brief.partition(": ")[2] or fault.message))
        ]

    def also_in(self, group: Sequence[Fault]) -> str:
        """Return the sentence that follows a group's first fault, and stands for the others."""
        first, *others = group
        if first.cell is None:
            return f" The same goes for {counted(len(others), 'more table')}." if others else ""
        places = [fault.brief if fault.table == first.table else fault.message for fault in others]
        addresses = [place.partition(": ")[0] for place in places]
        return also_in(addresses, incomplete=len(self.faults) >= MOST_FAULTS)

    def accepted(self) -> Responses:
        """Return the responses, or raise a refusal that gives each kind of fault, or the first open query."""
        if self.responses is not None:
            return self.responses
        query = next((query for query in self.queries if query.answer is None), None)
        # Until it is known how a table lies, its faults may be none.
        if query and (query.id == "layout" or not self.faults):
            raise InputError(f"{query.text} {query.advice}", query.remedies)
        messages = [group[0].message + self.also_in(group) for group in self.grouped_faults]
        raise InputError(refusal_of(messages), (remedy for fault in self.faults for remedy in fault.remedies))


@dataclass
class ReadingLog:
    """The faults, queries and notices that the steps of one reading have found so far.

    A student's row is not known until all is joined, so until then a notice goes by `ResponseRows.origins`.
    """

    faults: list[Fault] = field(default_factory=list)
    queries: list[Query] = field(default_factory=list)
    _notices: list[Notice] = field(default_factory=list)
    _origins: dict[int, list[Integers]] = field(default_factory=lambda: defaultdict(list))
    """The rows that a notice concerns, by its place in `_notices`."""
    _shared: dict[Notice, tuple[int, list[str]]] = field(default_factory=dict)
    """For each notice of a whole table, its place in `_notices` and the tables that it holds for."""
    _merges: list[tuple[Integers, Integers]] = field(default_factory=list)

    @property
    def blocked(self) -> bool:
        return bool(self.faults) or any(query.answer is None for query in self.queries)

    def fault(
        self, table: Table, row: int, column: int, problem: str, remedies: tuple[Remedy, ...] = ()
    ) -> None:
        if len(self.faults) < MOST_FAULTS:
            message = f"{table.grid.place(row, column)}: {problem}"
            brief = f"{table.grid.address(row, column)}: {problem}"
            self.faults.append(Fault(message, table.index, (int(row), int(column)), brief, remedies))

    def refuse_cells(
        self, table: Table, rows: Integers, column: int, problem: str, remedies: tuple[Remedy, ...] = ()
    ) -> None:
        for row in rows[: MOST_FAULTS - len(self.faults)].tolist():
            self.fault(table, row, column, problem, remedies)

    def refuse_above(self, table: Table, rows: Integers, column: int, name: str, most: float) -> None:
        """Record that these rows' scores are above the question's maximum."""
        for row in rows[: MOST_FAULTS - len(self.faults)].tolist():
            problem = (
                f"{table.grid.cells[row, column] or 'this score'} is above the maximum for {name}. "
                f"Type a score from 0 to {most:g}. If the question is worth more, give every maximum "
                'in a row named "Max marks".'
            )
            self.fault(table, row, column, problem)

    def refuse(self, table: Table | None, message: str, remedies: tuple[Remedy, ...] = ()) -> None:
        """Record a fault that lies in no one cell."""
        self.faults.append(Fault(message, None if table is None else table.index, remedies=remedies))

    def add(self, notice: Notice, origins: Integers | None = None) -> None:
        """Record a notice about the students of the rows with these origins."""
        if origins is not None:
            self._origins[len(self._notices)].append(origins)
        self._notices.append(notice)

    def notice(self, table: Table, kind: NoticeKind, origins: Integers | None = None, **fields: Any) -> None:
        """Record a notice about a whole table. One that holds for several tables is given once."""
        notice = Notice(kind, **fields)
        at, names = self._shared.setdefault(replace(notice, cells=()), (len(self._notices), []))
        if not names:
            self._notices.append(replace(notice, sources=(table.source,)))
        if not (table.of_one_student and table.source in names):
            names.append(table.source if table.of_one_student else table.grid.sheet or table.grid.file)
        if len(names) > 1:
            self._notices[at] = replace(self._notices[at], sources=tuple(names))
        if origins is not None:
            self._origins[at].append(origins)

    def merge(self, origins: Integers, into: Integers) -> None:
        """Record that each of these rows gave way to another row of the same student."""
        self._merges.append((origins, into))

    def notices(self, joined: ResponseRows | None) -> tuple[Notice, ...]:
        """Return the notices with their students as rows of `joined`, which is None if joining failed.

        A notice is dropped if none of its students is there, unless it has a count of its own to give.
        """
        notices = dict(enumerate(self._notices))
        final = pd.Index(joined.origins if joined and self._origins else [])
        merges = [(pd.Index(merged), into) for merged, into in self._merges]
        for at, gathered in self._origins.items():
            origins = np.concatenate(gathered)
            for merged, into in merges:
                places = merged.get_indexer(origins)
                origins[places >= 0] = into[places[places >= 0]]
            rows = final.get_indexer(origins)
            students = tuple(np.flatnonzero(np.bincount(rows[rows >= 0])).tolist())
            notices[at] = replace(notices[at], students=students)
            if not (students or notices[at].count):
                del notices[at]
        return tuple(notices.values())
