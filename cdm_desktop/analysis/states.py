"""The four states: what a probability and the answers behind it say together."""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats, Integers, blocks
from cdm_desktop.domain.errors import counted
from cdm_desktop.domain.project import Project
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
        """The usual one. The office's own are in its `Criteria`."""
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
        """A fill for black text, from Paul Tol's colour-blind-safe light scheme."""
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
    """Every array is (students, skills), with the skills in the project's order."""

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


def verdicts(project: Project) -> Verdicts:
    mastery = project.current_diagnosis().mastery
    responses, qmatrix = project.inputs()
    return overruled(project, judge(mastery, responses.scores, qmatrix.needs, project.criteria))


def overruled(project: Project, judged: Verdicts) -> Verdicts:
    """With the teachers' states in place of the test's."""
    if not project.overrides:
        return judged
    states, overridden = judged.states.copy(), judged.overridden.copy()
    for cell, override in project.overrides.items():
        states[cell], overridden[cell] = override.state, True
    return replace(judged, states=states, overridden=overridden)


def judge(mastery: Floats, scores: Floats, needs: Flags, criteria: Criteria = USUAL) -> Verdicts:
    """From mastery (students, skills), scores (students, questions) and needs (questions, skills)."""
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
    """Shaped as `scores`: missed, and needing an unlikely skill, so no likely skill is blamed for it."""
    return (scores < 1) & (~likely @ needs.T > 0)


def _evidence(likely: Flags, scores: Floats, needs: Floats) -> tuple[Floats, Floats, Floats]:
    """Questions right, asked and put down to another skill, each (students, skills)."""
    earned, missed = np.nan_to_num(scores), excused(likely, scores, needs)
    put_down = (missed @ needs) * likely
    right = np.where(likely, (earned * ~missed) @ needs, earned @ needs)
    return right, ~np.isnan(scores) @ needs - put_down, put_down
