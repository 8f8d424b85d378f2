"""A fitted Bayesian network: how likely each skill profile is, and what each profile does on each question.

A table over some skills has one cell per combination of them, numbered in binary with the first
skill as the lowest bit. The tables of all questions, or of all skills, lie end to end in one array.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.domain.skills.qmatrix import QMatrix


def table_offsets(scopes: Flags) -> Integers:
    """Return where each table starts (tables + 1,), given (tables, skills) marking the skills of each."""
    return np.concatenate([[0], np.cumsum(1 << scopes.sum(axis=1))])


def at_average_ability(by_level: Floats) -> Floats:
    return by_level[len(by_level) // 2]


@dataclass(frozen=True, eq=False)
class AbilityTables:
    """What a model holds for each level of general ability, where that acts on the questions too."""

    success: Floats
    """(levels, cells): each question's chance of success."""
    mastered: Floats
    """(2, levels, skills): the share who count as masters, of those who lack each skill and who hold it."""
    given_profile: Floats | None
    """(levels, profiles): each level's share of each profile's students. None if profiles are not listed."""


@dataclass(frozen=True, eq=False)
class FittedModel:
    """A model's parameters, with no student's data. Questions and skills are in the order of `qmatrix`."""

    qmatrix: QMatrix
    success: Floats
    """(cells,): each question's chance of success, for each combination of its skills, at average ability."""
    structure: Floats
    """(profiles,): the probability of each profile, a table over all skills.

    With too many skills to list, (2, levels, cells): each skill's chance of being lacked, then held, at each
    level of general ability and for each combination of its prerequisites.
    """
    parents: Flags
    """(skills, skills): row k marks the prerequisites of skill k."""
    levels: Floats
    """(levels,): the share of students at each level of general ability."""
    tempering: float = 1.0
    """The exponent that the tables are raised to in judging a student. Under 1, it allows for their error."""
    ability: AbilityTables | None = None
    """None where ability does not act on the questions, so that a skill's masters are those who hold it."""
    weights: Floats | None = None
    """(questions,): how many right-or-wrong answers each question counts as. None if each counts as one."""

    @property
    def lists_profiles(self) -> bool:
        return self.structure.ndim == 1

    @property
    def success_by_level(self) -> Floats:
        """(levels, cells), with one level where ability does not act on the questions."""
        return self.ability.success if self.ability else self.success[None]

    @property
    def structure_by_level(self) -> Floats:
        """(levels, profiles): the share of students with each listed profile, at those same levels."""
        given_profile = self.ability.given_profile if self.ability else None
        return self.structure[None] if given_profile is None else self.structure * given_profile

    @cached_property
    def offsets(self) -> Integers:
        return table_offsets(self.qmatrix.needs)

    def table(self, question: int) -> Floats:
        """Return the question's part of `success`."""
        return self.success[self.offsets[question] : self.offsets[question + 1]]

    @property
    def guess(self) -> Floats:
        """(questions,): the chance of success with none of the question's skills."""
        return self.success[self.offsets[:-1]]

    @property
    def slip(self) -> Floats:
        """(questions,): the chance of failure with all of them."""
        return 1 - self.success[self.offsets[1:] - 1]
