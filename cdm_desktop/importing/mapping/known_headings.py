"""The roles that headings suggest."""

import re
from functools import lru_cache

from cdm_desktop.importing.mapping.roles import Role
from cdm_desktop.importing.vocabulary.headings import QUESTION_WORD, keyword

_WHO = "(?:(student|pupil|learner|candidate|examinee|participant|person|respondent|user|player|child|your)s?)"
_HEADINGS = {
    Role.ID: f"({_WHO}|sis|external|orgdefined|sisuser|anonstudent|custom)?(id|identifier)(number|no)?"
    f"|s?id|upn|({_WHO}|roll|admission|registration|reg)(number|no|code)",
    # A second number gives way to the school's own ID.
    Role.STUDENT: f"{_WHO}|(local|state|district|zipgrade)(student)?id",
    Role.EMAIL: f"{_WHO}?email(address)?",
    Role.NAME: f"{_WHO}?(full)?name(lastfirst|firstlast)?|firstandlastname|nameof(the)?{_WHO}",
    Role.FIRST_NAME: f"{_WHO}?(first|given|fore)names?|first",
    Role.LAST_NAME: f"{_WHO}?(last|family|sur)name|last",
    Role.SCHOOL: "(school|campus)(name|id|code)?",
    Role.CLASS: "(your|student)?(class|section|group|homeroom|classroom)(s|es|names?|id|code)?",
    Role.FORM: "(test|key|exam)?(form|version|booklet)(code)?|(exam|paper|question)set",
    Role.DATE: "(test|exam|start|submission)?date(time|taken|sat|oftest)?|timestamp|submitted(at|on)?"
    "|started(on|at)?|(start|submission)time|attemptstart|(answered|created|attempted)(at|on)",
    Role.ATTEMPT: "attempt(number|no)?",
    Role.STATE: "state|status|attendance|absent",
    Role.TOTAL: r"(raw|final|overall)?(score|points|marks?)(outof\d+)?|(number(of)?|num|no)correct"
    r"|(total|sum)(score|points|marks?|correct)?((outof|max)\d+|[5-9]|\d\d+)?|correct|raw"
    "|percent(age)?(correct|score)?",
    Role.OTHER: "no|nr|number|average|mean|grade|year|age|gender|sex"
    "|(fe)?male|teacher|middle(name|initial)|courseid|sourcefile"
    "|comments?|notes?|rank|dob|dateofbirth|time(taken|spent)?|duration|yeargroup|gradelevel"
    "|max(imum)?(points|marks|score)|remarks?|feedback|observations?|age(in)?(years|months)"
    r"|(section|part|paper)\w{1,3}(sub)?total|subtotal\w{0,2}|total[1-4]|pass(ed|fail)?|send?|eal|ell|fsm|iep|numquestions|(quiz|test)name",
}
_OF_QUESTION = f"(?:{QUESTION_WORD}|q)"
_PARTS = {
    Role.QUESTION: f"{_OF_QUESTION}(id|identifier|number|no|code|name)?",
    Role.VERDICT: "(is|was|answered)?correct(incorrect)?|result|outcome",
    Role.MANUAL_SCORE: "manual(score|points|marks?)",
    Role.SCORE: f"({_OF_QUESTION}|auto|earned)?(score|points|pts|marks?)(earned|awarded|received)?",
    Role.ANSWER: f"(student|chosen|selected|user|raw|{_OF_QUESTION})?"
    "(answer|response|resp|choice|options?)(text)?",
    Role.KEY: "key|(correct|right)(answer|response|option)",
    Role.MAXIMUM: "max(imum)?(score|points|marks?)?|pointspossible|possiblepoints|outof",
    Role.TEXT: f"{_OF_QUESTION}(text|title)",
    Role.ATTEMPT: "attempt(number|no)?|order(id)?|sequence",
    Role.OTHER: f"{_OF_QUESTION}?(type|status|feedback|difficulty|comments?|time(taken|spent)?seconds)",
}
_ASKING = re.compile("^(whati?s|(please)?(enter|type|write|select|choose))(?=your)")


@lru_cache(maxsize=4096)
def role_of(heading: str) -> Role | None:
    """Return what a heading says of the student or their whole paper, if it is a known one."""
    if heading in ("%", "#") or (
        "%" in heading and re.fullmatch("total|score|marks?|correct", keyword(heading))
    ):
        return Role.OTHER if heading == "#" else Role.TOTAL
    word = _ASKING.sub("", keyword(re.sub(r"/\s*(?=\d)", "out of", heading)))
    return next((role for role, pattern in _HEADINGS.items() if re.fullmatch(pattern, word)), None)


@lru_cache(maxsize=4096)
def part_of(heading: str) -> Role | None:
    """Return what a heading says of one answer, in a log or in a question's block of columns."""
    word = keyword(heading)
    return next((role for role, pattern in _PARTS.items() if re.fullmatch(pattern, word)), None)


def names_a_question(text: str) -> bool:
    """Return whether a text begins as "Q3" or "Item 3" does."""
    return bool(re.match(rf"{_OF_QUESTION}\d", keyword(text)))


def heads_questions(heading: str) -> bool:
    return bool(re.fullmatch(f"{QUESTION_WORD}(s|no|number|id|identifier)?", keyword(heading)))
