"""This module finds and undoes label switching, in which a skill's masters and non-masters trade places."""

import numpy as np

from cdm_desktop.domain.arrays import Flags
from cdm_desktop.engine.cells import CptCells, all_profiles
from cdm_desktop.engine.estimation.network import Tables


def switched_skills(items: CptCells, tables: Tables) -> Flags:
    """Return (skills,): marks each skill whose masters are expected to get fewer of its questions right."""
    profiles = all_profiles(items.scopes.shape[1])
    expected = tables.items[1][items.of(profiles)].T @ items.scopes
    held = tables.structure @ profiles
    return tables.structure @ ((profiles - held) * expected) < -1e-9 * held * (1 - held) - 1e-12


def relabelled(items: CptCells, tables: Tables, skills: Flags) -> Tables:
    """Return the same model with the two states exchanged for each skill that the (skills,) flags mark."""
    cells = items.offsets[items.table] + (items.configuration ^ (items.strides @ skills)[items.table])
    profiles = np.arange(len(tables.structure)) ^ (1 << np.flatnonzero(skills)).sum()
    return Tables(tables.items[:, cells], tables.structure[profiles])
