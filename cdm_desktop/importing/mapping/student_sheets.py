"""A sheet for each student, with a row for each question."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.mapping.arranged_grid import ArrangedGrid
from cdm_desktop.importing.mapping.known_headings import part_of, role_of
from cdm_desktop.importing.mapping.roles import IDENTIFYING, Role

_SHEETS_COMPARED = 12
_is_an_id = re.compile(r"\S*\d{3}\S*").fullmatch


def as_student_sheet(grid: ArrangedGrid, book: Sequence[Grid]) -> ArrangedGrid | None:
    """Return the grid with columns for its one student, or None if its columns may be several students'."""
    labels = _labels_above(grid)
    named = any(role_of(heading) in IDENTIFYING for heading in labels)
    alike = [other.cells for other in book[:_SHEETS_COMPARED] if _has_header_of(other, grid)]
    if not (named or len(alike) > 1):
        return None
    body, varying = slice(grid.header_row + 1, None), set()
    for cells in alike:
        length = min(len(cells), len(grid.cells))
        differing = (cells[:length] != grid.cells[:length])[body].any(axis=0)
        varying.update(np.flatnonzero(differing).tolist())
    own = [column for at, column in enumerate(grid.columns) if at in varying or len(alike) < 2]
    scored = [column for column in own if column.has_scores]
    known = any(part_of(column.heading) in (Role.SCORE, Role.ANSWER, Role.VERDICT) for column in own)
    if sum(part_of(column.heading) is None for column in scored) > 1 or not (known or scored):
        return None
    shared = frozenset(range(len(grid.columns))) - varying if len(alike) > 1 else frozenset()
    if _is_an_id(grid.sheet) and not any(map(_is_an_id, labels.values())):
        labels["ID"] = grid.sheet
    elif not named:
        labels["Name"] = grid.sheet
    cells = np.full((len(grid.cells), len(labels)), "", object)
    cells[grid.body_rows] = list(labels.values())
    return replace(grid.extended(list(labels), cells, 0), shared=shared)


def _has_header_of(other: Grid, grid: ArrangedGrid) -> bool:
    return len(other.cells) > grid.header_row and other.cells[grid.header_row].tolist() == grid.header


def _labels_above(grid: ArrangedGrid) -> dict[str, str]:
    """Return what the rows above the headings say of the student, as in "Student: Ann Lee"."""
    labels = {}
    for row in grid.cells[: grid.header_row]:
        texts = [
            part.strip() for text in row for part in text.replace("：", ":").split(":", 1) if part.strip()
        ]
        for label, value in zip(texts[::2], texts[1::2], strict=False):
            if role_of(label) in (*IDENTIFYING, Role.CLASS, Role.SCHOOL):
                labels[label] = value
    return labels
