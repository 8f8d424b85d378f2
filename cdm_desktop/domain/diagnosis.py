"""What a fit says about each student."""

from dataclasses import dataclass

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
    fingerprint: str = ""
    """Of the inputs, so that a project can tell when its diagnosis is stale."""
