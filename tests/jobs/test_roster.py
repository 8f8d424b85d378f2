import numpy as np
import openpyxl
import pandas as pd
import pytest
from click.testing import CliRunner

from cdm_desktop import InputError
from cdm_desktop.cli import cdm
from cdm_desktop.domain.edits.assessment_edits import new_project
from cdm_desktop.domain.edits.class_list_edits import without_class_list
from cdm_desktop.domain.edits.identity_edits import settle_students
from cdm_desktop.domain.students.enrolment import (
    class_list_of,
    family_languages,
    list_columns,
    list_rows,
    withheld,
)
from cdm_desktop.jobs import load
from cdm_desktop.jobs.diagnose import diagnose
from cdm_desktop.jobs.files import open_project, save_project
from cdm_desktop.jobs.templates import Template, write_template
from cdm_desktop.jobs.workers import Workers
from cdm_desktop.reports.notices import sentences_of
from tests.views import key_of

ROSTER = """Year 5
Student ID,First name,Last name,E-mail address,School,Class,Home language,Support
007,Ana,Muñoz,ana@example.org,North,5A,es,yes
008,Bo,Li,bo@example.org,North,5A,zh,
009,Cy,Roy,,North,5A,,
010,Cy,Roy,,North,5B,,
011,Di,Fox,,North,5B,,
"""


@pytest.fixture
def file(tmp_path):
    def write(text, name="roster.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def enrolled(file):
    def enrolled(headings, *students, roster=ROSTER):
        rows = [f"{headings},Q1,Q2", *(f"{who},{at % 2},1" for at, who in enumerate(students))]
        test = load.load_responses(new_project(), [file("\n".join(rows), "answers.csv")])
        return load.load_roster(test, file(roster))

    return enrolled


@pytest.mark.parametrize(
    ("headings", "students", "rows"),
    [
        ("ID,Name", ['8,"LI, Bo"', "7,Ana B. Munoz"], [1, 0]),
        ("Email", ["BO@example.org", "new@example.org"], [1, -1]),
        ("Name,Class", ["Cy Roy,5b", "Di Fox,5A"], [3, -1]),
        ("Name", ["Cy Roy", "Di Fox"], [-1, 4]),
        ("ID,Name", ["99,Di Fox", "008,Bo Li"], [-1, 1]),
        ("ID,School", ["007,South", "008,North"], [-1, 1]),
    ],
)
def test_students_match_by_id_then_address_then_name_and_class_and_never_in_doubt(
    enrolled, headings, students, rows
):
    test = enrolled(headings, *students)
    on_list = list_rows(test)
    assert on_list[:2].tolist() == rows
    assert sorted(set(on_list.tolist()) - {-1}) == list(range(5))
    assert test.responses.absent.tolist() == [False] * 2 + [True] * (len(on_list) - 2)


def test_a_misbubbled_id_takes_no_classmates_place_until_it_is_paired_by_hand(enrolled, file, tmp_path):
    test = enrolled("ID,Name", "007,Ana Muñoz", "011,Bo Li")
    assert withheld(test).tolist() == [False, True, False, False, False, False]
    assert test.responses.absent[test.responses.students.names.index("Di Fox")]
    assert any("conflict" in notice and "Di Fox" in notice for notice in sentences_of(test))

    save_project(
        settle_students(test, {key_of(test, 1): class_list_of(test).register.key(1)}), tmp_path / "p.cdm"
    )
    top, headings, *lines = ROSTER.splitlines()
    test = load.load_roster(open_project(tmp_path / "p.cdm"), file("\n".join([top, headings, *lines[::-1]])))
    assert test.responses.students.ids == ("007", "008", "011", "010", "009")
    assert not withheld(test).any()
    assert family_languages(test)[:3] == ("es", "zh", "")
    assert list_columns(test) == {
        "Language": family_languages(test),
        "Support": ("yes", "", "", "", ""),
    }


def test_the_roster_may_come_first_last_or_go_without_disturbing_the_results(enrolled, file, tmp_path):
    test = enrolled("ID", "8", "7", "99")
    first = load.load_responses(load.load_roster(new_project(), file(ROSTER)), [tmp_path / "answers.csv"])
    assert first.responses.students == test.responses.students

    test = load.load_qmatrix(test, file("Item,A\nQ1,1\nQ2,1\n", "q.csv"))
    test = diagnose(test, Workers(1))
    mastery = test.current_diagnosis().mastery
    longer = load.load_roster(test, file(ROSTER + "012,Ed,Wu\n"))
    for other, students in ((without_class_list(test), 3), (longer, 7)):
        again = other.current_diagnosis().mastery
        assert len(again) == len(other.responses.students) == students
        assert (again[:3] == mastery[:3]).all()
        assert np.isnan(again[3:]).all()


def test_one_id_for_two_children_is_refused_at_both_cells(file):
    with pytest.raises(InputError, match=r'A2: the ID "1".* 1 more cell: A4'):
        load.load_roster(new_project(), file("ID,Name\n1,Ana\n2,Bo\n1,Cy\n2,Bo\n"))


def test_the_command_line_gives_a_row_to_students_on_either_side(file, tmp_path):
    answers, tags = file("ID,Q1,Q2\n8,1,1\n99,0,1\n", "a.csv"), file("Item,A\nQ1,1\nQ2,1\n", "q.csv")
    words = ["diagnose", answers, "--qmatrix", tags, "--roster", file(ROSTER), "--out", tmp_path / "out"]
    assert CliRunner().invoke(cdm, list(map(str, words))).exit_code == 0
    mastery = pd.read_csv(tmp_path / "out/mastery.csv", dtype={"student": str})
    assert mastery["student"].tolist() == ["008", "99", "007", "009", "010", "011"]
    assert mastery["A"].notna().tolist() == [True, True, False, False, False, False]


def test_templates_read_back_once_filled_in(tmp_path):
    def filled(template, test, cells):
        path = tmp_path / f"{template.name}.xlsx"
        write_template(template, test, path)
        book = openpyxl.load_workbook(path)
        assert book.active.column_dimensions["A"].number_format == "@"
        for address, value in cells.items():
            book.active[address] = value
        book.save(path)
        return path

    test = new_project()
    test = load.load_roster(test, filled(Template.ROSTER, test, {"A2": "007", "B2": "Ana", "F2": "es"}))
    scores = {f"{column}2": at % 2 for at, column in enumerate("DEFGHIJKLM")}
    test = load.load_responses(test, [filled(Template.RESPONSES, test, scores)])
    ticks = {f"{'BC'[row % 2]}{row}": "x" for row in range(2, 12)}
    test = load.load_qmatrix(test, filled(Template.QMATRIX, test, {"B1": "Adding", **ticks}))
    test = load.load_prerequisites(test, filled(Template.PREREQUISITES, test, {"B3": "Adding"}))
    assert (test.responses.students.names, family_languages(test)) == (("Ana",), ("es",))
    assert test.qmatrix.needs.sum(axis=0).tolist() == [5, 5, 0, 0]
    assert test.prerequisites.arrows == (("Adding", "Skill 2"),)


def test_a_class_that_the_list_overrules_is_reported(tmp_path):
    (tmp_path / "a.csv").write_text(
        "ID,Name,Class,Q1,Q2\n1,Ann Lee,6B,1,0\n2,Bob Roy,5 a,0,1\n3,Cy Poe,,1,1\n"
    )
    (tmp_path / "list.csv").write_text("ID,Name,Class\n1,Ann Lee,5A\n2,Bob Roy,5A\n3,Cy Poe,5A\n")
    test = load.load_roster(load.load_responses(new_project(), [tmp_path / "a.csv"]), tmp_path / "list.csv")
    (notice,) = (each for each in sentences_of(test) if "another class" in each)
    assert notice.startswith("1 student") and "Ann Lee" in notice
