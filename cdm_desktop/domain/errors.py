"""Refused input, and the wording that its messages share."""

from collections.abc import Iterable, Mapping
from itertools import islice

from cdm_desktop.domain.notices import Remedy


class InputError(ValueError):
    """Input that cannot be used. The message names the file, the place and what to do.

    It names no option, argument or control: each door offers the `remedies` in its own way.
    """

    def __init__(self, message: str, remedies: Iterable[Remedy] = ()) -> None:
        super().__init__(message)
        self.remedies = tuple(dict.fromkeys(remedies))

    def naming(self, switches: Mapping[Remedy, str]) -> str:
        """Return the message, followed by a door's switch for each remedy that it has one for."""
        message, named = str(self), listed((switches[r] for r in self.remedies if r in switches), "or")
        if not named:
            return message
        # A remedy may be for any of several faults, which have a line each.
        return (
            f"{message}\nThis may need {named}."
            if "\n" in message
            else f"{message.removesuffix('.')} ({named})."
        )


def quoted(names: Iterable[str], most: int = 5, total: int | None = None) -> str:
    """Return names for a message: '"A", "B" and 3 more'. Given their `total`, only those shown are read."""
    return briefly((f'"{name}"' for name in names), most, total)


def briefly(names: Iterable[str], most: int = 3, total: int | None = None) -> str:
    """Return names for a message, unquoted: 'A, B, C and 3 more'."""
    rest = iter(names)
    shown = list(islice(rest, most))
    more = sum(1 for _ in rest) if total is None else total - len(shown)
    return listed([*shown, f"{more:,} more"] if more else shown)


def listed(parts: Iterable[str], conjunction: str = "and") -> str:
    """'A, B and C'."""
    *first, last = list(parts) or [""]
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def counted(number: int, noun: str, plural: str = "") -> str:
    """'1 student', '2,922 students'."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
