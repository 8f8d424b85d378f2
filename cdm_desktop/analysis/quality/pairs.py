"""Pairs of questions that go together more, or less, than their skills explain; and SRMSR over all pairs."""

import numpy as np
from scipy.special import ndtri

from cdm_desktop.analysis.quality.sample import Sample
from cdm_desktop.analysis.quality.section import CheckOutcome, Unsupported, section
from cdm_desktop.domain.arrays import Floats
from cdm_desktop.domain.errors import counted
from cdm_desktop.domain.task import Task
from cdm_desktop.engine.limited_information import RAREST, Moments

FEWEST_STUDENTS = 50
MOST_QUESTIONS = 300
FEWEST_EXPECTED = 5
"""The fewest students in each of a pair's four outcomes, lest one odd paper make a large correlation."""
FALSE_ALARMS = 0.02
"""The chance of any false alarm in a whole test."""
SMALLEST_GAP = 0.1
MOST_SHOWN = 50
HEADINGS = ("Question", "Other question", "Students", "Correlation", "Expected", "z")


def check_pairs(sample: Sample, task: Task) -> CheckOutcome:
    sample.require_students(FEWEST_STUDENTS)
    sample.require_profiles()
    if len(sample.questions) > MOST_QUESTIONS:
        raise Unsupported(f"that takes at most {MOST_QUESTIONS} questions")
    given = (~np.isnan(sample.scores) & ~sample.partial).astype(float)
    earned = np.nan_to_num(sample.scores) * given
    together, right = given.T @ given, earned.T @ given
    varies = (together >= FEWEST_STUDENTS) & (right > 0) & (right < together)
    a, b = np.nonzero(np.triu(varies & varies.T, 1))
    if not len(a):
        raise Unsupported(
            f"no two right-or-wrong questions have varied answers from {FEWEST_STUDENTS} students"
        )
    model, students = sample.diagnosis.model, together[a, b]
    both = Moments(model, model.structure > RAREST).expected
    alone = np.diag(both)
    seen = _correlation((earned.T @ earned)[a, b] / students, right[a, b] / students, right[b, a] / students)
    expected = _correlation(both[a, b], alone[a], alone[b])
    srmsr = float(np.sqrt(np.mean((seen - expected) ** 2)))

    z = (np.arctanh(seen) - np.arctanh(expected)) * np.sqrt(students - 3)
    rarest = np.min([both, alone - both, alone[:, None] - both, 1 - alone - alone[:, None] + both], axis=0)
    misfits = np.flatnonzero(
        (abs(z) > -ndtri(FALSE_ALARMS / 2 / len(z)))
        & (abs(seen - expected) >= SMALLEST_GAP)
        & (students * rarest[a, b] >= FEWEST_EXPECTED)
    )
    rows = [
        (sample.questions[a[at]], sample.questions[b[at]], int(students[at]), seen[at], expected[at], z[at])
        for at in sorted(misfits, key=lambda at: -abs(z[at]))[:MOST_SHOWN]
    ]
    sentence = "No pair of questions is clearly more alike, or less, than their skills explain."
    if rows:
        sentence = (
            f"The skills do not explain how the answers go together in {counted(len(misfits), 'pair')} of "
            "questions. Look for a shared passage, one that gives the other away, or a missing skill."
        )
    shown = section("Pairs of questions", sentence, {"SRMSR": srmsr, "Pairs checked": len(z)}, HEADINGS, rows)
    skipped = ("Questions with partial credit were left out when pairs were compared.",)
    return CheckOutcome(shown, {"srmsr": srmsr}, left_out=skipped if sample.partial.any() else ())


def _correlation(both: Floats, first: Floats, second: Floats) -> Floats:
    spread = np.sqrt(first * (1 - first) * second * (1 - second))
    return np.clip((both - first * second) / spread, -0.9999, 0.9999)
