"""The IRP methods count their network's tables from ideal response patterns."""

from typing import NamedTuple

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats
from cdm_desktop.engine.cells import CptCells, all_profiles
from cdm_desktop.engine.measurement.standard_models import ideal_answers
from cdm_desktop.engine.structure.profile_distributions import permissible


class IdealPatterns(NamedTuple):
    """These are the permissible profiles and their answers with no guess or slip (IRP paper, Table 2)."""

    profiles: Flags
    """(patterns, skills)"""
    answers: Flags
    """(patterns, questions)"""


def ideal_patterns(items: CptCells, families: CptCells, gate: str) -> IdealPatterns:
    profiles = all_profiles(len(families.scopes))[permissible(families.scopes)]
    return IdealPatterns(profiles, ideal_answers(items, gate)[items.of(profiles).T])


def count_outcomes(cells: CptCells, profiles: Flags, outcomes: Flags) -> Floats:
    """Return (2, cells): the counts of no and yes in (profiles, tables) `outcomes` (IRP paper, Table 3)."""
    slots = cells.of(profiles).T + cells.count * outcomes
    return np.bincount(slots.ravel(), minlength=2 * cells.count).reshape(2, -1).astype(float)
