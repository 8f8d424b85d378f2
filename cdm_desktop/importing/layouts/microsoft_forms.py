"""Microsoft Forms: "text", "Points - text" and "Feedback - text" for each question."""

import re

from cdm_desktop.importing.layouts.layout import Claims, Layout, headed, worded
from cdm_desktop.importing.mapping.arranged_grid import ArrangedGrid
from cdm_desktop.importing.mapping.expected import Expected
from cdm_desktop.importing.mapping.known_headings import role_of
from cdm_desktop.importing.mapping.roles import IDENTIFYING, ColumnRole, Role
from cdm_desktop.importing.vocabulary.headings import keyword

_LABELLED = re.compile(r"([^\W\d][\w ]*?)\s*[-–:]\s*(.+)", re.DOTALL)
_OWN = {"id": Role.ATTEMPT}


def _claims(grid: ArrangedGrid, _expected: Expected) -> Claims | None:
    header = grid.header
    labelled = {at: match for at, heading in enumerate(header) if (match := _LABELLED.fullmatch(heading))}
    # In any language, the points come between an answer and its feedback, and both repeat its heading.
    words = {"points"} | {
        keyword(match[1])
        for at, match in labelled.items()
        if at + 1 in labelled and header[at - 1] == match[2] == labelled[at + 1][2]
        if grid.columns[at].has_scores and not grid.columns[at + 1].has_scores
    }
    if not (scored := {at: match[2] for at, match in labelled.items() if keyword(match[1]) in words}):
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
