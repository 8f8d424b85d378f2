"""The baseline for real tests: one ability for each student, one difficulty for each question, no skills."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logsumexp

from cdm_desktop.domain.arrays import Floats

NODES, WEIGHTS = np.polynomial.hermite_e.hermegauss(21)
EASE_SD = 1.5


def rasch_chances(scores: Floats) -> Floats:
    """Return each student's chance on each question, from (students, questions) with NaN for no answer.

    The fit is marginal, with a learnt spread of ability and a normal prior about the questions' mean ease.
    """
    right, wrong = np.nan_to_num(scores), np.nan_to_num(1 - scores)

    def posterior(parameters: Floats) -> tuple[Floats, Floats, float]:
        logits = parameters[:-1] + parameters[-1] * NODES[:, None]
        joint = right @ log_expit(logits).T + wrong @ log_expit(-logits).T + np.log(WEIGHTS)
        total = logsumexp(joint, axis=1, keepdims=True)
        return np.exp(joint - total), expit(logits), float(total.sum())

    def loss(parameters: Floats) -> tuple[float, Floats]:
        levels, chances, log_likelihood = posterior(parameters)
        residuals = levels.T @ right - levels.T @ (right + wrong) * chances
        departures = (parameters[:-1] - parameters[:-1].mean()) / EASE_SD
        gradient = np.append(residuals.sum(axis=0) - departures / EASE_SD, NODES @ residuals.sum(axis=1))
        return departures @ departures / 2 - log_likelihood, -gradient

    levels, chances, _ = posterior(minimize(loss, np.append(np.zeros(scores.shape[1]), 1), jac=True).x)
    return levels @ chances
