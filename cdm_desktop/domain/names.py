"""When two spellings are one name."""

import re
import unicodedata


def plain(name: str) -> str:
    """Return the name without regard to case, spaces or the way its accents are encoded."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def unaccented(text: str) -> str:
    """Return the text in small letters and without accents, as people type a name in a search."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)).casefold()


def reading_order(text: str) -> str:
    """Return a sort key that puts 5A before 10A, and Émile among the Es."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), unaccented(text))


def name_words(name: str) -> list[str]:
    """Return the parts of a person's name, without case, accents or apostrophes."""
    return re.findall(r"[^\s,.;\-–()]+", re.sub("['’`´]", "", unaccented(name)))


def name_key(name: str) -> str:
    """Return a text that is equal for "Lee, Ann" and "ann lee"."""
    return " ".join(sorted(name_words(name)))


def names_agree(one: str, other: str) -> bool:
    """Say whether two names may be one person's. Order, case, accents and a middle name do not count."""
    shorter, longer = sorted((name_words(one), name_words(other)), key=len)
    if not shorter or (len(shorter) > 1 and set(shorter) <= set(longer)):
        return True
    return "".join(shorter) in ("".join(longer[at:] + longer[:at]) for at in range(len(longer)))
