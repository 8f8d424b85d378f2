"""These structural models give a (levels × profiles,) table: each whole profile's probability, by level."""

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats
from cdm_desktop.engine.cells import CptCells, all_profiles, incidence
from cdm_desktop.engine.estimation.network import Submodel


def permissible(parents: Flags) -> Flags:
    """Return (profiles,): marks the profiles that hold no skill without its prerequisites."""
    numbers = np.arange(1 << len(parents))
    allowed = np.ones(len(numbers), dtype=bool)
    for skill, parent in zip(*np.nonzero(parents), strict=True):
        allowed &= (numbers >> skill & 1) <= (numbers >> parent & 1)
    return allowed


class SaturatedStructure(Submodel):
    """Each possible profile has its own probability, kept as a square root."""

    def __init__(self, possible: Flags) -> None:
        self.start = np.sqrt(possible / possible.sum())

    def table(self, parameters: Floats) -> Floats:
        return parameters**2 / (parameters @ parameters)

    def maximise(self, parameters: Floats, counts: Floats) -> Floats:
        return np.sqrt(counts / counts.sum())

    def gradient(self, parameters: Floats, counts: Floats) -> tuple[Floats, Floats]:
        students, size = counts.sum(), parameters @ parameters
        ratio = np.divide(counts, parameters, out=np.zeros_like(counts), where=parameters != 0)
        return 2 * (ratio - students / size * parameters), np.full(len(counts), size / (4 * students))


class FactoredStructure(Submodel):
    """A profile's probability is a product of one table per skill, at each level of general ability."""

    def __init__(self, families: CptCells, skills: Submodel) -> None:
        """`skills` gives (2, levels, cells) or (2, cells): the chance of being lacked, then held."""
        self.skills, self.start, self.level_weights = skills, skills.start, skills.level_weights
        self.shape = skills.table(skills.start).shape
        profiles = all_profiles(len(families.scopes))
        self.factors = incidence(families.of(profiles).T + families.count * profiles, 2 * families.count)
        self.factors_transposed = self.factors.T

    def table(self, parameters: Floats) -> Floats:
        logs = np.log(self.skills.table(parameters)).reshape(2, len(self.level_weights), -1)
        return (np.exp(self.factors @ np.hstack(list(logs)).T) * self.level_weights).T.ravel()

    def maximise(self, parameters: Floats, counts: Floats) -> Floats:
        return self.skills.maximise(parameters, self.family_counts(counts))

    def gradient(self, parameters: Floats, counts: Floats) -> tuple[Floats, Floats]:
        return self.skills.gradient(parameters, self.family_counts(counts))

    def log_prior(self, parameters: Floats) -> float:
        return self.skills.log_prior(parameters)

    def family_counts(self, counts: Floats) -> Floats:
        """Return the profiles' expected `counts` in the shape of the skills' tables."""
        slots = self.factors_transposed @ counts.reshape(len(self.level_weights), -1).T
        return slots.reshape(2, -1, len(self.level_weights)).transpose(0, 2, 1).reshape(self.shape)


class ShrunkStructure(Submodel):
    """Each profile has its own probability, shrunk toward `target` as if `prior_students` followed that."""

    def __init__(self, target: Submodel, prior_students: float) -> None:
        self.target, self.prior_students, self.size = target, prior_students, len(target.start)
        self.level_weights = target.level_weights
        self.start = np.concatenate([target.start, np.sqrt(target.table(target.start))])

    def table(self, parameters: Floats) -> Floats:
        roots = parameters[self.size :]
        return roots**2 / (roots @ roots)

    def maximise(self, parameters: Floats, counts: Floats) -> Floats:
        target = self.target.maximise(parameters[: self.size], counts)
        counts = counts + self.prior_students * self.target.table(target)
        return np.concatenate([target, np.sqrt(counts / counts.sum())])
