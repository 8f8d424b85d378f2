"""How the students did on each skill."""

from dataclasses import dataclass

import numpy as np

from cdm_desktop.analysis.states import State, Verdicts
from cdm_desktop.domain.arrays import Floats, Integers
from cdm_desktop.domain.project import Project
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
        """Of the students assessed; NaN if there are none."""
        return self.students[state] / self.assessed if self.assessed else np.nan


def skill_results(project: Project, verdicts: Verdicts) -> list[SkillResult]:
    """In the project's order."""
    return skills_among(project.inputs()[1], verdicts.states, project.current_diagnosis().mastery)


def skills_among(qmatrix: QMatrix, states: Integers, chances: Floats) -> list[SkillResult]:
    """For some students' states and probabilities of mastery, both (students, skills)."""
    assessed = states != State.NOT_ASSESSED.value
    total = chances.sum(axis=0, where=assessed, dtype=float)
    mastery = total / np.where(assessed.any(axis=0), assessed.sum(axis=0), np.nan)
    counts = {state: (states == state.value).sum(axis=0) for state in State}
    questions = qmatrix.needs.sum(axis=0)
    return [
        SkillResult(name, int(questions[k]), float(mastery[k]), {s: int(counts[s][k]) for s in State})
        for k, name in enumerate(qmatrix.skills)
    ]
