"""A workbook's value as text: never rounded as the sheet may show it, but with its zeros or per cent sign."""

import re
from datetime import datetime, time

from python_calamine import CellError

PERCENT = "0%"

_LITERAL = r'"[^"]*"|\\.'
_ID_FORMAT = re.compile(r'(?:(?:"[\w/-]*"|\\[\w/-]|-)*0)+')
_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[-+]\d+)?", re.ASCII)


def cell_text(value: object) -> str:
    if isinstance(value, float):
        # Excel shows 15 digits, and ID 1042 is not "1042.0".
        return f"{value:.0f}" if value.is_integer() else f"{value:.15g}"
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if isinstance(value, time):
        return value.isoformat("seconds")
    return str(value)


def significant_format(code: str) -> str:
    """Return PERCENT, an ID's pattern such as 000000 or "S"0000, or "" for a format that only decorates."""
    positive = code.split(";")[0]
    if "%" in re.sub(_LITERAL, "", positive):
        return PERCENT
    return positive if positive != "0" and _ID_FORMAT.fullmatch(positive) else ""


def formatted(text: str, code: str) -> str:
    """Return a cell's text as shown by `code`, which is a result of `significant_format`."""
    if code == PERCENT:
        return f"{float(text) * 100:.14g}%" if _NUMBER.fullmatch(text) else text
    if not text.isdecimal():
        return text
    parts = re.findall(f"{_LITERAL}|.", code)
    places = parts.count("0")
    padded = text.zfill(places)
    surplus = len(padded) - places
    digits = iter([padded[: surplus + 1], *padded[surplus + 1 :]])
    return "".join(next(digits) if part == "0" else part.strip('"\\') for part in parts)
