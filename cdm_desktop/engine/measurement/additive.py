"""In an additive model (A-CDM, LLM or R-RUM), each skill adds its own effect on a link function's scale."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats
from cdm_desktop.engine.cells import CptCells
from cdm_desktop.engine.estimation.network import StandardModel
from cdm_desktop.engine.measurement.tied import BOUND, both_outcomes

BARRIER = 2e-3
"""This pseudo-count keeps every chance between 0 and 1.

It decides a chance that the answers do not, so it is split between the outcomes as the start has them.
"""


def logit(chance: Floats) -> Floats:
    return np.log(chance / (1 - chance))


def logistic(value: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(value / 2)


class LinkFunction(NamedTuple):
    forward: Callable[[Floats], Floats]
    inverse: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]
    """This gives the derivative of the inverse link, from the chance."""
    curvature: Callable[[Floats, Floats, Floats], Floats]
    """This gives minus the log-likelihood's second derivative, from the chance and the no and yes counts."""


LOG = LinkFunction(
    np.log, lambda x: np.exp(np.minimum(x, 1)), lambda p: p, lambda p, no, yes: no * p / (1 - p) ** 2
)
IDENTITY = LinkFunction(
    lambda p: p, lambda x: x, np.ones_like, lambda p, no, yes: yes / p**2 + no / (1 - p) ** 2
)
LOGIT = LinkFunction(logit, logistic, lambda p: p * (1 - p), lambda p, no, yes: (no + yes) * p * (1 - p))


class AdditiveModel(StandardModel):
    """Each table has an intercept and one effect per skill, padded to the widest table."""

    def __init__(self, cells: CptCells, link: LinkFunction, start: Floats) -> None:
        """`start` is (cells,): the chances that the first parameters are fitted to."""
        self.cells, self.link = cells, link
        self.design = np.column_stack([np.ones(cells.count), cells.bits])
        self.outer = self.design[:, :, None] * self.design[:, None, :]
        self.even_odds = np.zeros((len(cells.scopes), self.design.shape[1]))
        self.even_odds[:, 0] = link.forward(np.array(0.5))
        self.barrier = BARRIER * both_outcomes(start)
        self.start = self._newton(self.even_odds, both_outcomes(start))

    def table(self, parameters: Floats) -> Floats:
        return both_outcomes(self._chance(parameters.reshape(self.even_odds.shape)).clip(BOUND, 1 - BOUND))

    def maximise(self, parameters: Floats, counts: Floats) -> Floats:
        return self._newton(parameters.reshape(self.even_odds.shape), counts)

    def jacobian(self, chances: Floats) -> Floats:
        jacobian = np.zeros((self.cells.count, *self.even_odds.shape))
        jacobian[np.arange(self.cells.count), self.cells.table] = (
            self.link.slope(chances)[:, None] * self.design
        )
        return jacobian[:, self.cells.sum_by_table(self.design) > 0]

    def count_parameters(self, reachable: Flags) -> int:
        return int(
            np.linalg.matrix_rank(self.cells.sum_by_table(self.outer * reachable[:, None, None])).sum()
        )

    def _chance(self, effects: Floats) -> Floats:
        return self.link.inverse((self.design * effects[self.cells.table]).sum(axis=1))

    def _log_likelihood(self, effects: Floats, counts: Floats) -> Floats:
        """Return (tables,): each table's log-likelihood, or minus infinity if a chance is out of range."""
        outcomes = both_outcomes(self._chance(effects))
        logs = np.log(outcomes, out=np.full_like(outcomes, -np.inf), where=outcomes > 0)
        return self.cells.sum_by_table((counts * logs).sum(axis=0))

    def _newton(self, effects: Floats, counts: Floats) -> Floats:
        """Return the effects that best fit the (2, cells) counts, by Newton's method on all tables at once.

        Each table's problem is concave, so halving a step until it gains is enough.
        """
        no, yes = counts = counts + self.barrier
        effects = np.where(
            np.isfinite(self._log_likelihood(effects, counts))[:, None], effects, self.even_odds
        )
        value = self._log_likelihood(effects, counts)
        for _ in range(30):
            chance = self._chance(effects)
            link_gradient = (yes / chance - no / (1 - chance)) * self.link.slope(chance)
            gradient = self.cells.sum_by_table(link_gradient[:, None] * self.design)
            hessian = self.cells.sum_by_table(
                self.link.curvature(chance, no, yes)[:, None, None] * self.outer
            )
            hessian += 1e-9 * np.eye(effects.shape[1]) * (1 + 1e-4 * hessian[:, :1, :1])
            step = np.linalg.solve(hessian, gradient[:, :, None])[:, :, 0]
            decrement = (step * gradient).sum(axis=1).max()
            for _ in range(40):
                tried = self._log_likelihood(effects + step, counts)
                worse = tried < value - 1e-12 * np.abs(value)
                if not worse.any():
                    break
                step[worse] /= 2
            effects = np.where(worse[:, None], effects, effects + step)
            value = np.where(worse, value, tried)
            if decrement < 1e-4:
                break
        return effects.ravel()
