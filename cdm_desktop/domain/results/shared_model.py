"""A fitted model with all that it takes to score other students, and no student's data."""

from dataclasses import dataclass, replace

import numpy as np

from cdm_desktop.domain.assessments.marking import Flip, Marking
from cdm_desktop.domain.assessments.paper import Paper
from cdm_desktop.domain.assessments.view import AssessmentView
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
    """The paper's questions by `skills`, in their order and not in the fitted model's."""
    marking: Marking
    method: Method
    fitted: FittedModel
    converged: bool
    origin: ModelOrigin
    options: tuple[tuple[str, int], ...] = ()
    """Each question that counts, with the number of options that the fit took. Format 1 has none."""

    @classmethod
    def of(cls, test: AssessmentView) -> SharedModel:
        diagnosis, scored = test.current_diagnosis(), test.scored
        assert test.assessment.responses
        # A flip remembers some students' answers, and a file's name may be a child's.
        marking = (
            (name, replace(each, flip=each.flip and Flip())) for name, each in scored.marking.questions
        )
        return cls(
            test.assessment.title,
            test.skills,
            test.prerequisites,
            test.project.criteria,
            Paper.of(test.assessment.responses),
            QMatrix(test.question_names, test.skill_names, test.ticks.needs),
            Marking.of(marking),
            diagnosis.method,
            diagnosis.model,
            bool(diagnosis.converged),
            ModelOrigin(diagnosis.fitted_to),
            tuple(zip(test.inputs()[1].questions, test.formats.options.tolist(), strict=True)),
        )

    @property
    def diagnosis(self) -> Diagnosis:
        """Return the model as a diagnosis of no students."""
        nobody, skills = np.empty((0, len(self.skills))), self.ticks.skills
        return Diagnosis(
            self.method, self.fitted, skills, nobody, nobody > 0, 0, self.converged, 0, origin=self.origin
        )
