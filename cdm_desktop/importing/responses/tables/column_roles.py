"""What a column of responses holds, and what its heading suggests."""

import re
from dataclasses import dataclass
from enum import Enum

from cdm_desktop.importing.vocabulary.headings import keyword, plain, question_number, without_point_zero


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
    KEY = "Right answer"
    MAXIMUM = "Points possible"
    QUESTION = "Question (a row per answer)"
    """A table with such a column is a log."""
    TEXT = "Question's text"
    DATE = "Date"
    ATTEMPT = "Attempt or order"
    STATE = "Finished or not"
    TOTAL = "Total"
    OTHER = "Left out"


IDENTIFYING = frozenset({Role.ID, Role.STUDENT, Role.EMAIL, Role.NAME, Role.FIRST_NAME, Role.LAST_NAME})
PER_QUESTION = frozenset({Role.SCORE, Role.ANSWER, Role.KEY, Role.MAXIMUM, Role.TEXT})


@dataclass(frozen=True)
class ColumnRole:
    role: Role
    question: str = ""
    """The name of the question that it belongs to."""
    maximum: float | None = None
    """The most that a score or a total can be, where that is known."""
    text: str = ""
    """The question's wording."""


QUESTION_WORD = "(?:question|item|problem|task|exercise)"
_WHO = "(?:(student|pupil|learner|candidate|examinee|participant|person|respondent|user|player|child|your)s?)"
_HEADINGS = {
    Role.ID: f"({_WHO}|sis|external|sisuser|anonstudent|custom)?(id|identifier)(number|no)?|s?id|upn"
    f"|({_WHO}|roll|admission|registration|reg)(number|no|code)",
    # A second number gives way to the school's own ID.
    Role.STUDENT: f"{_WHO}|(local|state|district|zipgrade)(student)?id",
    Role.EMAIL: f"{_WHO}?email(address)?",
    Role.NAME: f"{_WHO}?(full)?name(lastfirst|firstlast)?|firstandlastname|nameof(the)?{_WHO}",
    Role.FIRST_NAME: f"{_WHO}?(first|given|fore)names?|first",
    Role.LAST_NAME: f"{_WHO}?(last|family|sur)name|last",
    Role.SCHOOL: "(school|campus)(name|id|code)?",
    Role.CLASS: "(your|student)?(class|section|group|homeroom|classroom)(s|es|name|id|code)?",
    Role.FORM: "(test|key|exam)?(form|version|booklet)",
    Role.DATE: "(test|exam|start|submission)?date(time|taken|sat|oftest)?|timestamp|submitted(at|on)?"
    "|started(on|at)?|(start|submission)time|(answered|created|attempted)(at|on)",
    Role.ATTEMPT: "attempt(number|no)?",
    Role.STATE: "state|status|attendance|absent",
    Role.TOTAL: r"(raw|final|overall)?(score|points|marks?)(outof\d+)?|(number|num|no)correct"
    r"|(total|sum)(score|points|marks?|correct)?((outof|max)?\d+)?",
    Role.OTHER: "no|nr|number|average|mean|percent(age|correct|score)?|grade|year|age|gender|sex|teacher"
    "|comments?|notes?|rank|dob|dateofbirth|time(taken|spent)?|duration|yeargroup|gradelevel"
    "|max(imum)?(points|marks|score)|remarks?|feedback|observations?|age(in)?(years|months)"
    r"|(section|part|paper)\w{1,3}(sub)?total|subtotal\w{0,2}|pass(ed|fail)?|send?|eal|ell|fsm|iep|numquestions|(quiz|test)name",
}
_ASKING = re.compile("^(whati?s|(please)?(enter|type|write|select|choose))(?=your)")


def role_of(heading: str) -> Role:
    """Return the role that a heading suggests. An unknown heading is taken for a question's score."""
    if heading in ("%", "#") or (
        "%" in heading and re.fullmatch("total|score|marks?|correct", keyword(heading))
    ):
        return Role.OTHER
    word = _ASKING.sub("", keyword(re.sub(r"/\s*(?=\d)", "out of", heading)))
    return next((role for role, pattern in _HEADINGS.items() if re.fullmatch(pattern, word)), Role.SCORE)


def question_key(name: str) -> str:
    """Return a key that is equal for "Q3" and "Question 03"."""
    return question_number(name) or plain(name)


def form_name(text: str) -> str:
    """Return "B" for "b", "Form B" and "Key version B"."""
    name = re.sub(r"^((test|key|answer|form|version|booklet)[\s_]*)+(?=\w)", "", text, flags=re.IGNORECASE)
    return without_point_zero(name).upper()
