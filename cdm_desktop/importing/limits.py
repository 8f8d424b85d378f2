"""How large a table may be. docs/limits.md states these."""

from cdm_desktop.domain.errors import InputError

MOST_BYTES = 1_000_000_000
"""Of a file, and of all that a zip or a workbook unpacks to."""
MOST_ROWS = 10_000_000
MOST_COLUMNS = 16_384
MOST_CELLS = 60_000_000
"""From A1 to the last row and column, over all of a file's sheets."""

_SPLIT = "Split it into several files."


def check_bytes(title: str, size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(f"{title} holds more than the limit of {MOST_BYTES // 10**6:,} MB. {_SPLIT}")


def check_shape(title: str, rows: int, columns: int, cells_before: int = 0) -> None:
    for count, most, noun in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (cells_before + rows * columns, MOST_CELLS, "cells"),
    ):
        if count > most:
            raise InputError(
                f"{title} reaches row {rows:,} and column {columns:,}, past the limit of {most:,} {noun}. "
                "Delete anything that stands far from the table, or split it into several files."
            )
