"""Results by the class list's columns, for each school and the district, with every figure blurred."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cdm_desktop.analysis.blurring import SIZE_BLUR, about, large_enough, large_groups, noise_for
from cdm_desktop.analysis.classes import ClassResult
from cdm_desktop.analysis.states import State, Verdicts
from cdm_desktop.analysis.totals import totals
from cdm_desktop.domain.arrays import Flags, Floats
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.names import reading_order
from cdm_desktop.domain.students.enrolment import list_columns

DISTRICT = -1
MOST_GROUPS = 30
"""The most groups of one column. More are too many to read."""
CORRECT_BLUR = 1.5
"""The standard deviation of the noise on a group's sum of shares correct."""
SKILL_BLUR = 1.25
"""The same for one count of secure students. It grows as the root of their number, as a child is in all."""
WIDEST_MARGIN = 0.25
"""A skill's figure is withheld if its own noise alone would give it a wider margin."""


@dataclass(frozen=True, eq=False)
class GroupResult:
    """The blurred results of one class-list group, in a school or in the district."""

    heading: str
    name: str
    took_part: int
    shares: Floats
    """(1 + skills,): the share correct, then the share secure among those assessed. NaN where withheld."""
    margins: Floats
    """(1 + skills,): how far each share is at most from the true one, 19 times in 20."""


def comparisons(
    test: AssessmentView, judged: Verdicts, schools: Sequence[ClassResult]
) -> list[list[GroupResult]]:
    """Return the groups that can be shown in each school, and last in the district."""
    found: list[list[GroupResult]] = [[] for _ in range(len(schools) + 1)]
    if not (columns := list_columns(test)):
        return found
    responses, _ = test.inputs()
    present, correct = ~responses.absent, totals(responses).correct
    school = np.empty(len(present), int)
    for at, each in enumerate(schools):
        school[each.rows] = at
    noise = noise_for(columns, present, school, judged.states, correct)
    assessed = judged.states != State.NOT_ASSESSED.value
    # Where forms differ, a skill needs a count of its own for those who were assessed on it.
    partial = assessed[present].any(axis=0) & ~assessed[present].all(axis=0)
    for heading, values in columns.items():
        names, sizes, codes = large_groups(values, present, MOST_GROUPS, noise)
        # A heading beside blanks alone would show that somebody has an entry under it.
        order = sorted(range(len(names)), key=lambda at: (not names[at], reading_order(names[at])))
        for group in order if any(names) else ():
            members = np.flatnonzero(present & (codes == group))
            in_schools = np.bincount(school[members], minlength=len(schools)).astype(float)
            blurred = noise.normal(in_schools, SIZE_BLUR)
            places = np.flatnonzero(large_enough(in_schools, blurred)).tolist()
            for place, size in ((DISTRICT, sizes[group]), *((at, blurred[at]) for at in places)):
                rows = members if place == DISTRICT else members[school[members] == place]
                figures = _blurred(correct[rows], judged.states[rows], size, partial, noise)
                found[place].append(GroupResult(heading, names[group] or "Not given", about(size), *figures))
    return found


def _blurred(
    correct: Floats, states: np.ndarray, size: float, partial: Flags, noise: np.random.Generator
) -> tuple[Floats, Floats]:
    """Return a group's shares and their margins, given its blurred size.

    Each sum is of values less one half, so that no child moves it by more than a half.
    """
    students, skills = states.shape
    blur = SKILL_BLUR * np.sqrt(skills + partial.sum())
    assessed = (states != State.NOT_ASSESSED.value).sum(axis=0).astype(float)
    counts = np.where(partial, noise.normal(assessed - students / 2, blur) + size / 2, size)
    shown = np.r_[True, large_enough(assessed, counts) & (2 * blur <= WIDEST_MARGIN * counts)]
    counts, blurs = np.where(shown, np.r_[size, counts], np.nan), np.r_[CORRECT_BLUR, np.full(skills, blur)]
    sums = np.r_[np.nansum(correct - 0.5), (states == State.SECURE.value).sum(axis=0) - assessed / 2]
    shares = np.clip(0.5 + noise.normal(sums, blurs) / counts, 0, 1)
    count_blurs = np.r_[SIZE_BLUR, np.where(partial, np.hypot(blur, SIZE_BLUR / 2), SIZE_BLUR)]
    margins = 2 * np.hypot(blurs, (shares - 0.5) * count_blurs) / counts
    return shares.round(2), np.ceil(100 * margins) / 100
