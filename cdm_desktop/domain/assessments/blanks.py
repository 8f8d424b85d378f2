"""The rule for empty cells: which were not given, which were left blank, and which were not reached."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.domain.assessments.design import (
    FEWEST_JUDGED,
    Block,
    Sheet,
    drawn_questions,
    in_blocks,
    in_doubt,
    in_whole_classes,
    shared_blocks,
)
from cdm_desktop.domain.assessments.responses import BlankRule, Gap
from cdm_desktop.domain.students.details import Students

_NOT_REACHED_FROM = 3


@dataclass(frozen=True, eq=False)
class BlankReading:
    rule: BlankRule
    not_given: Flags
    """(students, questions): the empty cells that follow a design."""
    doubtful: bool = False
    """Whether the other empty cells may follow a design too."""


def marks_nothing_wrong(scores: Floats, empty: Flags) -> bool:
    """Say whether scores are so rarely 0 that the empty cells must be the wrong answers.

    Both are (students, questions). A row with no marks may hold a 0, to show that the student sat.
    """
    earning, blanks = scores > 0, np.count_nonzero(empty)
    zeros = np.count_nonzero(scores[earning.any(axis=1)] == 0)
    return bool(blanks and earning.any() and zeros <= min(blanks / 20, np.count_nonzero(earning) / 100))


def group_numbers(students: Students, tables: Integers) -> Integers:
    """Return (students,): one number for those who share a table, a school, a class and a form."""
    numbers: dict[object, int] = {}
    groups = zip(tables.tolist(), students.schools, students.classes, students.forms, strict=True)
    return np.array([numbers.setdefault(group, len(numbers)) for group in groups], int)


def read_blanks(sheet: Sheet, classes: Integers, known: Sequence[Block] | None = None) -> BlankReading:
    """Return the rule that a sheet's empty cells suggest. `classes` (students,) numbers each student's.

    `known` holds the blocks of the test that these students join. A few of them show no design of their own.
    """
    blocks, drawn = list(known or ()), []
    not_given = np.zeros_like(sheet.empty)
    if sheet.empty.any() and (known is None or len(sheet.empty) >= FEWEST_JUDGED):
        if not sheet.lettered and marks_nothing_wrong(sheet.scores, sheet.empty):
            return BlankReading(BlankRule.UNMARKED, not_given)
        blocks += shared_blocks(sheet)
        drawn = drawn_questions(sheet, blocks)
        not_given = in_whole_classes(sheet.empty, classes)
    not_given |= in_blocks(sheet.empty, blocks + drawn)
    doubtful = in_doubt(sheet, not_given, blocks)
    rule = BlankRule.DRAW if drawn else BlankRule.BLOCKS if not_given.any() else BlankRule.SCATTERED
    return BlankReading(rule, not_given, doubtful)


def blank_gaps(blank: Flags, at_end: Flags, rule: BlankRule) -> tuple[Integers, Floats]:
    """Return the `Gap` and the score of each cell (students, questions) that is `blank` by no design."""
    if rule.all_not_given:
        gap = Gap.SKIPPED if rule is BlankRule.MISSING else Gap.NOT_GIVEN
        return np.full(blank.shape, gap, np.int8), np.full(blank.shape, np.nan, np.float32)
    # Where a blank is how a wrong answer is written, the last ones are no different.
    unreached = blank & at_end & (rule is not BlankRule.UNMARKED)
    unreached &= (unreached.sum(axis=1) >= _NOT_REACHED_FROM)[:, None]
    gaps = np.where(unreached, np.int8(Gap.NOT_REACHED), np.int8(Gap.SKIPPED))
    return gaps, np.where(unreached & (rule is not BlankRule.WRONG), np.float32(np.nan), np.float32(0))


def after_last_answer(answered: Flags) -> Flags:
    """Return the cells (students, questions) that no answer follows."""
    return np.asarray(np.logical_and.accumulate(~answered[:, ::-1], axis=1)[:, ::-1])
