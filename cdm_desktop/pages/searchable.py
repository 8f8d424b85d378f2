"""Corrects the table by which a PDF's reader turns glyphs back into text.

Qt names each glyph by the first character that has it. So a space reads as a tab, some Chinese characters
as look-alike radicals and Arabic letters as their joined forms, and a search for a name finds nothing.
"""

import re
import unicodedata

_TABLE = re.compile(rb"beginbfrange\n.*?endbfrange", re.DOTALL)
_LISTED = re.compile(rb"(?<=\[)[^]]*|(<[0-9A-F]{4}>) \1 <[0-9A-F]{4}>")
_CODE = re.compile(rb"<([0-9A-F]{4})>")
_LOOK_ALIKE = re.compile("[\u2f00-\u2fd5\ufb50-\ufefc]")


def searchable(pdf: bytes) -> bytes:
    """Return the PDF with its table corrected. Its length is the same, so the file's offsets still hold."""
    return _TABLE.sub(lambda table: _LISTED.sub(_entry, table[0]), pdf)


def _entry(entry: re.Match[bytes]) -> bytes:
    """Return a corrected entry, which is a list of characters, or a glyph twice and then its character."""
    glyphs = 2 * len(entry[1] or b"")
    return entry[0][:glyphs] + _CODE.sub(_meant, entry[0][glyphs:])


def _meant(code: re.Match[bytes]) -> bytes:
    letter = chr(int(code[1], 16)).replace("\t", " ")
    usual = unicodedata.normalize("NFKC", letter) if _LOOK_ALIKE.match(letter) else letter
    return b"<%04X>" % ord(usual if len(usual) == 1 else letter)
