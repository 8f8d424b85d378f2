"""How each question behaved."""

from dataclasses import dataclass

import numpy as np

from cdm_desktop.domain.project import Project


@dataclass(frozen=True)
class QuestionResult:
    name: str
    skills: tuple[str, ...]
    answered: int
    share_right: float
    """Among those who answered; NaN if nobody did."""
    guess: float
    slip: float


def question_results(project: Project) -> list[QuestionResult]:
    """In the order of the responses."""
    model = project.current_diagnosis().model
    responses, qmatrix = project.inputs()
    given = ~np.isnan(responses.scores)
    answered = given.sum(axis=0)
    share = responses.scores.sum(axis=0, where=given, dtype=float) / np.where(answered, answered, np.nan)
    guess = dict(zip(model.qmatrix.questions, model.guess.tolist(), strict=True))
    slip = dict(zip(model.qmatrix.questions, model.slip.tolist(), strict=True))
    return [
        QuestionResult(name, qmatrix.skills_of(j), int(answered[j]), float(share[j]), guess[name], slip[name])
        for j, name in enumerate(qmatrix.questions)
    ]
