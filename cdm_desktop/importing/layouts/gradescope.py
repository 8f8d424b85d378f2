"""Gradescope's scores for one assignment: "2.1: title (4.0 pts)" heads each question."""

import re

from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.layouts.layout import Layout, by_heading
from cdm_desktop.importing.mapping.roles import ColumnRole, Role
from cdm_desktop.importing.vocabulary.cell_values import number

_QUESTION = re.compile(r"(\d+(?:\.\d+)*):\s*(.*?)\s*\((\d+(?:[.,]\d+)?) pts?\)", re.IGNORECASE | re.DOTALL)


def _column(heading: str) -> ColumnRole:
    if (match := _QUESTION.fullmatch(heading)) and (points := number(match[3])):
        return ColumnRole(Role.SCORE, f"Q{match[1]}", points, match[2])
    return by_heading(heading)


def _columns(grid: Grid) -> list[ColumnRole] | None:
    columns = [_column(heading) for heading in grid.header]
    return columns if any(column.question for column in columns) else None


LAYOUT = Layout("Gradescope", _columns, scores_skips=True, has_penalties=True)
