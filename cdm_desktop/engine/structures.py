"""How likely each whole profile is."""

import numpy as np
from scipy import sparse

from cdm_desktop.domain.arrays import Floats
from cdm_desktop.engine.cells import Cells, all_profiles
from cdm_desktop.engine.network import Part


class Factored(Part):
    """A product of one table per skill, given its prerequisites."""

    def __init__(self, families: Cells, skills: Part) -> None:
        """`skills` gives (2, the cells of `families`): each skill's chance of being lacked, then held."""
        self.skills, self.start = skills, skills.start
        profiles = all_profiles(len(families.scopes))
        slots = families.of(profiles).T + families.count * profiles
        self.factors = sparse.csr_array(
            (np.ones(slots.size), slots.ravel(), np.arange(0, slots.size + 1, slots.shape[1])),
            shape=(len(profiles), 2 * families.count),
        )
        self.users = self.factors.T

    def table(self, parameters: Floats) -> Floats:
        return np.exp(self.factors @ np.log(self.skills.table(parameters)).ravel())

    def maximise(self, parameters: Floats, counts: Floats) -> Floats:
        return self.skills.maximise(parameters, (self.users @ counts).reshape(2, -1))
