"""Partial pooling lets a test's questions borrow strength from each other, by empirical Bayes.

A cell's chance is guess + (1 - slip - guess) × rise, where its rise is from 0 to 1. The questions share a
prior on guess and slip, and a mixture of condensation rules for the rise. Both are learnt, and each table is
its posterior mean over a grid, given its expected counts.
"""

from functools import cache

import numpy as np
from scipy.special import betainc

from cdm_desktop.domain.arrays import Floats, Integers
from cdm_desktop.engine.cells import CptCells
from cdm_desktop.engine.estimation.network import Submodel
from cdm_desktop.engine.measurement.additive import logistic
from cdm_desktop.engine.measurement.guess_slip_prior import (
    GUESS_SLIP_MEAN,
    LOGIT_GRID,
    GuessSlipPrior,
    softmax,
)
from cdm_desktop.engine.measurement.standard_models import ideal_answers
from cdm_desktop.engine.measurement.tied import angle_of, both_outcomes, chance_of

RISES = np.linspace(0, 1, 9)
CHANCES = logistic(LOGIT_GRID[:, 0]) + RISES[:, None] * np.diff(logistic(LOGIT_GRID))[:, 0]
"""(rises, pairs): the chance of success at each rise, for each pair of guess and slip on the grid."""
LOG_OUTCOMES = np.log(both_outcomes(CHANCES))
# The cells of partial mastery take most of a class's fit, and single precision halves that.
_CHANCES, _LOG_OUTCOMES = CHANCES.astype(np.float32), LOG_OUTCOMES.astype(np.float32).reshape(2, -1)

DINA, DINO = np.inf, 0
CONDENSATION_RULES = (
    *((DINA, 200), (DINA, 12), (2, 3), (2, 20)),
    *((1, 2), (1, 6), (1, 40)),
    *((0.6, 3), (0.5, 20), (DINO, 12), (DINO, 200)),
)
"""Each is (power, concentration) of a beta prior on the rise, with mean (share of skills held)^power."""
RULE_PRIOR_WEIGHT = 2
"""A prior worth this many questions keeps every rule in the mixture."""
GRID_RESOLUTION_STUDENTS = 300
"""More students than this in a cell fix its chance more finely than the grid can."""
CELLS_AT_ONCE = 16
"""A batch of more cells would not fit in the processor's cache."""


@cache
def _rise_priors(share: float) -> Floats:
    """Return (rules, rises): each rule's prior on the rise of a cell that holds this share of its skills."""
    power, concentration = np.array(CONDENSATION_RULES).T[:, :, None]
    mean = np.clip(share**power, 1 / concentration, 1 - 1 / concentration)
    edges = np.concatenate([[0], (RISES[1:] + RISES[:-1]) / 2, [1]])
    return np.diff(betainc(mean * concentration, (1 - mean) * concentration, edges)) + 1e-9


class PartiallyPooledModel(Submodel):
    """The parameters are each cell's angle, the square roots of the rules' shares, and `GuessSlipPrior`'s."""

    def __init__(self, cells: CptCells, gate: str = "dina", strength: float = 1) -> None:
        """The start follows `gate`, DINA or DINO. From an additive one, ability takes the skills' place."""
        self.cells, self.guess_slip = cells, GuessSlipPrior(cells.scopes.sum(axis=1), strength)
        self.rule_prior = strength * RULE_PRIOR_WEIGHT / len(CONDENSATION_RULES)
        # A batch is a few questions of one size, their cells of partial mastery, and those cells' priors.
        self.batches: list[tuple[Integers, Integers, Floats]] = []
        sizes = np.diff(cells.offsets)
        for size in np.unique(sizes[sizes > 2]):
            alike = np.flatnonzero(sizes == size)
            between = cells.offsets[alike, None] + np.arange(1, size - 1)
            priors = np.array([_rise_priors(share) for share in cells.share_held[between[0]]], np.float32)
            step = max(1, CELLS_AT_ONCE // (size - 2))
            self.batches += [
                (alike[n : n + step], between[n : n + step], priors) for n in range(0, len(alike), step)
            ]
        guess, top = logistic(GUESS_SLIP_MEAN[0])
        rules = np.full(len(CONDENSATION_RULES), len(CONDENSATION_RULES) ** -0.5)
        chances = np.where(ideal_answers(cells, gate), top, guess)
        self.start = np.concatenate([angle_of(chances), rules, self.guess_slip.start])

    def table(self, parameters: Floats) -> Floats:
        return both_outcomes(chance_of(parameters[: self.cells.count]))

    def maximise(self, parameters: Floats, counts: Floats, slope: float = 0) -> Floats:
        """`slope` is that of general ability on the questions."""
        cells = self.cells
        _, roots, hyperparameters = np.split(parameters, [cells.count, cells.count + len(CONDENSATION_RULES)])
        students = counts.sum(axis=0)
        grid_weight = GRID_RESOLUTION_STUDENTS / np.maximum(students, GRID_RESOLUTION_STUDENTS)
        evidence = (counts * grid_weight).T
        none, every = cells.offsets[:-1], cells.offsets[1:] - 1

        prior, inlier = self.guess_slip.prior(hyperparameters)
        logs = evidence[none] @ LOG_OUTCOMES[:, 0] + evidence[every] @ LOG_OUTCOMES[:, -1] + np.log(prior)
        posterior = softmax(logs, (1,))
        chance, rules = np.empty(cells.count), np.full(len(CONDENSATION_RULES), self.rule_prior)
        for questions, between, priors in self.batches:
            by_rise = softmax(evidence[between].astype(np.float32) @ _LOG_OUTCOMES, (2,))
            by_rise = by_rise.reshape(*between.shape, *CHANCES.shape)
            by_rule = priors @ by_rise
            rule_logs = np.log(by_rule).sum(axis=1) + np.log(roots**2 + 1e-12)[:, None]
            joint = softmax(rule_logs + logs[questions, None], (1, 2))
            chance[between] = np.einsum("qrp,qcrp->qc", joint, priors @ (by_rise * _CHANCES) / by_rule)
            posterior[questions] = joint.sum(axis=1)
            rules += joint.sum(axis=(0, 2))
        chance[none], chance[every] = posterior @ CHANCES[0], posterior @ CHANCES[-1]

        chance = grid_weight * chance + (1 - grid_weight) * counts[1] / np.maximum(students, 1)
        angles = angle_of(cells.monotone(chance))
        return np.concatenate(
            [angles, np.sqrt(rules / rules.sum()), self.guess_slip.maximise(posterior * inlier, slope)]
        )
