"""How often true gains are found, and false ones claimed, on simulated retests.

Usage: python -m benchmarks.retests
"""

import datetime
from itertools import product

import numpy as np

from benchmarks.bench import print_table, random_qmatrix
from cdm_desktop.analysis.progress import Change, History, history
from cdm_desktop.domain.arrays import Flags, Floats
from cdm_desktop.domain.assessments.assessment import Anchor
from cdm_desktop.domain.assessments.responses import Question, Responses
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.assessment_edits import add_retest, new_project, with_answers
from cdm_desktop.domain.edits.question_edits import with_anchors, with_qmatrix
from cdm_desktop.domain.edits.skill_edits import with_skills
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.domain.skills.skill import Skill
from cdm_desktop.domain.students.details import Students
from cdm_desktop.engine.simulation import draw_correlated_profiles
from cdm_desktop.jobs.diagnose import diagnose
from cdm_desktop.jobs.workers import Workers

REPEATS = {30: 60, 300: 10}
NOISE = {"reliable": (0.05, 0.15), "noisy": (0.2, 0.3)}
SKILLS, QUESTIONS = tuple("ABCD"), 20
Paper = tuple[Flags, Floats, Floats]
"""Needs (questions, skills), then guess and slip (questions,)."""


def drawn_paper(noise: str, random: np.random.Generator) -> Paper:
    drawn = random_qmatrix(QUESTIONS - len(SKILLS), len(SKILLS), int(random.integers(2**31)))
    guess, slip = random.uniform(*NOISE[noise], (2, QUESTIONS))
    return np.vstack([np.eye(len(SKILLS)), drawn.to_numpy()]).astype(bool), guess, slip


def sat(test: AssessmentView, paper: Paper, profiles: Flags, random: np.random.Generator) -> AssessmentView:
    needs, guess, slip = paper
    right = random.random((len(profiles), QUESTIONS)) < np.where(~profiles @ needs.T, guess, 1 - slip)
    names = tuple(f"Q{n:02}" for n in range(QUESTIONS))
    students = Students.of_ids(range(len(profiles)))
    responses = Responses(students, tuple(map(Question, names)), right.astype(np.float32))
    return with_answers(with_qmatrix(test, QMatrix(names, SKILLS, needs)), responses)


def diagnosed(test: AssessmentView) -> AssessmentView:
    return diagnose(test, Workers(1))


def retests(students: int, same: bool, noise: str, seed: int, *learnt: float) -> list[tuple[History, Flags]]:
    """For each share of the lacking skills that is learnt: the history, and the true gains."""
    random, count = np.random.default_rng(seed), len(SKILLS)
    before = draw_correlated_profiles(
        np.zeros((count, count), bool), np.full(count, 0.5), 0.4, students, random
    )
    first = drawn_paper(noise, random)
    test = with_skills(new_project().changed(date=datetime.date(2026, 1, 1)), tuple(map(Skill, SKILLS)))
    test = diagnosed(sat(test, first, before, random))
    anchors = {name: Anchor(test.key, key) for name, key in test.assessment.question_keys.items()}
    test, outcomes = add_retest(test), []
    for share in learnt:
        gains = ~before & (random.random(before.shape) < share)
        retest = sat(test, first if same else drawn_paper(noise, random), before | gains, random)
        retest = with_anchors(retest, anchors if same else {})
        past = history(diagnosed(retest))
        assert past
        outcomes.append((past, gains))
    return outcomes


def row(students: int, same: bool, noise: str) -> list[object]:
    runs = [retests(students, same, noise, seed, 0, 0.5, 0.9) for seed in range(200, 200 + REPEATS[students])]
    still, half, most = ([past for past, _ in each] for each in zip(*runs, strict=True))
    true = np.array([run[1][1] for run in runs])
    claimed = np.array([past.changes == Change.GAINED for past in half])

    def trends(pasts: list[History]) -> np.ndarray:
        return np.array([past.among(np.arange(students))[0].trend for past in pasts])

    shares = (
        np.isin([past.changes for past in still], [Change.GAINED, Change.LOST]),
        *(claimed[true], ~true[claimed]),
        *(trends(still) != "No clear change", trends(half) == "Improved", trends(most) == "Improved"),
    )
    return [students, "same" if same else "other", noise, *(f"{each.mean():.1%}" for each in shares)]


if __name__ == "__main__":
    header = [
        "Students",
        "Questions",
        "Test",
        "None: gain or loss",
        "Half: gains found",
        "Half: claims false",
    ]
    header += ["None: class moved", "Half: class improved", "Most: class improved"]
    print_table("Retests", header, (row(*each) for each in product(REPEATS, (True, False), NOISE)))
