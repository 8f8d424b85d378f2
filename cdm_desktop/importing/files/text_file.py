"""CSV and its relatives."""

import csv
import re
from collections import Counter, deque
from collections.abc import Callable, Iterator
from io import BytesIO, TextIOWrapper
from itertools import chain, islice
from typing import IO

import charset_normalizer

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.task import Task
from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.files.limits import MOST_CELLS, MOST_COLUMNS, MOST_ROWS, check_count
from cdm_desktop.importing.files.stacking import stacked

TEXT_SUFFIXES = (".csv", ".tsv", ".txt")

# Left to choose among all encodings, detectors take Western names for Central European ones.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]
_TWO_CHINESE_CHARACTERS = re.compile(rb"[\x81-\xfe]{4}")
_SEPARATORS = [",", ";", "\t"]
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)
_QUOTED_CELL = re.compile(r'(?<![^,;\s])(?:"[^"]*")+')
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 30, 2_000
_CHUNK_BYTES = 1 << 20
_MOST_LINE_CHARACTERS = 256 * MOST_COLUMNS
_LAST_ROWS = 20


def read_text_file(name: str, file: IO[bytes], task: Task) -> Grid:
    _check_size(name, file, task)
    file.seek(0)
    data = file.read()
    text = TextIOWrapper(source := BytesIO(data), _encoding(name, data))
    try:
        rows = _rows(name, _lines(name, text), may_be_cut=True)
        return _grid(name, rows, task, lambda: source.tell() / len(data))
    except UnicodeError as error:
        raise _unreadable(name) from error


def read_pasted_text(name: str, text: str, task: Task) -> Grid:
    lines = TextIOWrapper(source := BytesIO(data := text.encode(errors="replace")), "utf_8")
    # Spreadsheets copy with tabs, and leave the commas in their cells unquoted.
    rows = _rows(name, _lines(name, lines), separator="\t" if "\t" in text else "")
    return _grid(name, rows, task, lambda: source.tell() / len(data))


def _grid(name: str, rows: Iterator[list[str]], task: Task, share_done: Callable[[], float]) -> Grid:
    return Grid(name, "", stacked(name, rows, lambda _: task.report(f"Reading {name}", share_done())))


def _check_size(name: str, file: IO[bytes], task: Task) -> None:
    """Refuse too large a file before it is held in memory, by counting line ends and separators."""
    counts: Counter[str] = Counter()
    while chunk := file.read(_CHUNK_BYTES):
        task.check()
        counts.update({sign: chunk.count(sign.encode()) for sign in ("\n", "\r", *_SEPARATORS)})
        check_count(name, max(counts["\n"], counts["\r"]), MOST_ROWS, "rows")
        check_count(name, max(counts.values()), MOST_CELLS, "cells")


def _encoding(name: str, data: bytes) -> str:
    # The detector's own first choice would garble names. In a file of digits with a few names, the same
    # bytes are often valid in both Windows-1252 and GB18030, and it has too little prose to rank them:
    # Muñoz can come out as Mu駉z, and Chinese names as accents. So it only says which encodings fit, and the
    # tie is broken here: UTF-8 rarely fits by chance, and accented letters do not come four in a row.
    fitting = {
        encoding
        for match in charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=1)
        for encoding in match.could_be_from_charset
    }
    if "utf_8" not in fitting and "gb18030" in fitting and _TWO_CHINESE_CHARACTERS.search(data):
        return "gb18030"
    if not fitting:
        raise _unreadable(name)
    return min(fitting, key=_ENCODINGS.index)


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


def _rows(
    name: str, lines: Iterator[str], separator: str = "", may_be_cut: bool = False
) -> Iterator[list[str]]:
    top = list(islice(lines, 10 * _SAMPLE_LINES))
    if top and (stated := _SEPARATOR_LINE.fullmatch(top[0])) and stated[1] not in '" ':
        # Excel hides this line, so it has no row number.
        separator, top = stated[1], top[1:]
    separator = separator or _separator(top)
    space_after_quote = re.compile(f'" +(?={re.escape(separator)}|$)')
    line = ""
    tidy = (space_after_quote.sub('"', raw) if '" ' in (line := raw) else raw for raw in chain(top, lines))
    # Strict, or an unclosed quotation mark would swallow the students below it.
    reader = csv.reader(tidy, delimiter=separator, skipinitialspace=True, strict=True)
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


def _separator(lines: list[str]) -> str:
    import clevercsv  # here, since it is slow to load and the first window does not need it

    # Quoted cells are blanked, so that the sample cannot end inside one.
    unquoted = _QUOTED_CELL.sub("x", "".join(lines)).split("\n")
    sample = "\n".join([line[:_SAMPLE_CHARACTERS] for line in unquoted if line.strip()][:_SAMPLE_LINES])
    # Only the separator is taken: a detector can mistake the apostrophe in a name for the quote.
    dialect = clevercsv.Detector().detect(sample, delimiters=_SEPARATORS)
    return (dialect and dialect.delimiter) or ","


def _stops_short(rows: list[list[str]]) -> bool:
    """Return whether the last row alone is short. Words in a single cell are a footnote."""
    if len(rows) < 3 or not any(cell.strip() for cell in rows[-1]):
        return False
    *above, last = rows
    footnote = len(last) == 1 and " " in last[0].strip()
    return len(set(map(len, above))) == 1 and len(last) < len(above[0]) and not footnote
