import json

import numpy as np
import pandas as pd
import pytest

import cdm_desktop
from benchmarks.bench import tagged
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.results.method import METHODS, MODELS, Method
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.task import Task
from cdm_desktop.engine.cells import CptCells, all_profiles
from cdm_desktop.engine.estimation import convergence, methods
from cdm_desktop.engine.fitting import fit, success_errors
from cdm_desktop.engine.inference.enumeration import MOST_SKILLS
from cdm_desktop.importing.qmatrix.prerequisites import read_prerequisites
from cdm_desktop.importing.qmatrix.reader import read_blueprint
from cdm_desktop.importing.responses.reader import read_responses
from tests.cohorts import cohort

REFERENCES = [
    *(f"ecpe-{model}" for model in MODELS),
    "ecpe-gdina-strict",
    "fraction15-dina",
    "fraction20-dina",
]
STANDARD = [Method("ml", model, strict) for model in MODELS for strict in (False, True)]
EVERY = [*(Method(name) for name in METHODS if name != "ml"), *STANDARD]


def each(choices):
    return pytest.mark.parametrize("method", choices, ids=lambda method: method.title)


def diagnose(answers, qmatrix, method, arrows=()):
    return cdm_desktop.diagnose(
        answers, qmatrix, arrows, method.name, method.model, method.strict_prerequisites
    )


def beside_r(shared, name):
    data, model, *strict = name.split("-")
    folder = shared / "data" / data
    answers, qmatrix = (
        read_responses([folder / "responses.csv"]),
        read_blueprint(folder / "qmatrix.csv").qmatrix,
    )
    qmatrix = qmatrix.select(answers.question_names, qmatrix.skills)
    arrows = read_prerequisites(folder / "prerequisites.csv", qmatrix.skills) if strict else Prerequisites()
    ours = fit(answers.scores, qmatrix, arrows, Method("ml", model, bool(strict)), None, Task())
    return ours, json.loads((shared / "reference" / f"{name}.json").read_text()), answers


@pytest.mark.parametrize("name", REFERENCES)
def test_the_fit_is_the_one_that_r_finds(shared, name):
    ours, r, _ = beside_r(shared, name)
    assert ours.converged
    assert ours.log_likelihood == pytest.approx(r["log_likelihood"], abs=0.1)
    assert ours.parameters == r["parameters"]
    assert (ours.aic, ours.bic) == pytest.approx((r["aic"], r["bic"]), abs=0.2)
    if name.startswith("ecpe"):
        np.testing.assert_allclose(ours.mastery[:20], r["mastery_of_first_20_students"], atol=0.02)


def test_dina_standard_errors_are_those_of_r(shared):
    ours, r, answers = beside_r(shared, "ecpe-dina")
    errors = success_errors(ours, answers.scores, answers.question_names, Task())
    starts = CptCells(ours.model.qmatrix.needs).offsets
    pairs = pd.DataFrame({"guess": errors[starts[:-1]], "slip": errors[starts[1:] - 1]})
    pairs.index = ours.model.qmatrix.questions
    np.testing.assert_allclose(
        pairs.loc[list(answers.question_names)], r["checks"]["guess_slip_standard_errors"], rtol=0.05
    )


def masters_lead(model):
    """For each skill, the covariance of holding it with the expected score on its questions."""
    needs = model.qmatrix.needs
    profiles = all_profiles(needs.shape[1])
    scores = model.success[CptCells(needs).of(profiles)].T @ needs
    return np.diag(np.cov(profiles.T, scores.T, aweights=model.structure, ddof=0), k=needs.shape[1])


@each([Method("bnmi-dina"), *STANDARD])
def test_masters_stay_ahead_where_the_likelihood_would_swap_a_skill(monkeypatch, method):
    # Answers by coin toss say nothing of which state is which, so a free fit often ends the wrong way round.
    qmatrix = tagged([[1], [2], [3], [1, 2], [1, 3], [2, 3], [1, 2, 3], [1, 2]], 3)
    swaps = 0
    for seed in range(14):
        answers = pd.DataFrame(np.random.default_rng(seed).random((40, 8)) < 0.5, columns=qmatrix.index) * 1
        with monkeypatch.context() as patch:
            patch.setattr(methods, "switched_skills", lambda *_: np.zeros(3, dtype=bool))
            free = diagnose(answers, qmatrix, method, [("A1", "A2")])
        if masters_lead(free.model).min() > -1e-6:
            continue
        swaps += 1
        kept = diagnose(answers, qmatrix, method, [("A1", "A2")])
        assert masters_lead(kept.model).min() > -1e-9
        if method.strict_prerequisites:
            assert (kept.mastery["A2"] <= kept.mastery["A1"] + 1e-9).all()
        elif method.model in ("gdina", "acdm", "llm", "rrum"):
            assert kept.log_likelihood == pytest.approx(free.log_likelihood)
    assert swaps


@each(EVERY)
@pytest.mark.parametrize("students", [25, 1])
def test_a_class_with_gaps_and_constant_questions_gets_a_result(method, students):
    test = cohort(25, questions=12, missing=0.15)
    answers = test.responses.assign(Q01=1.0, Q03=np.nan, Q10=0.0)[:students]
    result = diagnose(answers, test.qmatrix, method, [("S01", "S02")])
    assert result.converged
    assert -np.inf < result.log_likelihood < 0
    for chances in (result.mastery, result.predict()):
        assert ((chances >= 0) & (chances <= 1)).all(axis=None)


@each([method for method in EVERY if method.name in ("bnmi-dina", "irp-em", "irp-gd", "ml")])
def test_a_fit_that_runs_out_of_passes_says_so(monkeypatch, method):
    monkeypatch.setattr(convergence, "MOST_PASSES", 2)
    test = cohort(200)
    with pytest.warns(RuntimeWarning, match="did not converge"):
        result = diagnose(test.responses, test.qmatrix, method)
    assert not result.converged
    assert np.isfinite(result.mastery).all(axis=None)


@pytest.mark.parametrize("method", ["irp", "irp-em", "irp-gd", "ml"])
@pytest.mark.parametrize("skills", [MOST_SKILLS + 1, 60])
def test_too_many_skills_are_refused_with_a_remedy(method, skills):
    test = cohort(10, questions=skills, skills=skills)
    with pytest.raises(InputError, match=f"at most {MOST_SKILLS} skills.*Use recommended"):
        cdm_desktop.diagnose(test.responses, test.qmatrix, method=method)


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"method": "dina"}, "use the method ml"),
        ({"method": "ml", "model": "rasch"}, "Use one of: dina"),
        ({"method": "irp-em", "model": "dina"}, "Use ml"),
    ],
)
def test_a_choice_that_does_not_exist_is_refused_before_any_file_is_read(options, remedy):
    with pytest.raises(InputError, match=remedy):
        cdm_desktop.diagnose("absent.csv", "absent.csv", **options)
