"""Skills that share a general ability, and that are harder while a prerequisite is lacking."""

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
"""The share of students at each ability."""

# For a skill's ease, its slope on ability and an arrow's penalty, in logits: the usual value, how far a
# test's mean may be from that, and how far one skill or arrow may be from the test's mean.
PRIOR_MEAN = np.array([0.3, 1.2, 2.2])
TEST_SD = np.array([1.5, 1.5, 1.5])
SKILL_SD = np.array([1.0, 0.15, 1.5])
CURRICULUM_SKILLS, CURRICULUM_SD = 50, np.array([1.0, 0.5, 1.5])
"""A whole curriculum's skills differ more in slope than those of one test."""


class HigherOrderStructure(Submodel):
    """A logistic table of (2, levels, cells), over eases, slopes, penalties and the mean of each kind."""

    level_weights = QUADRATURE_WEIGHTS

    def __init__(self, families: CptCells, share_right: Floats, strength: float = 1) -> None:
        """`share_right` is (skills,), over the questions that need each."""
        skills, parents = len(families.scopes), families.scopes.sum(axis=1)
        kind = np.repeat([0, 1, 2], [skills, skills, parents.sum()])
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
        sd = CURRICULUM_SD if skills >= CURRICULUM_SKILLS else SKILL_SD
        departures = (sparse.eye_array(size) - means) / np.append(sd[kind], TEST_SD)[:, None]
        self.precision = strength * (departures.T @ departures).tocsr()
        self.prior_mean = np.append(PRIOR_MEAN[kind], PRIOR_MEAN)
        # Where the likelihood cannot tell who has a skill, this settles it by what a teacher can count.
        guess, top = logistic(GUESS_SLIP_MEAN[0])
        self.prior_mean[:skills] += 1.3 * logit(np.clip((share_right - guess) / (top - guess), 0.005, 0.995))
        # The ease is that with every prerequisite held, which the class's share right does not assume.
        self.prior_mean[:skills] += (
            PRIOR_MEAN[2] * families.scopes @ (1 - logistic(self.prior_mean[:skills] / 1.3)) / 2
        )
        self.start = self.prior_mean / LOGIT_SCALE

    def table(self, parameters: Floats) -> Floats:
        chance = BOUND + SPAN * logistic(self.design @ (LOGIT_SCALE * parameters))
        return both_outcomes(chance.reshape(len(QUADRATURE_WEIGHTS), -1))

    def maximise(self, parameters: Floats, counts: Floats) -> Floats:
        """Newton's method, with steps halved until they gain."""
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
            step = spsolve(hessian.tocsc(), gradient)
            if step @ gradient < 0.1:
                return (effects + step) / LOGIT_SCALE
            before = objective(effects)
            while objective(effects + step) < before:
                step /= 2
            effects = effects + step
        return effects / LOGIT_SCALE
