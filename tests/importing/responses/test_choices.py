"""Blanks, attempts, keys, forms, joining, and what a user can correct."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cdm_desktop import InputError
from cdm_desktop.cli.terminal import Refusal, refusing
from cdm_desktop.domain.edits.assessment_edits import new_project, with_answers
from cdm_desktop.domain.task import Task
from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.files.reader import pasted_grid
from cdm_desktop.importing.mapping.roles import Role
from cdm_desktop.importing.responses.choices import Choices, TableChoices
from cdm_desktop.jobs.intake.reading import review_responses
from cdm_desktop.storage.project_file import read_project, write_project
from tests.wording import said

NAN = np.nan
LETTERS = "id,Q1,Q2,Q3,Q4\nKEY,A,B,C,D\na,A,,C,B\nb,A,,,\nc,,,,"
FORMS = "id,Form,Q1,Q2\nKEY,A,A,B\nKEY,B,C,D\na,A,A,C\nb,B,C,A"


def review(*texts, choices=None, **options):
    grids = [
        Grid(f"{at}.csv", "", np.array([line.split(",") for line in text.split("\n")], object))
        for at, text in enumerate(texts)
    ]
    return review_responses(grids, choices or Choices(**options))


def assert_scores(reading, scores):
    np.testing.assert_array_equal(reading.accepted().scores, scores)


@pytest.mark.parametrize(
    ("blanks", "skipped", "ending"), [(None, 0, NAN), ("missing", NAN, NAN), ("wrong", 0, 0)]
)
def test_skipped_not_reached_and_absent_stay_apart(blanks, skipped, ending):
    reading = review(LETTERS, blanks=blanks)
    assert_scores(reading, [[1, skipped, 1, 0], [1, ending, ending, ending], [NAN] * 4])
    assert reading.responses.unfinished.tolist() == [False, blanks != "missing", False]


def test_codes_among_right_or_wrong_scores_are_no_scores_and_the_reading_says_so():
    reading = review("id,Q1,Q2\na,9,1\nb,0,-1\nc,99,0\nd,1,.")
    assert_scores(reading, [[NAN, 1], [0, NAN], [NAN, 0], [1, NAN]])
    assert any('"-1", ".", "9" and "99"' in notice for notice in said(reading))


@pytest.mark.parametrize(("attempt", "scores"), [("first", [1, 0]), ("last", [0, 0]), ("best", [1, 1])])
@pytest.mark.parametrize(
    "dates",
    [
        ("2026-11-02", "2026-10-13", "2026-12-01"),
        ("2/11/2026", "13/10/2026", "1/12/2026"),
        ("11/2/26 9:05", "10/13/26 9:05", "12/1/26 9:05"),
        ("2 November 2026  9:05 AM", "13 October 2026  9:05 AM", "1 December 2026  9:05 AM"),
        ("2026/10/08 11:31:07 AM GMT+1", "2026/10/08 9:31:07 AM GMT+1", "2026/10/08 1:31:07 PM GMT+1"),
    ],
)
def test_the_attempt_that_counts_goes_by_its_date(dates, attempt, scores):
    text = "id,Date,Q1,Q2\na,{},1,1\na,{},1,0\na,{},0,0".format(*dates)
    assert_scores(review(text, attempt=attempt), [scores])


def test_dates_that_read_two_ways_are_asked_about_only_if_it_matters():
    text = "id,Date,Q1\na,1/2/2026,1\na,2/1/2026,0"
    assert review(text).responses is None
    assert_scores(review(text, answers={"dates": "day"}), [[0]])
    assert_scores(review("id,Date,Q1\na,3/2/2026,1\na,1/2/2026,0"), [[0]])


def test_a_make_up_replaces_an_absence_but_not_a_classmates():
    assert_scores(review("id,Name,Q1\n1,Ann Li,abs\n1,LI Ann,1"), [[1]])
    assert review("id,Name,Q1\n1,Ann,abs\n1,Bo,1").faults[0].cell == (2, 0)


def test_a_name_that_repeats_in_a_class_is_asked_about():
    text = "Name,Q1\nAnn,1\nAnn,0"
    with pytest.raises(InputError, match="one child who sat again"):
        review(text).accepted()
    query = review(text).queries[0]
    assert_scores(review(text, answers={query.id: "one"}), [[1]])
    assert review(text, answers={query.id: "two"}).responses.students.ids == ("Ann", "Ann (2)")


@pytest.mark.parametrize(("attempt", "score"), [("first", 0), ("last", 0.5), ("best", 1)])
def test_in_a_log_without_dates_the_order_of_rows_decides(attempt, score):
    text = "user_id,item,score\n1,a,0\n1,a,1\n2,b,1\n1,a,0.5"
    assert_scores(review(text, attempt=attempt), [[score, NAN], [NAN, 1]])


def test_several_forms_are_refused_until_their_order_is_known(csv_file):
    with pytest.raises(Refusal, match="--forms"), refusing():
        review(FORMS).accepted()
    assert_scores(review(FORMS, forms="same"), [[1, 0], [1, 0]])
    assert_scores(review(FORMS, forms=csv_file("Question,Form A,b\nQ1,1,2\nQ2,2,1\n")), [[1, 0], [0, 1]])
    assert review(FORMS, forms=csv_file("Question,A\nQ1,1\nQ2,2\n")).faults[0].cell == (4, 1)


@pytest.mark.parametrize(
    "key",
    ["Question,Answer\n2,b\n1,a\n", "Q1,A\nQ2,B\n", "Q1,Q2\nA,B\n", "Item,Points,Key\nQ1,1,A\nQ2,2,B\n"],
)
def test_a_key_file_may_be_laid_out_in_any_usual_way(csv_file, key):
    assert_scores(review("id,Q1,Q2\na,A,C\nb,D,B", key=csv_file(key)), [[1, 0], [0, 1]])


def test_a_saved_project_can_be_marked_again_by_another_key(tmp_path):
    write_project(with_answers(new_project(), review(LETTERS).responses), tmp_path / "a.cdm", Task())
    responses = read_project(tmp_path / "a.cdm", Task()).assessment.responses
    changed = responses.with_key("Q4", ("B", "D")).with_questions(("Q4", "Q2"))
    np.testing.assert_array_equal(changed.scores, [[1, 0], [NAN, NAN], [NAN, NAN]])
    assert changed.keys[0].answers == (("B", "D"), ("B",))


def test_a_second_paper_joins_by_who_sat_it_not_by_row():
    reading = review("id,Q1\n01,1\n02,0\n03,1", "id,Q2\n2,1\n1,0\n4,1")
    assert reading.responses.students.ids == ("01", "02", "03", "4")
    assert_scores(reading, [[1, 0], [0, 1], [1, NAN], [NAN, 1]])


def test_equal_names_for_the_same_students_prove_nothing():
    files = ("id,Q1\na,1\nb,0", "id,Q1\nb,1\na,0")
    with pytest.raises(Refusal, match="--join"), refusing():
        review(*files).accepted()
    assert review(*files, join="questions").responses.question_names == ("Q1", "Q2")
    assert review(*files, answers={"join:1": "new"}).new_tests == (1,)


def test_files_with_different_keys_are_never_more_students():
    with pytest.raises(InputError, match="differ in their keys"):
        review("id,Q1\nKEY,A\na,A", "id,Q1\nKEY,B\nb,A", join="students").accepted()


def test_a_total_that_differs_from_ours_is_reported():
    notices = said(review("id,Q1,Q2,Total\na,1,1,2\nb,1,0,2"))
    assert any("cell D3: the file's total is 2, but the scores add up to 1" in notice for notice in notices)


def test_all_faults_are_marked_at_once_and_can_be_put_right():
    text = "id,Q1,Q2\na,O,1\n,1,3\nc,1,#REF!"
    assert [fault.cell for fault in review(text).faults] == [(1, 1), (2, 0), (2, 2), (3, 2)]
    choices = Choices().with_table(0, cells=((1, 1, "0"), (2, 0, "b"), (3, 2, "")), maxima={2: 4})
    assert_scores(review(text, choices=choices), [[0, 0.25], [1, 0.75], [1, 0]])


def test_roles_are_enough_to_read_an_unknown_layout_and_can_be_remembered():
    grid = pasted_grid("Export\tvom\tMontag\nWer\tWas\tWie\n7\tA1\t1\n7\tA2\t0\n8\tA2\t1\n")
    table = TableChoices(header_row=1, roles={0: Role.ID, 1: Role.QUESTION, 2: Role.SCORE})
    choices = Choices(tables={0: TableChoices.from_json(table.to_json())})
    assert_scores(review_responses([grid], choices), [[1, 0], [NAN, 1]])


HEADINGS = [
    "id",
    "Name",
    "Q1",
    "Q2",
    "item",
    "score",
    "Form",
    "Date",
    "Stu1",
    "Key1",
    "Points1",
    "Q. 1 /2",
    "",
]
CELLS = ["", "0", "1", "2", "A", "KEY", "abs", "-", "Max marks", "1/2/26", "#N/A", "Q1", "1 / 0", "²"]


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.data())
def test_no_table_and_no_choice_of_roles_makes_the_reading_raise(data):
    header = data.draw(st.lists(st.sampled_from(HEADINGS), min_size=1, max_size=5).filter(any))
    row = st.lists(st.sampled_from(CELLS), min_size=len(header), max_size=len(header))
    files = data.draw(st.lists(st.lists(row, max_size=4), min_size=1, max_size=2))
    roles = data.draw(st.dictionaries(st.integers(0, 4), st.sampled_from(Role), max_size=2))
    choices = Choices(join=data.draw(st.sampled_from([None, "students", "questions"])), forms="same")
    choices = choices.with_table(0, roles=roles, turned=data.draw(st.sampled_from([None, True])))
    reading = review(*("\n".join(map(",".join, [header, *rows])) for rows in files), choices=choices)
    if reading.responses is None:
        assert reading.faults or any(query.answer is None for query in reading.queries)
    else:
        assert not ((reading.responses.scores < 0) | (reading.responses.scores > 1)).any()
