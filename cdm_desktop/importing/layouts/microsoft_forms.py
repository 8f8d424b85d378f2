"""Microsoft Forms: "text", "Points - text" and "Feedback - text" for each question."""

import re

from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.layouts.layout import Layout, by_heading, sample, worded
from cdm_desktop.importing.mapping.roles import IDENTIFYING, ColumnRole, Role

_POINTS = re.compile(r"(?:points|puntos|punkte)\s*[-–:]\s*(.+)", re.IGNORECASE | re.DOTALL)
_OWN = {"id": Role.ATTEMPT}


def _columns(grid: Grid) -> list[ColumnRole] | None:
    header = grid.header
    scored = {at: match[1] for at, heading in enumerate(header) if (match := _POINTS.fullmatch(heading))}
    if not scored:
        return None
    columns = [by_heading(heading, _OWN) for heading in header]
    for at, text in scored.items():
        points = set(sample(grid, at))
        asks_who = by_heading(text).role in {*IDENTIFYING, Role.CLASS, Role.SCHOOL} and points <= {"0"}
        answers = [place for place, heading in enumerate(header) if heading == text]
        answer = min(answers, key=lambda place: abs(place - at), default=None)
        if points and not asks_who:
            name = worded(text, columns)
            columns[at] = ColumnRole(Role.SCORE, name, text=text)
            if answer is not None:
                columns[answer] = ColumnRole(Role.ANSWER, name)
        elif answer is not None:
            columns[answer] = by_heading(text)
    return columns


LAYOUT = Layout("Microsoft Forms", _columns, skips=frozenset({""}), hides_maxima=True)
