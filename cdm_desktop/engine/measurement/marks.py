"""A question of several marks counts as several answers, as far as its marks are earned separately.

Its marks are beta-binomial: m of them, correlated by ρ, say as much as m / (1 + (m - 1) ρ) independent
answers. That weight is learnt, and the question's likelihood is raised to it (a quasi-likelihood).
"""

import numpy as np

from cdm_desktop.domain.arrays import Floats
from cdm_desktop.engine.cells import CptCells
from cdm_desktop.engine.estimation.network import Submodel
from cdm_desktop.engine.measurement.guess_slip_prior import LOGIT_SCALE

DEPENDENT_STUDENTS = 1.0
"""As a prior, so many further students earn all of a question's marks or none."""


class MarkWeights(Submodel):
    """This wraps a measurement model. The parameters are that model's, then each weight's logarithm."""

    def __init__(self, cells: CptCells, shares: Submodel, points: Floats, partial_credit: Floats) -> None:
        """`points` and `partial_credit` are (questions,). The latter sums x (1 - x) over the scores x."""
        self.cells, self.shares, self.partial_credit = cells, shares, partial_credit
        self.most = np.maximum(points, 1)
        self.size = len(shares.start)
        self.start = np.append(shares.start, np.zeros(len(points)))

    def weights(self, parameters: Floats) -> Floats:
        """Return (questions,): how many right-or-wrong answers each question counts as."""
        return np.exp(LOGIT_SCALE * parameters[self.size :]).clip(1, self.most)

    def unweighted_table(self, parameters: Floats) -> Floats:
        return self.shares.table(parameters[: self.size])

    def table(self, parameters: Floats) -> Floats:
        return self.unweighted_table(parameters) ** self.weights(parameters)[self.cells.table]

    def maximise(self, parameters: Floats, counts: Floats) -> Floats:
        weighted = counts * self.weights(parameters)[self.cells.table]
        shares = self.shares.maximise(parameters[: self.size], weighted)
        # A share x with mean p and weight w has E[x (1 - x)] = p (1 - p) (1 - 1 / w).
        spread = self.cells.sum_by_table(
            (counts.sum(axis=0) * self.shares.table(shares).prod(axis=0)).sum(axis=0)
        )
        inverse = 1 - self.partial_credit / (spread + DEPENDENT_STUDENTS / 4)
        return np.append(shares, -np.log(inverse.clip(1 / self.most, 1)) / LOGIT_SCALE)
