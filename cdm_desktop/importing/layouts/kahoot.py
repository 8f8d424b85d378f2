"""Kahoot's sheet of raw data: a row per answer. Its points reward speed, so only right or wrong counts."""

import re

from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.layouts.layout import Layout
from cdm_desktop.importing.mapping.roles import ColumnRole, Role
from cdm_desktop.importing.vocabulary.headings import keyword

_ROLES = {
    "questionnumber": Role.QUESTION,
    "question": Role.TEXT,
    "correctanswers": Role.KEY,
    "player": Role.NAME,
    "playeridentifier": Role.ID,
    "answer": Role.ANSWER,
    "correctincorrect": Role.SCORE,
}
_UNMARKED = re.compile("poll|survey|slide|cloud|open.ended|brainstorm|scale", re.IGNORECASE)


def _columns(grid: Grid) -> list[ColumnRole] | None:
    roles = [_ROLES.get(keyword(heading), Role.OTHER) for heading in grid.header]
    return (
        [ColumnRole(role) for role in roles] if {Role.QUESTION, Role.NAME, Role.SCORE} <= {*roles} else None
    )


def _question_name(cell: str) -> str:
    """Return "Q3" for a cell such as "3 Quiz", and "" for a kind of question that is not marked."""
    match = re.match(r"\d+", cell)
    return "" if _UNMARKED.search(cell) else f"Q{match[0]}" if match else cell


LAYOUT = Layout("Kahoot", _columns, has_polls=True, question_name=_question_name)
