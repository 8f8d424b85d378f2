"""Whether the model as a whole accounts for the answers: M2 and RMSEA2."""

import numpy as np
from scipy.special import chdtrc

from cdm_desktop.analysis.quality.sample import Sample
from cdm_desktop.analysis.quality.section import CheckOutcome, Unsupported, section
from cdm_desktop.domain.arrays import Flags, Floats, Integers, blocks
from cdm_desktop.domain.task import Task
from cdm_desktop.engine.limited_information import Moments
from cdm_desktop.engine.structure.profile_distributions import permissible

FEWEST_STUDENTS = 100
"""The fewest students in all, and the fewest who must have had both questions of a pair."""
MOST_QUESTIONS, MOST_SKILLS, MOST_CELLS = 70, 10, 1500
MOST_WORK = 1e11
"""The limit on the different sets of questions given, times the square of the moments."""
CELLS_AT_ONCE = 4_000_000
GOOD, ADEQUATE = 0.03, 0.045
"""The limits of RMSEA2, after Liu, Tian and Xin (2016)."""


def check_overall_fit(sample: Sample, task: Task) -> CheckOutcome:
    _require_applicable(sample)
    model, method = sample.diagnosis.model, sample.diagnosis.method
    given, earned = ~np.isnan(sample.scores), np.nan_to_num(sample.scores).astype(float)
    together = given.T @ given.astype(float)
    first, second = np.nonzero(np.triu(together >= FEWEST_STUDENTS))
    students = together[first, second]
    if len(first) <= 2 * len(sample.questions):
        raise Unsupported("too few pairs of questions were given to enough students")
    observed, overlap = (earned.T @ earned)[first, second] / students, _overlap(given, first, second, task)
    moments = Moments(model, permissible(model.parents & method.strict_prerequisites))
    try:
        m2, freedom = moments.m2(method.rule, first, second, observed, overlap)
    except np.linalg.LinAlgError:
        raise Unsupported("some questions' answers hardly vary") from None
    if freedom < 1:
        raise Unsupported("the model has too many parameters for so few questions")
    rmsea, chance = float(np.sqrt(max(m2 / freedom - 1, 0) / students.mean())), chdtrc(freedom, m2)
    if chance > 0.01:
        sentence = "The answers depart from the model no more than chance would explain."
    elif rmsea < GOOD:
        sentence = "The answers depart from the model, though only a little by this measure."
    elif rmsea < ADEQUATE:
        sentence = "The model accounts for the answers adequately."
    else:
        sentence = "The model accounts poorly for the answers. Check the questions' skills, or try another."
    statistics = {
        "M2": m2,
        "Degrees of freedom": freedom,
        "p": chance,
        "RMSEA2": rmsea,
        "Students": len(given),
    }
    return CheckOutcome(
        section("Overall fit", sentence, statistics), {"m2": m2, "m2_df": freedom, "rmsea2": rmsea}
    )


def _require_applicable(sample: Sample) -> None:
    model = sample.diagnosis.model
    if sample.diagnosis.method.name != "ml":
        # The other methods' priors or constraints leave the degrees of freedom undefined.
        raise Unsupported("it applies only to the Maximum likelihood method")
    sample.require_students(FEWEST_STUDENTS)
    if sample.partial.any():
        raise Unsupported("some questions give partial credit")
    if len(sample.questions) > MOST_QUESTIONS or len(model.parents) > MOST_SKILLS:
        raise Unsupported(f"that takes at most {MOST_QUESTIONS} questions and {MOST_SKILLS} skills")
    if len(model.success) > MOST_CELLS:
        raise Unsupported("the questions need too many skills each")


def _overlap(given: Flags, first: Integers, second: Integers, task: Task) -> Floats:
    """Return how many students were given all the questions of both moments: (moments, moments)."""
    packed = np.ascontiguousarray(np.packbits(given, axis=1))
    _, rows, students = np.unique(
        packed.view(f"V{packed.shape[1]}")[:, 0], return_index=True, return_counts=True
    )
    if len(rows) * len(first) ** 2 > MOST_WORK:
        raise Unsupported("students were given too many different sets of questions")
    overlap = np.zeros((len(first), len(first)))
    for part in blocks(len(rows), len(first), CELLS_AT_ONCE):
        task.check()
        sets = given[rows[part]]
        behind = (sets[:, first] & sets[:, second]).astype(float)
        overlap += (behind.T * students[part]) @ behind
    return overlap
