"""CSV and its relatives."""

import csv
import io
from itertools import islice

import charset_normalizer
import clevercsv
import numpy as np

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.progress import Task
from cdm_desktop.importing.grid import Grid, as_cells

TEXT_SUFFIXES = (".csv", ".tsv", ".txt")

# Left to choose among all encodings, detectors take Western names for Central European ones.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]
_SEPARATORS = [",", ";", "\t"]
_SAMPLE_LINES = 30
_BLOCK_ROWS = 2_000


def read_text_file(name: str, data: bytes, task: Task) -> list[Grid]:
    matches = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=1)
    # Names full of accents can look tidier to the detector as Chinese, but UTF-8 is rarely valid by chance.
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None or "\0" in (text := str(match)):
        raise InputError(f'{name} is not a table that can be read. Save it as .xlsx or as "CSV UTF-8".')
    return [read_text(name, text, task)]


def read_text(name: str, text: str, task: Task) -> Grid:
    lines = io.StringIO(text, newline=None)
    # Only the separator is taken: a detector can mistake the apostrophe in a name for the quote.
    dialect = clevercsv.Detector().detect("".join(islice(lines, _SAMPLE_LINES)), delimiters=_SEPARATORS)
    lines.seek(0)
    separator = (dialect and dialect.delimiter) or ","
    # Strict, or an unclosed quotation mark would swallow the students below it.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    blocks = []
    try:
        while rows := list(islice(reader, _BLOCK_ROWS)):
            blocks.append(as_cells(rows))
            task.report(f"Reading {name}", lines.tell() / len(text))
    except csv.Error as error:
        raise InputError(
            f"{name}, in or before line {reader.line_num:,}: a quotation mark is unclosed or out of place. "
            "Close or remove it."
        ) from error
    width = max((block.shape[1] for block in blocks), default=0)
    cells = np.empty((sum(map(len, blocks)), width), object)
    for number, block in enumerate(blocks):
        part = cells[number * _BLOCK_ROWS :][: len(block)]
        part[:, : block.shape[1]], part[:, block.shape[1] :] = block, ""
    return Grid(name, "", cells)
