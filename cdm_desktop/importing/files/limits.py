"""How large a table may be. docs/limits.md states these."""

from collections.abc import Sequence
from zipfile import ZipInfo

from cdm_desktop.domain.errors import InputError

MOST_BYTES = 1_000_000_000
"""The limit on a file, and on all that a zip or a workbook unpacks to."""
MOST_ROWS = 20_000_000
MOST_COLUMNS = 16_384
MOST_CELLS = 120_000_000
"""The limit on cells from A1 to the last row and column, over all of a file's tables."""
MOST_WORKBOOK_CELLS = 20_000_000
"""The limit on a workbook's cells is lower, since calamine holds a whole sheet, at some 70 bytes a cell."""

# Tables pack to a tenth or so; deflate's best, on one byte repeated, is about a thousandth.
_MOST_SWELLING, _HARMLESS_BYTES = 200, 50_000_000
_MOST_CELLS_PER_FILLED, _HARMLESS_CELLS = 100, 3_000_000


def check_count(title: str, count: int, most: int, noun: str) -> None:
    if count > most:
        raise InputError(
            f"{title} is past the limit of {most:,} {noun}. Remove what is not needed, or split it."
        )


def check_bytes(title: str, size: int) -> None:
    check_count(title, -(-size // 10**6), MOST_BYTES // 10**6, "MB")


def check_swelling(title: str, members: Sequence[ZipInfo]) -> None:
    """Refuse a zip that unpacks to too much, by its stated sizes, past which zipfile never reads."""
    unpacked = sum(member.file_size for member in members)
    check_bytes(f"{title}, once unpacked,", unpacked)
    if unpacked > max(_HARMLESS_BYTES, _MOST_SWELLING * sum(member.compress_size for member in members)):
        raise InputError(
            f"{title} unpacks to {unpacked // 10**6:,} MB, past the limit of {_MOST_SWELLING} times its "
            "size. Copy the table alone into a new file."
        )


def check_workbook_cells(name: str, count: int) -> None:
    if count > MOST_WORKBOOK_CELLS:
        raise InputError(
            f"{name} is past the limit of {MOST_WORKBOOK_CELLS:,} cells in a workbook. "
            "Save it as CSV, which may be larger."
        )


def is_almost_empty(rows: int, columns: int, filled: int) -> bool:
    return rows * columns > max(_HARMLESS_CELLS, _MOST_CELLS_PER_FILLED * filled)


def check_shape(title: str, rows: int, columns: int, filled: int) -> None:
    """Refuse a table that is too large, or that is almost empty but for a far-away cell.

    `filled` counts the cells that the file spells out. The empty ones between them take memory too.
    """
    if is_almost_empty(rows, columns, filled):
        raise InputError(
            f"{title} reaches row {rows:,} and column {columns:,} but is almost empty. Delete what stands "
            "far from the table (Ctrl+End goes there), or copy the table alone into a new file."
        )
    check_count(title, rows, MOST_ROWS, "rows")
    check_count(title, columns, MOST_COLUMNS, "columns")
    check_count(title, rows * columns, MOST_CELLS, "cells")
