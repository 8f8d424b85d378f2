"""Excel's ways with text and paper, for both kinds of workbook."""

import re
from typing import Any
from unicodedata import east_asian_width

PAPER_CODES = {"A4": 9, "Letter": 1}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def put_text(cell: Any, text: str) -> None:
    cell.value = _NOT_IN_XML.sub(" ", text)
    cell.data_type = "s"  # or else text that starts with "=" becomes a formula


def footer_text(words: str) -> str:
    """Return words fit for a footer, where "&" starts a code and Excel takes at most 255 characters."""
    return " ".join(_NOT_IN_XML.sub(" ", words).split())[:100].replace("&", "&&")


def is_wide(letter: str) -> bool:
    """Say whether a character takes the width of two letters, as a Chinese one does."""
    return east_asian_width(letter) in "WF"
