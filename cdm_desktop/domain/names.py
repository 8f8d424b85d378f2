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


def _words(name: str) -> list[str]:
    """The parts of a person's name, without case, accents or apostrophes."""
    return re.findall(r"[^\s,.;\-–()]+", re.sub("['’`´]", "", unaccented(name)))


def name_key(name: str) -> str:
    """Equal for "Lee, Ann" and "ann lee"."""
    return " ".join(sorted(_words(name)))


def names_agree(one: str, other: str) -> bool:
    """Of two people's names. Order, case, accents and a middle name make no difference."""
    shorter, longer = sorted((_words(one), _words(other)), key=len)
    if not shorter or (len(shorter) > 1 and set(shorter) <= set(longer)):
        return True
    return "".join(shorter) in ("".join(longer[at:] + longer[:at]) for at in range(len(longer)))
