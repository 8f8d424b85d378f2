"""The answers that the checks of the model share, and what those checks require."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cdm_desktop.analysis.quality.section import Unsupported
from cdm_desktop.analysis.sampling import sampled_rows
from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.results.diagnosis import Diagnosis
from cdm_desktop.engine.fitting import places


@dataclass(frozen=True, eq=False)
class Sample:
    """The students who answered, or a fixed random choice from a very large cohort."""

    test: AssessmentView

    @cached_property
    def diagnosis(self) -> Diagnosis:
        return self.test.current_diagnosis()

    @property
    def questions(self) -> tuple[str, ...]:
        """Return the questions' names, in the model's order."""
        return self.diagnosis.model.qmatrix.questions

    @cached_property
    def rows(self) -> Integers:
        return sampled_rows(self.test.inputs()[0])

    @cached_property
    def scores(self) -> Floats:
        """(rows, questions)"""
        responses, qmatrix = self.test.inputs()
        return responses.scores[self.rows][:, places(self.questions, qmatrix.questions)]

    @cached_property
    def partial(self) -> Flags:
        """(questions,): whether somebody got partial credit on each."""
        return np.asarray(((self.scores > 0) & (self.scores < 1)).any(axis=0))

    def require_students(self, fewest: int) -> None:
        if len(self.rows) < fewest:
            raise Unsupported(f"that takes at least {fewest} students")

    def require_profiles(self) -> None:
        if not self.diagnosis.model.lists_profiles:
            raise Unsupported("there are too many skills to list every profile")
