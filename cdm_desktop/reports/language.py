"""One language's phrases, and how their blanks are filled in."""

import datetime
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from cdm_desktop.analysis.evidence import MOST_NAMED

Phrases = Mapping[str, str | tuple[str, ...]]
"""A phrase that counts something may have a form for each kind of number."""

BLANK = re.compile(r"\{([^{}]*)\}")
_SEVERAL = 2


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    """The name of its file."""
    names: tuple[str, ...]
    right_to_left: bool
    plural: Callable[[int], int]
    decimal_mark: str
    months: tuple[str, ...]
    states: tuple[str, ...]
    phrases: Phrases
    before: tuple[tuple[re.Pattern[str], Phrases], ...]
    """Phrases that replace the usual ones where a list's last word starts with the pattern."""

    @property
    def name(self) -> str:
        return self.names[0]

    def say(self, key: str, count: float = 0, **values: object) -> str:
        return self._filled(self.phrases[key], count, values)

    def number(self, value: float) -> str:
        return f"{value:g}".replace(".", self.decimal_mark)

    def date(self, day: datetime.date) -> str:
        return self.say("date", day=day.day, month=self.months[day.month - 1], year=day.year)

    def skills(self, names: Sequence[str]) -> str:
        """Return the first few names in quotation marks, and how many more there are."""
        named = names if len(names) == MOST_NAMED + 1 else names[:MOST_NAMED]
        parts = [self.say("quoted", skill=name) for name in named]
        if rest := len(names) - len(named):
            parts.append(self.say("other_skills", rest))
        *first, last = parts
        if not first:
            return last
        word = re.sub(r"^\W+", "", last)
        special = (own["and"] for start, own in self.before if "and" in own and start.match(word))
        values = {"first": self.say("comma").join(first), "last": last}
        return self._filled(next(special, self.phrases["and"]), 0, values)

    def sentences(self, *parts: str) -> str:
        return self.say("between_sentences").join(filter(None, parts))

    def apart(self, text: str) -> str:
        """Return the text with a direction mark if it runs the other way, lest a number be drawn into it."""
        mark, others = ("\u200f", {"L"}) if self.right_to_left else ("\u200e", {"R", "AL"})
        return text if others.isdisjoint(map(unicodedata.bidirectional, text)) else text + mark

    def _filled(self, phrase: str | tuple[str, ...], count: float, values: Mapping[str, object]) -> str:
        # Rules for plurals take whole numbers only. A fraction reads as several do.
        kind = self.plural(_SEVERAL if count % 1 else int(count))
        form = phrase if isinstance(phrase, str) else phrase[min(kind, len(phrase) - 1)]
        known = {**values, "count": self.number(count)}
        return BLANK.sub(lambda blank: self.apart(str(known[blank[1]])), form)
