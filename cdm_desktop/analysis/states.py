"""The four states: what a probability and the answers behind it say together."""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats, Integers, blocks
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import counted
from cdm_desktop.domain.results.criteria import SHARES, Criteria

USUAL = Criteria()
_ROUNDING = 1e-5
"""Scores are float32, in which thirds of a point do not add up exactly."""


class State(IntEnum):
    SECURE = 0
    NOT_SURE = 1
    NEEDS_PRACTICE = 2
    NOT_ASSESSED = 3

    @property
    def word(self) -> str:
        """Return the usual word for the state. The office's own words are in its `Criteria`."""
        return USUAL.words[self]

    def caption(self, criteria: Criteria) -> str:
        return f"{self.symbol} {criteria.words[self]}"

    def meaning(self, criteria: Criteria) -> str:
        return (
            f"The probability of mastery is at least {criteria.secure_from}, and at least "
            f"{criteria.share_right} of the evidence is right. A missed question that also needs a less "
            "likely skill is put down to that skill.",
            "Neither secure nor in need of practice, or the evidence is fewer than "
            f"{counted(criteria.fewest_questions, 'question')}.",
            f"The probability is at most {criteria.practice_up_to}, and under {criteria.share_right} of the "
            "evidence is right.",
            "The student was given no question on the skill.",
        )[self]

    @property
    def symbol(self) -> str:
        return ("●", "◐", "○", "–")[self]

    @property
    def colour(self) -> str:
        """Return a fill for black text, from Paul Tol's colour-blind-safe light scheme."""
        return ("#77AADD", "#EEDD88", "#EE8866", "#DDDDDD")[self]


ASSESSED = (State.SECURE, State.NOT_SURE, State.NEEDS_PRACTICE)


@dataclass(frozen=True)
class ByTeacher:
    """A state that a teacher put in place of the test's."""

    state: State

    def caption(self, criteria: Criteria) -> str:
        return f"{self.state.caption(criteria)} (teacher)"


@dataclass(frozen=True, eq=False)
class Verdicts:
    """Each student's state on each skill, and its evidence. Every array is (students, the test's skills)."""

    states: Integers
    """The values of `State`."""
    right: Floats
    """How many questions of the evidence were right, counting partial credit."""
    asked: Integers
    """How many questions are evidence."""
    put_down: Integers
    """How many more were missed, and put down to another skill that they need."""
    likely: Flags
    """Whether the probability is high enough for Secure."""
    overridden: Flags
    """Whether the state is a teacher's."""


def verdicts(test: AssessmentView) -> Verdicts:
    mastery = test.current_diagnosis().mastery
    responses, qmatrix = test.inputs()
    return overruled(test, judge(mastery, responses.scores, qmatrix.needs, test.project.criteria))


def overruled(test: AssessmentView, judged: Verdicts) -> Verdicts:
    """Return the verdicts with the teachers' judgements in place of the test's states."""
    if not test.judgements:
        return judged
    states, overridden = judged.states.copy(), judged.overridden.copy()
    for cell, judgement in test.judgements.items():
        states[cell], overridden[cell] = judgement.state, True
    return replace(judged, states=states, overridden=overridden)


def judge(mastery: Floats, scores: Floats, needs: Flags, criteria: Criteria = USUAL) -> Verdicts:
    """Return the verdicts that the criteria give.

    `mastery` is (students, skills), `scores` is (students, questions) and `needs` is (questions, skills).
    """
    kinds = (np.int8, np.float32, np.int32, np.int32)
    states, right, asked, put_down = (np.empty(mastery.shape, kind) for kind in kinds)
    weights, likely = needs.astype(np.float32), mastery >= criteria.secure_from
    for rows in blocks(len(scores), max(needs.shape)):
        right[rows], asked[rows], put_down[rows] = _evidence(likely[rows], scores[rows], weights)
        enough = mostly_right(right[rows], asked[rows], criteria)
        rules = [
            (asked[rows] + put_down[rows] == 0, State.NOT_ASSESSED),
            (asked[rows] < criteria.fewest_questions, State.NOT_SURE),
            (likely[rows] & enough, State.SECURE),
            ((mastery[rows] <= criteria.practice_up_to) & ~enough, State.NEEDS_PRACTICE),
        ]
        states[rows] = np.select([when for when, _ in rules], [state for _, state in rules], State.NOT_SURE)
    return Verdicts(states, right, asked, put_down, likely, np.zeros(mastery.shape, bool))


def mostly_right(right: Floats, asked: Integers, criteria: Criteria) -> Flags:
    return right >= (SHARES[criteria.share_right] - _ROUNDING) * asked


def excused(likely: Flags, scores: Floats, needs: Floats | Flags) -> Flags:
    """Mark the misses that need an unlikely skill, and so count against no likely one. Shaped as `scores`."""
    return (scores < 1) & (~likely @ needs.T > 0)


def _evidence(likely: Flags, scores: Floats, needs: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the counts of questions right, asked and put down to another skill, each (students, skills)."""
    earned, missed = np.nan_to_num(scores), excused(likely, scores, needs)
    put_down = (missed @ needs) * likely
    right = np.where(likely, (earned * ~missed) @ needs, earned @ needs)
    return right, ~np.isnan(scores) @ needs - put_down, put_down
