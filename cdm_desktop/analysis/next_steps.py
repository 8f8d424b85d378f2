"""What each student is ready to learn, prerequisites first."""

from dataclasses import dataclass

import numpy as np

from cdm_desktop.analysis.states import State, Verdicts, mostly_right
from cdm_desktop.domain.arrays import Flags, Integers, blocks
from cdm_desktop.domain.assessments.view import AssessmentView

NO_STEP = -1
MOST_STEPS = 3
_NOT_READY = np.iinfo(np.int32).max


@dataclass(frozen=True, eq=False)
class Readiness:
    states: Integers
    """(students, skills)"""
    ready: Flags
    """(students, skills): ready to learn."""
    depth: Integers
    """(skills,): the longest chain of prerequisites before each."""
    moving_on: Flags
    """(students,): finished the paper, and is secure in every skill assessed or has full marks."""

    def next_steps(self, student: int, most: int | None = MOST_STEPS) -> list[int]:
        """Return the places of the student's next skills, in the order to learn them."""
        order = np.argsort(self._turns(student), kind="stable")
        return order[self.ready[student, order]][:most].tolist()

    def first_steps(self, students: Integers, state: State) -> Integers:
        """Return each student's first next step that is in this state, or `NO_STEP`: (len(students),)."""
        first = np.empty(len(students), int)
        for part in blocks(len(students), len(self.depth)):
            rows = students[part]
            turns = np.where(self.states[rows] == state.value, self._turns(rows), _NOT_READY)
            first[part] = np.where(turns.min(axis=1) == _NOT_READY, NO_STEP, turns.argmin(axis=1))
        return first

    def _turns(self, students: int | Integers) -> Integers:
        """Return a sort key for each skill: prerequisites first, and a clear need before a doubt."""
        doubt = self.states[students] != State.NEEDS_PRACTICE.value
        return np.where(self.ready[students], 2 * self.depth + doubt, _NOT_READY)


def readiness(test: AssessmentView, judged: Verdicts) -> Readiness:
    responses, _ = test.inputs()
    parents = [np.flatnonzero(row).tolist() for row in test.prerequisites.parents(test.skill_names)]
    weak = np.ascontiguousarray((judged.states == State.NEEDS_PRACTICE.value).T)
    held_up, depth = np.zeros_like(weak), np.zeros(len(parents), np.int32)
    for skill in map(test.skill_names.index, test.prerequisites.in_order()):
        for parent in parents[skill]:
            held_up[skill] |= weak[parent] | held_up[parent]
            depth[skill] = max(depth[skill], depth[parent] + 1)

    ready, settled = np.empty(judged.states.shape, bool), np.empty(len(judged.states), bool)
    for rows in blocks(len(ready), len(parents)):
        states, given = judged.states[rows], judged.out_of[rows]
        enough = mostly_right(judged.earned[rows], given, test.project.criteria)
        shaky = (states == State.NOT_SURE.value) & ~enough
        ready[rows] = (weak.T[rows] | shaky) & ~held_up.T[rows]
        settled[rows] = ((states == State.SECURE.value) | (given == 0)).all(axis=1)
    full_marks = ~(responses.scores < 1).any(axis=1)
    held_back = (judged.overridden & (judged.states != State.SECURE.value)).any(axis=1)
    moving_on = (settled | full_marks) & ~held_back & ~responses.absent & ~responses.unfinished
    return Readiness(judged.states, ready, depth, moving_on)
