"""Students merged by their answers, in an order that the answers alone decide."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats, Integers

NOT_GIVEN = -1.0


@dataclass(frozen=True, eq=False)
class ResponsePatterns:
    scores: Floats
    """(patterns, questions), float32: NOT_GIVEN where there is no answer."""
    frequencies: Floats
    """(patterns,): how many students gave each."""
    of_student: Integers
    """(students,): each student's pattern."""

    @property
    def given(self) -> Flags:
        return self.scores != NOT_GIVEN

    @cached_property
    def totals(self) -> Floats:
        """(2, questions): the points earned, and the number of students who were asked."""
        return np.array(
            [np.einsum("i,ij->j", self.frequencies, part) for part in (self.scores.clip(0), self.given)]
        )

    @cached_property
    def absent(self) -> Flags:
        """(patterns,): the one with no answer at all, if any."""
        absent = self.scores[:, 0] == NOT_GIVEN
        absent[absent] = (self.scores[absent] == NOT_GIVEN).all(axis=1)
        return absent

    def present(self) -> "ResponsePatterns":
        """For fitting, so that an absent student changes nobody's result."""
        if not self.absent.any():
            return self
        return ResponsePatterns(
            self.scores[~self.absent], self.frequencies[~self.absent], self.of_student[:0]
        )


def merge_students(scores: Floats, columns: Integers, seed: int) -> ResponsePatterns:
    """Takes these `columns` of (students, questions). Sorting by a seeded hash shuffles the patterns."""
    rows = np.fmax(scores[:, columns], NOT_GIVEN, dtype=np.float32, order="C")
    rows += 0  # Makes -0.0 and 0.0 the same bits.
    multipliers = np.random.default_rng(seed).integers(2**64, size=len(columns), dtype=np.uint64)
    # Read backwards, because the low bits of a round number are all zero.
    order = np.argsort(np.einsum("ij,j->i", rows.view(">u4"), multipliers))
    rows = rows[order]
    whole = rows.view(f"V{rows.itemsize * len(columns)}")[:, 0]
    first = np.concatenate([[True], whole[1:] != whole[:-1]])
    of_student = np.empty(len(rows), dtype=np.intp)
    of_student[order] = np.cumsum(first) - 1
    return ResponsePatterns(
        rows if first.all() else rows[first], np.bincount(of_student).astype(float), of_student
    )
