"""Keeps masters the ones who do better. The likelihood alone cannot tell a skill's two states apart."""

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats
from cdm_desktop.engine.cells import Cells, all_profiles
from cdm_desktop.engine.estimation.network import Part, Tables
from cdm_desktop.engine.measurement.tied import both_outcomes


def swapped_skills(items: Cells, tables: Tables) -> Flags:
    """(skills,): those whose holders are expected to get fewer of its questions right."""
    profiles = all_profiles(items.scopes.shape[1])
    expected = tables.items[1][items.of(profiles)].T @ items.scopes
    held = tables.structure @ profiles
    return tables.structure @ ((profiles - held) * expected) < -1e-9 * held * (1 - held) - 1e-12


def relabelled(items: Cells, tables: Tables, skills: Flags) -> Tables:
    """The same model with the two states of these skills exchanged."""
    cells = items.offsets[items.table] + (items.pattern ^ (items.place_values @ skills)[items.table])
    profiles = np.arange(len(tables.structure)) ^ (1 << np.flatnonzero(skills)).sum()
    return Tables(tables.items[:, cells], tables.structure[profiles])


class Rising(Part):
    """Questions on which holding one more skill never lowers the chance of success."""

    def __init__(self, cells: Cells, free: Part) -> None:
        self.cells, self.free, self.start = cells, free, free.start

    def table(self, parameters: Floats) -> Floats:
        return both_outcomes(self.cells.rising(self.free.table(parameters)[1]))

    def maximise(self, parameters: Floats, counts: Floats) -> Floats:
        students = counts.sum(axis=0)
        chance = self.free.table(self.free.maximise(parameters, counts))[1]
        wanted = self.cells.rising(self.cells.pooled(chance, students + 1e-6))
        return self.free.maximise(parameters, both_outcomes(wanted) * (students + 1e-6))
