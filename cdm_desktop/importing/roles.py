"""What a column of responses holds, and what its heading suggests."""

import re
from dataclasses import dataclass
from enum import Enum

from cdm_desktop.importing.names import keyword, plain, question_number, without_point_zero


class Role(Enum):
    """Each value is the role's name on screen."""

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
class Column:
    role: Role
    question: str = ""
    """The name of the question that it belongs to."""
    maximum: float | None = None
    """Of a score or a total, where known."""
    text: str = ""
    """The question's wording."""


QUESTION_WORD = "(?:question|item|problem|task|exercise)"
_WHO = "(?:(student|pupil|learner|candidate|examinee|participant|person|respondent|user|player|child|your)s?)"
_HEADINGS = {
    Role.ID: f"({_WHO}|sis|external|sisuser|anonstudent|custom)?(id|identifier)(number|no)?|s?id|upn|学号"
    f"|({_WHO}|roll|admission|registration)(number|no|code)",
    Role.STUDENT: _WHO,
    Role.EMAIL: f"{_WHO}?email(address)?|correo(electrónico)?",
    Role.NAME: f"{_WHO}?(full)?name|firstandlastname|nombre|姓名",
    Role.FIRST_NAME: f"{_WHO}?(first|given|fore)names?",
    Role.LAST_NAME: f"{_WHO}?(last|family|sur)name|apellidos?",
    Role.SCHOOL: "(school|campus)(name|id|code)?|escuela|学校",
    Role.CLASS: "(your|student)?(class|section|group|homeroom|classroom)(s|name|id|code)?|clase|grupo|班级",
    Role.FORM: "(test|key|exam)?(form|version|booklet)",
    Role.DATE: "(test|start|submission)?date(time|taken)?|timestamp|submitted(at|on)?"
    "|started(on|at)?|(start|submission)time",
    Role.ATTEMPT: "attempt(number|no)?",
    Role.STATE: "state|status",
    Role.TOTAL: r"(total|raw)?(score|points|marks?)|(total|sum)((outof|max)?\d+)?|总分",
    Role.OTHER: "no|nr|number|average|mean|percent(age|correct|score)?|grade|year|age|gender|sex|teacher"
    "|comments?|notes?|rank|dob|dateofbirth|time(taken|spent)?|duration|yeargroup|gradelevel"
    "|max(imum)?(points|marks|score)|remarks?|feedback|observations?|attendance|age(in)?(years|months)"
    r"|(section|part|paper)\w{1,3}(sub)?total|subtotal\w{0,2}",
}
_ASKING = re.compile("^(whati?s|(please)?(enter|type|write|select|choose))(?=your)")


def role_of(heading: str) -> Role:
    """A heading that is not a known one is taken for a question's."""
    if heading in ("%", "#") or ("%" in heading and re.fullmatch("total|score|marks?", keyword(heading))):
        return Role.OTHER
    word = _ASKING.sub("", keyword(heading))
    return next((role for role, pattern in _HEADINGS.items() if re.fullmatch(pattern, word)), Role.SCORE)


def question_key(name: str) -> str:
    """Equal for "Q3" and "Question 03"."""
    return question_number(name) or plain(name)


def form_name(text: str) -> str:
    """Equal for "b", "Form B" and "Key version B"."""
    name = re.sub(r"^((test|key|answer|form|version|booklet)[\s_]*)+(?=\w)", "", text, flags=re.IGNORECASE)
    return without_point_zero(name).upper()
