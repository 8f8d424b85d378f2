"""Many faults of one kind as one message."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from cdm_desktop.domain.errors import briefly, counted

_PARTICULARS = re.compile(r'"[^"]*"|[\d.]+')
_KINDS_IN_A_MESSAGE = 5


def by_kind[T](faults: Iterable[T], problem: Callable[[T], str]) -> list[list[T]]:
    """Return the faults in groups whose problems differ only in the texts and figures that they quote."""
    kinds: dict[str, list[T]] = defaultdict(list)
    for fault in faults:
        kinds[_PARTICULARS.sub("", problem(fault))].append(fault)
    return list(kinds.values())


def also_in(addresses: Sequence[str], *, incomplete: bool = False) -> str:
    """Return the sentence that follows a fault's message and gives the other cells like it, if any."""
    if not addresses:
        return ""
    count = f"{'at least ' if incomplete else ''}{counted(len(addresses), 'more cell')}"
    return f" The same goes for {count}: {briefly(addresses, 5)}."


def refusal_of(messages: Sequence[str]) -> str:
    """Return the first few messages, each on a line."""
    more = len(messages) - _KINDS_IN_A_MESSAGE
    rest = [f"And {counted(more, 'more fault')}."] if more > 0 else []
    return "\n".join([*messages[:_KINDS_IN_A_MESSAGE], *rest])
