from itertools import product

import numpy as np
import pytest

import cdm_desktop
from cdm_desktop.engine.cells import CptCells, all_profiles
from tests.cohorts import cohort


def brute_force(model, answers):
    """One student's likelihood, mastery, likeliest profile and predictions, a profile at a time."""
    needs = model.qmatrix.needs
    profiles = [np.array(bits[::-1]) for bits in product([0, 1], repeat=needs.shape[1])]
    weights, chances = [], []
    for number, profile in enumerate(profiles):
        cells = [sum(bit << place for place, bit in enumerate(profile[row])) for row in needs]
        chance = model.success[model.offsets[:-1] + cells]
        terms = [p**x * (1 - p) ** (1 - x) for p, x in zip(chance, answers, strict=True) if not np.isnan(x)]
        weights.append(model.structure[number] * np.prod(terms))
        chances.append(chance)
    posterior = np.array(weights) / sum(weights)
    return np.log(sum(weights)), posterior @ profiles, profiles[posterior.argmax()], posterior @ chances


def test_posteriors_equal_a_sum_over_profiles_with_missing_answers_and_partial_credit():
    test = cohort(60, questions=9, skills=3, missing=0.15)
    test.responses.iloc[::3, 2] = 0.25
    result = cdm_desktop.diagnose(test.responses, test.qmatrix, [("S01", "S03"), ("S02", "S03")], "bnmi-dina")
    expected = [brute_force(result.model, row) for row in test.responses.to_numpy()]
    likelihoods, mastery, profiles, chances = map(np.array, zip(*expected, strict=True))
    assert result.log_likelihood == pytest.approx(likelihoods.sum(), abs=1e-8)
    np.testing.assert_allclose(result.mastery, mastery, atol=1e-10)
    np.testing.assert_array_equal(result.profiles, profiles)
    np.testing.assert_allclose(result.predict(), chances, atol=1e-10)


def test_a_small_classs_predictions_rest_on_the_posterior_that_its_mastery_does():
    test = cohort(25, questions=9, skills=3)
    result = cdm_desktop.diagnose(test.responses, test.qmatrix)
    model, profiles = result.model, all_profiles(3)
    assert model.tempering < 0.9
    chances = model.ability.success[:, CptCells(model.qmatrix.needs).of(profiles)]
    answers = test.responses.to_numpy()[:, None, :, None]
    joint = (
        np.where(answers, chances, 1 - chances).prod(axis=2) * model.structure_by_level
    ) ** model.tempering
    joint /= joint.sum(axis=(1, 2), keepdims=True)
    lackers, holders = model.ability.mastered[:, :, None]
    masters = np.where(profiles, holders, lackers)
    np.testing.assert_allclose(result.mastery, np.einsum("slp,lpk->sk", joint, masters), atol=1e-10)
    np.testing.assert_allclose(result.predict(), np.einsum("slp,lqp->sq", joint, chances), atol=1e-10)


def test_an_absent_student_has_no_result_and_changes_nobody_elses():
    test = cohort(40)
    with_absent = test.responses.reindex(range(41))
    result = cdm_desktop.diagnose(with_absent, test.qmatrix)
    assert result.mastery.loc[40].isna().all()
    assert result.profiles.loc[40].isna().all()
    np.testing.assert_allclose(
        result.mastery[:40], cdm_desktop.diagnose(test.responses, test.qmatrix).mastery
    )


def test_a_very_long_test_does_not_underflow():
    test = cohort(50, questions=900, skills=3)
    result = cdm_desktop.diagnose(test.responses, test.qmatrix)
    assert (result.profiles == test.truth).all(axis=None)
