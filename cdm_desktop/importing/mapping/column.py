"""What a column's cells look like."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from cdm_desktop.importing.files.grid import error_problem
from cdm_desktop.importing.mapping.known_headings import role_of
from cdm_desktop.importing.mapping.roles import Role
from cdm_desktop.importing.vocabulary.cell_values import (
    are_fractions,
    holds_nothing,
    is_letters,
    is_score,
    number,
    out_of,
)
from cdm_desktop.importing.vocabulary.dates import is_date

_CODE = re.compile(r"[^\W\d]{0,12}[-/_.]?\d[\w/-]*(\.0+)?")


def _is_a_name(text: str) -> bool:
    # Vowels in Thai and Hindi are marks, which are not letters to a regular expression.
    words = re.split("[ ,.'’·-]+", text.rstrip("."))
    return len(words) <= 5 and all(unicodedata.category(sign)[0] in "LM" for word in words for sign in word)


@dataclass(frozen=True, eq=False)
class Column:
    heading: str
    cells: list[str]
    """The texts of its first rows or, if those are all empty, its distinct texts."""

    @cached_property
    def role(self) -> Role | None:
        """Return the role that the heading suggests, if it is a known one."""
        return role_of(self.heading)

    @cached_property
    def counts(self) -> Counter[str]:
        """Return how often each text comes, apart from blanks and codes for no score."""
        return Counter({text: n for text, n in Counter(self.cells).items() if not holds_nothing(text)})

    @cached_property
    def numbers(self) -> set[float]:
        return {value for text in self.counts if (value := number(out_of(text)[0])) == value}

    def mostly(self, test: Callable[[str], object]) -> bool:
        """Return whether it holds anything, and half or more of that passes the test."""
        left = self.counts.total() / 2
        failed = passed = 0
        for text, count in self.counts.items():
            if test(text):
                passed += count
            else:
                failed += count
            if passed >= left or failed > left:
                break
        return passed >= left > 0

    @cached_property
    def has_scores(self) -> bool:
        return self.mostly(lambda text: is_score(text) or error_problem(text)) or are_fractions(self.counts)

    @cached_property
    def has_letters(self) -> bool:
        return self.mostly(is_letters)

    @cached_property
    def has_dates(self) -> bool:
        return self.mostly(is_date)

    @cached_property
    def has_addresses(self) -> bool:
        return self.mostly(lambda text: "@" in text)

    @property
    def has_names(self) -> bool:
        return self.mostly(_is_a_name) and not self.has_letters and not self.has_scores

    @cached_property
    def has_codes(self) -> bool:
        """Return whether it has figures, or letters and figures, as IDs do. Marks of 0 and 1 are none."""
        return self.mostly(_CODE.fullmatch) and not self.has_dates and not self.is_right_or_wrong

    @cached_property
    def is_right_or_wrong(self) -> bool:
        return self.has_scores and self.mostly(lambda text: number(out_of(text)[0]) <= 1)

    @property
    def is_constant(self) -> bool:
        return bool(self.counts) and max(self.counts.values()) >= max(self.counts.total() * 7 / 8, 2)

    def is_rare(self, text: str) -> bool:
        return self.counts[text] <= 1 + self.counts.total() // 20

    @property
    def is_filled(self) -> bool:
        return self.counts.total() > len(self.cells) / 2

    @property
    def usual(self) -> str:
        return max(self.counts, key=self.counts.__getitem__, default="")

    @property
    def is_distinct(self) -> bool:
        """Return whether most of its cells differ from each other."""
        return len(self.counts) > self.counts.total() / 2
