"""Loopy propagation for the tables that are too entangled for the tree. They speak to it skill by skill."""

import numpy as np

from cdm_desktop.domain.arrays import Floats, Integers
from cdm_desktop.engine.cells import all_profiles
from cdm_desktop.engine.inference.interface import TINY

ROUNDS = 8
"""Fixed, so that a student's result never depends on who else is in the block."""
DAMPING = 0.25


class LoopyFactors:
    """Tables over equally many skills, and the messages that they send for one block of students."""

    def __init__(self, skills: Integers, table: Floats, answers: Floats, students: int) -> None:
        """A table's value is `table` (tables, cells, levels) times `answers` (tables, cells, students).

        Either may have one in place of its last size. `skills` is (tables, skills), lowest bit first.
        """
        self.skills, self.table, self.answers = skills, table, answers
        self.bits = all_profiles(skills.shape[1]).astype(float)
        self.to_skills = np.zeros((*skills.shape, students))
        """Log-odds."""
        self.to_levels = np.zeros((len(skills), table.shape[2], students))
        """Logarithms."""

    def receive(self, log_odds: Floats, log_levels: Floats) -> None:
        """Takes the tree's beliefs (skills or levels, students), less what it was told from here."""
        self.cavity = (log_odds[self.skills] - self.to_skills).clip(-30, 30)
        self.weights = np.exp(
            self.bits @ self.cavity - np.logaddexp(0, self.cavity).sum(axis=1, keepdims=True)
        )
        self.weights *= self.answers
        self.levels = np.exp((log_levels if self.table.shape[2] > 1 else 0) - self.to_levels) + TINY
        self.levels /= self.levels.sum(axis=1, keepdims=True)
        joint = self.weights * (self.table @ self.levels)
        self.total = joint.sum(axis=1)
        self.belief = joint / self.total[:, None]
        """(tables, cells, students)"""

    def send(self, damping: float) -> None:
        to_skills = np.log((self.bits.T @ self.belief + TINY) / ((1 - self.bits.T) @ self.belief + TINY))
        to_levels = np.log(self.table.transpose(0, 2, 1) @ self.weights / self.total[:, None])
        self.to_skills += (1 - damping) * (to_skills - self.cavity - self.to_skills)
        self.to_levels += (1 - damping) * (to_levels - self.to_levels)

    def bethe_correction(self) -> Floats:
        """(students,): what the tree's log-likelihood lacks, having seen messages in place of tables."""
        skills = np.logaddexp(0, self.cavity + self.to_skills) - np.logaddexp(0, self.cavity)
        levels = np.log((self.levels * np.exp(self.to_levels)).sum(axis=1))
        return (np.log(self.total) - skills.sum(axis=1) - levels).sum(axis=0)

    def by_level(self, students: Floats) -> Floats:
        """(tables, cells, levels): expected counts, given (tables, students) weights."""
        return self.table * (
            self.weights @ (self.levels * (students / self.total)[:, None]).transpose(0, 2, 1)
        )
