"""The roles that headings suggest."""

import re

from cdm_desktop.importing.mapping.roles import Role
from cdm_desktop.importing.vocabulary.headings import keyword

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
