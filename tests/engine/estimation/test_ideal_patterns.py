import numpy as np
import pandas as pd
import pytest

import cdm_desktop
from benchmarks.bench import tagged, thirty_questions
from cdm_desktop.engine.cells import CptCells
from cdm_desktop.engine.estimation import methods
from cdm_desktop.engine.estimation.gradient import evaluate
from cdm_desktop.engine.estimation.ideal_patterns import count_outcomes, ideal_patterns
from cdm_desktop.engine.estimation.network import Network
from cdm_desktop.engine.estimation.problem import Problem
from tests.cohorts import cohort

# Figure 2 of the paper: the first question needs both skills, and the other only the second.
QUESTIONS = CptCells(np.array([[True, True], [False, True]]))
UNRELATED = CptCells(np.zeros((2, 2), dtype=bool))


def cases(families, gate):
    rows = np.hstack(ideal_patterns(QUESTIONS, families, gate)).astype(int)
    return sorted("".join(map(str, row)) for row in rows)


def test_ideal_patterns_are_those_of_table_2():
    assert cases(UNRELATED, "dina") == ["0000", "0101", "1000", "1111"]


def test_dino_patterns_need_any_one_skill():
    assert cases(UNRELATED, "dino") == ["0000", "0111", "1010", "1111"]


def test_a_prerequisite_rules_out_a_pattern():
    assert cases(CptCells(np.array([[False, False], [True, False]])), "dina") == ["0000", "1000", "1111"]


def test_the_counted_network_is_table_3():
    profiles, answers = ideal_patterns(QUESTIONS, UNRELATED, "dina")
    assert count_outcomes(UNRELATED, profiles, profiles).tolist() == [[2, 2], [2, 2]]
    # The paper lists the second question under both skills, with the same chances whatever the first is.
    wrong, right = count_outcomes(CptCells(np.ones((2, 2), dtype=bool)), profiles, answers)
    assert (right / (wrong + right)).tolist() == [0, 0, 0, 1, 0, 0, 1, 1]


def test_irp_adds_one_to_each_count_and_learns_nothing_from_the_answers():
    qmatrix = tagged([[1, 2], [2]], 2)
    for answers in ([[1, 1], [0, 1]], [[0, 0], [1, 0], [0, 1]]):
        model = cdm_desktop.diagnose(
            pd.DataFrame(answers, columns=qmatrix.index), qmatrix, method="irp"
        ).model
        np.testing.assert_allclose(model.success, [1 / 3, 1 / 3, 1 / 3, 2 / 3, 1 / 4, 3 / 4])
        np.testing.assert_allclose(model.structure, 1 / 4)


@pytest.mark.parametrize(("method", "published"), [("irp-em", 0.579), ("irp-gd", 0.608)])
def test_whole_profiles_are_right_as_often_as_in_table_4(shared, method, published):
    files = [file for design in ("fixed", "mixed") for file in shared.glob(f"recovery/{design}-*.npz")]
    means = []
    for file in (file for file in files if file.stem.endswith(("-500", "-1000"))):
        with np.load(file) as data:
            qmatrix = pd.DataFrame(data["qmatrix"].astype(int))
            right = [
                (cdm_desktop.diagnose(pd.DataFrame(answers), qmatrix, method=method).profiles == truth)
                .all(axis=1)
                .mean()
                for answers, truth in zip(data["responses"], data["truth"], strict=True)
            ]
        means.append(np.mean(right))
    assert len(means) == 8
    assert np.mean(means) >= published - 0.015


def test_irp_gd_reaches_the_optimum_of_irp_em_without_an_em_step(monkeypatch):
    test = cohort(500)
    by_em = cdm_desktop.diagnose(test.responses, test.qmatrix, method="irp-em")
    monkeypatch.delattr(Network, "maximise")
    by_gradients = cdm_desktop.diagnose(test.responses, test.qmatrix, method="irp-gd")
    assert by_gradients.converged
    np.testing.assert_allclose(by_gradients.mastery, by_em.mastery, atol=1e-3)


@pytest.mark.parametrize(
    "options",
    [
        {"method": "irp-gd"},
        *({"method": "ml", "model": model} for model in ("dina", "dino", "gdina")),
        {"method": "ml", "strict_prerequisites": True},
    ],
    ids=str,
)
@pytest.mark.filterwarnings("ignore:The fit did not converge")
def test_every_gradient_equals_a_finite_difference(monkeypatch, options):
    solve, gaps = Problem.solve, []

    def compare(network, blocks, start, convergence):
        point = start * np.random.default_rng(0).uniform(0.8, 1.2, len(start))
        slopes = [
            (evaluate(network, blocks, point + h).objective - evaluate(network, blocks, point - h).objective)
            / 2e-6
            for h in 1e-6 * np.eye(len(point))
        ]
        gaps.append(np.abs(evaluate(network, blocks, point).gradient - slopes).max())
        return start

    monkeypatch.setattr(Problem, "solve", lambda problem, network, *_, **__: solve(problem, network, compare))
    test = cohort(60, questions=12, missing=0.2)
    answers = test.responses.assign(Q12=test.responses["Q12"] * 0.4)
    cdm_desktop.diagnose(answers, test.qmatrix, [("S01", "S03"), ("S02", "S03")], **options)
    assert max(gaps) < 1e-4


def spy_on_gates(monkeypatch):
    gates = []

    def recorded(items, families, gate):
        gates.append(gate)
        return ideal_patterns(items, families, gate)

    monkeypatch.setattr(methods, "ideal_patterns", recorded)
    return gates


@pytest.mark.parametrize("method", ["irp-em", "irp-gd"])
@pytest.mark.parametrize(("model", "tried"), [("dina", ["dina"]), ("dino", ["dina", "dino"])])
def test_dino_patterns_are_tried_only_when_the_answers_call_for_them(monkeypatch, method, model, tried):
    gates, qmatrix = spy_on_gates(monkeypatch), thirty_questions()
    cdm_desktop.diagnose(cdm_desktop.simulate(qmatrix, 200, model=model)[0], qmatrix, method=method)
    assert gates == tried


@pytest.mark.parametrize("method", ["irp-em", "irp-gd"])
def test_the_switch_to_dino_gets_more_skills_right_on_dino_answers(monkeypatch, method):
    qmatrix = thirty_questions()
    cohorts = [cdm_desktop.simulate(qmatrix, 100, model="dino", seed=seed) for seed in range(5)]

    def share_right():
        return np.mean(
            [cdm_desktop.diagnose(x, qmatrix, method=method).profiles == truth for x, truth in cohorts]
        )

    switching = share_right()
    monkeypatch.setattr(methods, "_calls_for_dino", lambda *_: False)
    assert switching > share_right() + 0.01


@pytest.mark.parametrize("method", ["irp-em", "irp-gd"])
def test_a_skill_never_asked_alone_is_not_credited_without_its_prerequisites(method):
    qmatrix = tagged([[1], [2]] * 3 + [[1, 2, 3]] * 3, 3)
    arrows = [("A1", "A3"), ("A2", "A3")]
    answers, truth = cdm_desktop.simulate(qmatrix, 1000, model="gdina", prerequisites=arrows)
    mastery = cdm_desktop.diagnose(answers, qmatrix, arrows, method=method).mastery
    assert mastery["A3"][(truth["A1"] == 0) & (truth["A2"] == 0)].mean() < 0.1


@pytest.mark.parametrize("method", ["irp-em", "irp-gd"])
def test_the_answers_overrule_a_wrong_arrow(method):
    qmatrix = thirty_questions()
    answers, truth = cdm_desktop.simulate(qmatrix, 500)
    mastery = cdm_desktop.diagnose(answers, qmatrix, [("A1", "A2")], method=method).mastery
    assert mastery["A2"][(truth["A1"] == 0) & (truth["A2"] == 1)].mean() > 0.6


@pytest.mark.parametrize("method", ["irp-em", "irp-gd"])
def test_a_skill_that_nearly_everyone_holds_does_not_bring_in_a_worse_dino_fit(shared, method):
    folder = shared / "data" / "fraction15"
    source = cdm_desktop.diagnose(folder / "responses.csv", folder / "qmatrix.csv", method="irp-em")
    for seed in range(15):
        answers, truth = source.simulate(1000, seed)
        result = cdm_desktop.diagnose(answers, folder / "qmatrix.csv", method=method)
        assert result.converged
        assert (result.profiles == truth).all(axis=1).mean() > 0.6
