"""Microsoft Forms: "text", "Points - text" and "Feedback - text" for each question."""

import re

from cdm_desktop.importing.layouts.layout import Claims, Layout, headed, worded
from cdm_desktop.importing.mapping.arranged_grid import ArrangedGrid
from cdm_desktop.importing.mapping.expected import Expected
from cdm_desktop.importing.mapping.known_headings import role_of
from cdm_desktop.importing.mapping.roles import IDENTIFYING, ColumnRole, Role

_POINTS = re.compile(r"(?:points|puntos|pontos|punkte)\s*[-–:]\s*(.+)", re.IGNORECASE | re.DOTALL)
_OWN = {"id": Role.ATTEMPT}


def _claims(grid: ArrangedGrid, _expected: Expected) -> Claims | None:
    header = grid.header
    scored = {at: match[1] for at, heading in enumerate(header) if (match := _POINTS.fullmatch(heading))}
    if not scored:
        return None
    claims = headed(grid, _OWN)
    for at, text in scored.items():
        points = {*grid.columns[at].cells} - {""}
        asks_who = role_of(text) in {*IDENTIFYING, Role.CLASS, Role.SCHOOL} and points <= {"0"}
        claims[at] = ColumnRole(Role.OTHER)
        if points and not asks_who:
            name = worded(text, claims)
            claims[at] = ColumnRole(Role.SCORE, name, text=text)
            if answers := [place for place, heading in enumerate(header) if heading == text]:
                claims[min(answers, key=lambda place: abs(place - at))] = ColumnRole(Role.ANSWER, name)
    return claims


LAYOUT = Layout("Microsoft Forms", _claims, skips=frozenset({""}), hides_maxima=True)
