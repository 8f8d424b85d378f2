"""An office's skills and prerequisites, and the sittings that assess them."""

import datetime
import hashlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from cdm_desktop.domain.diagnosis import Diagnosis
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.method import Method
from cdm_desktop.domain.prerequisites import Prerequisites
from cdm_desktop.domain.qmatrix import QMatrix
from cdm_desktop.domain.responses import Responses


@dataclass(frozen=True)
class Skill:
    name: str
    description: str = ""
    position: tuple[float, float] | None = None
    """On the canvas; None until it has been placed."""


@dataclass(frozen=True, eq=False)
class Sitting:
    """One test on one day."""

    title: str = ""
    date: datetime.date = field(default_factory=datetime.date.today)
    responses: Responses | None = None
    qmatrix: QMatrix | None = None
    """Once paired, its questions go by the names that they have in the responses."""
    method: Method = field(default_factory=Method)
    diagnosis: Diagnosis | None = None


@dataclass(frozen=True, eq=False)
class Project:
    skills: tuple[Skill, ...] = ()
    prerequisites: Prerequisites = field(default_factory=Prerequisites)
    sittings: tuple[Sitting, ...] = field(default_factory=lambda: (Sitting(),))
    current: int = 0
    """The sitting that is being worked on."""

    @property
    def sitting(self) -> Sitting:
        return self.sittings[self.current]

    @cached_property
    def skill_names(self) -> tuple[str, ...]:
        return tuple(skill.name for skill in self.skills)

    def with_sitting(self, **changes: Any) -> "Project":
        """The project with these fields of its current sitting changed."""
        sittings = list(self.sittings)
        sittings[self.current] = replace(self.sitting, **changes)
        return replace(self, sittings=tuple(sittings))

    @cached_property
    def qmatrix(self) -> QMatrix | None:
        """The sitting's Q-matrix, in the order of the responses' questions and the project's skills."""
        qmatrix, responses = self.sitting.qmatrix, self.sitting.responses
        if qmatrix is None:
            return None
        return qmatrix.select(responses.question_names if responses else qmatrix.questions, self.skill_names)

    def inputs(self) -> tuple[Responses, QMatrix]:
        """What a fit needs, or a refusal that says what is missing."""
        if self.sitting.responses is None:
            raise InputError("There are no answers yet. Open a file of responses first.")
        if self.qmatrix is None:
            raise InputError("The questions have no skills yet. Open a Q-matrix first.")
        self.qmatrix.require_skills()
        return self.sitting.responses, self.qmatrix

    @cached_property
    def fingerprint(self) -> str:
        """Of all that a fit depends on. Names, descriptions and positions are no part of it."""
        if self.sitting.responses is None or self.qmatrix is None:
            return ""
        place = {name: number for number, name in enumerate(self.skill_names)}
        arrows = sorted((place[before], place[after]) for before, after in self.prerequisites.arrows)
        method = sorted(vars(self.sitting.method).items())
        settings = repr((self.sitting.responses.digest, self.qmatrix.needs.shape, arrows, method))
        return hashlib.sha256(settings.encode() + self.qmatrix.needs.tobytes()).hexdigest()

    @property
    def stale(self) -> bool:
        """Whether there is a diagnosis whose inputs have changed since."""
        return self.sitting.diagnosis is not None and self.sitting.diagnosis.fingerprint != self.fingerprint

    def current_diagnosis(self) -> Diagnosis:
        """The diagnosis to report. A stale one is refused."""
        if self.sitting.diagnosis is None:
            raise InputError("There are no results yet. Diagnose the test first.")
        if self.stale:
            raise InputError(
                "The answers, skills or method have changed since these results. Diagnose again."
            )
        return self.sitting.diagnosis
