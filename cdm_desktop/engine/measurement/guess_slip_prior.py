"""What a test's questions have in common at the two ends of their tables: the guess and the top chance."""

import numpy as np

from cdm_desktop.domain.arrays import Floats, Integers

_LOGITS = np.linspace(-4.2, 4.2, 21)
ENDS = np.column_stack([_LOGITS[index] for index in np.triu_indices(len(_LOGITS))])
"""(pairs, 2): the logits of guess and top, with the guess never the higher."""

USUAL_ENDS = np.array([[-1.4, 1.8], [-0.25, 0]])
"""The usual logits, and their usual change with each further skill."""
USUAL_SPREAD = 0.4
# How many questions' worth of prior holds each to the usual.
MEAN_QUESTIONS = np.diag([0.4, 0.6])
SPREAD_QUESTIONS = 3
ODD_QUESTIONS = 0.1
"""The share that is like none of the others, such as one with a wrong key."""
UNIT = 5
"""Logits per unit of a parameter, which puts them on the scale of the angles beside them."""


def normalised(logs: Floats, axes: tuple[int, ...]) -> Floats:
    """Probabilities in proportion to exp(logs). None is zero, or small enough to slow the processor."""
    weights = np.exp(np.maximum(logs - logs.max(axis=axes, keepdims=True), -200))
    weights *= 1 / weights.sum(axis=axes, keepdims=True)
    return weights


class Ends:
    """A normal distribution over `ENDS`, whose mean moves with the number of skills that a question needs."""

    def __init__(self, skills_needed: Integers, strength: float) -> None:
        self.mean_prior, self.spread_prior = strength * MEAN_QUESTIONS, strength * SPREAD_QUESTIONS
        sizes = np.minimum(skills_needed, 4)
        self.trend = np.column_stack([np.ones(len(sizes)), sizes - sizes.mean()])
        self.start = _parameters(USUAL_ENDS, 2 * USUAL_SPREAD**2 * np.eye(2))

    def prior(self, parameters: Floats) -> tuple[Floats, Floats]:
        """Both (questions, pairs): each pair's probability, and the usual questions' part in it."""
        mean, (a, b, c) = self.trend @ (UNIT * parameters[:4].reshape(2, 2)), UNIT * parameters[4:]
        first = (ENDS[:, 0] - mean[:, :1]) / a
        second = (ENDS[:, 1] - mean[:, 1:] - b * first) / c
        usual = (1 - ODD_QUESTIONS) * normalised(-(first**2 + second**2) / 2, (1,))
        prior = usual + ODD_QUESTIONS / len(ENDS)
        return prior, usual / prior

    def learn(self, posterior: Floats) -> Floats:
        """A weighted regression of the (questions, pairs) posterior on the trend."""
        weights, sums = posterior.sum(axis=1), posterior @ ENDS
        moments, products = (self.trend.T * weights) @ self.trend, self.trend.T @ sums
        mean = np.linalg.solve(moments + self.mean_prior, products + self.mean_prior @ USUAL_ENDS)
        scatter = (ENDS.T * posterior.sum(axis=0)) @ ENDS - mean.T @ products - products.T @ mean
        scatter += mean.T @ moments @ mean + self.spread_prior * USUAL_SPREAD**2 * np.eye(2)
        return _parameters(mean, scatter / (weights.sum() + self.spread_prior))


def _parameters(mean: Floats, covariance: Floats) -> Floats:
    return np.concatenate([mean.ravel(), np.linalg.cholesky(covariance)[[0, 1, 1], [0, 0, 1]]]) / UNIT
