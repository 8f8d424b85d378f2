"""How each question behaved."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cdm_desktop.domain.arrays import Floats, Integers
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.results.diagnosis import Diagnosis
from cdm_desktop.domain.task import Task
from cdm_desktop.engine.fitting import places, success_errors


@dataclass(frozen=True)
class QuestionResult:
    name: str
    skills: tuple[str, ...]
    answered: int
    share_right: float
    """The share of the points among those who answered; NaN if nobody did."""
    guess: float
    slip: float
    guess_se: float
    """The standard error; NaN where it is undetermined, or the method gives none."""
    slip_se: float


def has_errors(diagnosis: Diagnosis) -> bool:
    return diagnosis.method.name == "ml" and diagnosis.origin is None


def cell_errors(diagnosis: Diagnosis, scores: Floats, questions: Sequence[str], task: Task) -> Floats:
    """Return the standard errors (cells,) of the model's `success`. It takes a pass over the answers."""
    if not has_errors(diagnosis):
        return np.full(len(diagnosis.model.success), np.nan)
    return success_errors(diagnosis, scores, questions, task)


def guess_and_slip(diagnosis: Diagnosis, errors: Floats, questions: Sequence[str]) -> Floats:
    """Return guess, slip and their standard errors (questions, 4), given the `errors` of all cells."""
    model = diagnosis.model
    columns = [model.guess, model.slip, errors[model.offsets[:-1]], errors[model.offsets[1:] - 1]]
    return np.column_stack(columns)[places(questions, model.qmatrix.questions)]


def answered_and_right(scores: Floats) -> tuple[Integers, Floats]:
    """Return how many answered each question and their share of its points, both (questions,)."""
    given = ~np.isnan(scores)
    answered = given.sum(axis=0)
    return answered, scores.sum(axis=0, where=given, dtype=float) / np.where(answered, answered, np.nan)


def question_results(test: AssessmentView, task: Task) -> list[QuestionResult]:
    """Return each question's figures, in the order of the responses."""
    diagnosis = test.current_diagnosis()
    responses, qmatrix = test.inputs()
    answered, share = answered_and_right(responses.scores)
    errors = cell_errors(diagnosis, responses.scores, qmatrix.questions, task)
    chances = guess_and_slip(diagnosis, errors, qmatrix.questions).tolist()
    return [
        QuestionResult(name, qmatrix.skills_of(j), int(answered[j]), float(share[j]), *chances[j])
        for j, name in enumerate(qmatrix.questions)
    ]
