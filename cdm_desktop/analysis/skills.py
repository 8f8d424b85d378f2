"""How the students did on each skill."""

from dataclasses import dataclass

import numpy as np

from cdm_desktop.analysis.states import State, Verdicts
from cdm_desktop.domain.arrays import Floats, Integers
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.skills.qmatrix import QMatrix


@dataclass(frozen=True)
class SkillResult:
    name: str
    questions: int
    mastery: float
    """The mean probability among the students assessed on it; NaN if there are none."""
    students: dict[State, int]

    @property
    def assessed(self) -> int:
        return sum(self.students.values()) - self.students[State.NOT_ASSESSED]

    def share(self, state: State) -> float:
        """Return the share of the students assessed who are in this state, or NaN if none were assessed."""
        return self.students[state] / self.assessed if self.assessed else np.nan


def skill_results(test: AssessmentView, verdicts: Verdicts) -> list[SkillResult]:
    """Return the results of each skill, in the test's order."""
    return skills_among(test.inputs()[1], verdicts.states, test.current_diagnosis().mastery)


def skills_among(qmatrix: QMatrix, states: Integers, chances: Floats) -> list[SkillResult]:
    """Return each skill's results from states and probabilities of mastery, both (students, skills)."""
    assessed = states != State.NOT_ASSESSED.value
    total = chances.sum(axis=0, where=assessed, dtype=float)
    mastery = total / np.where(assessed.any(axis=0), assessed.sum(axis=0), np.nan)
    counts = {state: (states == state.value).sum(axis=0) for state in State}
    questions = qmatrix.needs.sum(axis=0)
    return [
        SkillResult(name, int(questions[k]), float(mastery[k]), {s: int(counts[s][k]) for s in State})
        for k, name in enumerate(qmatrix.skills)
    ]
