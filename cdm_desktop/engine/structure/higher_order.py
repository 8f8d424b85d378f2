"""In a higher-order structure, skills depend on a general ability, and on their prerequisites."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

from cdm_desktop.domain.arrays import Floats
from cdm_desktop.engine.cells import CptCells, incidence
from cdm_desktop.engine.estimation.network import Submodel
from cdm_desktop.engine.measurement.additive import logistic, logit
from cdm_desktop.engine.measurement.guess_slip_prior import GUESS_SLIP_MEAN, LOGIT_SCALE
from cdm_desktop.engine.measurement.tied import BOUND, SPAN, both_outcomes

QUADRATURE_NODES = np.linspace(-2.4, 2.4, 7)
QUADRATURE_WEIGHTS = np.exp(-(QUADRATURE_NODES**2) / 2) / np.exp(-(QUADRATURE_NODES**2) / 2).sum()
"""(levels,): the share of students at each level of general ability."""

# Each array is in logits, for a skill's intercept, its slope on ability and an arrow's penalty. A test's mean
# varies about PRIOR_MEAN by TEST_SD, and each skill or arrow varies about the test's mean by SKILL_SD.
PRIOR_MEAN = np.array([0.4, 1.0, 2.2])
TEST_SD = np.array([0.7, 0.7, 1.5])
SKILL_SD = np.array([1.0, 0.15, 1.5])
FOLLOWS_SHARE_RIGHT, RAREST_SHARE = 1.6, 0.1
"""A skill's prior intercept is this multiple of the logit of its holders, as its share right implies them."""
SLOPE_PER_QUESTION_SLOPE, SCALE_PER_QUESTION_SLOPE = 7, 2.2
"""Where ability acts on the questions, skills follow it steeply, and their other logits grow to match."""
MOST_DENSE = 100
"""Up to this many parameters, dense matrices are several times as fast as sparse ones."""
CURRICULUM_SKILLS, CURRICULUM_SD = 50, np.array([1.0, 0.5, 1.5])
"""This many skills are taken for a whole curriculum, whose slopes differ more than one test's."""


class HigherOrderStructure(Submodel):
    """Each skill is logistic in ability, with a penalty for each prerequisite that is lacking.

    The table is (2, levels, cells). The parameters are the skills' intercepts, their slopes, the arrows'
    penalties, and the mean of each of those three kinds.
    """

    level_weights = QUADRATURE_WEIGHTS

    def __init__(self, families: CptCells, share_right: Floats, strength: float = 1) -> None:
        """`share_right` is (skills,): the share of right answers to each skill's questions."""
        skills, parents = len(families.scopes), families.scopes.sum(axis=1)
        kind = np.repeat([0, 1, 2], [skills, skills, int(parents.sum())])
        size = len(kind) + len(PRIOR_MEAN)

        own, bits = incidence(families.table[:, None], skills), families.bits
        cell, place = np.nonzero(~bits & (np.arange(bits.shape[1]) < families.needed[:, None]))
        arrow = (np.cumsum(parents) - parents)[families.table[cell]] + place
        lacking = sparse.csr_array((-np.ones(len(cell)), (cell, arrow)), (families.count, size - 2 * skills))
        self.design = sparse.vstack(
            [sparse.hstack([own, node * own, lacking]) for node in QUADRATURE_NODES], "csr"
        )

        means = incidence(len(kind) + kind[:, None], size)
        means.resize(size, size)
        self.departures = (sparse.eye_array(size) - means).tocsr()
        self.solve: Callable[..., Floats] = spsolve
        if size <= MOST_DENSE:
            self.design, self.departures = self.design.toarray(), self.departures.toarray()
            self.solve = np.linalg.solve
        sd = CURRICULUM_SD if skills >= CURRICULUM_SKILLS else SKILL_SD
        self.prior_sd = np.append(sd[kind], TEST_SD) / strength**0.5
        guess, top = logistic(GUESS_SLIP_MEAN[0])
        self.holders = np.clip((share_right - guess) / (top - guess), RAREST_SHARE, 1 - RAREST_SHARE)
        self.kind, self.parents = np.append(kind, range(len(PRIOR_MEAN))), families.scopes
        self.set_prior(question_slope=0)
        self.start = self.prior_mean / LOGIT_SCALE

    def set_prior(self, question_slope: float) -> None:
        """Set the prior for a test whose questions have this slope on ability."""
        skills, scale = len(self.holders), 1 + SCALE_PER_QUESTION_SLOPE * question_slope
        self.prior_mean, sd = PRIOR_MEAN[self.kind], self.prior_sd.copy()
        self.prior_mean[self.kind == 1] += SLOPE_PER_QUESTION_SLOPE * question_slope
        self.prior_mean[self.kind == 2] *= scale
        sd[:skills] *= scale
        self.precision = self.departures.T @ (self.departures / sd[:, None] ** 2)
        # The intercept's prior follows the share right, which decides mastery where the likelihood cannot.
        intercepts, follows = self.prior_mean[:skills], scale * FOLLOWS_SHARE_RIGHT
        intercepts += follows * logit(self.holders)
        # The intercept assumes that all prerequisites are held and the share right does not, so it is raised.
        intercepts += scale * PRIOR_MEAN[2] * self.parents @ (1 - logistic(intercepts / follows)) / 2

    def table(self, parameters: Floats) -> Floats:
        chance = BOUND + SPAN * logistic(self.design @ (LOGIT_SCALE * parameters))
        return both_outcomes(chance.reshape(len(QUADRATURE_WEIGHTS), -1))

    def maximise(self, parameters: Floats, counts: Floats) -> Floats:
        """Return the posterior mode, by Newton's method with step halving."""
        held, students, design = counts[1].ravel(), counts.sum(axis=0).ravel(), self.design

        def objective(effects: Floats) -> float:
            logits, departure = design @ effects, effects - self.prior_mean
            prior = departure @ (self.precision @ departure) / 2
            return float(held @ logits - students @ np.logaddexp(0, logits) - prior)

        effects = LOGIT_SCALE * parameters
        for _ in range(10):
            chance = logistic(design @ effects)
            gradient = design.T @ (held - students * chance) - self.precision @ (effects - self.prior_mean)
            hessian = design.T @ (design * (students * chance * (1 - chance))[:, None]) + self.precision
            step = self.solve(hessian, gradient)
            if step @ gradient < 0.1:
                return (effects + step) / LOGIT_SCALE
            before = objective(effects)
            while objective(effects + step) < before:
                step /= 2
            effects = effects + step
        return effects / LOGIT_SCALE
