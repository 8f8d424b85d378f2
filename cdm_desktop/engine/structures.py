"""How likely each whole profile is."""

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats
from cdm_desktop.engine.cells import Cells, all_profiles, incidence
from cdm_desktop.engine.network import Part


def permitted(parents: Flags) -> Flags:
    """(profiles,): holds no skill without that skill's prerequisites."""
    numbers = np.arange(1 << len(parents))
    keeps = np.ones(len(numbers), dtype=bool)
    for skill, parent in zip(*np.nonzero(parents), strict=True):
        keeps &= (numbers >> skill & 1) <= (numbers >> parent & 1)
    return keeps


class Free(Part):
    """Each possible profile has its own probability, kept as a square root."""

    def __init__(self, possible: Flags) -> None:
        self.start = np.sqrt(possible / possible.sum())

    def table(self, parameters: Floats) -> Floats:
        return parameters**2 / (parameters @ parameters)

    def maximise(self, parameters: Floats, counts: Floats) -> Floats:
        return np.sqrt(counts / counts.sum())

    def gradient(self, parameters: Floats, counts: Floats) -> tuple[Floats, Floats]:
        students, size = counts.sum(), parameters @ parameters
        pull = np.divide(counts, parameters, out=np.zeros_like(counts), where=parameters != 0)
        return 2 * (pull - students / size * parameters), np.full(len(counts), size / (4 * students))


class Factored(Part):
    """A product of one table per skill, given its prerequisites."""

    def __init__(self, families: Cells, skills: Part) -> None:
        """`skills` gives (2, the cells of `families`): each skill's chance of being lacked, then held."""
        self.skills, self.start = skills, skills.start
        profiles = all_profiles(len(families.scopes))
        slots = families.of(profiles).T + families.count * profiles
        self.factors = incidence(slots, 2 * families.count)
        self.users = self.factors.T

    def table(self, parameters: Floats) -> Floats:
        return np.exp(self.factors @ np.log(self.skills.table(parameters)).ravel())

    def maximise(self, parameters: Floats, counts: Floats) -> Floats:
        return self.skills.maximise(parameters, self._by_family(counts))

    def gradient(self, parameters: Floats, counts: Floats) -> tuple[Floats, Floats]:
        return self.skills.gradient(parameters, self._by_family(counts))

    def log_prior(self, parameters: Floats) -> float:
        return self.skills.log_prior(parameters)

    def _by_family(self, counts: Floats) -> Floats:
        return (self.users @ counts).reshape(2, -1)
