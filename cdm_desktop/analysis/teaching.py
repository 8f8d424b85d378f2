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
"""The share of those who took part that must be ready to learn a skill."""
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
    """The skills that most of the class are ready to learn."""
    groups: list[Group]
    """Every student with a next step is in one group, that of their first step."""
    moving_on: Integers
    follow_up: list[Group]
    """The skills that leave most students at "Not sure yet"."""


def class_plan(result: ClassResult, steps: Readiness) -> TeachingPlan:
    rows = result.rows
    first = steps.first_steps(rows)

    def in_order(skills: Integers) -> list[int]:
        return skills[np.argsort(steps.depth[skills], kind="stable")].tolist()

    def commonest(marked: Flags, fewest: float) -> list[Group]:
        counts = marked.sum(axis=0)
        most = np.lexsort((steps.depth, -counts))[:MOST_SKILLS]
        return [Group(k, rows[marked[:, k]]) for k in in_order(most[counts[most] >= max(fewest, 1)])]

    def tables(students: Integers) -> list[Integers]:
        # Students with no class do not share a room, so there is nothing to divide.
        return np.array_split(students, -(-len(students) // LARGEST_GROUP) if result.name else 1)

    skills = in_order(np.unique(first[first != NO_STEP]))
    return TeachingPlan(
        result,
        commonest(steps.ready[rows], WORTH_RETEACHING * result.took_part),
        [Group(skill, part) for skill in skills for part in tables(rows[first == skill])],
        rows[steps.moving_on[rows]],
        commonest(steps.states[rows] == State.NOT_SURE.value, 1),
    )


def left_open(past: History | None, steps: Readiness, row: int) -> list[int]:
    """Return the first skill, if any, that needed practice on an earlier test and was not assessed again."""
    return sorted(past.still_open(row), key=steps.depth.item)[:1] if past else []


def by_open_skill(past: History | None, steps: Readiness, rows: Integers) -> list[Group]:
    """Group the students who move on by the open skill that their family's page names, or by `NO_STEP`."""
    first = np.array([next(iter(left_open(past, steps, row)), NO_STEP) for row in rows.tolist()], int)
    return [Group(skill, rows[first == skill]) for skill in np.unique(first).tolist()]
