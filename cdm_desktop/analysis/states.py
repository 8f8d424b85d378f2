"""The four states: what a probability and the answers behind it say together."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.domain.project import Project

SECURE_FROM = 0.8
PRACTICE_UP_TO = 0.2
SHARE_RIGHT = 2 / 3
FEWEST_QUESTIONS = 2
_ROUNDING = 1e-5
"""Scores are float32, in which thirds of a point do not add up exactly."""
_BLOCK_CELLS = 1_000_000


class State(IntEnum):
    SECURE = 0
    NOT_SURE = 1
    NEEDS_PRACTICE = 2
    NOT_ASSESSED = 3

    @property
    def word(self) -> str:
        return ("Secure", "Not sure yet", "Needs practice", "Not assessed")[self]

    @property
    def symbol(self) -> str:
        return ("●", "◐", "○", "–")[self]

    @property
    def colour(self) -> str:
        """A fill for black text, from Paul Tol's colour-blind-safe light scheme."""
        return ("#77AADD", "#EEDD88", "#EE8866", "#DDDDDD")[self]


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


def verdicts(project: Project) -> Verdicts:
    mastery = project.current_diagnosis().mastery
    responses, qmatrix = project.inputs()
    return judge(mastery, responses.scores, qmatrix.needs)


def judge(mastery: Floats, scores: Floats, needs: Flags) -> Verdicts:
    """From mastery (students, skills), scores (students, questions) and needs (questions, skills)."""
    kinds = (np.int8, np.float32, np.int32, np.int32)
    states, right, asked, put_down = (np.empty(mastery.shape, kind) for kind in kinds)
    weights = needs.astype(np.float32)
    step = max(1, _BLOCK_CELLS // max(needs.shape))
    for start in range(0, len(scores), step):
        rows = slice(start, start + step)
        right[rows], asked[rows], put_down[rows] = _evidence(mastery[rows], scores[rows], weights)
        states[rows] = _states(mastery[rows], right[rows], asked[rows], put_down[rows])
    return Verdicts(states, right, asked, put_down)


def _evidence(mastery: Floats, scores: Floats, needs: Floats) -> tuple[Floats, Floats, Floats]:
    """Questions right, asked and put down to another skill, each (students, skills)."""
    likely = mastery >= SECURE_FROM
    earned = np.nan_to_num(scores)
    # A likely skill is not blamed for a missed question that also needs an unlikely one.
    excused = (scores < 1) & (~likely @ needs.T > 0)
    put_down = (excused @ needs) * likely
    right = np.where(likely, (earned * ~excused) @ needs, earned @ needs)
    return right, ~np.isnan(scores) @ needs - put_down, put_down


def _states(mastery: Floats, right: Floats, asked: Integers, put_down: Integers) -> Integers:
    mostly_right = right >= (SHARE_RIGHT - _ROUNDING) * asked
    rules = [
        (asked + put_down == 0, State.NOT_ASSESSED),
        (asked < FEWEST_QUESTIONS, State.NOT_SURE),
        ((mastery >= SECURE_FROM) & mostly_right, State.SECURE),
        ((mastery <= PRACTICE_UP_TO) & ~mostly_right, State.NEEDS_PRACTICE),
    ]
    return np.select([when for when, _ in rules], [state for _, state in rules], State.NOT_SURE)
