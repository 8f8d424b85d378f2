"""Which figures to show, so that no small group can be read off or worked out by subtraction.

A figure is a sum over some students, and a reader can add and subtract those of every roster column, class
and school. The fewest students that this can single out is the minimum distance of a linear code, which is
too hard to find, so it is bounded instead. The students are dealt into `FEWEST` hands, and figures are shown
only while they have the same rank within each hand as among everybody. Whatever they add to the totals of
classes and schools then rests on a student of every hand.
"""

import math

import numpy as np
import pandas as pd

from cdm_desktop.domain.arrays import Flags, Floats, Integers

FEWEST = 10
_ROUNDING = 1e-6


def safe_to_show(member: Flags, school: Integers, classroom: Integers, wanted: Flags) -> Flags:
    """Return which of the `wanted` figures are safe to show: (schools + 1, groups), the district last.

    `member` is (students, groups). The district's figures are chosen first, and larger groups before smaller.
    """
    places = [np.flatnonzero(school == at) for at in range(len(wanted) - 1)]
    sizes = np.array([*(member[rows].sum(axis=0) for rows in places), member.sum(axis=0)])
    wanted, shown = wanted & (sizes >= FEWEST), np.zeros_like(wanted)
    if not wanted.any():
        return shown
    # Schools count apart from their classes, or else a small group that is a whole class would pass as known.
    deals = [(unit, _deal(member, school, unit)) for unit in (classroom, school)]

    def scatter(rows: Integers) -> Floats:
        return np.array([_scatter(member[rows], unit[rows], hand[rows]) for unit, hand in deals])

    def largest_first(place: int) -> list[int]:
        return sorted(np.flatnonzero(wanted[place]).tolist(), key=lambda group: -sizes[place, group])

    district = sum(map(scatter, places[1:]), scatter(places[0]))
    for group in largest_first(-1):
        shown[-1, group] = True
        shown[-1, group] = _spread(district, np.flatnonzero(shown[-1]))
    kept = np.flatnonzero(shown[-1])
    for place, rows in enumerate(places):
        own, groups = scatter(rows), largest_first(place)
        others = district - own
        # Most schools put the district's figures at no risk, and one check at the end is much quicker.
        chosen, untold = _choose(own, groups, others, kept[:0])
        if not _spread(others + untold, kept):
            chosen, untold = _choose(own, groups, others, kept)
        shown[place, chosen], district = True, others + untold
    return shown


def _choose(own: Floats, groups: list[int], others: Floats, kept: Integers) -> tuple[list[int], Floats]:
    """Return a school's groups that are safe beside the district's `kept` ones, and the scatter left."""
    chosen = []
    for group in groups:
        if _alike(own[..., group, group] > _ROUNDING):
            untold = own - _told_by(own, group)
            if not kept.size or _spread(others + untold, kept):
                chosen.append(group)
                own = untold
    return chosen, own


def _deal(member: Flags, school: Integers, unit: Integers) -> Integers:
    """Return each student's hand. Any deal is safe; an even one, rarest first, lets more be shown.

    A trait is being in a group within the district, a school or a unit, or being in a unit at all.
    Each student goes to the hand that so far has least of their traits, with rare traits weighing most.
    """
    students, groups = np.nonzero(member)
    within = (np.zeros_like(school), school, unit)
    traits = np.column_stack(
        [len(within) * (each[students] * member.shape[1] + groups) + at for at, each in enumerate(within)]
    )
    codes = pd.factorize(traits.ravel())[0].reshape(traits.shape)
    common = np.bincount(codes.ravel())
    rarest = np.full(len(member), np.inf)
    np.minimum.at(rarest, students, common[codes[:, 1]].astype(float))
    # A student alone in a hand is explained by the unit's total, so a small unit goes to fewer hands.
    reach = np.clip(np.bincount(unit) // 2, 1, FEWEST)[:, None]
    barred = np.where((np.arange(FEWEST) - reach.cumsum(axis=0)) % FEWEST < reach, 0, np.inf)
    dealt = np.vstack([np.zeros((len(common), FEWEST)), barred])
    weight = 1 / np.append(np.maximum(common, FEWEST), np.full(len(barred), FEWEST)) ** 2
    # All students' traits lie end to end, since slices cost this loop far less than separate arrays do.
    ends = len(within) * member.sum(axis=1).cumsum()
    held = np.insert(codes.ravel(), ends, len(common) + unit)
    bounds = [0, *(ends + np.arange(len(member)) + 1).tolist()]
    hands, in_hand = np.empty(len(member), int), list(dealt.T)
    for student in np.argsort(rarest, kind="stable").tolist():
        own = held[bounds[student] : bounds[student + 1]]
        hand = hands[student] = np.add.reduce(dealt.take(own, axis=0)).argmin()
        in_hand[hand][own] += weight[own]
    return hands


def _scatter(member: Flags, unit: Integers, hand: Integers) -> Floats:
    """Return how membership varies within units, by hand and then in all: (FEWEST + 1, groups, groups)."""
    units, unit = np.unique(unit, return_inverse=True)
    shape, seat = (FEWEST, len(units), member.shape[1]), hand * len(units) + unit
    students, groups = np.nonzero(member)
    in_hands = (
        np.array([(own := member[hand == each].astype(float)).T @ own for each in range(FEWEST)]),
        np.bincount(seat[students] * shape[2] + groups, minlength=math.prod(shape)).reshape(shape) * 1.0,
        np.bincount(seat, minlength=FEWEST * len(units)).reshape(FEWEST, len(units), 1),
    )
    products, sums, sizes = (np.concatenate([each, each.sum(axis=0, keepdims=True)]) for each in in_hands)
    return np.asarray(products - sums.swapaxes(1, 2) @ (sums / np.maximum(sizes, 1)))


def _told_by(scatter: Floats, group: int) -> Floats:
    """Return the part of each matrix that this group's figure explains: one step of Gaussian elimination."""
    column, pivot = scatter[..., group, None], scatter[..., group, group, None, None]
    return np.asarray(column * column.swapaxes(-1, -2) / np.where(pivot > _ROUNDING, pivot, np.inf))


def _spread(scatter: Floats, groups: Integers) -> bool:
    """Say whether these groups have the same rank in each hand as among everybody."""
    return _alike((np.linalg.eigvalsh(scatter[..., groups[:, None], groups]) > _ROUNDING).sum(axis=-1))


def _alike(ranks: Integers | Flags) -> bool:
    """Say whether each hand has everybody's rank. `ranks` is (deals, FEWEST + 1), with everybody's last."""
    return bool((ranks == ranks[:, -1:]).all())
