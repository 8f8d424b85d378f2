from functools import partial

import numpy as np
import pytest
from scipy.special import expit, logit

import cdm_desktop
from cdm_desktop.engine.cells import CptCells
from cdm_desktop.engine.estimation.network import Tables
from cdm_desktop.engine.inference import propagation, triangulation
from cdm_desktop.engine.inference.enumeration import Enumeration
from cdm_desktop.engine.inference.interface import HOLDERS
from cdm_desktop.engine.measurement.standard_models import stated_success
from cdm_desktop.engine.measurement.tied import both_outcomes
from cdm_desktop.engine.structure.higher_order import QUADRATURE_NODES, HigherOrderStructure
from cdm_desktop.engine.structure.profile_distributions import FactoredStructure
from tests.cohorts import cohort


def both_ways(seed, missing, slope, arrows=0.3):
    """A random network of eight skills and some students, as each kind of inference takes them."""
    random, test = np.random.default_rng(seed), cohort(50, 22, 8, seed, missing)
    order = random.permutation(8)
    items = CptCells(test.qmatrix.to_numpy() == 1)
    families = CptCells(np.tril(random.random((8, 8)) < arrows, -1)[order][:, order])
    skills = HigherOrderStructure(families, random.uniform(0.4, 0.7, 8))
    parameters = skills.start + random.normal(0, 0.05, len(skills.start))
    average = stated_success(items, "gdina", test.guess, test.slip, random)
    success = both_outcomes(expit(logit(average) + slope * QUADRATURE_NODES[:, None]))
    mastered = np.linspace([[0] * 8, [0.5] * 8], [[0.4] * 8, [1] * 8], 7, axis=1) if slope else HOLDERS
    scores = test.responses.replace({"Q20": {1: 0.4}}).fillna(-1).to_numpy(np.float32)
    students, factored = random.integers(1, 4, 50).astype(float), FactoredStructure(families, skills)
    ways = [
        (propagation.BeliefPropagation(items, families, skills.level_weights), skills.table(parameters)),
        (Enumeration(items, np.arange(items.count), len(QUADRATURE_NODES)), factored.table(parameters)),
    ]
    found = [
        [
            work(way.block(scores, students), Tables(success, structure))
            for work in (
                way.e_step,
                partial(way.posterior, mastered=mastered),
                partial(way.predict, success=success[1]),
            )
        ]
        for way, structure in ways
    ]
    return *found, factored.family_counts(found[1][0].expected.structure)


@pytest.mark.parametrize("missing", [0, 0.5, 0.95])
@pytest.mark.parametrize("seed", range(4))
def test_exact_message_passing_equals_enumeration(seed, missing):
    (counts, posterior, chances), listed, family_counts = both_ways(
        seed, missing, 0.3 * seed, arrows=0.15 * seed
    )
    assert counts.log_likelihood == pytest.approx(listed[0].log_likelihood)
    np.testing.assert_allclose(counts.expected.items, listed[0].expected.items, atol=1e-9)
    np.testing.assert_allclose(posterior.mastery, listed[1].mastery, atol=1e-10)
    np.testing.assert_allclose(chances, listed[2], atol=1e-10)
    if not missing:
        np.testing.assert_allclose(counts.expected.structure, family_counts, atol=1e-9)


@pytest.mark.parametrize("loopy_arrows", [False, True])
@pytest.mark.parametrize("seed", [0, 1, 3])
def test_loopy_message_passing_is_close_to_enumeration(monkeypatch, seed, loopy_arrows):
    def with_loops(needs, parents):
        made = triangulation.triangulate(
            needs, parents, 0 if loopy_arrows else triangulation.triangulate(needs, parents).cells - 1
        )
        assert made.loopy_questions and bool(made.loopy_families) == loopy_arrows
        return made

    monkeypatch.setattr(propagation, "triangulate", with_loops)
    (counts, posterior, chances), listed, family_counts = both_ways(seed, missing=0, slope=0.2 * seed)
    assert counts.log_likelihood == pytest.approx(listed[0].log_likelihood, rel=0.01)
    assert np.abs(posterior.mastery - listed[1].mastery).mean() < 0.015
    assert np.abs(chances - listed[2]).mean() < 0.01
    errors, answers = counts.expected.items - listed[0].expected.items, counts.expected.items.sum()
    assert np.abs(errors.sum(axis=1)).sum() < 0.04 * answers
    assert np.abs(errors).sum() < 0.15 * answers, "level by level"
    assert np.abs(counts.expected.structure - family_counts).sum() < 0.15 * family_counts.sum()


@pytest.mark.parametrize("method", ["recommended", "bnmi-dina"])
def test_forty_entangled_skills_are_recovered_in_any_order(method):
    test = cohort(120, questions=150, skills=40, missing=0.05)
    arrows = [("S01", "S02"), ("S02", "S03")]
    result = cdm_desktop.diagnose(test.responses, test.qmatrix, arrows, method)
    by_share = (test.responses - 0.6).fillna(0) @ test.qmatrix >= 0
    assert result.converged
    assert (result.profiles == test.truth).mean(axis=None) > (by_share == test.truth).mean(axis=None) + 0.05
    turned = cdm_desktop.diagnose(test.responses.iloc[::-1, ::-1], test.qmatrix, arrows, method)
    np.testing.assert_allclose(turned.mastery[::-1], result.mastery, atol=1e-6)
    answers, profiles = result.simulate(2000)
    np.testing.assert_allclose(profiles.mean(), result.mastery.mean(), atol=0.1)
    np.testing.assert_allclose(answers.mean(), test.responses.mean(), atol=0.15)


def test_tables_too_large_to_hold_are_refused_with_the_remedy():
    test = cohort(10, questions=40, skills=20)
    with pytest.raises(cdm_desktop.InputError, match="Use recommended"):
        cdm_desktop.diagnose(test.responses, test.qmatrix, method="irp-em")
    with pytest.raises(cdm_desktop.InputError, match='Remove some arrows into "S20"'):
        cdm_desktop.diagnose(test.responses, test.qmatrix, [(skill, "S20") for skill in test.qmatrix][:-1])
    test.qmatrix.loc["Q07"] = 1
    with pytest.raises(cdm_desktop.InputError, match='Untick some for "Q07"'):
        cdm_desktop.diagnose(test.responses, test.qmatrix)
