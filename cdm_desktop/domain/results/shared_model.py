"""A fitted model with all that it takes to score other students, and nothing of its own."""

from dataclasses import dataclass, replace

import numpy as np

from cdm_desktop.domain.assessments.marking import Flip, Marking
from cdm_desktop.domain.assessments.paper import Paper
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.results.criteria import Criteria
from cdm_desktop.domain.results.diagnosis import Diagnosis, ModelOrigin
from cdm_desktop.domain.results.method import Method
from cdm_desktop.domain.results.model import FittedModel
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.domain.skills.skill import Skill


@dataclass(frozen=True, eq=False)
class SharedModel:
    title: str
    skills: tuple[Skill, ...]
    prerequisites: Prerequisites
    criteria: Criteria
    paper: Paper
    ticks: QMatrix
    """The paper's questions by the skills, each in its own order."""
    marking: Marking
    method: Method
    fitted: FittedModel
    converged: bool
    origin: ModelOrigin

    @classmethod
    def of(cls, project: Project) -> "SharedModel":
        diagnosis, sitting = project.current_diagnosis(), project.sitting
        assert sitting.responses and sitting.qmatrix
        # A flip remembers some students' answers, and a file's name may be a child's.
        flips = tuple(Flip(name, ()) for name in project.marking.flipped)
        return cls(
            sitting.title,
            project.skills,
            Prerequisites(project.prerequisites.arrows),
            project.criteria,
            Paper.of(sitting.responses),
            replace(project.ticks, source=""),
            replace(project.marking, flips=flips),
            diagnosis.method,
            diagnosis.model,
            bool(diagnosis.converged),
            ModelOrigin(diagnosis.fitted_to),
        )

    @property
    def diagnosis(self) -> Diagnosis:
        """Of nobody yet."""
        nobody, skills = np.empty((0, len(self.skills))), self.ticks.skills
        return Diagnosis(
            self.method, self.fitted, skills, nobody, nobody > 0, 0, self.converged, 0, origin=self.origin
        )
