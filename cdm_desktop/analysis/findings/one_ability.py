"""The rival to the skills: one ability explains every answer, by the three-parameter logistic model."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, softmax

from cdm_desktop.domain.arrays import Floats

ABILITIES = np.linspace(-3.5, 3.5, 21)
PRIOR_MEANS, PRIOR_SDS = np.array([[0.0], [1.2], [-2.0]]), np.array([[3.0], [0.8], [1.0]])
"""The priors of each question's ease, its slope, and the logit of its chance of a lucky guess."""
BOUND = 1e-6


@dataclass(frozen=True, eq=False)
class OneAbility:
    scores: Floats
    """(students, questions), with NaN where a question was not given."""
    chances: Floats
    """(abilities, questions)"""
    posterior: Floats
    """(students, abilities)"""

    def residuals(self) -> Iterator[tuple[Floats, Floats]]:
        """Yield each ability's posterior (students, 1) and residuals (students, questions)."""
        given, earned = ~np.isnan(self.scores), np.nan_to_num(self.scores)
        for chances, share in zip(self.chances, self.posterior.T, strict=True):
            yield share[:, None], earned - given * chances

    @property
    def rises(self) -> Floats:
        """(questions,): the covariance of each score with ability."""
        return np.asarray(ABILITIES * softmax(-(ABILITIES**2) / 2) @ self.chances)


def one_ability(scores: Floats) -> OneAbility:
    """Fit the model by its marginal posterior mode. Partial credit counts as part right and part wrong."""
    right, wrong = (np.nan_to_num(each.astype(float)) for each in (scores, 1 - scores))
    # In these units the curvature is near one, which saves most of the steps.
    unit = 4 / np.sqrt((right + wrong).sum(axis=0) + 4)

    def state(parameters: Floats) -> tuple[Floats, Floats, Floats]:
        ease, slope, lucky = PRIOR_MEANS + unit * parameters.reshape(3, -1)
        knows, guess = expit(ease + slope * ABILITIES[:, None]).clip(BOUND, 1 - BOUND), expit(lucky)
        chances = guess + (1 - guess) * knows
        joint = right @ np.log(chances).T + wrong @ np.log1p(-chances).T - ABILITIES**2 / 2
        rise = (1 - chances) * knows
        return chances, joint, np.array([rise, rise * ABILITIES[:, None], (1 - chances) * guess])

    def loss(parameters: Floats) -> tuple[float, Floats]:
        chances, joint, derivatives = state(parameters)
        posterior, departures = softmax(joint, axis=1), unit * parameters.reshape(3, -1) / PRIOR_SDS
        pulls = posterior.T @ right / chances - posterior.T @ wrong / (1 - chances)
        log_likelihood = (joint.max(axis=1) - np.log(posterior.max(axis=1))).sum()
        gradient = unit * (departures / PRIOR_SDS - (derivatives * pulls).sum(axis=1))
        return (departures**2).sum() / 2 - log_likelihood, gradient.ravel()

    best = minimize(loss, np.zeros(3 * len(unit)), jac=True, method="L-BFGS-B", options={"ftol": 1e-7})
    chances, joint, _ = state(best.x)
    return OneAbility(scores, chances, softmax(joint, axis=1))
