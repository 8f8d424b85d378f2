"""Which empty cells follow a design, such as booklets, a choice of sections or a draw from a bank.

A child who skips a question does so where they would have missed it, and on their own. A design leaves the
very same questions empty for a whole group, or the same number of them for everyone.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats, Integers

Block = tuple[int, ...]
"""The places of questions that a student was given either all or none of."""

_MOST_ROWS = 3_000
_FEWEST_SHARING = 3
FEWEST_JUDGED = 10
"""With fewer students, only a plain design can be seen."""
_MARGIN = 3
"""The log odds by which a block must beat chance."""
_CHI_SQUARED = 12
"""With one degree of freedom, chance passes this once in two thousand times."""


@dataclass(frozen=True, eq=False)
class Sheet:
    """The students who sat a test. Each array is (students, questions)."""

    scores: Floats
    """NaN where there is no answer."""
    empty: Flags
    at_end: Flags
    """Whether a cell comes after the student's last answer."""
    lettered: bool = False
    """Whether the scores come from answers that were marked by a key."""

    @cached_property
    def sample(self) -> Sheet:
        """The sheet or, of a large one, as many rows as it takes to see a design."""
        rows = _sampled(len(self.empty))
        return Sheet(self.scores[rows], self.empty[rows], self.at_end[rows], self.lettered)

    @cached_property
    def answered(self) -> Flags:
        return np.asarray(~np.isnan(self.scores))

    @cached_property
    def stopped(self) -> Flags:
        """The cells at the end of a paper that is shorter than most, and that ends where few others do."""
        left, done = self.at_end.sum(axis=1), self.answered.sum(axis=1)
        students, sharing = len(left), np.bincount(left)[left]
        common = sharing >= max(_FEWEST_SHARING, students / 5, min(10, students / 3))
        short = done < np.quantile(done, 0.75, method="higher") - 1
        return np.asarray(self.at_end & (short & ~common)[:, None])

    def shares_right(self, axis: int, questions: Flags | None = None) -> Floats:
        """Return the mean score of each question (axis 0) or student (axis 1), or NaN if there is none."""
        counted = self.answered if questions is None else self.answered & questions
        answers = counted.sum(axis=axis)
        return np.asarray(np.where(counted, self.scores, 0).sum(axis) / np.where(answers, answers, np.nan))


def _sampled(students: int) -> Integers:
    return np.sort(np.random.default_rng(0).choice(students, min(students, _MOST_ROWS), replace=False))


def in_blocks(empty: Flags, blocks: Iterable[Block]) -> Flags:
    """Return the cells (students, questions) of each block that a student has wholly empty."""
    cells = np.zeros_like(empty)
    for block in blocks:
        cells[np.ix_(empty[:, block].all(axis=1), block)] = True
    return cells


def shared_blocks(sheet: Sheet) -> list[Block]:
    """Return the blocks that groups of students have empty, and that skipping cannot explain."""
    unasked, sheet = sheet.empty.all(axis=0), sheet.sample
    empty, zeros = sheet.empty & ~unasked, int((sheet.scores == 0).sum())
    blanks = int(empty.sum())
    blocks = _sharp_blocks(empty, blanks / max(1, blanks + zeros))
    while (kept := _beyond_chance(blocks, empty, sheet)) != blocks:
        blocks = kept
    skips = int((empty & ~in_blocks(empty, blocks)).sum())
    unasked &= len(empty) >= _FEWEST_SHARING and (
        not skips or -_all_blank(len(empty), skips, zeros) > 2 * _MARGIN
    )
    return [*((at,) for at in np.flatnonzero(unasked).tolist()), *blocks]


def _sharp_blocks(empty: Flags, skipping: float) -> list[Block]:
    """Return the sets of questions that are wholly empty for some and nearly so for few, the largest first.

    `skipping` is the share of all misses that are empty. The higher it is, the more come near by chance.
    """
    sharing = {}
    for order in _growing_sets(empty):
        filled, sizes = (~empty[:, order]).cumsum(axis=1, dtype=np.int32), np.arange(1, len(order) + 1)
        whole = (filled == 0).sum(axis=0)
        nearly = (filled <= np.maximum(1, sizes // 5)).sum(axis=0) - whole
        closed = np.diff(whole, append=0) < 0
        sharp = nearly <= whole * (0.15 + 0.5 * skipping) * np.minimum(1, sizes / 4)
        for size in sizes[closed & sharp & (sizes > 1) & (whole > 1)]:
            block = tuple(np.flatnonzero(empty[filled[:, size - 1] == 0].all(axis=0)).tolist())
            sharing[block] = whole[size - 1]
    # Where booklets share their blocks, a block says more than the booklets that lack it.
    return sorted(sharing, key=lambda block: -sharing[block] * len(block) ** 0.75)


def _growing_sets(empty: Flags) -> Iterator[Integers]:
    """Yield, from each question, the ones after it, and the ones that are most often empty with it."""
    together = empty.T.astype(np.float32) @ empty
    for seed in np.unique(together, axis=0, return_index=True)[1]:
        yield np.argsort(-together[seed], kind="stable")[: np.count_nonzero(together[seed] > 1)]
        yield seed + np.flatnonzero(np.logical_and.accumulate(together[seed, seed:] > 1))


def _beyond_chance(blocks: list[Block], empty: Flags, sheet: Sheet) -> list[Block]:
    """Return the blocks that are wholly empty for too many of the students who earned nothing in them.

    Their rival is that those students leave some share of their misses blank, wherever these fall. As it
    looks only at misses, children who lack one skill and so miss the same questions do not make a block.
    """
    telling, right = empty & ~sheet.stopped, sheet.scores > 0
    covered, taken, kept = in_blocks(empty, blocks), np.zeros_like(empty), []
    outside = np.stack([cells.sum(axis=1) for cells in (telling & ~covered, sheet.scores == 0, right)], 1)
    # Where blocks are much of the sheet and leave nothing out, a handful of students can show them.
    exact = not outside[:, 0].any() and (telling & covered).mean() >= 0.15
    for block in blocks:
        whole = empty[:, block].all(axis=1)
        own = (telling[:, block] & ~taken[:, block]).sum(axis=1) * whole
        sharing, (blank, wrong, earned) = int((own > 0).sum()), outside[own > 0].sum(axis=0)
        others = int((~whole & ~right[:, block].any(axis=1)).sum())
        odds = -_all_blank(int(own.sum()), blank, wrong) - _ways(sharing + others, sharing)
        if _runs(block) == 1 and len(block) >= 4:
            # To miss a whole section is a sign too, though a weak one, as its questions may share a skill.
            odds += own.sum() * math.log1p(earned / (blank + wrong + 1)) / 4
        if (exact and sharing > 1) or (sharing >= _FEWEST_SHARING and odds > _cost(block, empty.shape[1])):
            kept.append(block)
            taken[np.ix_(whole, np.array(block))] = True
    return kept


def _all_blank(misses: int, blank: int, wrong: int) -> float:
    """Return the log chance that so many misses are all blank, given the students' other misses."""
    return _ways(blank + misses, blank) - _ways(blank + wrong + 1 + misses, blank + wrong + 1)


def _ways(among: int, chosen: int) -> float:
    return math.lgamma(among + 1) - math.lgamma(chosen + 1) - math.lgamma(among - chosen + 1)


def _cost(block: Block, questions: int) -> float:
    """Return the log odds that a block must reach, among so many like it. Few come in just a few runs."""
    return _MARGIN + min(_ways(questions, len(block)), _ways(questions + 1, 2 * _runs(block)))


def _runs(block: Block) -> int:
    return 1 + int(np.count_nonzero(np.diff(block) > 1))


def drawn_questions(sheet: Sheet, blocks: list[Block]) -> list[Block]:
    """Return, each as a block, the questions of which every student has about the same number."""
    sheet = sheet.sample
    left = sheet.empty & ~in_blocks(sheet.empty, blocks)
    drawn = _drawn(sheet, left)
    if blocks and not drawn.any():
        # A choice of sections is a draw too. Its blocks say more, unless they explain only part of it.
        drawn = _drawn(sheet, sheet.empty)
        drawn &= left[:, drawn].sum() > sheet.empty[:, drawn].sum() / 4
    return [(at,) for at in np.flatnonzero(drawn).tolist()]


def _drawn(sheet: Sheet, empty: Flags) -> Flags:
    """Return which questions (questions,) were drawn.

    Skipping makes the students' numbers vary more than if each cell were empty by chance, and a draw less.
    """
    rates, students = empty.mean(axis=0), len(empty)
    often = rates >= 0.15
    order = np.argsort(-rates, kind="stable")[: often.sum()]
    if len(order) < 2:
        return np.zeros_like(often)
    counts, by_chance = empty[:, order].cumsum(axis=1), (rates * (1 - rates))[order].cumsum()
    # A few unfinished papers must not hide a draw. The middle 90% of a normal law has 0.62 of its variance.
    squares = np.sort((counts - np.median(counts, axis=0)) ** 2, axis=0)[: math.ceil(0.9 * students)]
    spread = (squares.sum(axis=0) + 1) / (0.62 * len(squares) * np.maximum(by_chance, 1e-9))
    last = int(spread[1:].argmin()) + 1
    if spread[last] < 0.5 and (students - 1) * (spread[last] - 1 - math.log(spread[last])) > _CHI_SQUARED:
        return np.asarray(rates >= rates[order[last]] / 2)
    sparse = rates[order].mean() >= 0.6 and spread[-1] < 1.5 and students >= FEWEST_JUDGED
    return np.asarray(often & (sparse and not _follow_misses(sheet, empty)))


def in_whole_classes(empty: Flags, classes: Integers) -> Flags:
    """Return the cells of each question that is empty for a whole class, where that cannot be chance."""
    sizes = np.bincount(classes)
    counts = np.stack([np.bincount(classes, column, len(sizes)) for column in empty.T], axis=1)
    whole = counts == sizes[:, None]
    elsewhere = ((counts * ~whole).sum(axis=0) + 1) / (sizes @ ~whole + 2)
    chance = elsewhere ** sizes[:, None] * whole.size
    return np.asarray((whole & (sizes >= FEWEST_JUDGED)[:, None] & (chance < 0.001))[classes])


def in_doubt(sheet: Sheet, not_given: Flags, blocks: list[Block]) -> bool:
    """Say whether the empty cells that follow no design do not look like skipping either.

    They do not if they are very many, or crowd on a few questions, and yet are not where the misses are. Nor
    if they fall unevenly between blocks that are strewn over the paper, as where students choose their work.
    """
    sheet, given = sheet.sample, ~not_given[_sampled(len(not_given))]
    empty = sheet.empty & given & ~sheet.stopped
    if len(empty) < FEWEST_JUDGED:
        return False
    if empty.sum() >= 0.45 * given.sum():
        return bool(empty.sum() >= 0.75 * given.sum()) or not _follow_misses(sheet, empty)
    blank, wrong = empty.sum(axis=0), (sheet.scores == 0).sum(axis=0)
    crowded = (blank >= 0.1 * len(empty)) & (blank >= 4 * (wrong + 2))
    lone = crowded.any() and 2 * blank[~crowded].sum() < wrong[~crowded].sum()
    ragged = any(_runs(block) > max(2, len(block) / 3) for block in blocks)
    uneven = ragged and min(_unevenness(blank, given.sum(axis=0)), _unevenness(blank, blank + wrong)) > 1.7
    weaker = _correlation(empty.sum(axis=1), sheet.shares_right(1, ~crowded)) < -0.25
    return bool(uneven or (lone and not weaker))


def _unevenness(counts: Integers, chances: Integers) -> float:
    """Return chi-squared per question: about 1 if the counts are in proportion to the chances."""
    expected = chances * counts.sum() / max(1, int(chances.sum()))
    return float(np.mean((counts - expected) ** 2 / (expected + 0.5)))


def _follow_misses(sheet: Sheet, empty: Flags) -> bool:
    """Say whether the students, or the questions, with more empty cells do worse in the others."""
    signs = np.array([_correlation(empty.sum(axis=axis), sheet.shares_right(axis)) for axis in (1, 0)])
    return bool(signs.min() < -0.15 and signs @ np.sqrt(empty.shape) < -2)


def _correlation(counts: Integers, shares: Floats) -> float:
    known = ~np.isnan(shares)
    if known.sum() < 2 or not (np.ptp(counts[known]) and np.ptp(shares[known])):
        return 0.0
    return float(np.corrcoef(counts[known], shares[known])[0, 1])
