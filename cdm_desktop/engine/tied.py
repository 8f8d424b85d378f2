"""Tables whose cells are free, or tied in groups: DINA, DINO and the full table."""

import numpy as np

from cdm_desktop.domain.arrays import Floats, Integers
from cdm_desktop.engine.network import Part

BOUND = 1e-4
"""No chance comes closer than this to 0 or 1, so no answer is impossible."""
SPAN = 1 - 2 * BOUND


def both_outcomes(chance: Floats) -> Floats:
    """(2, ...): the chance of no, then of yes."""
    return np.array([1 - chance, chance])


def angle_of(chance: Floats) -> Floats:
    return np.arcsin(np.sqrt(np.clip((chance - BOUND) / SPAN, 0, 1)))


def chance_of(angle: Floats) -> Floats:
    return BOUND + SPAN * np.sin(angle) ** 2


class Tied(Part):
    """Cells with the same number in `ties` share one chance, which is kept as an angle."""

    def __init__(self, ties: Integers, start: Floats) -> None:
        """Both are (cells,)."""
        self.ties = ties
        self.start = angle_of(np.bincount(ties, start) / np.bincount(ties))

    def table(self, parameters: Floats) -> Floats:
        return both_outcomes(chance_of(parameters)[self.ties])

    def maximise(self, parameters: Floats, counts: Floats) -> Floats:
        # Equations 16 to 21 of the BNMI-DINA paper.
        no, yes = np.bincount(self.ties, counts[0]), np.bincount(self.ties, counts[1])
        return angle_of(np.divide(yes, no + yes, out=chance_of(parameters), where=no + yes > 1e-12))
