"""Loopy belief propagation serves the factors that would make the junction tree's cliques too large."""

import numpy as np

from cdm_desktop.domain.arrays import Floats, Integers
from cdm_desktop.engine.cells import all_profiles
from cdm_desktop.engine.inference.interface import TINY

ROUNDS = 8
"""The number is fixed, so that a student's result never depends on who else is in the block."""
DAMPING = 0.25


class LoopyFactors:
    """These factors have equally many skills, and exchange messages with the tree, a skill at a time."""

    def __init__(self, skills: Integers, values: Floats, students: int) -> None:
        """`values` is (factors, cells, levels, students), and may have one for either of the last two sizes.

        `skills` is (factors, skills), lowest bit first.
        """
        self.skills, self.values = skills, np.broadcast_to(values, (*values.shape[:3], students))
        self.bits = all_profiles(skills.shape[1]).astype(float)
        self.to_skills = np.zeros((*skills.shape, students))
        """(factors, skills, students): the messages to the skills, as log-odds."""
        self.to_levels = np.zeros((len(skills), values.shape[2], students))
        """(factors, levels, students): the messages to general ability, as logarithms."""

    def receive(self, log_odds: Floats, log_levels: Floats) -> None:
        """Update the factors' beliefs from the tree's marginals, with their own messages divided out.

        `log_odds` is (skills, students) and `log_levels` is (levels, students).
        """
        self.cavity = (log_odds[self.skills] - self.to_skills).clip(-30, 30)
        self.weights = np.exp(
            self.bits @ self.cavity - np.logaddexp(0, self.cavity).sum(axis=1, keepdims=True)
        )
        self.levels = np.exp((log_levels if self.values.shape[2] > 1 else 0) - self.to_levels) + TINY
        self.levels /= self.levels.sum(axis=1, keepdims=True)
        joint = self.weights * np.einsum("fcls,fls->fcs", self.values, self.levels)
        self.total = joint.sum(axis=1)
        self.belief = joint / self.total[:, None]
        """(factors, cells, students): the posterior over each factor's cells."""

    def send(self, damping: float) -> None:
        to_skills = np.log((self.bits.T @ self.belief + TINY) / ((1 - self.bits.T) @ self.belief + TINY))
        to_levels = np.log(np.einsum("fcls,fcs->fls", self.values, self.weights) / self.total[:, None])
        self.to_skills += (1 - damping) * (to_skills - self.cavity - self.to_skills)
        self.to_levels += (1 - damping) * (to_levels - self.to_levels)

    def bethe_correction(self) -> Floats:
        """Return (students,): what turns the tree's log-likelihood into the whole graph's Bethe estimate."""
        skills = np.logaddexp(0, self.cavity + self.to_skills) - np.logaddexp(0, self.cavity)
        levels = np.log((self.levels * np.exp(self.to_levels)).sum(axis=1))
        return (np.log(self.total) - skills.sum(axis=1) - levels).sum(axis=0)

    def joint_belief(self) -> Floats:
        """Return (factors, cells, levels, students): the posterior over each factor's cells and ability."""
        joint = self.values * self.weights[:, :, None]
        joint *= (self.levels / self.total[:, None])[:, None]
        return joint
