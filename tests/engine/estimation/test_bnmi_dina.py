import numpy as np
import pytest

import cdm_desktop
from cdm_desktop.domain.results.method import Method
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.task import Task
from cdm_desktop.engine.cells import all_profiles
from cdm_desktop.engine.estimation import em
from cdm_desktop.engine.fitting import fit
from cdm_desktop.engine.simulation import draw_answers
from cdm_desktop.importing.frames import frame_qmatrix, frame_scores
from tests.cohorts import cohort


def bnmi_dina(test, arrows=(), **options):
    return cdm_desktop.diagnose(test.responses, test.qmatrix, arrows, method="bnmi-dina", **options)


def test_guess_and_slip_are_recovered():
    test = cohort(20_000, missing=0.1)
    result = bnmi_dina(test, [("S01", "S02"), ("S02", "S03"), ("S03", "S04")])
    np.testing.assert_allclose(result.model.guess, test.guess, atol=0.03)
    np.testing.assert_allclose(result.model.slip, test.slip, atol=0.03)


def test_a_skill_with_two_prerequisites_follows_the_geometric_mean():
    test, random = cohort(40_000, skills=3), np.random.default_rng(1)
    profiles = random.random((40_000, 3)) < [0.6, 0.5, 0]
    chance = np.sqrt(np.where(profiles[:, 0], 0.9, 0.1) * np.where(profiles[:, 1], 0.8, 0.3))
    profiles[:, 2] = random.random(40_000) < chance
    needs = test.qmatrix.to_numpy() == 1
    success = np.concatenate([[0.1] * (2 ** row.sum() - 1) + [0.9] for row in needs])
    test.responses[:] = draw_answers(needs, success, profiles, random)
    structure = bnmi_dina(test, [("S01", "S03"), ("S02", "S03")]).model.structure
    given_parents = structure[4:] / (structure[:4] + structure[4:])
    np.testing.assert_allclose(
        given_parents, np.sqrt([0.1 * 0.3, 0.9 * 0.3, 0.1 * 0.8, 0.9 * 0.8]), atol=0.015
    )
    np.testing.assert_allclose((structure @ all_profiles(3))[:2], [0.6, 0.5], atol=0.01)


def test_incremental_and_full_em_reach_the_same_likelihood(monkeypatch):
    test = cohort(20_000, questions=30, skills=6)

    def run():
        steps = []
        inputs = (
            frame_scores(test.responses)[0],
            frame_qmatrix(test.qmatrix),
            Prerequisites((("S01", "S02"),)),
        )
        return fit(*inputs, Method("bnmi-dina"), None, Task(steps.append)), steps[1].log_likelihood

    incremental, first_incremental = run()
    monkeypatch.setattr(em, "WAVES", 1)
    full, first_full = run()
    assert first_incremental != first_full
    assert incremental.log_likelihood == pytest.approx(full.log_likelihood, abs=1e-3)


def test_one_and_two_workers_agree():
    test = cohort(20_000, questions=30, skills=6, missing=0.05)
    one, two = bnmi_dina(test, workers=1), bnmi_dina(test, workers=2)
    np.testing.assert_allclose(one.mastery, two.mastery, atol=1e-6, rtol=0)
    assert one.log_likelihood == pytest.approx(two.log_likelihood, abs=1e-6)
