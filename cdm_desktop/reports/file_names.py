"""Names typed by users, as file names that are safe and distinct on Windows and macOS."""

import re
import unicodedata
from collections.abc import Iterable

MOST_BYTES = 60
"""With a school's and a class's folder above it, a path stays inside Windows' 260 characters."""

# Beside what Windows forbids: control characters, and the marks that can reorder a name on screen.
_UNSAFE = re.compile('[<>:"/\\\\|?*\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]')
_DEVICE = re.compile(r"(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\..*)?", re.IGNORECASE)


def safe_name(text: str, unnamed: str = "Unnamed") -> str:
    name = " ".join(_UNSAFE.sub(" ", unicodedata.normalize("NFC", text)).split())
    # A leading dot hides a file, and the rest would make its name a formula in the index.
    name = _cut(name.lstrip(". ~$=+-@"), MOST_BYTES).rstrip(". ")
    return f"_{name}" if _DEVICE.fullmatch(name) else name or unnamed


def name_with_id(name: str, own_id: str) -> str:
    """Return a child's name and ID. A long name is cut, since a shortened ID could be another child's."""
    room = max(MOST_BYTES - len(own_id.encode(errors="ignore")) - 1, MOST_BYTES // 3)
    return own_id if name == own_id else f"{_cut(unicodedata.normalize('NFC', name), room)} {own_id}"


def distinct_names(texts: Iterable[str], unnamed: str = "Unnamed") -> list[str]:
    """Return safe names, numbered where they would otherwise differ only in case or accents."""
    names: dict[str, str] = {}
    repeats: dict[str, int] = {}
    for text in texts:
        name = stem = safe_name(text, unnamed)
        while _folded(name) in names:
            repeats[_folded(stem)] = repeats.get(_folded(stem), 1) + 1
            name = f"{stem} ({repeats[_folded(stem)]})"
        names[_folded(name)] = name
    return list(names.values())


def _cut(text: str, most_bytes: int) -> str:
    return text.encode(errors="ignore")[:most_bytes].decode(errors="ignore")


def _folded(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.upper().casefold())
    return "".join(letter for letter in letters if unicodedata.category(letter) not in ("Mn", "Cf"))
