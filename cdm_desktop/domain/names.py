"""When two spellings are one name."""

import re
import unicodedata


def plain(name: str) -> str:
    """The name without regard to case, spaces or the way its accents are encoded."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def unaccented(text: str) -> str:
    """In small letters and without accents, as people type a name that they are looking for."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)).casefold()


def reading_order(text: str) -> str:
    """A sort key that puts 5A before 10A, and Émile among the Es."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), unaccented(text))
