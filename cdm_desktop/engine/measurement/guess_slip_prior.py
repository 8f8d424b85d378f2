"""A test's questions share a prior on guess and slip, whose hyperparameters are learnt from the test."""

import numpy as np

from cdm_desktop.domain.arrays import Floats, Integers

_LOGITS = np.linspace(-4.2, 4.2, 21)
LOGIT_GRID = np.column_stack([_LOGITS[index] for index in np.triu_indices(len(_LOGITS))])
"""(pairs, 2): the logits of guess and of 1 - slip, with guess never the higher."""

GUESS_SLIP_MEAN = np.array([[-1.4, 1.8], [-0.25, 0]])
"""(2, 2): the hyperprior's mean logits of guess and 1 - slip, then their change with each further skill."""
PRIOR_COVARIANCE = np.array([[0.085, -0.04], [-0.04, 0.085]])
# The hyperpriors on the mean and the covariance weigh as much as this many questions.
MEAN_PRIOR_WEIGHT = np.diag([0.08, 0.6])
COVARIANCE_PRIOR_WEIGHT = 3
DIFFICULTY_PER_SLOPE = 2
"""Where ability acts on the questions, they differ in difficulty too: by this many times its slope."""
OUTLIER_SHARE = 0.03
"""This share of questions is uniform over the grid, to allow for faults such as a wrong key."""
LOGIT_SCALE = 5
"""A parameter is a logit divided by this, which matches the scale of the angles in the same vector."""


def softmax(logs: Floats, axes: tuple[int, ...]) -> Floats:
    """Return probabilities in proportion to exp(logs), floored since underflow slows the processor."""
    weights = np.exp(np.maximum(logs - logs.max(axis=axes, keepdims=True), -50))
    weights *= 1 / weights.sum(axis=axes, keepdims=True)
    return weights


class GuessSlipPrior:
    """This is a normal prior on `LOGIT_GRID`, whose mean is linear in the number of skills needed."""

    def __init__(self, skills_needed: Integers, strength: float) -> None:
        self.mean_prior = strength * MEAN_PRIOR_WEIGHT
        self.covariance_prior = strength * COVARIANCE_PRIOR_WEIGHT
        sizes = np.minimum(skills_needed, 4)
        self.design = np.column_stack([np.ones(len(sizes)), sizes - sizes.mean()])
        self.start = _parameters(GUESS_SLIP_MEAN, 2 * PRIOR_COVARIANCE)

    def prior(self, parameters: Floats) -> tuple[Floats, Floats]:
        """Return two (questions, pairs): each pair's prior, and the share of it that is not the outliers'."""
        mean = self.design @ (LOGIT_SCALE * parameters[:4].reshape(2, 2))
        a, b, c = LOGIT_SCALE * parameters[4:]
        first = (LOGIT_GRID[:, 0] - mean[:, :1]) / a
        second = (LOGIT_GRID[:, 1] - mean[:, 1:] - b * first) / c
        inlier = (1 - OUTLIER_SHARE) * softmax(-(first**2 + second**2) / 2, (1,))
        prior = inlier + OUTLIER_SHARE / len(LOGIT_GRID)
        return prior, inlier / prior

    def maximise(self, posterior: Floats, slope: float) -> Floats:
        """Return the hyperparameters, by weighted regression of the (questions, pairs) posterior."""
        weights, sums = posterior.sum(axis=1), posterior @ LOGIT_GRID
        moments, products = (self.design.T * weights) @ self.design, self.design.T @ sums
        mean = np.linalg.solve(moments + self.mean_prior, products + self.mean_prior @ GUESS_SLIP_MEAN)
        scatter = (LOGIT_GRID.T * posterior.sum(axis=0)) @ LOGIT_GRID - mean.T @ products - products.T @ mean
        expected = PRIOR_COVARIANCE + (DIFFICULTY_PER_SLOPE * slope) ** 2
        scatter += mean.T @ moments @ mean + self.covariance_prior * expected
        return _parameters(mean, scatter / (weights.sum() + self.covariance_prior))


def _parameters(mean: Floats, covariance: Floats) -> Floats:
    return np.concatenate([mean.ravel(), np.linalg.cholesky(covariance)[[0, 1, 1], [0, 0, 1]]]) / LOGIT_SCALE
