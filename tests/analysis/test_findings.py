import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import zscore

from benchmarks import findings as planted
from benchmarks.bench import scored
from benchmarks.designs import Design
from cdm_desktop.analysis.findings.keys import search_keys
from cdm_desktop.analysis.findings.search import find_faults
from cdm_desktop.domain.edits.assessment_edits import new_project
from cdm_desktop.domain.edits.skill_edits import tick, with_prerequisites
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.task import Task
from cdm_desktop.importing.responses.stated_choices import stated_choices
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
    choices = stated_choices(forms="same")
    test = load.load_responses(new_project(), [tmp_path / "answers.csv"], None, choices)
    test = load.load_qmatrix(test, tmp_path / "qmatrix.csv")

    (finding,) = (each for each in findings(test) if each.kind == "wrong_key")
    assert finding.form == "2" and '"B"' in finding.text
    np.testing.assert_array_equal(finding.fix.apply(test).inputs()[0].scores, drawn.responses)


def test_sound_tests_of_one_ability_get_no_retag_or_arrow():
    raised, tests = planted.one_ability_false_alarms()
    assert raised <= 1 and tests == 10


def test_the_user_is_told_when_one_ability_explains_the_answers():
    test = planted.one_ability_test(600, 4, np.random.default_rng(1))
    faults = find_faults(with_prerequisites(test, Prerequisites((("A", "B"), ("B", "C")))), Task())
    assert "one general ability" in " ".join(faults.search.left_out)
    assert not faults.arrows and not faults.search.findings


def test_two_levels_of_one_ability_get_no_arrow_beside_a_skill_that_is_separate():
    random, needs = np.random.default_rng(0), np.eye(3, dtype=bool).repeat(8, axis=0)
    abilities = random.normal(size=(1000, 2))[:, [0, 0, 1]]
    chances = expit((2 * abilities + [1.5, -1.5, 0]) @ needs.T)
    faults = find_faults(scored(random.random(chances.shape) < chances, needs), Task())
    assert faults.arrows and not faults.search.findings


def test_true_arrows_stay_when_each_skill_has_only_three_questions():
    chain = ((0, 1), (1, 2), (1, 3), (3, 4), (1, 5), (5, 6))
    design = Design("dina", 7, 21, alone=3, mastery=(0.7, 0.85), true_arrows=chain)
    arrows = Prerequisites(tuple(("ABCDEFG"[a], "ABCDEFG"[b]) for a, b in chain))
    random = np.random.default_rng(0)
    for _ in range(8):
        test = with_prerequisites(scored(*design.draw(110, random)[:2]), arrows)
        assert "doubtful_arrow" not in {each.kind for each in findings(test)}


def test_an_arrow_between_unrelated_skills_is_offered_for_removal():
    drawn = Design("dina", 4, 24, alone=4, correlation=0).draw(120, np.random.default_rng(0))
    (finding,) = findings(with_prerequisites(scored(*drawn[:2]), Prerequisites((("A", "B"),))))
    assert (finding.subject, finding.fix.title) == ("A -> B", "Remove the arrow")


def blunt_test(students, random):
    """Return the scores and ticks of easy, blunt questions on three skills that go closely together."""
    needs = np.eye(3, dtype=bool).repeat(9, axis=0)
    skills = 0.8 * random.normal(size=(students, 1)) + 0.4 * random.normal(size=(students, 3))
    chances = expit(skills @ needs.T + random.normal(1.1, 0.6, 27))
    return np.float32(random.random(chances.shape) < chances), needs


def test_wrong_keys_are_found_in_a_class_that_sat_a_blunt_test():
    flipped, miskeyed, alarms = planted.key_rates(*blunt_test(1000, np.random.default_rng(0)), 30, 20)
    assert flipped >= 0.3 and miskeyed >= 0.25 and alarms == 0


def test_a_very_hard_question_is_not_taken_for_a_wrong_key():
    random = np.random.default_rng(0)
    for students in (30, 30, 30, 120, 600):
        scores, needs = blunt_test(students, random)
        scores[:, 0] = random.random(students) < expit(zscore(scores.mean(axis=1)) - 2.3)
        assert "wrong_key" not in {each.kind for each in search_keys(scored(scores, needs), Task()).findings}


def test_wrong_tags_are_found_among_skills_that_go_closely_together():
    found, others = planted.tag_rates(*blunt_test(3000, np.random.default_rng(0)), 3000, 5)
    assert found >= 0.8 and others <= 0.2


def test_booklets_that_share_no_question_are_checked_without_false_alarms():
    test, _ = next(planted.trials("dina", 1200, faulty=False, repeats=1))
    scores = test.assessment.responses.scores
    scores[::2, 14:] = scores[1::2, :14] = np.nan
    assert findings(test) == ()
