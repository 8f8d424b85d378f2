"""What a column or a row of responses can hold."""

from dataclasses import dataclass
from enum import Enum


class Role(Enum):
    """What a column of responses holds. Each value is the role's name on screen."""

    ID = "Student ID"
    STUDENT = "Student (ID or name)"
    EMAIL = "E-mail address"
    NAME = "Name"
    FIRST_NAME = "First name"
    LAST_NAME = "Last name"
    SCHOOL = "School"
    CLASS = "Class"
    FORM = "Form"
    SCORE = "Score"
    ANSWER = "Chosen answer"
    ANSWERS = "All answers (in one string)"
    MANUAL_SCORE = "Score by hand (replaces the other)"
    VERDICT = "Right or wrong (beside a score)"
    KEY = "Right answer"
    MAXIMUM = "Points possible"
    QUESTION = "Question (a row per answer)"
    """A table with such a column is a log."""
    OPTION = "Option (a row for each)"
    TICKED = "Option chosen or not"
    TEXT = "Question's text"
    DATE = "Date"
    ATTEMPT = "Attempt or order"
    STATE = "Finished or not"
    TOTAL = "Total"
    OTHER = "Left out"


class RowRole(Enum):
    """What a row of responses holds. Each value is the role's name on screen."""

    STUDENT = "Student"
    KEY = "Key"
    """Under a column of scores, its figure is the maximum."""
    MAXIMA = "Maximum marks"
    OTHER = "Left out"


IDENTIFYING = frozenset({Role.ID, Role.STUDENT, Role.EMAIL, Role.NAME, Role.FIRST_NAME, Role.LAST_NAME})
PER_QUESTION = frozenset(
    {Role.SCORE, Role.ANSWER, Role.MANUAL_SCORE, Role.VERDICT, Role.KEY, Role.MAXIMUM, Role.TEXT}
)


@dataclass(frozen=True)
class ColumnRole:
    role: Role
    question: str = ""
    """The name of the question that it belongs to."""
    maximum: float | None = None
    """The most that a score or a total can be, where that is known."""
    text: str = ""
    """The question's wording."""


@dataclass(frozen=True)
class Field:
    """A run of characters in each line of a fixed-width file. They count from 0, and `end` is past it."""

    role: Role
    start: int
    end: int
