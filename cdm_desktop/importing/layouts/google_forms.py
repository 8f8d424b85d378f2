"""Google Forms: the download has "text [Score]" with "1.00 / 1"; the linked sheet has only the answers."""

import re

from cdm_desktop.importing.layouts.layout import Claims, Layout, worded
from cdm_desktop.importing.mapping.arranged_grid import ArrangedGrid
from cdm_desktop.importing.mapping.expected import Expected
from cdm_desktop.importing.mapping.roles import ColumnRole, Role
from cdm_desktop.importing.vocabulary.cell_values import out_of
from cdm_desktop.importing.vocabulary.headings import keyword

_LABELLED = re.compile(r"(.*?)\s*\[([^\[\]]+)\]", re.DOTALL)
_POINTS = re.compile(r"(--|\d+[.,]\d\d) / \d+")


def _claims(grid: ArrangedGrid, _expected: Expected) -> Claims | None:
    header, claims = grid.header, Claims()
    labelled = {at: match for at, heading in enumerate(header) if (match := _LABELLED.fullmatch(heading))}
    # The word in brackets is in the teacher's language, so the cells show which one means "score".
    words = {"score"} | {
        keyword(match[2]) for at, match in labelled.items() if grid.columns[at].mostly(_POINTS.fullmatch)
    }
    if not (scored := {at: match[1] for at, match in labelled.items() if keyword(match[2]) in words}):
        return _linked_sheet(grid)
    for at, column in enumerate(grid.columns):
        if at not in labelled and column.mostly(_POINTS.fullmatch):
            claims[at] = ColumnRole(Role.TOTAL)
    for at, text in scored.items():
        claims[at] = ColumnRole(Role.OTHER)
        if points := max((out_of(cell)[1] or 0 for cell in grid.columns[at].cells if cell), default=1):
            name = worded(text, claims)
            claims[at] = ColumnRole(Role.SCORE, name, points, text)
            if free := [
                place for place, heading in enumerate(header) if heading == text and place not in claims
            ]:
                claims[min(free, key=lambda place: abs(place - at))] = ColumnRole(Role.ANSWER, name)
    return claims


def _linked_sheet(grid: ArrangedGrid) -> Claims | None:
    words = [keyword(heading) for heading in grid.header]
    if not {"timestamp", "date"} & {*words} or "score" not in words:
        return None
    if not any(out_of(cell)[1] for cell in grid.columns[words.index("score")].counts):
        return None
    return {
        at: ColumnRole(Role.ANSWER, column.heading, text=column.heading)
        for at, column in enumerate(grid.columns)
        if column.heading and not column.role and not column.has_addresses
    }


LAYOUT = Layout("Google Forms", _claims, skips=frozenset({"", "--"}))
