"""The school's own list of its students."""

from dataclasses import dataclass

from cdm_desktop.domain.responses import Students

Identity = tuple[str, str, str, str]
"""(ID, name, school, class): who a row is, wherever it stands in its file."""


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
    notices: tuple[str, ...] = ()


@dataclass(frozen=True)
class HandPair:
    student: Identity
    listed: Identity | None
    """None says that the student is not on the roster."""


def identity(students: Students, row: int, unnamed: str = "") -> Identity:
    return students.ids[row], students.names[row] or unnamed, students.schools[row], students.classes[row]
