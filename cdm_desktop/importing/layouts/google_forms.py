"""Google Forms: the download has "text [Score]" with "1.00 / 1"; the linked sheet has only the answers."""

import re

from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.layouts.layout import Layout, by_heading, sample, worded
from cdm_desktop.importing.mapping.known_headings import role_of
from cdm_desktop.importing.mapping.roles import ColumnRole, Role
from cdm_desktop.importing.vocabulary.cell_values import out_of
from cdm_desktop.importing.vocabulary.headings import keyword

_SCORE = re.compile(r"(.*?)\s*\[(score|puntuación|punktzahl|得分)\]", re.IGNORECASE | re.DOTALL)


def _columns(grid: Grid) -> list[ColumnRole] | None:
    header = grid.header
    columns = [by_heading(heading) for heading in header]
    scored = {at: match[1] for at, heading in enumerate(header) if (match := _SCORE.fullmatch(heading))}
    if not scored:
        return _linked_sheet(grid, columns)
    for at, text in scored.items():
        columns[at] = ColumnRole(Role.OTHER)
        if points := max((out_of(cell)[1] or 0 for cell in sample(grid, at)), default=1):
            name = worded(text, columns)
            columns[at] = ColumnRole(Role.SCORE, name, points, text)
            answers = [place for place, heading in enumerate(header) if heading == text]
            if free := [place for place in answers if not columns[place].question]:
                columns[min(free, key=lambda place: abs(place - at))] = ColumnRole(Role.ANSWER, name)
    return columns


def _linked_sheet(grid: Grid, columns: list[ColumnRole]) -> list[ColumnRole] | None:
    words = [keyword(heading) for heading in grid.header]
    if not {"timestamp", "date"} & {*words} or "score" not in words:
        return None
    if not any(out_of(cell)[1] for cell in sample(grid, words.index("score"))):
        return None
    return [
        ColumnRole(Role.ANSWER, heading, text=heading)
        if heading and role_of(heading) is Role.SCORE
        else column
        for heading, column in zip(grid.header, columns, strict=True)
    ]


LAYOUT = Layout("Google Forms", _columns, skips=frozenset({"", "--"}))
