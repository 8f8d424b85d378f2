"""The school's own list of its students."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from cdm_desktop.domain.assessments.responses import Students
from cdm_desktop.domain.notices import Notice


class Identity(NamedTuple):
    """Who a row is, wherever it stands in its file."""

    id: str
    name: str
    school: str
    group: str
    """The class."""

    @property
    def called(self) -> str:
        return self.name or self.id


@dataclass(frozen=True)
class FurtherColumn:
    heading: str
    values: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Roster:
    students: Students
    languages: tuple[str, ...]
    further: tuple[FurtherColumn, ...] = ()
    """Such as support needs. They never reach a family's page."""
    source: str = ""
    notices: tuple[Notice, ...] = ()


@dataclass(frozen=True)
class HandPair:
    student: Identity
    listed: Identity | None
    """None says that the student is not on the roster."""

    def retied(self, old: str, new: str) -> "HandPair":
        """For answers whose digest has changed, since it stands in for an unnamed student's name."""
        return replace(self, student=self.student._replace(name=new)) if self.student.name == old else self


def identity(students: Students, row: int, unnamed: str = "") -> Identity:
    return Identity(
        students.ids[row], students.names[row] or unnamed, students.schools[row], students.classes[row]
    )
