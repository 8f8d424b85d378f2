"""A class list's columns are known by the rules that responses' are."""

import pytest

from cdm_desktop import InputError
from cdm_desktop.domain.students.details import Students
from cdm_desktop.domain.students.matching import match_students
from cdm_desktop.importing.roster.reader import read_roster


def test_an_id_that_pandas_saved_as_a_decimal_is_the_whole_number(csv_file):
    listed = read_roster(csv_file("ID,Name\n100.0,Ana Roy\n5.10,Bo Li\n7,Cy Fox\n")).students
    assert listed.ids == ("100", "5.10", "7")
    assert match_students(Students.of_ids(("7.0", "0100")), listed).rows.tolist() == [2, 0]


def test_columns_under_unknown_headings_are_known_by_their_cells(csv_file):
    roster = read_roster(csv_file("Nimi,Tunnus,Luokka\nAna Roy,24001,5A\nBo Li,24002,5A\nCy Fox,24003,5A\n"))
    assert [column[0] for column in roster.students.columns[:4]] == ["24001", "Ana Roy", "", "5A"]
    assert roster.notices[0].names == ("Nimi", "Tunnus", "Luokka")


@pytest.mark.parametrize(
    ("text", "own"),
    [
        ("Name,Phone\nAna Roy,5550101\nBo Li,5550102\n", ["Ana Roy", "Ana Roy"]),
        ("ID,Guardian\n101,Eva Roy\n102,Jo Li\n", ["101", ""]),
        ("ID,Comentario\n101,Muy bien\n102,Sigue así\n", ["101", ""]),
        ("ID,Language\n101,Spanish\n102,English\n", ["101", ""]),
    ],
)
def test_what_is_not_the_childs_own_is_no_id_or_name(csv_file, text, own):
    assert [column[0] for column in read_roster(csv_file(text)).students.columns[:2]] == own


@pytest.mark.parametrize(
    "text", ["24001,Ana Roy\n24002,Bo Li\n24003,Cy Fox\n", "Item,Skill\nQ1,Adding\nQ2,Time\n"]
)
def test_a_list_with_no_headings_and_a_qmatrix_are_refused(csv_file, text):
    with pytest.raises(InputError, match="lists no students"):
        read_roster(csv_file(text))
