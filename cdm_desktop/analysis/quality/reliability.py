"""How far the total score would repeat: Cronbach's alpha, which is KR-20 for right-or-wrong questions."""

import numpy as np

from cdm_desktop.analysis.quality.sample import Sample
from cdm_desktop.analysis.quality.section import CheckOutcome, Unsupported, section
from cdm_desktop.domain.task import Task

FEWEST_STUDENTS = 10
WORDS = (
    (0.8, "Total scores are reliable: a similar test would rank students much the same way."),
    (0.7, "Total scores are fairly reliable: a similar test would move some students up or down."),
    (0.6, "Total scores are not very reliable: a similar test could rank students quite differently."),
    (
        -np.inf,
        "The test is too short for reliable total scores: a similar one would rank students differently.",
    ),
)


def check_reliability(sample: Sample, task: Task) -> CheckOutcome:
    sample.require_students(FEWEST_STUDENTS)
    worth = {question.name: question.points for question in sample.test.inputs()[0].questions}
    points = np.array([worth[name] for name in sample.questions], float)
    asked = ~np.isnan(sample.scores).all(axis=0) & (points > 0)
    earned = sample.scores[:, asked] * points[asked]
    earned = earned[~np.isnan(earned).any(axis=1)]
    papers, questions = earned.shape
    if papers < max(FEWEST_STUDENTS, len(sample.rows) / 2):
        raise Unsupported("too few students were given every question")
    if questions < 2 or (spread := earned.sum(axis=1).var()) < 1e-9:
        raise Unsupported("that takes at least two questions, and totals that differ")
    alpha = float(questions / (questions - 1) * (1 - earned.var(axis=0).sum() / spread))
    name = "Alpha" if sample.partial.any() or np.ptp(points[asked]) else "KR-20"
    sentence = next(words for least, words in WORDS if alpha >= least)
    return CheckOutcome(
        section("Reliability", sentence, {name: alpha, "Whole papers": papers}), {"alpha": alpha}
    )
