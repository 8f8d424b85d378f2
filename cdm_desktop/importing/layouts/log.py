"""A row per answer, with a column each for the student, the question and the score."""

import re

from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.layouts.layout import Layout, by_heading
from cdm_desktop.importing.mapping.roles import IDENTIFYING, ColumnRole, Role
from cdm_desktop.importing.vocabulary.headings import QUESTION_WORD, keyword

# For each role, the headings that it may have, the likeliest first.
_HEADINGS = {
    Role.QUESTION: (f"{QUESTION_WORD}(id|number|no|code)", f"{QUESTION_WORD}(name)?|q"),
    Role.SCORE: (
        "(is|answered)?correct",
        "(item|question)?(score|points|marks?)(earned|awarded)?",
        "result|outcome",
    ),
    Role.ANSWER: ("(student|chosen|selected|user)?(answer|response|resp|choice)(text)?",),
    Role.KEY: ("key|(correct|right)(answer|response)",),
    Role.MAXIMUM: ("max(imum)?(score|points|marks?)?|pointspossible|possiblepoints|outof",),
    Role.TEXT: (f"{QUESTION_WORD}(text|title)",),
    Role.ATTEMPT: ("attempt(number|no)?", "order(id)?|sequence"),
}


def _columns(grid: Grid) -> list[ColumnRole] | None:
    words = [keyword(heading) for heading in grid.header]
    roles = [by_heading(heading).role for heading in grid.header]
    roles = [Role.OTHER if role in (Role.TOTAL, Role.STATE) else role for role in roles]
    for role, patterns in _HEADINGS.items():
        found = [at for pattern in patterns for at, word in enumerate(words) if re.fullmatch(pattern, word)]
        if found:
            roles[found[0]] = role
    if Role.QUESTION not in roles or not IDENTIFYING & {*roles} or not {Role.SCORE, Role.ANSWER} & {*roles}:
        return None
    if Role.SCORE in roles and "correct" in words[roles.index(Role.SCORE)]:
        roles = [Role.OTHER if role is Role.MAXIMUM else role for role in roles]
    return [ColumnRole(role) for role in roles]


LAYOUT = Layout("Log", _columns)
