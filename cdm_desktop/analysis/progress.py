"""What has changed since the earlier tests, for each child and for groups of them."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from cdm_desktop.analysis.states import State, Verdicts, verdicts
from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.domain.assessments.assessment import Assessment
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.caches import remember
from cdm_desktop.domain.keys import NOBODY
from cdm_desktop.domain.notices import Notice, NoticeKind
from cdm_desktop.domain.students.enrolment import withheld

Rule = Callable[[AssessmentView], Verdicts]

SURE_OF_CHANGE = 0.9
"""The least probability, from both tests together, that the skill was held at just one of them."""
STANDARD_ERRORS, LEAST_SHIFT = 2.0, 0.1
"""A group has moved if its shift exceeds this many standard errors, and this share of the greatest shift."""


class Change(IntEnum):
    GAINED = 0
    KEPT = 1
    LOST = 2
    NOT_YET = 3
    UNCLEAR = 4
    CARRIED = 5
    """Not assessed this time, so the earlier state stands."""
    NO_HISTORY = 6

    @property
    def word(self) -> str:
        return ("Gained", "Kept", "Lost", "Not yet reached", "Unclear", "Carried over", "No earlier result")[
            self
        ]


COMPARED = tuple(Change)[: Change.CARRIED]
MEANING = (
    "A skill is gained or lost only where the test and the retest are both clear about it. It is kept if "
    "secure both times, and not yet reached if it needs practice and was not secure before. "
    "Anything else is unclear."
)


@dataclass(frozen=True)
class GroupChange:
    """How one skill changed among a group's students who were assessed on it both times."""

    skill: str
    counts: tuple[int, ...]
    """How many students had each change of `COMPARED`."""
    secure_before: float
    secure_now: float
    trend: str


@dataclass(frozen=True, eq=False)
class History:
    """Each child's states on `test` beside their earlier ones. Every array is (students, skills)."""

    test: AssessmentView
    now: Integers
    before: Integers
    """The state at the last earlier test that assessed the child on the skill."""
    since: Integers
    """The place in `test.earlier` of the test that gave `before`, or `NOBODY`."""
    changes: Integers
    by_teacher: Flags
    """Whether a teacher's judgement is one of the states behind the change."""
    notices: tuple[Notice, ...]

    def earlier(self, student: int, skill: int) -> Assessment:
        return self._earlier[self.since.item(student, skill)]

    @cached_property
    def _earlier(self) -> list[Assessment]:
        return self.test.earlier

    def caption(self, student: int, skill: int) -> str:
        change = Change(self.changes.item(student, skill))
        mark = " (teacher)" if self.by_teacher[student, skill] and change is not Change.NO_HISTORY else ""
        if change is not Change.CARRIED:
            return change.word + mark
        word = self.test.project.criteria.words[self.before.item(student, skill)]
        return f"{word} on {self.earlier(student, skill).date.isoformat()}{mark}"

    def still_open(self, student: int) -> list[int]:
        """Return the places of the skills that needed practice, and were not assessed again."""
        carried = self.changes[student] == Change.CARRIED.value
        return np.flatnonzero(carried & (self.before[student] == State.NEEDS_PRACTICE.value)).tolist()

    def among(self, rows: Integers) -> list[GroupChange]:
        """Return these students' change on all skills together, then on each that was assessed twice."""
        changes, before, now = self.changes[rows], self.before[rows], self.now[rows]
        # A new model's error moves everyone one way, the more so in a small cohort, unless questions recur.
        doubt = (1 - len(self.test.anchors) / len(self.test.inputs()[1].questions)) / len(self.now)
        parts = [("All skills", slice(None))] if len(self.test.skills) > 1 else []
        parts += [(name, slice(at, at + 1)) for at, name in enumerate(self.test.skill_names)]
        return [
            _group_change(name, changes[:, part], before[:, part], now[:, part], doubt)
            for name, part in parts
            if (changes[:, part] < Change.CARRIED.value).any()
        ]


@remember(latest=1)
def history(test: AssessmentView) -> History | None:
    """Return the changes since earlier tests, or None for a first. Cached, as every report asks for it."""
    return history_by(verdicts, test)


def history_by(rule: Rule, test: AssessmentView) -> History | None:
    """Return the changes since earlier tests with each one's states decided by this rule."""
    if not test.earlier:
        return None
    now, chances, overridden = _results(rule, test)
    by_teacher = np.zeros_like(overridden)
    before = np.full(now.shape, State.NOT_ASSESSED.value, np.int8)
    since, chances_before = np.full(now.shape, NOBODY, np.int16), np.zeros_like(chances)
    notices, in_conflict = [], withheld(test)
    for place, earlier in enumerate(test.earlier):
        view = test.at(earlier.key)
        if not view.diagnosed:
            notices.append(Notice(NoticeKind.EARLIER_TEST_LEFT_OUT, values=(earlier.caption,)))
            continue
        states, probabilities, theirs = _results(rule, view)
        rows_then = earlier.enrolment.rows(test.assessment.enrolment.keys)
        rows = np.flatnonzero((rows_then != NOBODY) & ~in_conflict & ~withheld(view)[rows_then])
        _, skills, places = np.intersect1d(test.assessment.skills, earlier.skills, return_indices=True)
        here, there = np.ix_(rows, skills), np.ix_(rows_then[rows], places)
        assessed = states[there] != State.NOT_ASSESSED.value
        since[here] = np.where(assessed, place, since[here])
        for array, new in ((before, states), (chances_before, probabilities), (by_teacher, theirs)):
            array[here] = np.where(assessed, new[there], array[here])
    changes = compare(before, chances_before, now, chances)
    return History(test, now, before, since, changes, by_teacher | overridden, tuple(notices))


def compare(before: Integers, chances_before: Floats, now: Integers, chances: Floats) -> Integers:
    """Return the values of `Change`, from states and probabilities of mastery that are all of one shape."""
    was_secure, secure = before == State.SECURE.value, now == State.SECURE.value
    was_weak, weak = before == State.NEEDS_PRACTICE.value, now == State.NEEDS_PRACTICE.value
    rules = [
        (before == State.NOT_ASSESSED.value, Change.NO_HISTORY),
        (now == State.NOT_ASSESSED.value, Change.CARRIED),
        (was_weak & secure & ((1 - chances_before) * chances >= SURE_OF_CHANGE), Change.GAINED),
        (was_secure & weak & (chances_before * (1 - chances) >= SURE_OF_CHANGE), Change.LOST),
        (was_secure & secure, Change.KEPT),
        (~was_secure & weak, Change.NOT_YET),
    ]
    return np.select([when for when, _ in rules], [np.int8(c) for _, c in rules], np.int8(Change.UNCLEAR))


def _results(rule: Rule, test: AssessmentView) -> tuple[Integers, Floats, Flags]:
    """Return the states, the probabilities and which states are a teacher's, which count as certain."""
    judged, mastery = rule(test), test.current_diagnosis().mastery
    chances = np.where(judged.overridden, judged.states == State.SECURE.value, mastery)
    return judged.states, chances, judged.overridden


def _group_change(
    skill: str, changes: Integers, before: Integers, now: Integers, doubt: float
) -> GroupChange:
    """Return a group's change. Its trend counts unclear moves too, since many can together be clear."""
    both = changes < Change.CARRIED.value
    steps = np.where(both, before - now, 0).sum(axis=1, dtype=float)  # a student's skills move together
    shared = doubt * (changes == Change.UNCLEAR.value).sum() * both.sum()
    moved = abs(steps.sum())
    clear = (
        moved >= STANDARD_ERRORS * np.sqrt(steps @ steps + shared) and moved >= LEAST_SHIFT * 2 * both.sum()
    )
    was, share = (float((states[both] == State.SECURE.value).mean()) for states in (before, now))
    trend = "No clear change" if not clear else "Improved" if steps.sum() > 0 else "Fell back"
    counts = np.bincount(changes[both], minlength=len(COMPARED))
    return GroupChange(skill, tuple(counts.tolist()), was, share, trend)
