"""What a column of responses holds, going by its heading."""

import re
from enum import Enum

from cdm_desktop.importing.names import keyword

_WHO = "(student|pupil|learner|candidate|examinee|participant|person|respondent|user)"


class Role(Enum):
    """Each value matches the keywords of the headings with that role. The first to match holds."""

    ID = f"({_WHO}|sis|external)?(id|identifier)(number)?|{_WHO}(number|no|code)|upn"
    STUDENT = f"{_WHO}s?"
    """IDs or names."""
    EMAIL = f"{_WHO}?email(address)?"
    NAME = f"{_WHO}?(full)?name"
    FIRST_NAME = f"{_WHO}?(first|given|fore)name"
    LAST_NAME = f"{_WHO}?(last|family|sur)name"
    SCHOOL = "(school|campus)(name|id|code)?"
    CLASS = "(class|section|group|homeroom|classroom)(name|id|code)?"
    FORM = "(test|key)?(form|version|booklet)"
    OTHER = (
        "no|nr|number|(total|raw)?(score|points|marks?)|total|sum|average|mean|percent(age|correct)?"
        "|grade|year|age|gender|sex|date|teacher|comments?|notes?"
    )
    QUESTION = ".*"


def role_of(heading: str) -> Role:
    if heading in ("%", "#"):
        return Role.OTHER
    return next(role for role in Role if re.fullmatch(role.value, keyword(heading)))
