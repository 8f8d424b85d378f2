"""What each question is worth, and how easily it is guessed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cdm_desktop.domain.arrays import Floats, Integers
from cdm_desktop.domain.errors import InputError

NO_OPTIONS = 0
"""The number of options of an open question, or of one whose options are not known."""
ALLOWED_OPTIONS = (NO_OPTIONS, *range(2, 27))


@dataclass(frozen=True, eq=False)
class QuestionFormats:
    """Both arrays are (questions,), in the order of the scores' columns."""

    points: Floats
    options: Integers

    @classmethod
    def plain(cls, questions: int) -> QuestionFormats:
        """Return the formats of so many open questions of one mark each."""
        return cls(np.ones(questions), np.full(questions, NO_OPTIONS))

    @property
    def floors(self) -> Floats:
        """Return (questions,): the chance of a blind guess, or 0 where the options are not known."""
        return (self.options != NO_OPTIONS) / np.maximum(self.options, 1)

    def take(self, columns: Integers) -> QuestionFormats:
        return QuestionFormats(self.points[columns], self.options[columns])

    def without_options(self, questions: Sequence[str]) -> list[str]:
        """Return the names of the questions that have no known options, given the names of all."""
        return [name for name, own in zip(questions, self.options, strict=True) if own == NO_OPTIONS]


def checked_options(options: float, what: str) -> int:
    """Return a number of options that a user gave, or refuse it. `what` names it in the message."""
    if options not in ALLOWED_OPTIONS:
        raise InputError(
            f"{what} cannot be {options:g}. Give a whole number from 2 to {max(ALLOWED_OPTIONS)}, "
            f"or {NO_OPTIONS} for an open question."
        )
    return int(options)
