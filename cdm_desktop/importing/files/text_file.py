"""CSV and its relatives."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO, TextIOWrapper
from itertools import chain, islice
from typing import IO

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.task import Task
from cdm_desktop.importing.files.dialects import FIXED_WIDTH, SEPARATORS, Dialect, dialect_of
from cdm_desktop.importing.files.encodings import encoding_of
from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.files.limits import MOST_CELLS, MOST_COLUMNS, MOST_ROWS, check_count
from cdm_desktop.importing.files.stacking import stacked

TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".dat")

_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)
_TOP_LINES = 300
_CHUNK_BYTES = 1 << 20
_MOST_LINE_CHARACTERS = 256 * MOST_COLUMNS
_LAST_ROWS = 20


def read_text_file(name: str, file: IO[bytes], task: Task, encoding: str | None = None) -> Grid:
    _check_size(name, file, task)
    file.seek(0)
    data = file.read()
    codec = encoding_of(name, data, encoding)
    try:
        grid = _grid(name, data, codec, task, may_be_cut=True)
    except UnicodeError as error:
        raise _unreadable(name) from error
    return grid if codec.startswith("utf") else replace(grid, encoding=codec)


def read_pasted_text(name: str, text: str, task: Task) -> Grid:
    # Spreadsheets copy with tabs, and leave the commas in their cells unquoted.
    return _grid(name, text.encode(errors="replace"), "utf_8", task, Dialect("\t") if "\t" in text else None)


def _grid(
    name: str, data: bytes, codec: str, task: Task, dialect: Dialect | None = None, may_be_cut: bool = False
) -> Grid:
    def report(_: int) -> None:
        task.report(f"Reading {name}", source.tell() / len(data))

    text = TextIOWrapper(source := BytesIO(data), codec)
    rest = _lines(name, text)
    top = list(islice(rest, _TOP_LINES))
    if top and (stated := _SEPARATOR_LINE.fullmatch(top[0])) and stated[1] not in '" ':
        # Excel hides this line, so it has no row number.
        dialect, top = Dialect(stated[1]), top[1:]
    dialect, lines = dialect or dialect_of(top), chain(top, rest)
    if dialect == FIXED_WIDTH:
        whole = ([line.rstrip("\n") if line.strip() else ""] for line in lines)
        return Grid(name, "", stacked(name, whole, report, tidy=str), fixed_width=True)
    rows = _rows(name, lines, dialect, may_be_cut)
    return Grid(name, "", stacked(name, _even(name, rows) if dialect.separator == " " else rows, report))


def _check_size(name: str, file: IO[bytes], task: Task) -> None:
    """Refuse too large a file before it is held in memory, by counting line ends and separators."""
    counts: Counter[str] = Counter()
    while chunk := file.read(_CHUNK_BYTES):
        task.check()
        counts.update({sign: chunk.count(sign.encode()) for sign in ("\n", "\r", "|", *SEPARATORS)})
        check_count(name, max(counts["\n"], counts["\r"]), MOST_ROWS, "rows")
        check_count(name, max(counts.values()), MOST_CELLS, "cells")


def _unreadable(name: str) -> InputError:
    return InputError(f'{name} is not a table that can be read. Save it as .xlsx or as "CSV UTF-8".')


def _lines(name: str, text: TextIOWrapper) -> Iterator[str]:
    while line := text.readline(_MOST_LINE_CHARACTERS):
        if "\0" in line:
            raise _unreadable(name)
        if len(line) == _MOST_LINE_CHARACTERS:
            check_count(name, len(line) + 1, _MOST_LINE_CHARACTERS, "characters in a row")
        # Files that were joined end to end keep their byte-order marks, and old ones an end-of-file mark.
        line = line.strip("\ufeff\x1a")
        # A table copied from a chat comes between code fences.
        yield "\n" if line.startswith("```") else line


def _rows(name: str, lines: Iterator[str], dialect: Dialect, may_be_cut: bool) -> Iterator[list[str]]:
    line = ""
    if dialect.separator == " ":
        tidy = ((line := raw).strip() if dialect.padded else (line := raw) for raw in lines)
    else:
        space_after_quote = re.compile(f'" +(?={re.escape(dialect.separator)}|$)')
        tidy = (space_after_quote.sub('"', raw) if '" ' in (line := raw) else raw for raw in lines)
    # Strict, or an unclosed quotation mark would swallow the students below it.
    reader = csv.reader(tidy, delimiter=dialect.separator, skipinitialspace=dialect.padded, strict=True)
    last: deque[list[str]] = deque(maxlen=_LAST_ROWS)
    count = 0
    try:
        for row in reader:
            count += 1
            last.append(row)
            yield row
    except csv.Error as error:
        raise InputError(
            f"{name}, row {count + 1:,} (in or before line {reader.line_num:,}): a quotation mark is "
            "unclosed or out of place. Close or remove it; if the file was cut short, export it again."
        ) from error
    if may_be_cut and not line.endswith("\n") and _stops_short(list(last)):
        raise InputError(
            f"{name} stops in the middle of row {count:,}, so it seems cut short. Export or copy it again; "
            "if it is whole, open it in Excel and save it."
        )


def _even(name: str, rows: Iterator[list[str]]) -> Iterator[list[str]]:
    """Yield rows that spaces divided. One of another length is refused, since its cells may have shifted."""
    widths: list[int] = []
    for number, row in enumerate(rows, 1):
        if row and len(widths) < 2:
            widths.append(len(row))
        elif row and len(row) != widths[1]:
            raise InputError(
                f"{name}, row {number:,}: spaces divide it into {len(row):,} cells, and the rows above into "
                f"{widths[1]:,}. Fill its empty cells and put names in quotation marks, or save it as CSV."
            )
        yield row


def _stops_short(rows: list[list[str]]) -> bool:
    """Return whether the last row alone is short. Words in a single cell are a footnote."""
    if len(rows) < 3 or not any(cell.strip() for cell in rows[-1]):
        return False
    *above, last = rows
    footnote = len(last) == 1 and " " in last[0].strip()
    return len(set(map(len, above))) == 1 and len(last) < len(above[0]) and not footnote
