import numpy as np
import pandas as pd
import pytest

from benchmarks import findings as planted
from cdm_desktop.analysis.findings.search import find_faults
from cdm_desktop.domain.edits.assessment_edits import new_project
from cdm_desktop.domain.edits.skill_edits import tick, with_prerequisites
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.task import Task
from cdm_desktop.importing.responses.choices import stated_choices
from cdm_desktop.jobs import load
from tests.cohorts import cohort


def findings(test):
    return find_faults(test, Task()).search.findings


@pytest.mark.parametrize("model", ["dina", "acdm"])
def test_planted_faults_are_found_and_sound_tests_are_left_alone(model):
    assert min(planted.rates(model, 600, faulty=True, repeats=5)[0]) >= 0.9
    assert planted.rates(model, 600, faulty=False, repeats=5)[1] <= 0.5


def test_applying_each_fix_leaves_nothing_to_find():
    test, _ = next(planted.trials("dina", 600, faulty=True, repeats=1))
    for finding in findings(test):
        test = finding.fix.apply(test)
    assert findings(test) == ()
    assert set(test.prerequisites.arrows) == {("A", "B"), ("B", "C"), ("A", "D")}


def test_missing_arrows_are_suggested_without_those_that_they_imply():
    test, _ = next(planted.trials("dina", 3000, faulty=False, repeats=1))
    found = findings(with_prerequisites(test, Prerequisites()))
    assert {each.subject for each in found} == {"A -> B", "B -> C", "A -> D"}


def test_a_skill_that_a_question_does_not_need_is_found():
    test, _ = next(planted.trials("dina", 600, faulty=False, repeats=1))
    test = tick(test, ["Q2"], ["D"])
    assert [(each.kind, each.subject) for each in findings(test)] == [("retag_item", "Q2")]


def test_a_question_that_measures_nothing_is_weak():
    test, _ = next(planted.trials("dina", 1500, faulty=False, repeats=1))
    test.assessment.responses.scores[:, 20] = np.random.default_rng(0).random(1500) < 0.5
    assert [(each.kind, each.subject) for each in findings(test)] == [("weak_item", "Q21")]


def test_a_small_class_is_told_what_could_not_be_checked():
    test, _ = next(planted.trials("dina", 30, faulty=False, repeats=1))
    assert "at least 50 students" in " ".join(find_faults(test, Task()).search.left_out)


def test_a_wrong_key_on_one_form_is_found_with_the_right_letter(tmp_path):
    drawn, random = cohort(160, mastery=0.65), np.random.default_rng(0)
    forms, table = np.tile([1, 2], 80), {"StudentID": range(1001, 1161), "Key Version": np.tile([1, 2], 80)}
    for number, right in enumerate(drawn.responses.to_numpy().T, 1):
        given = np.where(right == 1, "B", random.choice(list("ACD"), 160))
        key = np.where((forms == 2) & (number == 3), "D", "B")
        table |= {f"Stu{number}": given, f"PriKey{number}": key, f"Points{number}": 1 * (given == key)}
    pd.DataFrame(table).to_csv(tmp_path / "answers.csv", index=False)
    drawn.qmatrix.to_csv(tmp_path / "qmatrix.csv")
    choices = stated_choices(None, "same", None, "first", None)
    test = load.load_responses(new_project(), [tmp_path / "answers.csv"], None, choices)
    test = load.load_qmatrix(test, tmp_path / "qmatrix.csv")

    (finding,) = (each for each in findings(test) if each.kind == "wrong_key")
    assert finding.form == "2" and '"B"' in finding.text
    np.testing.assert_array_equal(finding.fix.apply(test).inputs()[0].scores, drawn.responses)
