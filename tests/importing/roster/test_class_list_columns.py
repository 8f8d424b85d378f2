"""A class list's columns are known by the rules that responses' are."""

from cdm_desktop.domain.students.details import Students
from cdm_desktop.domain.students.matching import match_students
from cdm_desktop.importing.roster.reader import read_roster


def test_an_id_that_pandas_saved_as_a_decimal_is_the_whole_number(csv_file):
    listed = read_roster(csv_file("ID,Name\n100.0,Ana Roy\n5.10,Bo Li\n7,Cy Fox\n")).students
    assert listed.ids == ("100", "5.10", "7")
    assert match_students(Students.of_ids(("7.0", "0100")), listed).rows.tolist() == [2, 0]
