"""Canvas's Student Analysis: "88403: text" heads an answer, and the next column's heading is its maximum."""

import re

from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.layouts.layout import Layout, by_heading, worded
from cdm_desktop.importing.mapping.roles import ColumnRole, Role
from cdm_desktop.importing.vocabulary.cell_values import number

_QUESTION = re.compile(r"\d+:\s*(.*)", re.DOTALL)
_OWN = {"id": Role.STUDENT, "sectionid": Role.OTHER}


def _columns(grid: Grid) -> list[ColumnRole] | None:
    header = grid.header
    columns = [by_heading(heading, _OWN) for heading in header]
    for at, heading in enumerate(header[:-1]):
        if (match := _QUESTION.fullmatch(heading)) and (points := number(header[at + 1])) > 0:
            text = " ".join(match[1].split()) or heading
            name = worded(text, columns)
            columns[at : at + 2] = ColumnRole(Role.ANSWER, name), ColumnRole(Role.SCORE, name, points, text)
    return columns if any(column.question for column in columns) else None


LAYOUT = Layout("Canvas", _columns, scores_skips=True, has_penalties=True)
