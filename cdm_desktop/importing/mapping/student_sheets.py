"""A sheet for each student, with a row for each question."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cdm_desktop.importing.files.grid import Grid, Texts
from cdm_desktop.importing.mapping.arranged_grid import ArrangedGrid
from cdm_desktop.importing.mapping.column import Column
from cdm_desktop.importing.mapping.known_headings import part_of, role_of
from cdm_desktop.importing.mapping.roles import IDENTIFYING, Role

_SHEETS_COMPARED = 12
_is_an_id = re.compile(r"\S*\d{3}\S*").fullmatch


def as_student_sheet(grid: ArrangedGrid, book: Sequence[Grid]) -> ArrangedGrid | None:
    """Return the grid with columns for its one student, or None if its columns may be several students'."""
    top, labels = grid.header_row, _student(grid, grid.header_row)
    alike = [
        other for other in book[:_SHEETS_COMPARED] if other.cells[top : top + 1].tolist() == [grid.header]
    ]
    named = any(role_of(heading) in IDENTIFYING for heading in _labels_above(grid, top))
    if not (named or len(alike) > 1) or not _is_one_students(grid, alike):
        return None

    def student_columns(sheet: Grid) -> Texts:
        cells, own = np.full((len(sheet.cells), len(labels)), "", object), _student(sheet, top)
        cells[sheet.filled_rows[sheet.filled_rows > top]] = [own.get(label, "") for label in labels]
        return cells

    # One sheet cannot show which columns are the student's and which the question's, as several do.
    sheets = [
        np.hstack([each.cells, student_columns(each)])[each.filled_rows[each.filled_rows > top]]
        for each in alike or [grid]
    ]
    return replace(grid.extended(list(labels), student_columns(grid), 0), with_classmates=np.vstack(sheets))


def _is_one_students(grid: ArrangedGrid, alike: Sequence[Grid]) -> bool:
    """Return whether the columns that differ between the sheets hold one student's answers and scores."""
    own: list[Column] = grid.columns
    if len(alike) > 1:
        rows = slice(grid.header_row + 1, min(len(each.cells) for each in alike))
        differing = np.any([(each.cells[rows] != alike[0].cells[rows]).any(axis=0) for each in alike], axis=0)
        own = [column for column, differs in zip(own, differing, strict=True) if differs]
    unknown = [column for column in own if part_of(column.heading) is None]
    scored, lettered = (
        sum(getattr(column, kind) for column in unknown) for kind in ("has_scores", "has_letters")
    )
    known = any(part_of(column.heading) in (Role.SCORE, Role.ANSWER, Role.VERDICT) for column in own)
    return max(scored, lettered) < 2 and bool(known or scored or lettered)


def _student(sheet: Grid, top: int) -> dict[str, str]:
    """Return the details of a sheet's student by their headings: from above the table, or its own name."""
    labels = _labels_above(sheet, top)
    if _is_an_id(sheet.sheet) and not any(map(_is_an_id, labels.values())):
        return labels | {"ID": sheet.sheet}
    return labels if IDENTIFYING & {*map(role_of, labels)} else labels | {"Name": sheet.sheet}


def _labels_above(sheet: Grid, top: int) -> dict[str, str]:
    """Return what the rows above the headings say of the student, as in "Student: Ann Lee"."""
    labels = {}
    for row in sheet.cells[:top]:
        texts = [part.strip() for text in row for part in re.split("[:：]", text, maxsplit=1) if part.strip()]
        for label, value in zip(texts[::2], texts[1::2], strict=False):
            if role_of(label) in (*IDENTIFYING, Role.CLASS, Role.SCHOOL):
                labels[label] = value
    return labels
