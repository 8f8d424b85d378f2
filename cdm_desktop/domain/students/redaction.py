"""Takes a child's ID, name and address out of text that people typed, such as comments and file names."""

import re
from collections.abc import Iterable

from cdm_desktop.domain.students.details import Students

REMOVED = "(removed)"
_SHORTEST_WORD = 4
"""A shorter ID may as well be a count in a sentence, so it is taken for the student only in quotes."""


class Redaction:
    def __init__(self, own: Students, others: Students) -> None:
        """`own` has a row for each way in which the child was recorded. What `others` go by too is spared."""
        self._words = {*own.ids, *own.names, *own.emails}.difference(
            [""], others.ids, others.names, others.emails
        )
        # Removing Li Na spares her classmates Na Li and Lina.
        self._spared = {
            each for name in map(str.casefold, set(others.names)) for each in (name, *name.split())
        }
        self._spared -= set(map(str.casefold, self._words))
        patterns = (
            rf"(?<![^\W_])(?:{_spellings(word)})(?![^\W_])"
            if len(word) >= _SHORTEST_WORD or not word.isascii()
            else f'(?<="){re.escape(word)}(?=")'
            for word in sorted(self._words, key=len, reverse=True)
        )
        self._mention = re.compile("|".join(patterns), re.IGNORECASE)

    def __call__(self, text: str) -> str:
        if not self._words:
            return text
        return self._mention.sub(
            lambda found: found[0] if found[0].casefold() in self._spared else REMOVED, text
        )

    def each(self, texts: Iterable[str]) -> tuple[str, ...]:
        return tuple(map(self, texts))

    def is_theirs(self, students: Students, row: int) -> bool:
        return not self._words.isdisjoint((students.ids[row], students.names[row]))


def _spellings(word: str) -> str:
    """A late student's file is often named after them, as "zoe_quill" or "Quill, Zoe"."""
    parts = re.split(r"[\s,]+", word)
    if len(parts) == 1 or not all(parts) or not any(map(str.isalpha, word)):
        return re.escape(word)
    orders = (parts[at:] + parts[:at] for at in range(len(parts)))
    return "|".join(r"[\s,._-]*".join(map(re.escape, order)) for order in orders)
