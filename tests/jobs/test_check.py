import json
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.checks import diagnosed, false_alarms, public, sound
from cdm_desktop.domain.assessments.responses import AnswerKey
from cdm_desktop.domain.edits.assessment_edits import add_retest, with_answers
from cdm_desktop.domain.edits.question_edits import leave_out, with_qmatrix
from cdm_desktop.domain.edits.skill_edits import with_skills
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.results.method import Method
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.domain.skills.skill import Skill
from cdm_desktop.domain.students.enrolment import class_list_of
from cdm_desktop.domain.task import Cancelled, Task
from cdm_desktop.jobs import load
from cdm_desktop.jobs.check import check_assessment, compare_methods, sensitivity
from cdm_desktop.jobs.workers import Workers

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
DINA = Method("ml", "dina")


def drawn(students, seed=0):
    test = sound("dina", students, np.random.default_rng(seed))
    responses = replace(test.assessment.responses)  # with nothing cached, so that its scores can be changed
    return test.changed(responses=responses), responses.scores


def checked(test, method=None):
    checks = check_assessment(diagnosed(test, method), Workers(1))
    json.dumps([checks.figures, [(each.statistics, each.rows) for each in checks.sections]], allow_nan=False)
    assert not any("nan%" in each.sentence for each in checks.sections)
    return checks


def rows(checks, title):
    return next(each.rows for each in checks.sections if each.title == title)


@pytest.mark.parametrize("model", ["dina", "gdina"])
def test_fit_and_accuracy_agree_with_r_on_ecpe(shared, model):
    reference = json.loads((shared / "reference" / f"ecpe-{model}.json").read_text())["checks"]
    figures = checked(public("ecpe"), Method("ml", model)).figures
    for name in ("m2", "m2_df", "rmsea2", "srmsr", "profile_accuracy", "skill_accuracy"):
        assert figures[name] == pytest.approx(reference[name], rel=0.002)
    assert figures["alpha"] == pytest.approx(0.78, abs=0.001)


def test_a_sound_test_seldom_raises_an_alarm():
    assert sum(false_alarms(600, repeats=2)) <= 0.5


def test_m2_stays_near_its_degrees_of_freedom_with_booklets_and_rises_with_the_wrong_model():
    test, scores = drawn(3000)
    scores[:1000, :9] = scores[1000:2000, 9:18] = scores[2000:, 18:] = np.nan
    checks = checked(test, DINA)
    assert checks.figures["m2"] == pytest.approx(checks.figures["m2_df"], rel=0.25)
    assert "alpha" not in checks.figures and "every question" in " ".join(checks.left_out)
    assert checked(test, Method("ml", "acdm")).figures["m2"] > 1.5 * checks.figures["m2"]


def test_strict_prerequisites_give_back_the_degrees_of_freedom_that_they_save(shared):
    test = load.load_prerequisites(public("ecpe"), shared / "data/ecpe/prerequisites.csv")
    # Of the 68 parameters, single questions and pairs determine 67.
    assert checked(test, Method("ml", "gdina", True)).figures["m2_df"] == 28 * 29 // 2 - 67


def test_a_question_that_gives_another_away_is_named():
    test, scores = drawn(600)
    scores[:400, 13] = scores[:400, 20]
    assert set(rows(checked(test), "Pairs of questions")[0][:2]) == {"Q14", "Q21"}


def test_an_unfair_question_is_named_and_a_weaker_group_is_not_taken_for_one():
    test, scores = drawn(3000)
    supported = np.flatnonzero(np.array(class_list_of(test).roster.further[0].values) == "yes")
    scores[supported[::3], 1] = 0
    ((question, column, group, _, direction, *_),) = rows(checked(test), "Fairness")
    assert (question, column, group, direction) == ("Q2", "Support", "yes", "Harder")


def test_guessed_papers_are_named_on_a_test_that_students_find_easy(shared):
    test = public("ecpe")
    test.assessment.responses.scores[:20] = np.random.default_rng(0).random((20, 28)) < 0.25
    named = {row[0] for row in rows(checked(test), "Unusual papers")}
    guessed = set(test.responses.students.ids[:20])
    assert len(named & guessed) >= 10 and len(named - guessed) <= 0.25 * len(named)


def test_a_paper_marked_with_the_wrong_key_is_named_and_wrong_answers_are_counted_per_form():
    test, scores = drawn(200)
    responses, form = test.assessment.responses, np.arange(200) % 2
    chosen = np.where(scores == 1, form[:, None], 2 + form[:, None])
    chosen[0], scores[0] = 1, 0
    responses = replace(
        responses,
        students=replace(responses.students, forms=("1", "2") * 100),
        chosen=chosen,
        labels=tuple("ABCD"),
        keys=(AnswerKey("1", (("A",),) * 28), AnswerKey("2", (("B",),) * 28)),
    )
    checks = checked(with_answers(test, responses))
    assert [(row[0], row[-1]) for row in rows(checks, "Unusual papers")] == [
        ("0", "Form 2, whose key gives 100%")
    ]
    wrong = int((scores[1::2, 0] == 0).sum())
    assert rows(checks, "Wrong answers")[1] == ("Q1", "2", "B", 100, wrong, f"D ({wrong})")


def test_a_skill_with_no_question_is_weak_and_is_told_how_many_it_needs():
    test, _ = drawn(600)
    checks = checked(with_skills(test, (Skill("Z"), *test.skills)), DINA)
    (finding,) = (each for each in checks.findings if each.kind == "weak_skill")
    assert finding.subject == "Z" and 2 <= rows(checks, "Skills")[0][-1] <= 5
    assert checks.figures["skill_accuracy"][0] < 0.6 < min(checks.figures["skill_accuracy"][1:])


def test_a_skill_that_a_retest_does_not_ask_is_not_weak():
    test, _ = drawn(600)
    retest = add_retest(with_skills(test, (Skill("Z"), *test.skills)), same_qmatrix=True)
    checks = checked(with_answers(retest, test.assessment.responses), DINA)
    assert "weak_skill" not in {each.kind for each in checks.findings}
    assert rows(checks, "Skills")[0] == ("Z", 0, None, None, None)
    asked = np.mean([row[2] for row in rows(checks, "Skills")[1:]])
    assert f"about {asked:.0%} of" in next(
        each.sentence for each in checks.sections if each.title == "Skills"
    )


@pytest.mark.parametrize("method", [None, DINA])
@pytest.mark.parametrize(
    "oddity", ["one student", "all right", "constant", "unasked", "partial", "one question", "absent"]
)
def test_odd_data_gives_finite_figures_or_a_reason(oddity, method):
    test, scores = drawn(150)
    where, value = {
        "one student": (np.s_[1:], np.nan),
        "all right": (np.s_[:], 1),
        "constant": (np.s_[:, :2], 0),
        "unasked": (np.s_[:, :2], np.nan),
        "partial": (np.s_[::3, 0], 0.5),
        "one question": (np.s_[:0], 0),
        "absent": (np.s_[::7], np.nan),
    }[oddity]
    scores[where] = value
    if oddity == "one question":
        test = leave_out(test, test.question_names[1:])
    checks = checked(test, method)
    reasons = " ".join(checks.left_out)
    for figure, subject in (("m2", "overall fit"), ("srmsr", "check of pairs"), ("alpha", "reliability")):
        assert (figure in checks.figures) != (subject in reasons)
    assert oddity != "partial" or "m2" not in checks.figures


def test_many_skills_are_checked_as_far_as_they_can_be():
    test, _ = drawn(100)
    skills, questions = tuple(f"S{number}" for number in range(28)), test.question_names
    test = with_skills(test, tuple(map(Skill, skills)))
    checks = checked(with_qmatrix(test, QMatrix(questions, skills, np.eye(28, dtype=bool))))
    assert set(checks.figures) == {"alpha", "skill_accuracy"}
    assert "too many skills" in " ".join(checks.left_out)


def test_checks_can_be_cancelled():
    task = Task(lambda progress: progress.share_done > 0.6 and task.cancel.set())
    with pytest.raises(Cancelled):
        check_assessment(diagnosed(drawn(100)[0]), Workers(1), task)


def test_comparing_methods_shows_up_the_wrong_model():
    shown = compare_methods(diagnosed(drawn(400)[0], Method("ml", "dino")), Workers(1))
    table = {row[0]: dict(zip(shown.headings, row, strict=True)) for row in shown.rows}
    own, true = table["Maximum likelihood, DINO"], table["Maximum likelihood, DINA"]
    assert own["Verdicts changed"] == 0 < true["Verdicts changed"]
    assert true["BIC"] < own["BIC"] and true["Log loss"] < own["Log loss"]
    assert table["Recommended"]["BIC"] is None and not shown.sentence.startswith("No method")


def test_sensitivity_lists_the_verdicts_that_change():
    test, workers = diagnosed(load.sample_project()), Workers(1)
    shown = sensitivity(test, workers, question="Q1")
    assert len(shown.rows) == dict(shown.statistics)["Without Q1"] > 0
    assert all(row[-2] != row[-1] for row in shown.rows)
    assert "Without the arrow" in sensitivity(test, workers, arrow=test.prerequisites.arrows[0]).sentence
    assert sensitivity(diagnosed(drawn(40)[0]), workers).rows
    with pytest.raises(InputError, match="Choose one that is drawn"):
        sensitivity(test, workers, arrow=("x", "y"))
