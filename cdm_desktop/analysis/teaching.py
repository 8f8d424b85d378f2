"""What to teach each class next, and whom to teach together."""

from dataclasses import dataclass

import numpy as np

from cdm_desktop.analysis.classes import ClassResult
from cdm_desktop.analysis.next_steps import NO_STEP, Readiness
from cdm_desktop.analysis.progress import History
from cdm_desktop.analysis.states import State
from cdm_desktop.domain.arrays import Flags, Integers

MOST_SKILLS = 3
WORTH_RETEACHING = 1 / 4
"""The share of those who took part that must need practice in a skill, and be ready to learn it."""
LARGEST_GROUP = 8


@dataclass(frozen=True, eq=False)
class Group:
    skill: int
    """Its place among the test's skills."""
    students: Integers
    """Their rows in the responses."""


@dataclass(frozen=True, eq=False)
class TeachingPlan:
    """What to teach one class next. Each list has prerequisites first."""

    result: ClassResult
    reteach: list[Group]
    """The skills that most of the class need practice in, and are ready to learn."""
    groups: list[Group]
    """Every student who needs practice is in one group, that of the first such skill to learn."""
    moving_on: Integers
    follow_up: list[Group]
    """The skills that leave most students at "Not sure yet", and the first step of each in no group."""


def class_plan(result: ClassResult, steps: Readiness) -> TeachingPlan:
    rows, states = result.rows, steps.states[result.rows]
    first = steps.first_steps(rows, State.NEEDS_PRACTICE)

    def in_order(skills: Integers) -> list[int]:
        return skills[np.argsort(steps.depth[skills], kind="stable")].tolist()

    def commonest(marked: Flags, fewest: float) -> Flags:
        counts = marked.sum(axis=0)
        most = np.isin(np.arange(len(counts)), np.lexsort((steps.depth, -counts))[:MOST_SKILLS])
        return np.asarray(marked & most & (counts >= fewest))

    def by_skill(marked: Flags) -> list[Group]:
        return [Group(k, rows[marked[:, k]]) for k in in_order(np.flatnonzero(marked.any(axis=0)))]

    def tables(students: Integers) -> list[Integers]:
        # Students with no class do not share a room, so there is nothing to divide.
        return np.array_split(students, -(-len(students) // LARGEST_GROUP) if result.name else 1)

    skills = in_order(np.unique(first[first != NO_STEP]))
    weak = steps.ready[rows] & (states == State.NEEDS_PRACTICE.value)
    # A student who is in no group is followed up on their first step, however few share it.
    in_doubt = np.where(first == NO_STEP, steps.first_steps(rows, State.NOT_SURE), NO_STEP)
    own = in_doubt[:, None] == np.arange(len(steps.depth))
    return TeachingPlan(
        result,
        by_skill(commonest(weak, WORTH_RETEACHING * result.took_part)),
        [Group(skill, part) for skill in skills for part in tables(rows[first == skill])],
        rows[steps.moving_on[rows]],
        by_skill(commonest(states == State.NOT_SURE.value, 1) | own),
    )


def left_open(past: History | None, steps: Readiness, row: int) -> list[int]:
    """Return the first skill, if any, that needed practice on an earlier test and was not assessed again."""
    return sorted(past.still_open(row), key=steps.depth.item)[:1] if past else []


def by_open_skill(past: History | None, steps: Readiness, rows: Integers) -> list[Group]:
    """Group the students who move on by the open skill that their family's page names, or by `NO_STEP`."""
    first = np.array([next(iter(left_open(past, steps, row)), NO_STEP) for row in rows.tolist()], int)
    return [Group(skill, rows[first == skill]) for skill in np.unique(first).tolist()]
