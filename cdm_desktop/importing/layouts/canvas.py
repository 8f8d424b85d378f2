"""Canvas's Student Analysis: "88403: text" heads an answer, and the next column's heading is its maximum."""

import re

from cdm_desktop.importing.layouts.layout import Claims, Layout, headed, worded
from cdm_desktop.importing.mapping.arranged_grid import ArrangedGrid
from cdm_desktop.importing.mapping.expected import Expected
from cdm_desktop.importing.mapping.roles import ColumnRole, Role
from cdm_desktop.importing.vocabulary.cell_values import number

_QUESTION = re.compile(r"\d+:\s*(.*)", re.DOTALL)
_OWN = {"id": Role.STUDENT, "sectionid": Role.OTHER}


def _claims(grid: ArrangedGrid, _expected: Expected) -> Claims | None:
    header, claims = grid.header, headed(grid, _OWN)
    for at, heading in enumerate(header[:-1]):
        if (match := _QUESTION.fullmatch(heading)) and (points := number(header[at + 1])) >= 0:
            text = " ".join(match[1].split()) or heading
            name = worded(text, claims)
            asked = ColumnRole(Role.ANSWER, name), ColumnRole(Role.SCORE, name, points, text)
            claims[at], claims[at + 1] = asked if points else [ColumnRole(Role.OTHER)] * 2
    return claims if any(column.question for column in claims.values()) else None


LAYOUT = Layout("Canvas", _claims, scores_skips=True, has_penalties=True)
