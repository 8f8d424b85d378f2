"""General ability acts on the questions too, since real students differ within each state of a skill."""

import numpy as np

from cdm_desktop.domain.arrays import Floats
from cdm_desktop.engine.estimation.network import Submodel
from cdm_desktop.engine.measurement.additive import logistic, logit
from cdm_desktop.engine.measurement.guess_slip_prior import LOGIT_SCALE
from cdm_desktop.engine.measurement.pooled import PartiallyPooledModel
from cdm_desktop.engine.measurement.tied import BOUND, both_outcomes

SLOPE_MEAN, SLOPE_SD = 0.8, 0.6
"""The prior on the slope is that of real tests. One class can still bring it down to about 0.1."""


class AbilityEffect(Submodel):
    """This adds slope × ability to the logits of another model, and a floor for blind guessing beneath them.

    The table is (2, levels, cells). The parameters are the other model's, then the slope.
    """

    def __init__(
        self, average: PartiallyPooledModel, abilities: Floats, floors: Floats, strength: float = 1
    ) -> None:
        """`average` gives the (2, cells) table at average ability. `floors` is (cells,)."""
        self.average, self.abilities, self.floors = average, abilities[:, None], floors
        self.precision = strength / SLOPE_SD**2
        self.start = np.append(average.start, SLOPE_MEAN / LOGIT_SCALE)

    def slope(self, parameters: Floats) -> float:
        """Return the slope, from parameters that begin with this model's."""
        return LOGIT_SCALE * float(parameters[len(self.start) - 1])

    def table(self, parameters: Floats) -> Floats:
        return both_outcomes(self._with_guessing(self._knowing(parameters)))

    def maximise(self, parameters: Floats, counts: Floats) -> Floats:
        average, slope = parameters[:-1], self.slope(parameters)
        # The other model gets the counts that would pull on its logits as hard, at average ability.
        pulls = self._pulls(self._knowing(parameters), counts).sum(axis=1)
        average = self.average.maximise(average, pulls / self.average.table(average)[::-1], slope)

        knowing = self._knowing(np.append(average, parameters[-1]))
        down, up = self._pulls(knowing, counts)
        gradient = (self.abilities * (up - down)).sum() - self.precision * (slope - SLOPE_MEAN)
        curvature = (self.abilities**2 * counts.sum(axis=0) * knowing * (1 - knowing)).sum() + self.precision
        return np.append(average, max(slope + gradient / curvature, 0) / LOGIT_SCALE)

    def _knowing(self, parameters: Floats) -> Floats:
        """Return (levels, cells): the chance of a right answer without blind guessing."""
        logits = logit(self.average.table(parameters[:-1])[1])
        return logistic(logits + self.slope(parameters) * self.abilities).clip(BOUND, 1 - BOUND)

    def _with_guessing(self, knowing: Floats) -> Floats:
        return np.minimum(self.floors + (1 - self.floors) * knowing, 1 - BOUND)

    def _pulls(self, knowing: Floats, counts: Floats) -> Floats:
        """Return (2, levels, cells): how far wrong answers pull each logit down, and right ones up."""
        known = (1 - self.floors) * knowing / self._with_guessing(knowing)
        return counts * np.array([knowing, known * (1 - knowing)])
