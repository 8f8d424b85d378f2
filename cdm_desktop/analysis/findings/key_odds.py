"""How much better a wrong key explains a question's answers than a right one does: a Bayes factor.

The chance of the true answer is logistic in a student's strength. Its share and its slope are unknown, and
are averaged over a grid, under a prior that the test's own questions give. So a question counts against its
key both by being far harder than the rest and by favouring the weaker students.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy.special import expit, gammaln, logsumexp

from cdm_desktop.domain.arrays import Floats

STRENGTHS = np.linspace(-2.5, 2.5, 11)
"""The bands of strength, in standard deviations."""
EASINESS, SLOPES = (each.ravel() for each in np.meshgrid(np.linspace(-6, 6, 61), np.arange(0, 2.3, 0.1) ** 2))
"""The grid: the logit of the share right, and the rise in the logit per standard deviation of strength."""
WIDTHS = np.sqrt(SLOPES) + 0.025
MOST_STUDENTS = 1000
"""More students count as this many, since no real question follows the curve so closely."""
USUAL_EASINESS, USUAL_SPREAD, USUAL_SLOPE, USUAL_WEIGHT = 0.5, 1.0, 0.8, 3
"""What tests are usually like. It weighs as much as so many questions, which matters in a short quiz."""
ODD, BLUNT = 0.05, 0.15
"""The prior weights of a sound question being unlike the rest in difficulty, and of its telling nothing."""
DRAWS = {1.0: 0.6, 0.5: 0.2, 0.25: 0.2}
"""The shares of wrong answers that a wrongly keyed one may draw, with priors. 1 swaps right and wrong."""
DISTRACTORS = 4.5
"""The Dirichlet prior of the wrong answers weighs at most this many students."""


def tally(outcomes: Floats, strength: Floats) -> Floats:
    """Return (outcomes, bands): these (students, outcomes) shares, summed in each band of strength."""
    standard = (strength - strength.mean()) / (strength.std() + 1e-6)
    bands = np.abs(standard[:, None] - STRENGTHS).argmin(axis=1)
    return outcomes.T @ np.eye(len(STRENGTHS))[bands] * min(1, MOST_STUDENTS / len(strength))


@dataclass(frozen=True)
class SoundQuestions:
    """What a test's soundly keyed questions are like."""

    easiness: float
    spread: float
    slope: float

    @classmethod
    def among(cls, tallies: list[Floats]) -> SoundQuestions:
        """Learn from each question's (2, bands) tally of wrong and right. Medians ignore the faulty few."""
        usual = USUAL_EASINESS, USUAL_SPREAD, USUAL_SLOPE
        if not tallies:
            return cls(*usual)
        vague = -((EASINESS / 2.5) ** 2 + ((SLOPES - USUAL_SLOPE) / 1.2) ** 2) / 2 + np.log(WIDTHS)
        logs = np.array([each.ravel() for each in tallies]) @ _log_chances(1.0)[::-1].reshape(-1, len(SLOPES))
        posterior = np.exp(logs + vague - logsumexp(logs + vague, axis=1, keepdims=True))
        easiness, slopes = posterior @ EASINESS, posterior @ SLOPES
        own = np.median(easiness), 1.48 * np.median(np.abs(easiness - np.median(easiness))), np.median(slopes)
        return cls(*np.average([own, usual], axis=0, weights=[len(tallies), USUAL_WEIGHT]))

    def odds_from_scores(self, counts: Floats) -> float:
        """Return the log Bayes factor of a wrong key, from a (2, bands) tally of wrong and right."""
        wrong = [_evidence(counts, self._log_prior, draw) for draw in DRAWS]
        return float(logsumexp(wrong, b=list(DRAWS.values())) - _evidence(counts[::-1], self._log_prior))

    def odds_from_answers(self, counts: Floats, further: int) -> float:
        """Return the log Bayes factor of a rival being the right answer, rather than the keyed one.

        `counts` is a (3, bands) tally of the keyed answer, the rival, and so many `further` answers together.
        """
        totals, distractors = counts.sum(axis=1), 1 + further
        each = DISTRACTORS / max(distractors, 3)
        keyed, rival = (
            _evidence(np.array([counts[true], counts.sum(axis=0) - counts[true]]), self._log_prior)
            # The terms of the wrong answers' Dirichlet-multinomial that depend on which answer is right.
            - gammaln(totals[true] + each)
            - gammaln(totals.sum() - totals[true] + each * distractors)
            for true in (0, 1)
        )
        return float(rival - keyed - np.log(distractors))

    @cached_property
    def _log_prior(self) -> Floats:
        # A misconception or a trap can take an odd question far under the share that guessing gives.
        easiness = _bell(EASINESS, self.easiness, self.spread) + ODD * _bell(EASINESS, -1, 2.5)
        slope = _bell(SLOPES, self.slope, 0.15 + 0.3 * abs(self.slope)) + BLUNT * _bell(SLOPES, 0.1, 0.3)
        return np.log(easiness * slope * WIDTHS + 1e-300)


def _bell(values: Floats, mean: float, spread: float) -> Floats:
    """Return the normal density, but for a constant factor."""
    return np.exp(-(((values - mean) / spread) ** 2) / 2) / spread


@cache
def _log_chances(draw: float) -> Floats:
    """Return (2, bands, grid): the log chance of not giving, then of giving, a wrong answer of this draw."""
    # The root turns the logit of the overall share into the logit at average strength.
    logits = EASINESS * np.sqrt(1 + np.pi / 8 * SLOPES**2) + SLOPES * STRENGTHS[:, None]
    chance = draw * expit(-logits).clip(1e-3, 1 - 1e-3)
    return np.log([1 - chance, chance])


def _evidence(counts: Floats, prior: Floats, draw: float = 1.0) -> float:
    """Return the log marginal likelihood of a (2, bands) tally whose second row gave a wrong answer."""
    logs = np.tensordot(counts, _log_chances(draw)) + prior
    return float(logs.max() + np.log(np.exp(logs - logs.max()).sum()))
