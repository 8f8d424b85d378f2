"""Why a student has a verdict: what becomes of it when answers are left out and they are scored again."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from cdm_desktop.analysis.evidence import Evidence, student_evidence
from cdm_desktop.analysis.states import Verdicts
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.task import Task
from cdm_desktop.engine.fitting import mastery_given

_STRENGTHS = np.log([1.1, 2, 5])
"""An answer that multiplies or divides the odds by so much counts a little, clearly, strongly."""
_CERTAIN = 1e-12


@dataclass(frozen=True)
class Reasons:
    """What led to one verdict. A pull runs from -3, strongly against mastery, to 3, strongly for it."""

    evidence: Evidence
    pulls: tuple[int, ...]
    """The pull of each of `evidence.answers` that was reached."""
    prerequisites: tuple[Evidence, ...]
    """The evidence on the skill's direct prerequisites."""
    from_prerequisites: int | None
    """The pull of the other questions on all that the skill builds on. None if the student had none."""
    from_rest: int | None
    usual: float
    """The probability of mastery before any answer."""


def reasons(test: AssessmentView, judged: Verdicts, student: int, skill: str, task: Task) -> Reasons:
    responses, qmatrix = test.inputs()
    if responses.absent[student]:
        raise InputError("This student has no answers that count, so there is no result to explain.")
    at, scores = test.skill_names.index(skill), responses.scores[student]
    given, earlier = ~np.isnan(scores), test.prerequisites.before([skill])
    own = given & qmatrix.needs[:, at]
    builds_on = np.array([name in earlier for name in qmatrix.skills])
    before = given & ~own & qmatrix.needs[:, builds_on].any(axis=1)
    # A missed question that needs a further skill says little of the prerequisite, so it goes with the rest.
    if (purely := before & ~qmatrix.needs[:, ~builds_on].any(axis=1)).any():
        before = purely
    rest = given & ~own & ~before
    singly = np.flatnonzero(own)[:, None] == np.arange(len(scores))
    left_out = np.vstack([given, np.zeros_like(given), before, rest, singly])
    model = test.current_diagnosis().model
    mastery = mastery_given(model, np.where(left_out, np.nan, scores), qmatrix.questions, skill, task)
    odds = logit(mastery.astype(float).clip(_CERTAIN, 1 - _CERTAIN))
    shifts = odds[1] - odds[2:]
    by_before, by_rest, *pulls = (np.sign(shifts) * np.digitize(abs(shifts), _STRENGTHS)).astype(int).tolist()
    evidence = student_evidence(test, judged, student)
    direct = {first for first, then in test.prerequisites.arrows if then == skill}
    return Reasons(
        evidence[at],
        tuple(pulls),
        tuple(each for each in evidence if each.skill in direct),
        by_before if before.any() else None,
        by_rest if rest.any() else None,
        float(mastery[0]),
    )
