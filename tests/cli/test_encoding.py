"""A code page that no detector would choose, stated once for all the files of a run."""

import pytest
from click.testing import CliRunner

import cdm_desktop
from cdm_desktop.cli import cdm
from cdm_desktop.jobs.files import open_project

TABLES = {
    "responses": "ID,Вопрос 1,Вопрос 2\n1,A,B\n2,A,C\n3,B,B\n",
    "key": "Question,Key\nВопрос 1,A\nВопрос 2,B\n",
    "qmatrix": "Question,Дроби,Счёт\nВопрос 1,1,0\nВопрос 2,0,1\n",
    "prerequisites": "from,to\nСчёт,Дроби\n",
    "roster": "ID,Name\n1,Яна Орлова\n2,Олег Ким\n3,Tom Lee\n",
}


@pytest.fixture
def files(tmp_path):
    for name, text in TABLES.items():
        (tmp_path / f"{name}.csv").write_text(text, "koi8-r")
    return {name: tmp_path / f"{name}.csv" for name in TABLES}


def test_the_option_holds_for_every_file_and_the_names_are_shown(files, tmp_path):
    arguments = ["diagnose", str(files.pop("responses")), f"--out={tmp_path / 'out'}", "--no-checks"]
    arguments += [f"--{name}={path}" for name, path in files.items()]
    refused = CliRunner().invoke(cdm, [*arguments, "--encoding=klingon"])
    assert (refused.exit_code, '"klingon" is unknown' in refused.stderr) == (2, True)

    run = CliRunner().invoke(cdm, [*arguments, "--encoding=koi8-r", "--workers=1"])
    assert run.exit_code == 0, run.output
    assert run.stdout.count("--encoding NAME") == len(TABLES)
    assert 'roster.csv is not Unicode. It was read as koi8-r, which gives "Яна Орлова" and' in run.stdout
    test = open_project(tmp_path / "out/project.cdm")
    assert list(test.assessment.enrolment.students.names) == ["Яна Орлова", "Олег Ким", "Tom Lee"]
    assert list(test.prerequisites.arrows) == [("Счёт", "Дроби")]


def test_the_argument_holds_for_every_file_of_a_call(files):
    del files["roster"]
    result = cdm_desktop.diagnose(**files, encoding="koi8-r")
    assert list(result.mastery.columns) == ["Дроби", "Счёт"]
    assert sum("encoding=name" in notice for notice in result.notices) == len(files)
