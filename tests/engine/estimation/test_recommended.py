import numpy as np
import pandas as pd
import pytest

import cdm_desktop
from benchmarks import classrooms
from cdm_desktop.engine.cells import CptCells
from tests.cohorts import cohort

CHAIN = [("S01", "S02"), ("S02", "S03"), ("S03", "S04")]


def test_the_order_and_the_names_of_students_and_questions_change_nothing():
    test, random = cohort(40, missing=0.1), np.random.default_rng(0)
    test.responses.iloc[1] = test.responses.iloc[0]
    first = cdm_desktop.diagnose(test.responses, test.qmatrix, CHAIN).mastery
    rows, columns = random.permutation(40), random.permutation(20)
    responses = pd.DataFrame(test.responses.to_numpy()[rows][:, columns])
    second = cdm_desktop.diagnose(responses, test.qmatrix.iloc[columns].reset_index(drop=True), CHAIN).mastery
    np.testing.assert_allclose(second, first.iloc[rows], atol=1e-6, rtol=0)
    np.testing.assert_array_equal(first.iloc[0], first.iloc[1])


def booklets(responses):
    return responses.mask(
        np.add.outer(np.arange(len(responses)), np.arange(responses.shape[1]) // 7) % 3 == 0
    )


AWKWARD = {
    "one student": (lambda r, q: (r[:1], q), "Add other classes"),
    "one skill": (lambda r, q: (r, q[["S01"]].assign(S01=1)), None),
    "one question": (lambda r, q: (r[["Q01"]], q[:1]), "Add more questions"),
    "a question that all got right": (lambda r, q: (r.assign(Q09=1), q), None),
    "a question that nobody answered": (lambda r, q: (r.assign(Q09=np.nan), q), None),
    "a student with one answer": (lambda r, q: (r.mask(np.outer(r.index == 0, r.columns != "Q01")), q), None),
    "booklets": (lambda r, q: (booklets(r), q), None),
    "two skills always together": (lambda r, q: (r, q.assign(Twin=q.S01)), "cannot tell them apart"),
    "a skill with no question": (lambda r, q: (r, q.assign(Spare=0)), 'needs "Spare". Add questions'),
    "half marks throughout": (lambda r, q: (r * 0 + 0.5, q), None),
}


@pytest.mark.parametrize("case", AWKWARD)
def test_an_awkward_test_gives_probabilities_and_names_the_remedy(case):
    change, remedy = AWKWARD[case]
    result = cdm_desktop.diagnose(*change(*cohort(30)[:2]))
    assert result.converged
    for chances in (result.mastery, result.predict()):
        assert ((chances >= 0) & (chances <= 1)).all(axis=None)
    assert remedy is None or any(remedy in sentence for sentence in result.cautions)


def test_an_ordinary_class_raises_no_caution():
    assert cdm_desktop.diagnose(*cohort(30)[:2]).cautions == []


@pytest.mark.parametrize("students", [25, 400])
@pytest.mark.parametrize(("low", "high"), [(1, 1), (0.85, 1), (0, 0.2), (0, 0)])
def test_mastery_is_never_a_rank_within_the_class(students, low, high):
    test, random = cohort(students), np.random.default_rng(0)
    test.responses[:] = 1.0 * (random.random((students, 20)) < random.uniform(low, high, (students, 1)))
    mastery = cdm_desktop.diagnose(test.responses, test.qmatrix, CHAIN).mastery
    assert ((mastery > 0.5) == (low > 0.5)).mean(axis=None) >= (1 if low == high else 0.96)


@pytest.mark.parametrize("name", ["ecpe", "fraction15", "fraction20"])
def test_a_real_class_of_only_strong_or_only_weak_students_is_shown_as_such(shared, name):
    responses = pd.read_csv(shared / "data" / name / "responses.csv", index_col=0)
    qmatrix, share = shared / "data" / name / "qmatrix.csv", responses.mean(axis=1)
    assert (cdm_desktop.diagnose(responses[share >= 0.8][:30], qmatrix).mastery > 0.5).mean().min() >= 0.8
    weak = cdm_desktop.diagnose(responses[share <= 0.3][:30], qmatrix)
    # Some of them do get two of one skill's three questions, so that skill can be above one half.
    assert (weak.mastery > 0.5).mean(axis=None) <= 0.1 and (weak.mastery >= 0.8).mean().max() <= 0.1
    assert not (weak.states == "secure").any(axis=None)


def test_one_more_skill_never_lowers_the_chance_of_success_even_with_a_wrong_key():
    test = cohort(3000)
    model = cdm_desktop.diagnose(test.responses.assign(Q12=1 - test.responses.Q12), test.qmatrix).model
    np.testing.assert_array_equal(
        CptCells(model.qmatrix.needs).max_over_subsets(model.success), model.success
    )


@pytest.mark.parametrize(("model", "rise"), [("dina", 0), ("acdm", 0.5), ("dino", 1)])
def test_it_learns_how_skills_combine(model, rise):
    qmatrix = cohort(1, questions=24).qmatrix
    fitted = cdm_desktop.diagnose(cdm_desktop.simulate(qmatrix, 200, model=model)[0], qmatrix).model
    cells = CptCells(fitted.qmatrix.needs)
    rises = (fitted.success - fitted.guess[cells.table]) / (1 - fitted.slip - fitted.guess)[cells.table]
    assert rises[cells.share_held == 0.5].mean() == pytest.approx(rise, abs=0.12)


def test_true_arrows_help_and_wrong_ones_are_overruled():
    qmatrix = cohort(1, questions=12).qmatrix

    def squared_error(students, true, drawn):
        errors = []
        for seed in range(8):
            responses, truth = cdm_desktop.simulate(
                qmatrix, students, mastery=0.7, prerequisites=true, seed=seed
            )
            errors.append((cdm_desktop.diagnose(responses, qmatrix, drawn).mastery - truth) ** 2)
        return np.mean(errors)

    assert squared_error(30, CHAIN, CHAIN) < 0.95 * squared_error(30, CHAIN, [])
    assert squared_error(500, [], CHAIN) < 1.03 * squared_error(500, [], [])


def test_the_whole_of_ecpe_converges_with_its_arrows(shared):
    folder = shared / "data" / "ecpe"
    result = cdm_desktop.diagnose(
        *(folder / f"{name}.csv" for name in ("responses", "qmatrix", "prerequisites"))
    )
    assert result.converged
    assert result.mastery.mean().idxmin() == "morphosyntactic", "it builds on the other two"
    assert result.log_likelihood > -42841.5, "DINA's maximum"


def test_classes_of_thirty_get_far_fewer_errors_than_gdina_and_secure_means_it(shared):
    rows = [classrooms.published(shared / "recovery", f"{name}-30") for name in ("fixed-mvn", "anyrule-mvn")]
    assert classrooms.avoidable_errors(rows) <= 0.35
    assert max(row.calibration_error for row in rows) <= 0.04
    assert min(row.truly_mastered for row in rows) >= 0.92
