"""Diagnosed projects with chosen answers and probabilities, for the tests of family reports."""

import datetime
from dataclasses import dataclass

import numpy as np

from benchmarks.bench import assembled
from cdm_desktop.domain.assessments.responses import Question, Responses
from cdm_desktop.domain.edits.assessment_edits import with_diagnosis
from cdm_desktop.domain.edits.class_list_edits import with_class_list
from cdm_desktop.domain.results.diagnosis import Diagnosis
from cdm_desktop.domain.results.method import Method
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.domain.skills.skill import Skill
from cdm_desktop.domain.students.details import Students
from cdm_desktop.domain.students.roster import Roster
from cdm_desktop.jobs.diagnose import fit_model
from cdm_desktop.jobs.workers import Workers
from tests.views import configured, dated


@dataclass
class _Model:
    qmatrix: QMatrix
    weights: None = None


def students(names):
    count = len(names)
    blank = ("",) * count
    return Students(tuple(f"0{n}" for n in range(count)), tuple(names), blank, ("5A",) * count, blank, blank)


def diagnosed(
    mastery, scores, skills=("Adding", "Halving"), names=None, needs=None, gaps=None, roster=None, **fields
):
    """Without `needs`, each skill has three questions of its own."""
    skills = tuple(Skill(skill) if isinstance(skill, str) else skill for skill in skills)
    needs = np.repeat(np.eye(len(skills), dtype=bool), 3, axis=0) if needs is None else np.array(needs, bool)
    questions, mastery = tuple(f"Q{n}" for n in range(len(needs))), np.array(mastery, float)
    qmatrix = QMatrix(questions, tuple(skill.name for skill in skills), needs)
    who = students(names or ["Ana"] * len(scores))
    responses = Responses(who, tuple(map(Question, questions)), np.array(scores, np.float32), gaps=gaps)
    test = dated(assembled(responses, qmatrix, skills), datetime.date(2026, 10, 5))
    test = configured(test.changed(title="Autumn test"), **fields)
    # A question that was not reached is scored again as wrong, which takes a real model.
    model = fit_model(test, Workers(1)).model if responses.unfinished.any() else _Model(qmatrix)
    diagnosis = Diagnosis(Method(), model, qmatrix.skills, mastery, mastery > 0.5, 0, True, 0)
    return with_diagnosis(with_class_list(test, roster) if roster else test, diagnosis)


def speaking(*languages, **fields):
    """A child for each language, secure in the first skill and not in the second."""
    names = [f"Child {chr(65 + n)}" for n in range(len(languages))]
    roster, count = Roster(students(names), languages), len(names)
    return diagnosed([[0.9, 0.1]] * count, [[1, 1, 1, 0, 0, 1]] * count, names=names, roster=roster, **fields)


def many_skills(count, names=("Ana", "Bo", "Cy"), **fields):
    """Described skills, with questions that need one or two of them."""
    random = np.random.default_rng(count)
    tip = "Fold a sheet of paper in half and shade one part. Fold it again and name the shaded part."
    skills = [
        Skill(
            f"Working with topic {chr(65 + n % 26) * (1 + n // 26)}",
            "Adds fractions with unlike denominators",
            None,
            tip,
        )
        for n in range(count)
    ]
    needs = np.repeat(np.eye(count, dtype=bool), 6, axis=0)
    needs[np.arange(0, len(needs), 2), random.integers(count, size=len(needs) // 2)] = True
    has = random.random((len(names), count)) < 0.6
    scores = ~has @ needs.T == 0
    return diagnosed(np.where(has, 0.95, 0.05), scores, skills, names, needs, **fields)
