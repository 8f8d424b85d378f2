"""Notices as values: whom they concern, what they hold, and how each door words them and their remedies."""

import pickle
import time
from dataclasses import replace

import numpy as np
import pytest

import cdm_desktop
from cdm_desktop import InputError
from cdm_desktop.cli.remedies import notice_line, refusal_text
from cdm_desktop.domain.assessments.gaps import gap_notices
from cdm_desktop.domain.notices import Notice, Remedy
from cdm_desktop.domain.notices import NoticeKind as Kind
from cdm_desktop.domain.students.details import Students
from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.joining.stored_responses import review_join
from cdm_desktop.jobs.intake.reading import review_responses
from cdm_desktop.reports.notices import TEMPLATES, sentence, sentences
from tests.blank_sheets import UNCLEAR_BLANKS
from tests.wording import said

LETTERS = "id,Q1,Q2,Q3,Q4\nKEY,A,B,C,D\n"


def review(*texts, **choices):
    grids = [
        Grid(f"{at}.csv", "", np.array([line.split(",") for line in text.split("\n")], object))
        for at, text in enumerate(texts)
    ]
    return review_responses(grids, Choices(**choices))


def concerned(responses):
    ids = responses.students.ids
    return {each.kind: [ids[row] for row in each.students] for each in responses.notices if each.students}


def joined(stored, added, how="students"):
    return review_join(stored.accepted(), added.accepted(), how, Choices()).accepted()


def test_a_notice_follows_its_students_through_retakes_and_joins():
    first = "id,Date,Q1,Total\na,2026-01-05,1,1\na,2026-01-09,0,0\nb,,,\nc,2026-01-05,1,1\nb,2026-01-09,1,1"
    second = "id,Q2,Total\nd,1,1\nc,1,0\na,0,0"
    assert concerned(review(first, second).accepted()) == {
        Kind.TOTALS_DIFFER: ["c"],
        Kind.RETAKES_SET_ASIDE: ["a"],
        Kind.ABSENCE_REPLACED: ["b"],
        Kind.SAT_ONE_PART: ["b", "d"],
    }


def test_a_notice_follows_its_students_into_stored_responses():
    stored = review("id,Status,Q1\na,,1\nb,missing,0\nc,,0")
    late = review("id,Q1,Total\nd,1,1\ne,1,0\nb,1,0\nf,0,0")
    assert concerned(joined(stored, late)) == {
        Kind.NOT_HANDED_IN: ["b"],
        Kind.TOTALS_DIFFER: ["b", "e"],
        Kind.ABSENCE_REPLACED: ["b"],
    }


def test_a_reading_that_is_held_up_can_still_word_its_notices():
    reading = review("id,Q1\na,1\nb,O\nc,1", "id,Q2\na,1\nb,0")
    assert reading.responses is None
    assert '1 student sat one part only; the rest is "not given": "c".' in said(reading)


def test_no_stored_notice_holds_a_childs_name_or_id():
    rows = ["S101,Ann Lee,A,,,", "S102,Bo Roy,A,B,C,D", "Note: Ann Lee left early,,,,,", "5A average,,,,,"]
    read = review("\n".join(["ID,Name,Q1,Q2,Q3,Q4", "KEY,,A,B,C,D", *rows]), "ID,Q5\nS101,1").accepted()
    assert not any(word in repr(read.notices) for word in ("Ann", "Roy", "S10"))
    (notice,) = (each for each in read.notices if each.kind is Kind.ROWS_LEFT_OUT)
    assert notice.cells == ("A5", "A6")
    assert sentence(notice).endswith('left out: "row 5" and "5A average".')


def test_a_removed_student_leaves_the_notices_of_the_others_true():
    notices = Notice(Kind.SAT_ONE_PART, (0, 2, 5)), Notice(Kind.ABSENCE_REPLACED, (2,)), Notice(Kind.TURNED)
    responses = replace(review("id,Q1\na,1\nb,0\nc,1\nd,0\ne,1\nf,0").accepted(), notices=notices)
    assert responses.without_rows([2]).notices == (Notice(Kind.SAT_ONE_PART, (0, 4)), Notice(Kind.TURNED))


def test_blanks_and_absences_are_counted_afresh_after_late_students():
    stored = review(LETTERS + "a,A,,C,D\nb,,,,\nc,A,,,")
    assert stored.responses.notices == ()
    assert said(stored) == [
        "1 student had no score at all and counted as absent.",
        "1 blank answer counted as wrong.",
        '1 student left the paper unfinished: "c". '
        "The questions after the last answer counted as not reached. "
        "They earn nothing, and stay out of the fit.",
    ]
    both = joined(stored, review(LETTERS + "b,A,,,D", blanks="missing"))
    assert sentences(gap_notices(both), both.students)[:2] == [
        "1 blank answer counted as wrong.",
        '2 blank answers counted as "not given", not as wrong.',
    ]


def test_the_responses_keep_whether_ids_are_row_numbers():
    named, numbered = review("id,Q1,Q2\n1,1,0"), review("Q1,Q2\n1,0\n0,1")
    assert (named.responses.numbered, numbered.responses.numbered) == (False, True)
    assert joined(numbered, numbered).students.ids == ("1", "2", "3", "4")


@pytest.mark.parametrize("kind", TEMPLATES)
@pytest.mark.parametrize("with_source", [True, False])
def test_every_template_gives_a_sentence_that_names_no_option(kind, with_source):
    notice = Notice(kind, (0,), ("Q1", "Q2"), ("A.csv",), ("C7",), 2, ("One.", "Two."))
    text = sentence(notice, Students.of_ids(["S1"]), with_source=with_source)
    assert text.endswith(".") and not text[0].islower() and "--" not in text


def test_a_sentence_fits_one_source_several_or_none():
    notice = Notice(Kind.TURNED, sources=("a.csv",))
    assert sentence(notice).startswith("a.csv: it has a column")
    assert sentence(notice, with_source=False).startswith("It has a column")
    assert sentence(replace(notice, sources=("5A", "5B"))).startswith("Each of 5A and 5B has a column")


def test_a_notice_of_a_million_students_names_only_a_few():
    students, notice = Students.of_ids(range(10**6)), Notice(Kind.SAT_ONE_PART, tuple(range(10**6)))
    start = time.process_time()
    assert sentence(notice, students).endswith('"3", "4" and 999,995 more.')
    assert time.process_time() - start < 0.1


def test_the_command_line_follows_a_notice_with_the_option_that_changes_it():
    line = notice_line(Notice(Kind.BLANKS_WRONG, count=2), Students.of_ids(()))
    assert line == "2 blank answers counted as wrong. To change this, give --blanks missing."


@pytest.mark.parametrize(
    ("texts", "option", "argument"),
    [
        (["id,Q1,Q2\na,A,B"], "(--key FILE).", "(key=path)."),
        (["id,Q1,Q2\na,A,B", "id,Q1,Q2\nb,A,B"], "--key FILE", "key=path"),
        ([UNCLEAR_BLANKS], "--blanks wrong or --blanks missing", 'blanks="wrong"'),
        (["id,Form,Q1,Q2\na,A,1,0\nb,B,0,1"], "--forms same or --forms FILE", 'forms="same"'),
        (["id,Q1,Q2\na,1,0", "id,Q1,Q2\na,0,1"], "--join students or --join questions", 'join="students"'),
    ],
)
def test_each_door_names_its_own_switch_in_a_refusal(csv_file, texts, option, argument):
    with pytest.raises(InputError) as below:
        review(*texts).accepted()
    assert "--" not in str(below.value) and option in refusal_text(below.value)
    files = [csv_file(text, f"{at}.csv") for at, text in enumerate(texts)]
    with pytest.raises(InputError) as scripted:
        cdm_desktop.diagnose(files, csv_file("Question,Adding\nQ1,1\nQ2,1\n", "q.csv"))
    assert argument in str(scripted.value) and "--" not in str(scripted.value)
    assert scripted.value.remedies == below.value.remedies


def test_a_refusal_keeps_its_remedies_between_processes():
    error = pickle.loads(pickle.dumps(InputError("No key.", [Remedy.KEY_FILE])))
    assert (str(error), error.remedies) == ("No key.", (Remedy.KEY_FILE,))
