"""The choice of method, from a script and from the command line."""

import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import cdm_desktop
from cdm_desktop.analysis import questions
from cdm_desktop.analysis.fit import UNSETTLED
from cdm_desktop.cli import cdm
from cdm_desktop.domain.resources import resource
from cdm_desktop.domain.results.method import MODELS
from tests.cohorts import cohort

QMATRIX = pd.DataFrame({"z": [1, 0, 1] * 4, "a": [0, 1, 1] * 4}, index=range(12, 0, -1))
GUESS = np.linspace(0.05, 0.3, 12)


def run(folder, *options):
    outcome = CliRunner().invoke(cdm, ["diagnose", "--sample", "--out", str(folder), *options])
    assert outcome.exit_code == 0, outcome.output
    book = pd.read_excel(folder / "report.xlsx", sheet_name=None, engine="openpyxl")
    summary = json.loads((folder / "summary.json").read_text())
    return outcome.output, summary, pd.read_csv(folder / "items.csv"), book


@pytest.mark.parametrize("model", MODELS)
def test_simulated_students_follow_the_stated_parameters(model):
    stated = {"guess": pd.Series(GUESS, QMATRIX.index).sort_index(), "slip": 0, "mastery": [0.7, 0.3]}
    answers, truth = cdm_desktop.simulate(QMATRIX, 20_000, model=model, **stated)
    assert (list(answers), list(truth)) == (list(QMATRIX.index), ["z", "a"])
    np.testing.assert_allclose(truth.mean(), [0.7, 0.3], atol=0.02)
    np.testing.assert_allclose(answers[truth.sum(axis=1) == 0].mean(), GUESS, atol=0.03)
    assert answers[truth.all(axis=1)].all(axis=None)


def test_simulated_students_keep_to_prerequisites_and_to_the_seed():
    first, again, other = (
        cdm_desktop.simulate(QMATRIX, 200, prerequisites=[("z", "a")], seed=seed)[1] for seed in (1, 1, 2)
    )
    assert first.equals(again) and not first.equals(other)
    assert first["a"].any() and (first["a"] <= first["z"]).all()


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        ({"students": 0}, "1 or more"),
        ({"students": 2.5}, "whole number"),
        ({"model": "rasch"}, "gdina"),
        ({"guess": np.nan}, "guess cannot"),
        ({"guess": "low"}, "not a number"),
        ({"guess": 0.9}, "add up"),
        ({"slip": [0.1, 0.2]}, "each question"),
        ({"mastery": {"z": 0.5}}, '"a"'),
        ({"correlation": -0.1}, "0 to 1"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_stated_parameters_are_refused(bad, words):
    with pytest.raises(cdm_desktop.InputError, match=words):
        cdm_desktop.simulate(QMATRIX, **{"students": 10} | bad)


def test_a_fit_reports_and_simulates_under_the_callers_labels():
    answers, _ = cdm_desktop.simulate(QMATRIX, 10_000, guess=GUESS, slip=0.1, mastery=[0.7, 0.3])
    fit = cdm_desktop.diagnose(answers, QMATRIX, method="ml", model="dina")
    assert fit.parameters == 27
    assert fit.bic - fit.aic == pytest.approx(27 * (np.log(10_000) - 2))
    assert fit.items["guess_se"].between(0.001, 0.02).all()
    assert (abs(fit.items["guess"] - GUESS) < 4 * fit.items["guess_se"]).all()
    cells = fit.success[fit.success["item"] == 10]
    assert set(cells["mastered"]) == {(), ("z",), ("a",), ("z", "a")}
    assert cells["se"].iloc[-1] == fit.items.loc[10, "slip_se"]
    assert cells["success"].iloc[-1] == pytest.approx(1 - fit.items.loc[10, "slip"])
    assert fit.structure[1, 0] == pytest.approx(0.49, abs=0.02)
    more, truth = fit.simulate(10_000, seed=1)
    pd.testing.assert_series_equal(more.mean(), answers.mean(), atol=0.03)
    np.testing.assert_allclose(truth.mean(), [0.7, 0.3], atol=0.03)


@pytest.mark.parametrize(
    ("options", "instead"),
    [
        (["--method", "magic"], "irp-em"),
        (["--method", "gdina"], "method ml with the model gdina"),
        (["--method", "ml", "--model", "rasch"], "rrum"),
        (["--model", "dina"], "Use ml"),
        (["--strict-prerequisites"], "Use ml"),
    ],
)
def test_a_wrong_choice_is_refused_before_any_file_is_read(tmp_path, options, instead):
    files = [str(tmp_path / "none.csv"), "--qmatrix", str(tmp_path / "q.csv"), "--out", str(tmp_path / "out")]
    outcome = CliRunner().invoke(cdm, ["diagnose", *files, *options])
    assert outcome.exit_code == 2
    assert instead in outcome.stderr and len(outcome.stderr.splitlines()) == 1
    assert not list(tmp_path.iterdir())


def test_the_files_give_the_figures_of_the_python_call_from_one_pass(tmp_path, monkeypatch):
    calls, errors = [], questions.success_errors
    monkeypatch.setattr(questions, "success_errors", lambda *given: calls.append(1) or errors(*given))
    _, summary, items, book = run(tmp_path, "--method", "ml", "--model", "dina", "--strict-prerequisites")
    files = (resource("sample", f"{name}.csv") for name in ("responses", "qmatrix", "prerequisites"))
    fit = cdm_desktop.diagnose(*files, method="ml", model="dina", strict_prerequisites=True)
    assert len(calls) == 1
    assert (summary["model"], summary["strict_prerequisites"]) == ("dina", True)
    assert "warning" not in summary
    making = book["How it was made"].set_index("About")["Detail"]
    for title in ("Parameters", "AIC", "BIC"):
        assert summary[title.lower()] == pytest.approx(getattr(fit, title.lower()))
        assert making[title] == pytest.approx(summary[title.lower()], abs=0.01)
    assert items["slip_se"].notna().any()
    np.testing.assert_allclose(items[list(fit.items)], fit.items, atol=1e-6)
    np.testing.assert_allclose(book["Questions"]["Standard error of slip"], items["slip_se"], atol=1e-6)


def test_figures_that_do_not_apply_are_left_out(tmp_path):
    _, summary, items, book = run(tmp_path, "--method", "irp")
    assert not {"model", "strict_prerequisites", "parameters", "aic", "bic"} & set(summary)
    assert "guess_se" not in items
    assert "AIC" not in set(book["How it was made"]["About"])


def test_a_fit_that_did_not_converge_says_so_everywhere(tmp_path, monkeypatch):
    monkeypatch.setattr("cdm_desktop.engine.estimation.convergence.MOST_PASSES", 2)
    output, summary, _, book = run(tmp_path, "--method", "ml")
    assert UNSETTLED in output
    assert (summary["converged"], summary["warning"]) == (False, UNSETTLED)
    assert UNSETTLED in set(book["Summary"].iloc[:, 0])
    test = cohort(100)
    with pytest.warns(RuntimeWarning, match=UNSETTLED):
        assert not cdm_desktop.diagnose(test.responses, test.qmatrix, method="ml").converged
