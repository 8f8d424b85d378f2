import csv
import io
import shutil
import subprocess

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from cdm_desktop.cli import cdm
from cdm_desktop.reports.csv_file import write_texts
from tests.districts import write_rows

HOSTILE = ["Ann;=1+1;", "Bo\t=1+1\tx", "Cy\n=1+1;", 'Di;"=1+1";', "Ed; +1+1;", 'Flo",=1+1,"', "=1+1"]
ORDINARY = ["Lee, Ann", "Anne-Marie O'Neil", 'Jo "JJ" Roy', "a@b.org", "Add; Halve", "王小明", "C++"]


def formulas(text):
    """The cells that would run, under each separator. Like Excel, `csv` honours only a cell's first quote."""
    tables = (csv.reader(io.StringIO(text, newline=""), delimiter=separator) for separator in ",;\t")
    cells = (cell for table in tables for row in table for cell in row)
    return [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))]


def written(path, names):
    write_texts(path, {"first": names, "second": names[::-1]})
    return path.read_bytes().decode("utf-8-sig")


def test_no_name_question_or_skill_is_a_formula_in_any_table_under_any_separator(tmp_path):
    questions = ["Q1;=2+2;", "Q2"]
    students = ([at, name, at % 2, 1] for at, name in enumerate(HOSTILE + ORDINARY, 101))
    answers = write_rows(tmp_path / "a.csv", [["Student ID", "Name", *questions], *students])
    skills = write_rows(tmp_path / "q.csv", [["Question", "Add;=3+3;"], *([each, 1] for each in questions)])
    arguments = ["diagnose", answers, "--qmatrix", skills, "--out", tmp_path / "out"]
    run = CliRunner().invoke(cdm, list(map(str, arguments)))
    assert run.exit_code == 0, run.output
    tables = {path.name: path.read_bytes().decode("utf-8-sig") for path in tmp_path.glob("out/*.csv")}
    assert [cell for text in tables.values() for cell in formulas(text)] == []
    names = [row["name"] for row in csv.DictReader(io.StringIO(tables["mastery.csv"], newline=""))]
    assert (names[0], names[len(HOSTILE) :]) == ("Ann;'=1+1;", ORDINARY)


@given(st.lists(st.text('a=+-@;,"\t\r\n ', max_size=6), min_size=1, max_size=4))
def test_any_text_is_safe_and_reads_back_with_nothing_added_but_apostrophes(tmp_path_factory, names):
    text = written(tmp_path_factory.getbasetemp() / "any.csv", names)
    assert formulas(text) == []
    assert [row["first"].replace("'", "") for row in csv.DictReader(io.StringIO(text, newline=""))] == names


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffice_finds_no_formula_where_quoting_alone_leaves_some(tmp_path):
    written(tmp_path / "ours.csv", HOSTILE)
    write_rows(tmp_path / "quoted.csv", [["Name", name] for name in HOSTILE])
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    # The filter's options are the codes of the semicolon and the tab, of the quotation mark, and of UTF-8.
    command = ["soffice", profile, "--headless", "--infilter=CSV:59/9,34,76", "--convert-to", "xlsx"]
    subprocess.run([*command, "ours.csv", "quoted.csv"], cwd=tmp_path, check=True, capture_output=True)

    def live(name):
        return sum(cell.data_type == "f" for row in load_workbook(tmp_path / name).active for cell in row)

    assert live("quoted.xlsx") >= 3
    assert live("ours.xlsx") == 0
