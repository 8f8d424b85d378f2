"""What a test's questions have in common at the two ends of their tables: the guess and the top chance."""

import numpy as np

from cdm_desktop.domain.arrays import Floats, Integers

_LOGITS = np.linspace(-4.2, 4.2, 21)
LOGIT_GRID = np.column_stack([_LOGITS[index] for index in np.triu_indices(len(_LOGITS))])
"""(pairs, 2): the logits of guess and top, with the guess never the higher."""

GUESS_SLIP_MEAN = np.array([[-1.4, 1.8], [-0.25, 0]])
"""The usual logits, and their usual change with each further skill."""
PRIOR_SD = 0.4
# How many questions' worth of prior holds each to the usual.
MEAN_PRIOR_WEIGHT = np.diag([0.4, 0.6])
COVARIANCE_PRIOR_WEIGHT = 3
OUTLIER_SHARE = 0.1
"""The share that is like none of the others, such as one with a wrong key."""
LOGIT_SCALE = 5
"""Logits per unit of a parameter, which puts them on the scale of the angles beside them."""


def softmax(logs: Floats, axes: tuple[int, ...]) -> Floats:
    """Probabilities in proportion to exp(logs). None is zero, or small enough to slow the processor."""
    weights = np.exp(np.maximum(logs - logs.max(axis=axes, keepdims=True), -200))
    weights *= 1 / weights.sum(axis=axes, keepdims=True)
    return weights


class GuessSlipPrior:
    """A normal prior on `LOGIT_GRID`, whose mean is linear in the number of skills needed."""

    def __init__(self, skills_needed: Integers, strength: float) -> None:
        self.mean_prior = strength * MEAN_PRIOR_WEIGHT
        self.covariance_prior = strength * COVARIANCE_PRIOR_WEIGHT
        sizes = np.minimum(skills_needed, 4)
        self.design = np.column_stack([np.ones(len(sizes)), sizes - sizes.mean()])
        self.start = _parameters(GUESS_SLIP_MEAN, 2 * PRIOR_SD**2 * np.eye(2))

    def prior(self, parameters: Floats) -> tuple[Floats, Floats]:
        """Both (questions, pairs): each pair's probability, and the usual questions' part in it."""
        mean = self.design @ (LOGIT_SCALE * parameters[:4].reshape(2, 2))
        a, b, c = LOGIT_SCALE * parameters[4:]
        first = (LOGIT_GRID[:, 0] - mean[:, :1]) / a
        second = (LOGIT_GRID[:, 1] - mean[:, 1:] - b * first) / c
        inlier = (1 - OUTLIER_SHARE) * softmax(-(first**2 + second**2) / 2, (1,))
        prior = inlier + OUTLIER_SHARE / len(LOGIT_GRID)
        return prior, inlier / prior

    def maximise(self, posterior: Floats) -> Floats:
        """A weighted regression of the (questions, pairs) posterior on the trend."""
        weights, sums = posterior.sum(axis=1), posterior @ LOGIT_GRID
        moments, products = (self.design.T * weights) @ self.design, self.design.T @ sums
        mean = np.linalg.solve(moments + self.mean_prior, products + self.mean_prior @ GUESS_SLIP_MEAN)
        scatter = (LOGIT_GRID.T * posterior.sum(axis=0)) @ LOGIT_GRID - mean.T @ products - products.T @ mean
        scatter += mean.T @ moments @ mean + self.covariance_prior * PRIOR_SD**2 * np.eye(2)
        return _parameters(mean, scatter / (weights.sum() + self.covariance_prior))


def _parameters(mean: Floats, covariance: Floats) -> Floats:
    return np.concatenate([mean.ravel(), np.linalg.cholesky(covariance)[[0, 1, 1], [0, 0, 1]]]) / LOGIT_SCALE
