"""Tying cells to one parameter gives DINA and DINO. With no ties, the model is G-DINA."""

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.engine.cells import sums_by
from cdm_desktop.engine.estimation.network import StandardModel

BOUND = 1e-4
"""No chance comes closer than this to 0 or 1, so no answer is impossible."""
SPAN = 1 - 2 * BOUND


def both_outcomes(chance: Floats) -> Floats:
    """Return (2, ...): the chance of no, then of yes."""
    return np.array([1 - chance, chance])


def angle_of(chance: Floats) -> Floats:
    # The angle stays off the bound, where the gradient vanishes and could not lead back.
    return np.arcsin(np.sqrt(np.clip((chance - BOUND) / SPAN, 1e-9, 1 - 1e-9)))


def chance_of(angle: Floats) -> Floats:
    return BOUND + SPAN * np.sin(angle) ** 2


class TiedModel(StandardModel):
    """Cells with the same number in `ties` share one chance, whose parameter is its arcsine angle."""

    def __init__(self, ties: Integers, start: Floats, prior: Floats | None = None) -> None:
        """`ties` and `start` are (cells,). `prior` is (2, cells): counts that are added to the students'."""
        self.ties, self.prior = ties, prior
        self.start = angle_of(np.bincount(ties, start) / np.bincount(ties))

    def table(self, parameters: Floats) -> Floats:
        return both_outcomes(chance_of(parameters)[self.ties])

    def maximise(self, parameters: Floats, counts: Floats) -> Floats:
        # Equations 16 to 21 of the BNMI-DINA paper.
        no, yes = self._tied_counts(counts)
        return angle_of(np.divide(yes, no + yes, out=chance_of(parameters), where=no + yes > 1e-12))

    def gradient(self, parameters: Floats, counts: Floats) -> tuple[Floats, Floats]:
        (no, yes), chance = self._tied_counts(counts), chance_of(parameters)
        return (yes / chance - no / (1 - chance)) * SPAN * np.sin(2 * parameters), 0.25 / (no + yes + 1e-3)

    def log_prior(self, parameters: Floats) -> float:
        return 0.0 if self.prior is None else float(np.vdot(self.prior, np.log(self.table(parameters))))

    def jacobian(self, chances: Floats) -> Floats:
        return np.equal.outer(self.ties, np.arange(len(self.start))).astype(float)

    def count_parameters(self, reachable: Flags) -> int:
        return len(np.unique(self.ties[reachable]))

    def _tied_counts(self, counts: Floats) -> tuple[Floats, Floats]:
        no, yes = counts if self.prior is None else counts + self.prior
        return sums_by(self.ties, no), sums_by(self.ties, yes)


def full_table(prior: Floats) -> TiedModel:
    """Return a model with no ties, whose start and prior are these (2, cells) pseudo-counts."""
    return TiedModel(np.arange(prior.shape[1]), prior[1] / prior.sum(axis=0), prior)
