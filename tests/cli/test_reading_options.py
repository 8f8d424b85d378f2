"""The Q-matrix and the reading options reach the reader from every command and call."""

import pandas as pd
import pytest
from click.testing import CliRunner
from openpyxl import Workbook

import cdm_desktop
from cdm_desktop.cli import cdm

QMATRIX = "Question,Adding,Halving\nadd,1,0\ntake,1,0\nhalf,0,1\nthird,0,1\n"
QUESTIONS = ["add", "take", "half", "third"]
ROWS = ["1,0,1,1", "0,1,0,1", "1,1,0,0", "1,1,1,1", "0,0,1,0"]


def answers(first_id=1):
    rows = [f"S{first_id + at},{at % 2},{row}\n" for at, row in enumerate(ROWS)]
    return "ID,bonus,add,take,half,third\n" + "".join(rows)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in ("a.csv", answers()), ("late.csv", answers(11)), ("q.csv", QMATRIX):
        (tmp_path / name).write_text(text)
    return lambda line: CliRunner().invoke(cdm, line)


def diagnosed(run, arguments):
    result = run(f"diagnose {arguments} --out out --no-checks --workers 1")
    assert result.exit_code == 0, result.output
    return scores()


def scores(folder="out"):
    return pd.read_csv(f"{folder}/scores.csv", index_col=0, dtype={"student": str}).iloc[:, 3:]


def test_a_column_that_the_qmatrix_lacks_is_no_question_at_any_door(run):
    assert list(diagnosed(run, "a.csv --qmatrix q.csv")) == QUESTIONS
    assert '"bonus"' in run("add out/project.cdm late.csv").output
    assert run("score out/project.cdm late.csv --out late --no-checks").exit_code == 0
    assert list(scores("late")) == QUESTIONS
    result = cdm_desktop.diagnose("a.csv", pd.read_csv("q.csv", index_col=0))
    assert list(result.predict()) == list(result.score("late.csv").predict()) == QUESTIONS


def test_the_qmatrixs_sheet_is_asked_for_where_several_fit(run):
    book = Workbook()
    book.remove(book.active)
    for name, text in ("Autumn", QMATRIX), ("Spring", QMATRIX.replace("Adding", "Sharing")):
        sheet = book.create_sheet(name)
        for line in text.splitlines():
            sheet.append(line.split(","))
    book.save("q.xlsx")
    assert "--qmatrix-sheet NAME" in run("diagnose a.csv --qmatrix q.xlsx --out out").output
    assert 'no sheet "May"' in run("diagnose a.csv --qmatrix q.xlsx --qmatrix-sheet May --out out").output
    diagnosed(run, "a.csv --qmatrix q.xlsx --qmatrix-sheet spring")
    assert "Sharing" in pd.read_csv("out/mastery.csv")
    with pytest.raises(cdm_desktop.InputError, match="qmatrix_sheet=name"):
        cdm_desktop.diagnose("a.csv", "q.xlsx")
    frame = pd.read_csv("a.csv", index_col=0)[QUESTIONS]
    assert "Sharing" in cdm_desktop.diagnose(frame, "q.xlsx", qmatrix_sheet="Spring").mastery


def test_each_refusal_names_the_option_that_answers_it(run, tmp_path):
    rows = ["K1,7,2,0,1,4,9", "K2,8,0,2,2,1,3", "K3,9,1,2,0,0,8", "K4,6,2,1,2,3,1", "K5,5,zz,zz,zz,zz,"]
    (tmp_path / "a.csv").write_text("\n".join(["Desk,Seat,add,take,half,third,Total", *rows]))
    given = "a.csv --qmatrix q.csv --column Desk=other --column Seat=id"
    for option in ("--absent zz", "--maxima 2,2,2,5", "--totals ignore"):
        refusal = run(f"diagnose {given} --out out")
        assert refusal.exit_code == 2 and option.split()[0] in refusal.output
        given += f" {option}"
    assert diagnosed(run, given).loc["7"].tolist() == [1, 0, 0.5, 0.8]
    roles = {"Desk": "other", "Seat": "id"}
    result = cdm_desktop.diagnose("a.csv", "q.csv", column=roles, absent="zz", maxima=5, totals="ignore")
    assert result.mastery.dropna().index.tolist() == ["7", "8", "9", "6"]


def test_a_fixed_width_file_is_read_by_its_fields(run, tmp_path):
    lines = [
        f"70000103Y  0123   1 Y  N 24{at}00   A{row.replace(',', '')}     999\n"
        for at, row in enumerate(ROWS)
    ]
    (tmp_path / "a.dat").write_text("".join(lines))
    (tmp_path / "q.csv").write_text("Question,Adding\nQ1,1\nQ2,1\nQ3,1\nQ4,1\n")
    assert "--fields" in run("diagnose a.dat --qmatrix q.csv --out out").output
    read = diagnosed(run, "a.dat --qmatrix q.csv --fields id=26-30,answers=35-38")
    assert read.loc["24100"].tolist() == [0, 1, 0, 1]
