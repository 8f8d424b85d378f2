from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cdm_desktop
from benchmarks.bench import assembled
from cdm_desktop.analysis.evidence import student_evidence
from cdm_desktop.analysis.next_steps import readiness
from cdm_desktop.analysis.states import USUAL, State, judge, verdicts
from cdm_desktop.analysis.totals import totals
from cdm_desktop.domain.assessments.responses import Gap, Question, Responses
from cdm_desktop.domain.edits.assessment_edits import with_answers
from cdm_desktop.domain.results.criteria import Criteria
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.domain.students.details import Students
from cdm_desktop.jobs.diagnose import diagnose
from cdm_desktop.jobs.score import rescored
from cdm_desktop.jobs.workers import Workers
from cdm_desktop.reports.family_words import voice
from cdm_desktop.reports.wording import languages
from tests.districts import class_reports

NONE, LATE = np.nan, -1
"""In a row of scores: a question that was not given, and one that was not reached."""


def answers(scores, marks=None):
    scores = np.array(scores, np.float32)
    gaps = np.select([scores == LATE, np.isnan(scores)], [Gap.NOT_REACHED, Gap.NOT_GIVEN]).astype(np.int8)
    questions = tuple(Question(f"Q{n}", each) for n, each in enumerate(marks or [1] * scores.shape[1]))
    scores[scores == LATE] = np.nan
    return Responses(Students.of_ids(range(len(scores))), questions, scores, gaps=gaps)


def states(mastery, scores, marks=None, criteria=USUAL, if_wrong=None, floor=0):
    """Return each student's state on the one skill that every question needs."""
    needs = np.ones((len(scores[0]), 1), bool)
    floors = np.full(len(needs), floor)
    return (
        judge(np.c_[mastery], answers(scores, marks), needs, floors, criteria, if_wrong).states[:, 0].tolist()
    )


@pytest.mark.parametrize(
    ("probability", "scores", "options", "state"),
    [
        (0.95, [1, 1, 1, 1, 0], 2, State.NOT_SURE),
        (0.96, [1, 1, 1, 1, 0], 2, State.SECURE),
        (0.8, [1, 1, 1, 1, 1], 2, State.SECURE),
        (0.9, [1, 1, NONE], 2, State.NOT_SURE),
        (0.8, [1, 1, 0], 4, State.SECURE),
    ],
)
def test_marks_that_guessing_often_earns_need_a_higher_probability(probability, scores, options, state):
    assert states([probability], [scores], floor=1 / options) == [state]


@pytest.mark.parametrize(
    ("probability", "scores", "state"),
    [
        (0.8, [1, 1, 0], State.SECURE),
        (0.9, [2 / 3, 1 / 3, 1], State.SECURE),
        (0.79, [1, 1, 1], State.NOT_SURE),
        (0.99, [1, 0, 0], State.NOT_SURE),
        (0.99, [1, NONE, NONE], State.NOT_SURE),
        (0.2, [1, 0, 0], State.NEEDS_PRACTICE),
        (0.01, [1, 1, 0], State.NOT_SURE),
        (0.01, [0, NONE, NONE], State.NOT_SURE),
        (0.99, [NONE, NONE, NONE], State.NOT_ASSESSED),
        (NONE, [NONE, NONE, NONE], State.NOT_ASSESSED),
        (0.99, [1, 1, NONE, NONE], State.SECURE),
        (0.99, [1, 1, LATE, LATE], State.NOT_SURE),
        (0.99, [1, 1, LATE], State.SECURE),
        (0.01, [1, 1, LATE, LATE], State.NOT_SURE),
        (0.01, [0, 1, LATE, LATE], State.NEEDS_PRACTICE),
        (0.01, [0, LATE, LATE], State.NOT_SURE),
    ],
)
def test_a_verdict_needs_both_the_probability_and_the_answers(probability, scores, state):
    assert states([probability], [scores]) == [state]


def test_secure_needs_the_probability_with_the_unreached_questions_wrong_too():
    scores = [[1, 1, 1], [1, 1, LATE], [1, 1, LATE], [1, 1, LATE]]
    found = states([0.9, 0.9, 0.9, 0.7], scores, if_wrong=np.c_[[0.8, 0.7, 0.9]])
    assert found == [State.SECURE, State.SECURE, State.NOT_SURE, State.NOT_SURE]


def test_the_count_is_in_marks_and_not_in_questions():
    assert states([0.9, 0.9], [[1, 1, 0], [0, 0, 1]], [1, 1, 4]) == [State.NOT_SURE, State.SECURE]


def test_one_question_settles_a_skill_only_if_it_has_several_marks_and_gives_a_part_of_them():
    settled = [State.SECURE, State.NEEDS_PRACTICE, State.SECURE]
    assert states([0.9, 0.1, 0.9], [[1], [0], [5 / 6]], [6]) == settled
    assert states([0.9, 0.1], [[1], [0]], [6]) == [State.NOT_SURE] * 2
    assert states([0.9, 0.1], [[1], [0]], [1], Criteria(fewest_questions=1)) == [State.NOT_SURE] * 2
    assert states([0.9, 0.1], [[1], [0.5]], [1]) == [State.NOT_SURE] * 2


@pytest.fixture(scope="module")
def finished():
    """Three skills whose questions come in turn, a few of them on two skills or of several marks."""
    random, needs = np.random.default_rng(3), np.tile(np.eye(3, dtype=bool), (6, 1))
    needs[[1, 8, 10], 0] = True
    has = random.normal(size=(300, 1)) + random.normal(size=(300, 3)) > -0.3
    scores = random.random((300, 18)) < np.where(~has @ needs.T, 0.2, 0.85)
    responses = answers(scores, [1, 1, 1, 2, 1, 3] * 3)
    return diagnose(assembled(responses, QMatrix(responses.question_names, tuple("ABC"), needs)), Workers(1))


def test_no_child_who_needs_practice_has_as_many_marks_as_a_secure_one(finished):
    judged = verdicts(finished)
    for earned, found in zip(judged.earned.T, judged.states.T, strict=True):
        assert earned[found == State.NEEDS_PRACTICE].max() < earned[found == State.SECURE].min()


def test_stopping_before_ones_misses_gains_no_skill_no_percentage_and_no_moving_on(finished):
    read, stop = finished.responses, np.random.default_rng(0).integers(3, 16, (300, 1))
    at_end = np.arange(18) >= stop
    missed, stopped = (
        rescored(finished, with_answers(finished, replace(read, scores=changed.scores, gaps=changed.gaps)))
        for changed in (answers(np.where(at_end, mark, read.scores)) for mark in (0, LATE))
    )
    wrong, blank = verdicts(missed), verdicts(stopped)
    assert (blank.likely & ~wrong.likely).any()
    assert (wrong.states[blank.states == State.SECURE] == State.SECURE).all()
    assert (blank.earned == wrong.earned).all() and (blank.out_of == wrong.out_of).all()
    assert (totals(stopped.responses).correct == totals(missed.responses).correct).all()
    assert not readiness(stopped, blank).moving_on.any()
    assert all(each.doubt or each.state != State.NOT_SURE for each in student_evidence(stopped, blank, 0))


def test_the_teachers_report_names_each_child_who_was_held_back_and_lists_every_doubt(finished):
    fit = finished.assessment.fit
    only_a = replace(fit.diagnosis, mastery=np.tile(np.float32([0.9, 0.1, 0.1]), (300, 1)))
    test = finished.changed(fit=replace(fit, diagnosis=only_a))
    judged, (report,) = verdicts(test), class_reports(test)
    others = {row: student_evidence(test, judged, row)[0].held_back_by for row in range(300)}
    held = {f"{row} (held back by {' and '.join(skills)})" for row, skills in others.items() if skills}
    assert held and held <= set(dict(report.advice[-1].lists)["A"])
    (doubts,) = (sheet for sheet in report.sheets if sheet.title == "In doubt")
    assert len(list(doubts.rows)) == (judged.states == State.NOT_SURE).sum()


def test_a_script_reads_the_states_by_its_own_labels_also_of_further_students():
    random = np.random.default_rng(0)
    marks = random.binomial(6, np.where(np.arange(80)[:, None] % 2, 0.9, 0.1), (80, 3))
    frame = pd.DataFrame(marks / 6, index=range(100, 180), columns=["a", "b", "c"])
    frame.loc[100], frame.loc[101] = np.nan, [1, 1, np.nan]
    qmatrix = pd.DataFrame({7: [1, 1, 0], 8: [0, 0, 1]}, index=frame.columns)
    result = cdm_desktop.diagnose(frame, qmatrix, points=6)
    assert result.states.loc[100].tolist() == ["not_assessed"] * 2
    assert result.states.loc[101].to_dict() == {7: "secure", 8: "not_assessed"}
    assert result.states.loc[102::2, 7].value_counts().idxmax() == "needs_practice"
    assert result.score(frame).states.equals(result.states)
    assert set(cdm_desktop.diagnose(frame, qmatrix).states[8]) == {"not_sure", "not_assessed"}


def test_the_manuals_worked_example_is_what_a_family_reads():
    manual = (Path(__file__).parents[2] / "docs/results.md").read_text("utf-8")
    example = manual.partition("### A worked example")[2].partition("###")[0]
    table = [line.strip("| ").split(" | ") for line in example.splitlines() if "% |" in line]
    typed, marks = np.array([row[1:4] for row in table]), [1, 1, 4]
    codes = {"blank": 0, "not reached": LATE, "not given": NONE}
    shares = [[codes[c] if c in codes else int(c) / m for c, m in zip(r, marks, strict=True)] for r in typed]
    # A further question, on another skill, keeps the student who was given none of these from being absent.
    read = answers(np.c_[shares, np.ones(len(table))], [*marks, 1])
    read.gaps[:, :3][typed == "blank"] = Gap.SKIPPED
    needs = np.array([[1, 0], [1, 0], [1, 1], [0, 1]], bool)
    test = assembled(read, QMatrix(read.question_names, ("Adding", "Words"), needs))
    judged = judge(
        np.array([[int(row[4][:-1]) / 100, 0.1] for row in table]), read, needs, np.zeros(len(needs))
    )
    words = voice(test, languages()["en"], languages())
    found = [student_evidence(test, judged, row)[0] for row in range(6)]
    assert [[each.state.word, words.counts(each)] for each in found] == [row[5:] for row in table]
    assert found[1].verdict(USUAL) == "Not sure yet (held back by Words)"
    assert words.verdict(found[1]) == "Not sure yet (mixed answers)"
