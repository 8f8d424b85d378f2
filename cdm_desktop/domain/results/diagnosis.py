"""What a fit says about each student."""

from dataclasses import dataclass, replace

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats
from cdm_desktop.domain.errors import counted
from cdm_desktop.domain.results.method import Method
from cdm_desktop.domain.results.model import FittedModel


@dataclass(frozen=True)
class ModelOrigin:
    """Where a model came from, if it was not fitted to just the students whom it judges."""

    students: int
    """How many students the model was fitted to."""
    source: str = ""
    """The name of the file that it was borrowed from. It is empty for the test's own."""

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
    """The number of free parameters. None for a method with priors, where AIC and BIC do not apply."""

    origin: ModelOrigin | None = None
    """None if the model was fitted to just these students."""

    def renamed(self, skills: tuple[str, ...], questions: tuple[str, ...]) -> Diagnosis:
        """Return the diagnosis with new names in place of its `skills`, and of its model's questions."""
        qmatrix, new_name = self.model.qmatrix, dict(zip(self.skills, skills, strict=True))
        if (skills, questions) == (self.skills, qmatrix.questions):
            return self
        qmatrix = replace(qmatrix, questions=questions, skills=tuple(new_name[old] for old in qmatrix.skills))
        return replace(self, skills=skills, model=replace(self.model, qmatrix=qmatrix))

    def resized(self, students: int) -> Diagnosis:
        """Return the diagnosis with absent students added at its end, or taken from there."""
        if students == len(self.mastery):
            return self
        below = ((0, max(students - len(self.mastery), 0)), (0, 0))
        return replace(
            self,
            mastery=np.pad(self.mastery[:students], below, constant_values=np.nan),
            profiles=np.pad(self.profiles[:students], below),
        )

    @property
    def fitted_to(self) -> int:
        """Return how many students the model learnt from."""
        return self.origin.students if self.origin else int(np.count_nonzero(~np.isnan(self.mastery[:, 0])))

    @property
    def aic(self) -> float | None:
        return None if self.parameters is None else 2 * self.parameters - 2 * self.log_likelihood

    @property
    def bic(self) -> float | None:
        if self.parameters is None:
            return None
        return float(np.log(self.fitted_to)) * self.parameters - 2 * self.log_likelihood
