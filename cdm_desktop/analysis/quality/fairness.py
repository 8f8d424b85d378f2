"""Questions that work differently for a class-list group at equal mastery, by the Mantel-Haenszel test."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from cdm_desktop.analysis.blurring import SIZE_BLUR, about, large_groups, noise_for
from cdm_desktop.analysis.quality.sample import Sample
from cdm_desktop.analysis.quality.section import CheckOutcome, Unsupported, section
from cdm_desktop.domain.arrays import Floats, Integers, blocks
from cdm_desktop.domain.errors import counted, quoted
from cdm_desktop.domain.keys import NOBODY
from cdm_desktop.domain.students.enrolment import list_columns, list_rows
from cdm_desktop.domain.task import Task
from cdm_desktop.engine.fitting import places

FEWEST_STUDENTS = 100
"""The fewest students in a group, and outside it."""
MOST_GROUPS = 12
STRATA = 16
FALSE_ALARMS = 0.05
"""The chance of any false alarm, over all groups and questions."""
LARGE_ODDS = 1.9
"""The odds ratio that the usual delta scale calls large, at 1.5."""
BLUR = 1.5
"""The standard deviation of the noise on each of the odds ratio's two sums."""
HEADINGS = ("Question", "Class-list column", "Group", "Students", "For this group", "Odds ratio", "z")


class Grouping(NamedTuple):
    heading: str
    groups: list[str]
    codes: Integers
    """(students,): a place in `groups`; then one code for all other entries, and one for the unknown."""
    offsets: Floats
    """(groups, 2): the noise on the numbers inside and outside. Were it new for each question, it would
    average away."""


def check_fairness(sample: Sample, task: Task) -> CheckOutcome:
    if not (columns := list_columns(sample.test)):
        raise Unsupported("that takes a class list with a column such as language or support needs")
    listed = list_rows(sample.test)[sample.rows] != NOBODY
    rows, model = sample.rows[listed], sample.diagnosis.model
    noise = noise_for(columns, sample.rows, listed, sample.scores, sample.diagnosis.mastery.round(3))
    groupings = [_grouping(name, [values[row] for row in rows], noise) for name, values in columns.items()]
    groupings = [each for each in groupings if each.groups]
    mastery = sample.diagnosis.mastery[rows][:, places(model.qmatrix.skills, sample.diagnosis.skills)]
    results = []
    for at, name in enumerate(sample.questions if groupings else ()):
        task.check()
        scores = sample.scores[listed, at]
        who = np.flatnonzero(~np.isnan(scores))
        if len(who) >= FEWEST_STUDENTS:
            strata = _strata(mastery[np.ix_(who, model.qmatrix.needs[at])], model.table(at))
            for each in groupings:
                results += [
                    (name, each.heading, *result) for result in _tests(each, who, strata, scores[who], noise)
                ]
    if not results:
        raise Unsupported(
            f"that takes about {FEWEST_STUDENTS} students in a class-list group, and as many outside"
        )

    sure = -ndtri(FALSE_ALARMS / 2 / len(results))
    unfair = [
        (name, heading, group, students, "Harder" if z < 0 else "Easier", round(odds, 2), round(z, 1))
        for name, heading, group, students, odds, z in sorted(results, key=lambda result: -abs(result[-1]))
        if abs(z) > sure and max(odds, 1 / odds) >= LARGE_ODDS
    ]
    by = quoted(dict.fromkeys(result[1] for result in results))
    sentence = f"By {by}, no question is clearly harder or easier for one group at equal mastery."
    if unfair:
        sentence = (
            f"At equal mastery, a group did clearly better or worse than others on "
            f"{counted(len({row[0] for row in unfair}), 'question')}. Check the wording and the setting. "
            "The figures are blurred, so that they give no child away."
        )
    statistics = {"Groups checked": len({result[1:3] for result in results}), "Comparisons": len(results)}
    return CheckOutcome(section("Fairness", sentence, statistics, HEADINGS, unfair))


def _grouping(heading: str, values: Sequence[str], noise: np.random.Generator) -> Grouping:
    """Return a column's groups. Only large ones shape the comparison, since a rare one can be one child."""
    blank = np.array([not value for value in values], bool)
    names, sizes, codes = large_groups(values, ~blank, MOST_GROUPS, noise)
    # Of two groups, each is the other's comparison.
    chosen = [at for at in range(len(names) == 2, len(names)) if sizes[at] >= FEWEST_STUDENTS]
    place = np.full(len(names) + 1, len(chosen))
    place[chosen] = np.arange(len(chosen))
    inside = sizes[chosen] - np.bincount(codes, minlength=len(names))[chosen]
    offsets = np.column_stack([inside, noise.normal(0, SIZE_BLUR, len(chosen))])
    # In a column that only marks some students, a blank means "no". Elsewhere it means "not known".
    return Grouping(heading, [names[at] for at in chosen], place[codes] + blank * (len(names) > 1), offsets)


def _strata(mastery: Floats, success: Floats) -> Integers:
    """Return each student's band (students,) of the chance of success on one question.

    `mastery` is (students, the question's skills), and `success` is the question's table.
    """
    parts = []
    for rows in blocks(len(mastery), len(success)):
        chances = success[None]
        for held in mastery[rows].T[:, :, None]:
            chances = (1 - held) * chances[:, ::2] + held * chances[:, 1::2]
        parts.append(chances[:, 0])
    # Not quantiles, which would split the sure masters by their other skills, in which the groups differ.
    return np.searchsorted(np.linspace(success.min(), success.max(), STRATA + 1)[1:-1], np.concatenate(parts))


def _tests(
    grouping: Grouping, who: Integers, strata: Integers, scores: Floats, noise: np.random.Generator
) -> Iterator[tuple[str, int, float, float]]:
    """Yield each group with its blurred size, odds ratio and z. Mantel's variance allows partial credit."""
    slots, size = grouping.codes[who] * STRATA + strata, (len(grouping.groups) + 2) * STRATA
    counts, sums, squares = (
        np.bincount(slots, scores**power, size).reshape(-1, STRATA)[:-1] for power in range(3)
    )
    everyone, earned = np.maximum(counts.sum(axis=0), 1), sums.sum(axis=0)
    spread = (squares.sum(axis=0) - earned**2 / everyone) / np.maximum(everyone - 1, 1)
    for group, offsets, inside, right in zip(grouping.groups, grouping.offsets, counts, sums, strict=False):
        outside, others_right = counts.sum(axis=0) - inside, earned - right
        sizes = offsets + np.array([inside.sum(), outside.sum()])
        if sizes.min() >= FEWEST_STUDENTS:
            ahead = noise.normal((right * (outside - others_right) / everyone).sum(), BLUR)
            behind = noise.normal(((inside - right) * others_right / everyone).sum(), BLUR)
            # The noise counts in the variance, so that it brings no false alarms.
            variance = (inside * outside / everyone) @ spread + 2 * BLUR**2
            odds = (max(ahead, 0) + 0.5) / (max(behind, 0) + 0.5)
            yield group, about(sizes[0]), odds, (ahead - behind) / np.sqrt(variance)
