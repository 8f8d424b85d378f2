"""How a text file's lines are divided into cells, told from its first lines."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

SEPARATORS = (",", ";", "\t")

_SAMPLE_LINES, _SAMPLE_CHARACTERS = 30, 2_000
_QUOTED_CELL = re.compile(r'(?<![^,;|\s])(?:"[^"]*")+')
_QUOTED_HEADINGS = re.compile(r'"[^"]*"(?: "[^"]*")+\s*')
_MARK = re.compile(r"-?\d{1,3}(?:[.,]\d+)?|NA|[\w.*-]")
_COMMA_IN_NAME = re.compile(r"(?<=[^\W\d_]|\.), ?(?=[^\W\d_])")
_PADDING = re.compile(r"\S {2,}(?=\S)")
_CODES = re.compile(r"[\dA-Ea-eTF]{4}")
_STRING_OF_ANSWERS = re.compile(r"[\dA-E*?. -]{9,}")
_ID = re.compile(r"[A-Za-z]{0,3}[\d-]{1,12}")


@dataclass(frozen=True)
class Dialect:
    separator: str
    """The character between cells, which a fixed-width file lacks."""
    padded: bool = True
    """True if the spaces after a separator mean nothing."""


FIXED_WIDTH = Dialect("")


def dialect_of(top: Sequence[str]) -> Dialect:
    """Return the dialect of a file that starts with these lines. A single column has commas."""
    # As R's write.table writes, where two spaces have an empty cell between them.
    if top and _QUOTED_HEADINGS.fullmatch(top[0]):
        return Dialect(" ", padded=False)
    # Quoted cells are blanked, so that the sample cannot end inside one.
    unquoted = _QUOTED_CELL.sub("x", "".join(top)).split("\n")
    lines = [line for line in unquoted if line.strip()][:_SAMPLE_LINES]
    if _is_spaced(lines):
        return Dialect(" ")
    lines = [line[:_SAMPLE_CHARACTERS] for line in lines]
    return FIXED_WIDTH if _is_fixed_width(lines) else Dialect(_separator(lines))


def _is_spaced(lines: list[str]) -> bool:
    """Return whether all lines have equally many words, and end in marks. The header may be one short."""
    if len(lines) < 2 or any(sign in line for line in lines for sign in ";\t|"):
        return False
    header, *body = (line.split() for line in lines)
    width = len(body[0])
    return (
        width >= 3
        and width - len(header) in (0, 1)
        and all(len(row) == width and all(map(_MARK.fullmatch, row[-3:])) for row in body)
    )


def _is_fixed_width(lines: list[str]) -> bool:
    """Return whether most lines have no separator, and start a field at the same place."""

    def most(found: Iterable[object]) -> bool:
        return 2 * sum(map(bool, found)) > len(lines)

    def lined_up(places: Iterable[int]) -> bool:
        return 2 * max(Counter(places).values(), default=0) > len(lines)

    if most(re.search(r"[,;\t|]", _COMMA_IN_NAME.sub("", line)) for line in lines):
        return False
    if lined_up(gap.end() for line in lines for gap in _PADDING.finditer(line)):
        return most(map(_CODES.search, lines))
    # With no padding to go by, a comma is a separator, and a short code is an ID or a key.
    records = [line for line in lines if "," not in line and not _ID.fullmatch(line.strip())]
    strings = [string for line in records for string in _STRING_OF_ANSWERS.finditer(line)]
    return len(lines) > 2 and any(lined_up(string.span()[end] for string in strings) for end in (0, 1))


def _separator(lines: list[str]) -> str:
    import clevercsv  # here, since it is slow to load and the first window does not need it

    def in_all(sign: str) -> bool:
        return all(sign in line for line in lines)

    separators = list(SEPARATORS)
    # A bar also parts the skills in one cell, but then the header has none.
    barred = 2 * sum("|" in line for line in lines) > len(lines) and lines[-1].count("|") > 1
    if in_all("|") or (barred and not any(map(in_all, SEPARATORS))):
        separators.append("|")
    # Only the separator is taken: a detector can mistake the apostrophe in a name for the quote.
    dialect = clevercsv.Detector().detect("\n".join(lines), delimiters=separators)
    return (dialect and dialect.delimiter) or ","
