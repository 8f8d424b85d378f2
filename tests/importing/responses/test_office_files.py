"""Small files as offices type them, and joining what has been read already."""

import pytest

from cdm_desktop.domain.errors import InputError
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.joining.stored_responses import review_join
from cdm_desktop.importing.responses.reader import read_responses
from cdm_desktop.importing.vocabulary.headings import question_key
from tests.wording import said

CANVAS = "name,id,score,11: A?,1.0,12: B?,2.0\n{}Ana,1,3,x,1,y,2\nBo,2,2,z,0,y,2\n{}"
LINKED = (
    "Timestamp,Score,What is your name?,2+2?,Capital?\n"
    "1/13/2026 9:01,2 / 2,Ana,4,Paris\n1/13/2026 9:02,1 / 2,Bo,5,Paris\n"
)


@pytest.mark.parametrize(
    "text",
    [
        "Name,Q1,Q2,Marker says\nKEY,A,B,checked\nAna,A,B,late\nBo,C,B,\n",
        "Name,Halves,Thirds,Marker says\nKEY,A,B,checked\nAna,A,B,late\nBo,C,B,\n",
        "Ana,Bo,Question\n1,0,Q1\n1,1,Q2\n",
        "Topic,Question,Ana,Bo\nAdding,Q1,1,0\nTime,Q2,1,1\n",
        "Name,Form,1.0,2.0\nKEY,1,A,B\nAna,1.0,A,B\nBo,1,C,B\n",
        "Name,Period,SEN,Q1,Q2\nAna,3,0,1,1\nBo,1,1,0,1\n",
        "Name,Q1,Q2,Section A total,Attendance\nAna,1,1,2,95%\nBo,0,1,1,80%\n",
        "Name,Q1,Q2\nTopic,Adding,Time\nAna,1,1\nBo,0,1\nStd dev,0.5,0\nNumber correct,1,2\n",
        "Name,1a,1b\nMax marks,½,1½\nAna,0.5,1.5\nBo,0,1½\n",
        CANVAS.format(",,,,pts,,pts\n", ",,5,,1,,4\n"),
        CANVAS.format("", ",,2.5,,0.5,,2\n"),
    ],
)
def test_what_surrounds_the_scores_does_not_change_them(csv_file, text):
    read = read_responses([csv_file(text)])
    assert read.students.names == ("Ana", "Bo")
    assert read.scores.tolist() == [[1, 1], [0, 1]]


def test_a_linked_sheet_that_asks_for_the_name_is_marked_by_a_numbered_key(csv_file):
    key = csv_file("Question,Answer\n1.0,4\n2.0,Paris\n", "key.csv")
    read = read_responses([csv_file(LINKED)], choices=Choices(key=key))
    assert (read.students.names, read.scores.tolist()) == (("Ana", "Bo"), [[1, 1], [0, 1]])


def test_a_point_zero_is_no_part_of_a_number():
    assert [question_key(name) for name in ("1.0", "Q10.00", "1.10")] == ["1", "10", "1.10"]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Ana,Bo,Question\n1,x,Q1\n1,1,Q2\n0,1,Q3\n", "cell B2"),
        ("Name,Q1,Q2\nAna,1,0\nBo,0,1\n,1,1\n", "cell A4"),
    ],
)
def test_a_fault_is_named_by_its_cell_in_the_file(csv_file, text, named):
    with pytest.raises(InputError, match=named):
        read_responses([csv_file(text)])


@pytest.fixture
def joined(csv_file):
    first = read_responses([csv_file("ID,Name,Q1,Q2\n,KEY,A,B\n1,Ana,A,C\n2,Bo,,\n")])
    return lambda text, how: review_join(
        first, read_responses([csv_file(text, "late.csv")]), how, Choices()
    ).accepted()


def test_late_students_join_with_their_letters_and_replace_an_absence(joined):
    whole = joined("ID,Name,Q2,Q1\n,KEY,B,A\n2,Bo,B,D\n3,Cy,B,A\n", "students")
    assert whole.students.names == ("Ana", "Bo", "Cy")
    assert whole.scores.tolist() == [[1, 0], [0, 1], [1, 1]]
    assert ["".join(whole.labels[code] for code in row) for row in whole.chosen] == ["AC", "DB", "AB"]


@pytest.mark.parametrize(
    ("text", "how", "words"),
    [
        ("ID,Name,Q1,Q2\n,KEY,C,B\n3,Cy,A,B\n", "students", "their keys"),
        ("ID,Name,Q1,Q2\n,KEY,A,B\n1,Ana,A,B\n", "students", "answers differ"),
        ("ID,Name,Q3\n1,Zed,1\n", "questions", "Correct the ID or name"),
    ],
)
def test_a_join_that_would_mix_up_tests_or_children_is_refused(joined, text, how, words):
    with pytest.raises(InputError, match=words):
        joined(text, how)


@pytest.mark.parametrize("late", ["ID,Name,Q1,Q2\n{id},{name},0,1\n", "Name,Q1,Q2\n{name},0,1\n"])
def test_a_late_row_without_its_zeros_or_its_id_is_no_second_child(csv_file, late):
    first = read_responses([csv_file("ID,Name,Q1,Q2\n007,Ann Lee,1,1\n008,Bob Roy,,\n")])

    def joined(**who):
        added = read_responses([csv_file(late.format(**who), "late.csv")])
        return review_join(first, added, "students", Choices()).accepted()

    made_up = joined(id=8, name="Bob Roy")
    assert made_up.students.ids == ("007", "008") and made_up.scores.tolist() == [[1, 1], [0, 1]]
    assert len(joined(id=9, name="Cy Poe").students) == 3
    with pytest.raises(InputError, match="answers differ"):
        joined(id=7, name="Ann Lee")


def test_what_holds_for_several_files_is_said_once(csv_file):
    files = [csv_file(f"ID,Q1,Q2,Comments\n{n},1,0,fine\n", f"{n}.csv") for n in range(5)]
    (notice,) = (each for each in said(read_responses(files)) if "Comments" in each)
    assert notice.startswith("In each of 0.csv, 1.csv, 2.csv and 2 more, columns")


def test_the_same_names_under_new_ids_are_not_added_in_silence(csv_file):
    def notices(*names):
        again = csv_file(
            "ID,Name,Q1,Q2\n" + "".join(f"9{n},{name},0,1\n" for n, name in enumerate(names)), "b.csv"
        )
        return " ".join(said(read_responses([first, again])))

    first = csv_file("ID,Name,Q1,Q2\n1,Ann Lee,1,1\n2,Bob Roy,1,0\n3,Cy Poe,0,0\n")
    assert "add a retest" in notices("Ann Lee", "Bob Roy", "Di Fox")
    assert "add a retest" not in notices("Ann Lee", "Ed Kim", "Di Fox")
