"""The rules that the verdicts of `recommended` must keep. benchmarks/verdicts.py measures them at length."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

import cdm_desktop
from benchmarks import classrooms, verdicts
from benchmarks.bench import assessment, tagged
from benchmarks.designs import DESIGNS
from cdm_desktop.engine.estimation import recommended
from tests.cohorts import cohort


def slope(result):
    success = result.model.ability.success
    return np.median(logit(success[4]) - logit(success[3])) / 0.8


def one_ability(students, qmatrix, seed=0):
    random = np.random.default_rng(seed)
    chances = expit(1.2 * random.normal(size=(students, 1)) + random.normal(0.5, 0.8, len(qmatrix)))
    return pd.DataFrame(1.0 * (random.random(chances.shape) < chances), columns=qmatrix.index)


def test_ability_acts_on_the_questions_as_far_as_the_answers_show():
    test = cohort(400)
    assert slope(cdm_desktop.diagnose(test.responses, test.qmatrix)) < 0.15
    assert slope(cdm_desktop.diagnose(one_ability(400, test.qmatrix), test.qmatrix)) > 0.6


@pytest.mark.parametrize(("name", "most"), [("ecpe", 1.015), ("fraction20", 0.95)])
def test_real_classes_beat_one_ability_and_keep_their_verdicts(shared, name, most):
    found = verdicts.real_test(*assessment(name), classes=8)
    assert found.brier / found.rasch_brier <= most
    assert found.withdrawn <= 0.1 and found.not_sure < 0.3
    assert found.overlapping == found.overtaken == 0


def test_a_quarter_of_the_marks_on_two_open_questions_needs_practice():
    random = np.random.default_rng(0)
    shares, states = np.hstack([verdicts.two_open_questions(random) for _ in range(6)])
    assert np.mean(states[shares <= 0.25] == "needs_practice") >= 0.9


def test_coin_flippers_are_not_secure_and_able_children_are():
    random = np.random.default_rng(0)
    able, secure = np.hstack([verdicts.true_or_false(random) for _ in range(60)])
    assert secure[~able].mean() <= 0.05 and secure[able].mean() >= 0.7


def test_nobody_does_worse_than_blind_guessing_where_the_options_are_known():
    test = cohort(60)
    assert cdm_desktop.diagnose(test.responses, test.qmatrix).predict().min(axis=None) < 0.2
    assert cdm_desktop.diagnose(test.responses, test.qmatrix, options=3).predict().min(axis=None) >= 1 / 3


def test_one_six_mark_question_settles_a_skill_unless_it_is_marked_all_or_nothing():
    random, qmatrix = np.random.default_rng(0), tagged([[1], [2], [3], [3], [3], [3]], 3)
    chances = np.where(random.random((60, 3)) < 0.55, 0.85, 0.2)
    answers = pd.DataFrame(
        1.0 * (random.random((60, 6)) < chances @ qmatrix.T.to_numpy()), columns=qmatrix.index
    )
    answers["I01"] = random.binomial(6, chances[:, 0]) / 6
    points = dict.fromkeys(qmatrix.index, 1) | {"I01": 6, "I02": 6}
    result = cdm_desktop.diagnose(answers, qmatrix, points=points)
    assert (result.states.A1[answers.I01 >= 5 / 6] == "secure").mean() >= 0.9
    assert (result.states.A1[answers.I01 <= 1 / 6] == "needs_practice").mean() >= 0.9
    assert (result.states.A2 == "not_sure").all()
    one_mark = cdm_desktop.diagnose(answers, qmatrix, points=points | {"I02": 1})
    np.testing.assert_allclose(result.mastery, one_mark.mastery, atol=1e-9)


@pytest.mark.parametrize("method", ["recommended", "bnmi-dina"])
@pytest.mark.parametrize("score", [0, 1])
def test_a_class_with_everything_right_or_wrong_has_every_skill_or_none(method, score):
    test = cohort(30)
    mastery = cdm_desktop.diagnose(test.responses * 0 + score, test.qmatrix, method=method).mastery
    np.testing.assert_allclose(mastery, score, atol=0.05)


def test_skills_of_which_any_one_will_do_are_recovered_nearly_as_well_as_can_be():
    random = np.random.default_rng(2027)
    for drawn in (DESIGNS["dino-independent"].draw(30, random) for _ in range(20)):
        ours = classrooms.diagnose(drawn, "recommended").mastery.to_numpy()
        assert np.mean((ours > 0.5) == drawn.truth) > np.mean((drawn.ceiling > 0.5) == drawn.truth) - 0.12


def test_a_cohort_fitted_on_a_part_of_it_gets_the_same_verdicts(monkeypatch):
    test = cohort(6000)
    whole = cdm_desktop.diagnose(test.responses, test.qmatrix)
    monkeypatch.setattr(recommended, "ENOUGH_ANSWERS", 3000)
    part = cdm_desktop.diagnose(test.responses, test.qmatrix)
    assert 0 < (part.mastery - whole.mastery).abs().mean(axis=None) < 0.015


@pytest.mark.parametrize("skills", [4, 10])
def test_the_profiles_shares_and_simulated_students_mean_what_mastery_means(skills):
    qmatrix = cohort(1, questions=30, skills=skills).qmatrix
    result = cdm_desktop.diagnose(one_ability(200, qmatrix), qmatrix)
    by_structure = result.structure @ result.structure.index.to_frame()
    answers, truth = result.simulate(20_000)
    np.testing.assert_allclose(by_structure, result.mastery.mean(), atol=0.05)
    np.testing.assert_allclose(by_structure, truth.mean(), atol=0.015)
    assert answers.sum(axis=1).std() == pytest.approx(one_ability(200, qmatrix).sum(axis=1).std(), rel=0.1)
