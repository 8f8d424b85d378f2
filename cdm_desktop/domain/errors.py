"""Refused input, and the wording that its messages share."""

from collections.abc import Iterable


class InputError(ValueError):
    """Input that cannot be used. The message names the file, the place and the remedy."""


def quoted(names: Iterable[str], most: int = 5) -> str:
    """Names for a message: '"A", "B" and 3 more'."""
    return briefly((f'"{name}"' for name in names), most)


def briefly(names: Iterable[str], most: int = 3) -> str:
    """'A, B, C and 3 more'."""
    everything = list(names)
    shown = everything[:most]
    if len(everything) > most:
        shown.append(f"{len(everything) - most:,} more")
    return listed(shown)


def listed(parts: Iterable[str], conjunction: str = "and") -> str:
    """'A, B and C'."""
    *first, last = list(parts) or [""]
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def counted(number: int, noun: str, plural: str = "") -> str:
    """'1 student', '2,922 students'."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
