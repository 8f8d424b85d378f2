"""Merged cells, whose text a workbook keeps in the top left one alone."""

from typing import NamedTuple

from cdm_desktop.importing.files.grid import Grid, Texts


class Merge(NamedTuple):
    """A range of merged cells, given by its first and last rows and columns."""

    top: int
    left: int
    bottom: int
    right: int


def unmerge(cells: Texts, merges: list[Merge]) -> None:
    """Copy each merged cell's text down its rows, and make a header of two tiers one row, in place.

    Nothing is spread sideways, or a title would pass for the header.
    """
    height, width = cells.shape
    merges = [
        merge._replace(bottom=min(merge.bottom, height - 1))
        for merge in merges
        if merge.top < height and merge.left < width and cells[merge.top, merge.left]
    ]
    if not merges:
        return
    for top, left, bottom, _ in merges:
        cells[top : bottom + 1, left] = cells[top, left]
    header = Grid("", "", cells).header_row
    tall = [merge for merge in merges if merge.top <= header <= merge.bottom and merge.top < merge.bottom]
    groups = [merge for merge in merges if merge.left < merge.right and merge not in tall]
    if tall and any(merge.bottom == header for merge in groups):
        header = min(merge.bottom for merge in tall)
    for top, left, bottom, _ in tall:
        heading = cells[top, left]
        cells[top : bottom + 1, left] = ""
        cells[header, left] = heading
    # A title spans the columns that name the students too.
    first = next((at for at, heading in enumerate(cells[header]) if heading), 0)
    _qualify(cells, header, [merge for merge in groups if merge.bottom == header - 1 and merge.left > first])


def _qualify(cells: Texts, header: int, groups: list[Merge]) -> None:
    """Rename parts "a" and "b" that stand under both "Q1" and "Q2" as "Q1 a" to "Q2 b"."""
    parts = [part for group in groups for part in cells[header, group.left : group.right + 1] if part]
    if len(set(parts)) < len(parts):
        for top, left, _, right in groups:
            below = cells[header, left : right + 1]
            below[:] = [part and f"{cells[top, left]} {part}" for part in below]
        for top, left, _, _ in groups:
            cells[top, left] = ""
