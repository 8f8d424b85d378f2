"""Students with the same answers are merged into response patterns, in an order that the answers decide."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats, Integers

NOT_GIVEN = -1.0


@dataclass(frozen=True, eq=False)
class ResponsePatterns:
    scores: Floats
    """(patterns, questions), float32: the score from 0 to 1, or NOT_GIVEN where there is no answer."""
    frequencies: Floats
    """(patterns,): how many students gave each pattern."""
    of_student: Integers
    """(students,): each student's pattern."""

    @property
    def given(self) -> Flags:
        return self.scores != NOT_GIVEN

    @cached_property
    def totals(self) -> Floats:
        """Return (2, questions): the points earned, and the number of students who were asked."""
        return np.array(
            [np.einsum("i,ij->j", self.frequencies, part) for part in (self.scores.clip(0), self.given)]
        )

    @property
    def partial_credit(self) -> Floats:
        """Return (questions,): x (1 - x), summed over the students' scores x."""
        earned = self.scores.clip(0)
        return self.frequencies @ (earned * (1 - earned))

    def thinned(self, share: float) -> ResponsePatterns:
        """Return the patterns of this share of the students, taken at even steps along the shuffled order."""
        if share >= 1:
            return self
        frequencies = np.diff(np.floor(np.cumsum(self.frequencies) * share), prepend=0)
        return ResponsePatterns(
            self.scores[frequencies > 0], frequencies[frequencies > 0], self.of_student[:0]
        )

    @cached_property
    def absent(self) -> Flags:
        """Return (patterns,): marks the pattern with no answer at all, if there is one."""
        absent = self.scores[:, 0] == NOT_GIVEN
        absent[absent] = (self.scores[absent] == NOT_GIVEN).all(axis=1)
        return absent

    def present(self) -> ResponsePatterns:
        """Return the patterns that have an answer, so that an absent student cannot change a fit."""
        if not self.absent.any():
            return self
        return ResponsePatterns(
            self.scores[~self.absent], self.frequencies[~self.absent], self.of_student[:0]
        )


def merge_students(scores: Floats, columns: Integers, seed: int) -> ResponsePatterns:
    """Return the distinct patterns in these `columns` of (students, questions), shuffled by a seeded hash."""
    rows = np.fmax(scores[:, columns], NOT_GIVEN, dtype=np.float32, order="C")
    rows += 0  # Makes -0.0 and 0.0 the same bits.
    multipliers = np.random.default_rng(seed).integers(2**64, size=len(columns), dtype=np.uint64)
    # The bytes are hashed in reverse, because the low bits of a float such as 1.0 are all zero.
    order = np.argsort(np.einsum("ij,j->i", rows.view(">u4"), multipliers))
    rows = rows[order]
    whole = rows.view(f"V{rows.itemsize * len(columns)}")[:, 0]
    first = np.concatenate([[True], whole[1:] != whole[:-1]])
    of_student = np.empty(len(rows), dtype=np.intp)
    of_student[order] = np.cumsum(first) - 1
    return ResponsePatterns(
        rows if first.all() else rows[first], np.bincount(of_student).astype(float), of_student
    )
