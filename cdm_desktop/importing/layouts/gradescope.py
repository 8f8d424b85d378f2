"""Gradescope's scores for one assignment: "2.1: title (4.0 pts)" heads each question."""

import re

from cdm_desktop.importing.layouts.layout import Claims, Layout
from cdm_desktop.importing.mapping.arranged_grid import ArrangedGrid
from cdm_desktop.importing.mapping.expected import Expected
from cdm_desktop.importing.mapping.roles import ColumnRole, Role
from cdm_desktop.importing.vocabulary.cell_values import number
from cdm_desktop.importing.vocabulary.headings import keyword

_QUESTION = re.compile(
    r"(\d+(?:\.\d+)*)(?::\s*(.*?))?\s*\((\d+(?:[.,]\d+)?) pts?\)", re.IGNORECASE | re.DOTALL
)


def _claims(grid: ArrangedGrid, _expected: Expected) -> Claims | None:
    claims = {
        at: ColumnRole(Role.SCORE, f"Q{match[1]}", points, match[2] or "")
        for at, heading in enumerate(grid.header)
        if (match := _QUESTION.fullmatch(heading)) and (points := number(match[3]))
    }
    # A teacher may head a column "3 (2 pts)" too, and leave it empty for a skipped question.
    exported = any(":" in grid.header[at] for at in claims) or "submissionid" in map(keyword, grid.header)
    return claims if claims and exported else None


LAYOUT = Layout("Gradescope", _claims, scores_skips=True, has_penalties=True)
