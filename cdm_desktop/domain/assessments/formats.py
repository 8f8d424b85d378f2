"""What each question is worth, and how easily it is guessed."""

from dataclasses import dataclass

import numpy as np

from cdm_desktop.domain.arrays import Floats, Integers

NO_OPTIONS = 0
"""The number of options of an open question, or of one whose options are not known."""


@dataclass(frozen=True, eq=False)
class QuestionFormats:
    """Both arrays are (questions,), in the order of the scores' columns."""

    points: Floats
    options: Integers

    @classmethod
    def plain(cls, questions: int) -> "QuestionFormats":
        """Return the formats of so many open questions of one mark each."""
        return cls(np.ones(questions), np.full(questions, NO_OPTIONS))

    def take(self, columns: Integers) -> "QuestionFormats":
        return QuestionFormats(self.points[columns], self.options[columns])
