"""The school's lists of its students, and what staff correct or must settle about who they are."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.keys import AssessmentKey, StudentKey
from cdm_desktop.domain.notices import Notice
from cdm_desktop.domain.students.details import Register, Students


class Moment(NamedTuple):
    """A test's place in the year. Tests of one day are in the order in which they were added."""

    date: datetime.date
    assessment: AssessmentKey


@dataclass(frozen=True)
class FurtherColumn:
    heading: str
    values: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Roster:
    """A class list as it was read from its file."""

    students: Students
    languages: tuple[str, ...]
    further: tuple[FurtherColumn, ...] = ()
    """Columns such as support needs. They never reach a family's page."""
    source: str = ""
    notices: tuple[Notice, ...] = ()


@dataclass(frozen=True)
class Conflict:
    """Says that a student may be the same child as one of these others, until the user settles it."""

    candidates: tuple[StudentKey, ...]
    withholds_page: bool = True
    """False if only the student's history is in doubt, and their page cannot reach the wrong family."""

    def joined(self, other: Conflict | None) -> Conflict:
        """Return one conflict with the candidates of both."""
        if other is None:
            return self
        candidates = tuple(dict.fromkeys(self.candidates + other.candidates))
        return Conflict(candidates, self.withholds_page or other.withholds_page)


@dataclass(frozen=True, eq=False)
class ClassList:
    """A roster whose students have keys. It holds from one test on, until the next list."""

    since: Moment
    roster: Roster
    keys: Integers
    """(students,)"""
    conflicts: Mapping[StudentKey, Conflict] = field(default_factory=dict)
    """For the listed students who may be children of earlier tests."""

    @cached_property
    def register(self) -> Register:
        return Register(self.keys, self.roster.students)


@dataclass(frozen=True)
class Amendment:
    """A student's ID or name as staff corrected it. None leaves it as the files have it."""

    id: str | None = None
    name: str | None = None

    @property
    def by_column(self) -> dict[str, str]:
        return {column: text for column, text in (("ids", self.id), ("names", self.name)) if text is not None}
