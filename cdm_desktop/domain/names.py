"""When two spellings are one name."""

import unicodedata


def plain(name: str) -> str:
    """The name without regard to case, spaces or the way its accents are encoded."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())
