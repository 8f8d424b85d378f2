"""What a fit says about each student."""

from dataclasses import dataclass

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats
from cdm_desktop.domain.errors import counted
from cdm_desktop.domain.results.method import Method
from cdm_desktop.domain.results.model import FittedModel


@dataclass(frozen=True)
class ModelOrigin:
    """Of a model that was not fitted to just the students whom it judges."""

    students: int
    """How many it was fitted to."""
    source: str = ""
    """The name of the file that it was borrowed from. Empty for the sitting's own."""

    @property
    def sentence(self) -> str:
        students = counted(self.students, "student")
        if self.source:
            return f"Borrowed from {self.source}, where it was fitted to {students}. It was not fitted here."
        return f"Fitted to {students}, and kept when students or answers were added or changed."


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

    origin: ModelOrigin | None = None
    """None if the model was fitted to just these students."""

    @property
    def fitted_to(self) -> int:
        """How many students the model learnt from."""
        return self.origin.students if self.origin else int(np.count_nonzero(~np.isnan(self.mastery[:, 0])))

    @property
    def aic(self) -> float | None:
        return None if self.parameters is None else 2 * self.parameters - 2 * self.log_likelihood

    @property
    def bic(self) -> float | None:
        if self.parameters is None:
            return None
        return float(np.log(self.fitted_to)) * self.parameters - 2 * self.log_likelihood
