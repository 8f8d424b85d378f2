"""What a fit says about each student."""

from dataclasses import dataclass

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats
from cdm_desktop.domain.method import Method
from cdm_desktop.domain.model import FittedModel


@dataclass(frozen=True, eq=False)
class Diagnosis:
    method: Method
    model: FittedModel
    skills: tuple[str, ...]
    mastery: Floats
    """(students, skills): the probability of mastery, NaN for an absent student."""
    profiles: Flags
    """(students, skills): the most probable whole profile. It means nothing for an absent student."""
    log_likelihood: float
    converged: bool
    seconds: float
    parameters: int | None = None
    """How many were free. None for a method whose priors hold them, where AIC and BIC do not apply."""
    fingerprint: str = ""
    """Of the inputs, so that a project can tell when its diagnosis is stale."""

    @property
    def aic(self) -> float | None:
        return None if self.parameters is None else 2 * self.parameters - 2 * self.log_likelihood

    @property
    def bic(self) -> float | None:
        if self.parameters is None:
            return None
        present = np.count_nonzero(~np.isnan(self.mastery[:, 0]))
        return float(np.log(present)) * self.parameters - 2 * self.log_likelihood
