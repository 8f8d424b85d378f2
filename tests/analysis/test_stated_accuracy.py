import numpy as np
import pytest
from scipy.special import expit

from benchmarks.bench import scored
from benchmarks.checks import diagnosed
from benchmarks.designs import Design
from benchmarks.halves import measure
from cdm_desktop.analysis.findings.dismissal import dismiss, open_findings
from cdm_desktop.jobs.check import check_assessment
from cdm_desktop.jobs.workers import Workers


def blunt_answers(students, questions):
    """Return the scores and ticks of a test like real ones: blunt questions that differ in difficulty."""
    random = np.random.default_rng(0)
    chances = expit(0.8 * random.normal(size=(students, 1)) + random.normal(0.7, 0.8, questions))
    return random.random(chances.shape) < chances, np.eye(2, dtype=bool)[np.arange(questions) % 2]


def checked(scores, needs):
    test = diagnosed(scored(scores, needs))
    return test, check_assessment(test, Workers(1))


def test_the_stated_consistency_is_how_often_a_similar_test_agrees():
    figures = measure(*blunt_answers(1000, 60), questions=6, students=40, repeats=16)
    assert figures.consistency == pytest.approx(figures.agreement, abs=0.05)
    assert figures.accuracy < figures.by_model - 0.05


def test_a_blunt_quiz_is_called_too_short_until_that_is_dismissed():
    test, checks = checked(*blunt_answers(120, 6))
    sentences = {each.title: each.sentence for each in checks.sections}
    assert checks.figures["alpha"] < 0.5 and max(checks.figures["skill_accuracy"]) < 0.85
    assert "too short" in sentences["Skills"] and "too short" in sentences["Reliability"]
    (finding,) = (each for each in checks.findings if each.kind == "short_test")
    assert finding not in open_findings(dismiss(test, finding), checks.findings)


def test_one_question_on_each_skill_is_too_short():
    _, checks = checked(blunt_answers(40, 4)[0], np.eye(4, dtype=bool))
    assert "short_test" in {each.kind for each in checks.findings}


def test_a_class_that_got_everything_right_is_not_told_that_the_test_is_too_short():
    _, checks = checked(np.ones((30, 20)), blunt_answers(30, 20)[1])
    assert not checks.findings


def test_sharp_questions_keep_their_true_accuracy():
    drawn = Design("dina", 3, 12, alone=4).draw(300, np.random.default_rng(0))
    test, checks = checked(drawn.scores, drawn.needs)
    right = test.current_diagnosis().profiles == drawn.truth
    assert np.mean(checks.figures["skill_accuracy"]) == pytest.approx(right.mean(), abs=0.03)
    assert checks.figures["profile_accuracy"] == pytest.approx(right.all(axis=1).mean(), abs=0.07)
    assert "too short" not in " ".join(each.sentence for each in checks.sections)
