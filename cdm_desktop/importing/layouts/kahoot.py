"""Kahoot's sheet of raw data: a row per answer. Its points reward speed, so only right or wrong counts."""

import re

from cdm_desktop.importing.layouts.layout import Claims, Layout, headed
from cdm_desktop.importing.mapping.arranged_grid import ArrangedGrid
from cdm_desktop.importing.mapping.expected import Expected
from cdm_desktop.importing.mapping.roles import ColumnRole, Role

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


def _claims(grid: ArrangedGrid, _expected: Expected) -> Claims | None:
    claims = headed(grid, _ROLES)
    if not {Role.QUESTION, Role.NAME, Role.SCORE} <= {column.role for column in claims.values()}:
        return None
    return dict.fromkeys(range(len(grid.header)), ColumnRole(Role.OTHER)) | claims


def _question_name(cell: str) -> str:
    """Return "Q3" for a cell such as "3 Quiz", and "" for a kind of question that is not marked."""
    match = re.match(r"\d+", cell)
    return "" if _UNMARKED.search(cell) else f"Q{match[0]}" if match else cell


LAYOUT = Layout("Kahoot", _claims, has_polls=True, question_name=_question_name)
