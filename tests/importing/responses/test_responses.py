from contextlib import suppress

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cdm_desktop import InputError
from cdm_desktop.importing.files.reader import read_grids
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.reader import read_responses
from cdm_desktop.jobs.intake.reading import review_responses
from tests.wording import said

TABLE = (
    "Student ID,Name,Class,Q1,Q2,Total\n007,Ana Muñoz,5A,1,0,1\n008,NA,5A,,1,1\n009,Tom O'Neil,5B,abs,abs,\n"
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", [",", ";", "\t", " , "])
@pytest.mark.parametrize("title", ["", "Autumn test\r\n\r\n"])
def test_a_table_reads_the_same_however_it_was_saved(csv_file, encoding, separator, title):
    read = read_responses([csv_file(title + TABLE.replace(",", separator), encoding=encoding)])
    assert read.students.ids == ("007", "008", "009")
    assert read.students.names == ("Ana Muñoz", "NA", "Tom O'Neil")
    assert read.students.classes == ("5A", "5A", "5B")
    assert read.question_names == ("Q1", "Q2")
    np.testing.assert_array_equal(read.scores, [[1, 0], [0, 1], [np.nan, np.nan]])


@pytest.mark.parametrize(
    ("name", "encoding"), [("Reë Mîdü-Façrérô", "utf-8"), ("王小明", "utf-8"), ("王小明", "gb18030")]
)
def test_names_keep_their_letters(csv_file, name, encoding):
    path = csv_file(f"Student ID,Name,Class,Q1\n1,{name},5A,1\n2,Tom Lee,5A,0\n", encoding=encoding)
    assert read_responses([path]).students.names[0] == name


def test_a_score_may_be_spelled_in_any_usual_way(csv_file):
    path = csv_file("id;a;b;c;d;e\nx;0,5;5E-01;1E+00;０．５;TRUE\n")
    assert read_responses([path]).scores.tolist() == [[0.5, 0.5, 1, 0.5, 1]]


def test_the_reading_says_what_it_left_out_and_assumed(csv_file):
    text = " ".join(said(review_responses(read_grids(csv_file(TABLE)), Choices())))
    assert all(part in text for part in ('"Total"', '"abs"', "1 student had no score", "1 blank"))


def test_a_workbook_has_a_class_per_sheet_and_points_become_shares(xlsx_file):
    top = [[], ["ID", "Surname", "First name", 1, 2], ["Max marks", None, None, 2, 4]]
    sheets = {
        "Notes": [["Marked on Friday"]],
        "5A": [*top, [1042, "Li", "Max", 1, 3], ["Average", None, None, 1, 3]],
        "5B": [*top, [1043, "Roy", "Ava", 2, 0.5]],
    }
    read = read_responses([xlsx_file(**sheets)])
    assert (read.students.ids, read.students.classes) == (("1042", "1043"), ("5A", "5B"))
    assert (read.students.names, read.question_names) == (("Max Li", "Ava Roy"), ("1", "2"))
    assert read.scores.tolist() == [[0.5, 0.75], [1, 0.125]]


def test_files_join_by_their_questions_names_not_their_places(csv_file):
    first, second = csv_file("id,Q1,Q2\na,1,0\n", "a.csv"), csv_file("id;q 2;q1\nb;0,5;0\n", "b.csv")
    assert read_responses([first, second]).scores.tolist() == [[1, 0], [0, 0.5]]
    with pytest.raises(InputError, match=r'c\.csv .* a\.csv, and they differ.*"Q3"'):
        read_responses([first, csv_file("id,Q1,Q3\nc,1,1\n", "c.csv")])


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("Q1,Q2\n1,0\n0,1\n", ("1", "2")),
        (",Q1,Q2\n0,1,0\n1,0,1\n", ("0", "1")),
        ("Schüler,Q1,Q2\nUwe,1,0\nEva,0,1\n", ("Uwe", "Eva")),
        ("Name,E-mail,Q1,Q2\nUwe,u@x,1,0\nEva,,0,1\n", ("u@x", "Eva")),
        ("Name,Class,Q1,Q2\nMax,5A,1,0\nMax,5B,0,1\n", ("Max", "Max")),
    ],
)
def test_students_are_told_apart_by_the_best_that_the_file_has(csv_file, text, ids):
    read = read_responses([csv_file(text)])
    assert (read.students.ids, read.scores.tolist()) == (ids, [[1, 0], [0, 1]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\n\nid,Q1,Q2\na,1,0\n\nb,1,O\n", 'cell C6: "O" is not a score'),
        ("id,Q1,Q2\na,1,0\nb,7,1\n", "cell B3: 7 is above the maximum"),
        ("id,Q1,Q2\na,1,-1\n", 'cell C2: "-1" is not a score'),
        ("id,Q1,q 1\na,1,0\n", "cell C1: .* comes twice"),
        ("id,Q1,Q2\na,1,0\na,0,0\n", 'cell A3: the ID "a" is also in table.csv, cell A2'),
        ("id,Q1,Q2\na,1,0\n,0,0\n", "cell A3: this row has no ID"),
        ('id,Q1,Q2\na,1,0\n"b,0,0\nc,1,1\n', "quotation mark"),
        ("id,Q1,Q2\na,A,B\nb,C,B\n", "no key"),
        ("id,Q1,Q2\n", "no students"),
        ("id,Q1,Q2\na,,\n", "no student has a score"),
        ("\n\n", "is empty"),
    ],
)
def test_a_fault_is_refused_with_its_file_and_place(csv_file, text, message):
    with pytest.raises(InputError, match=f"table.csv.*{message}"):
        read_responses([csv_file(text)])


@pytest.mark.parametrize("cell", ["#DIV/0!", "=1-1"])
def test_an_error_or_an_uncalculated_formula_is_not_taken_for_a_blank(xlsx_file, cell):
    with pytest.raises(InputError, match='sheet "Marks", cell C3'):
        read_responses([xlsx_file(Marks=[[], ["ID", "Q1", "Q2"], ["a", 1, cell], ["b", 1, 0]])])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=100)
@given(st.booleans(), st.floats(0, 1), st.integers(0, 40), st.binary(max_size=8))
def test_a_damaged_file_is_read_or_refused_but_never_crashes(csv_file, xlsx_file, excel, where, cut, junk):
    path = xlsx_file(A=[line.split(",") for line in TABLE.splitlines()]) if excel else csv_file(TABLE)
    data = path.read_bytes()
    at = int(where * len(data))
    path.write_bytes(data[:at] + junk + data[at + cut :])
    with suppress(InputError):
        scores = read_responses([path]).scores
        assert not ((scores < 0) | (scores > 1)).any()


def test_a_column_headed_max_is_a_student_only_where_it_cannot_be_the_maxima(csv_file):
    table = "Question,{},Ana,Bo\nQ1,1,1,0\nQ2,{},0,1\nQ3,1,0,0\n"
    with pytest.raises(InputError, match='cell B1: "Max" may be a student'):
        read_responses([csv_file(table.format("Max", 1))])
    assert read_responses([csv_file(table.format("Max marks", 1))]).students.ids == ("Ana", "Bo")
    assert read_responses([csv_file(table.format("Max", 0))]).students.ids == ("Max", "Ana", "Bo")


def test_sheets_that_each_hold_one_students_log_are_no_classes(xlsx_file):
    book = xlsx_file(
        **{own: [["student", "item", "score"], [own, "Q1", 1], [own, "Q2", 0]] for own in ("S1", "S2")}
    )
    assert read_responses([book]).students.classes == ("", "")
