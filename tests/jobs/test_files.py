"""Loading, saving and exporting, on the sample."""

import csv
import errno
import json
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from cdm_desktop import InputError
from cdm_desktop.domain.edits.assessment_edits import new_project, with_answers
from cdm_desktop.domain.edits.skill_edits import with_prerequisites, with_skills
from cdm_desktop.domain.resources import resource
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.skills.skill import Skill
from cdm_desktop.domain.task import Cancelled, Task
from cdm_desktop.jobs.diagnose import diagnose
from cdm_desktop.jobs.export import export_all, export_workbook
from cdm_desktop.jobs.load import load_qmatrix, load_responses, sample_project
from cdm_desktop.jobs.workers import Workers
from cdm_desktop.reports.notices import sentences_of
from tests.districts import snapshot


@pytest.fixture(scope="module")
def assessed():
    sample = sample_project()
    with Workers(1) as workers:
        return diagnose(sample, workers, Task())


def with_students(test, **columns):
    responses = test.assessment.responses
    return with_answers(test, replace(responses, students=replace(responses.students, **columns)))


def test_files_pair_in_either_order_and_skills_that_stay_keep_their_work(tmp_path):
    answers, blueprint = tmp_path / "answers.csv", tmp_path / "q.csv"
    answers.write_text("id,Q1,Q2\na,1,0\n")
    blueprint.write_text("item,add,Halve,New\n2,0,1,0\n1,1,0,1\n")
    skills = (Skill("Add", "Sums", (1.0, 2.0)), Skill("Halve"), Skill("Gone"))
    start = with_skills(new_project(), skills)
    start = with_prerequisites(start, Prerequisites((("Add", "Halve"), ("Halve", "Gone"))))
    for loaded in (
        load_qmatrix(load_responses(start, [answers]), blueprint),
        load_responses(load_qmatrix(start, blueprint), [answers]),
    ):
        assert loaded.qmatrix.needs.tolist() == [[1, 0, 1], [0, 1, 0]]
        assert loaded.skills == (*skills[:2], Skill("New"))
        assert loaded.prerequisites.arrows == (("Add", "Halve"),)
        assert "by their numbers" in sentences_of(loaded)[-1]


def test_results_stay_current_when_the_questions_come_back_under_other_names(assessed, tmp_path):
    original = resource("sample", "responses.csv")
    (tmp_path / "renamed.csv").write_bytes(original.read_bytes().replace(b",Q1,", b",Question 1,"))
    assert not load_responses(assessed, [original]).stale
    was = assessed.current_diagnosis()
    now = load_responses(assessed, [tmp_path / "renamed.csv"]).current_diagnosis()
    renamed = ["Question 1" if name == "Q1" else name for name in was.model.qmatrix.questions]
    assert list(now.model.qmatrix.questions) == renamed
    assert now.mastery is was.mastery and now.model.success is was.model.success


def test_the_tables_hold_the_diagnosis_under_the_right_names(assessed, tmp_path):
    export_all(assessed, tmp_path)
    responses, diagnosis = assessed.assessment.responses, assessed.current_diagnosis()
    scores, mastery, items = (
        pd.read_csv(tmp_path / f"{name}.csv") for name in ("scores", "mastery", "items")
    )
    assert list(mastery) == ["student", "name", "school", "class", *assessed.skill_names]
    np.testing.assert_allclose(mastery.iloc[:, 4:], diagnosis.mastery, atol=1e-7)
    np.testing.assert_allclose(scores[list(responses.question_names)], responses.scores, atol=1e-7)
    assert tuple(items["item"]) == responses.question_names
    in_model = items.set_index("item").loc[list(diagnosis.model.qmatrix.questions)]
    np.testing.assert_allclose(in_model["guess"], diagnosis.model.guess, atol=1e-7)
    np.testing.assert_allclose(items["share_right"], np.nanmean(responses.scores, axis=0), atol=1e-6)
    assert json.loads((tmp_path / "summary.json").read_text())["students"] == len(mastery)


def test_the_workbooks_sheets_agree_with_each_other(assessed, tmp_path):
    export_workbook(assessed, tmp_path / "r.xlsx")
    sheets = pd.read_excel(tmp_path / "r.xlsx", sheet_name=None, engine="openpyxl")
    skill = assessed.skill_names[0]
    present = sheets["Students"].dropna(subset="Points")
    secure = present[skill] == "● Secure"
    assert secure.sum() == sheets["Skills"]["Secure"][0] > 0
    np.testing.assert_allclose(sheets["Classes"][f"{skill}: secure"], secure.groupby(present["Class"]).mean())
    answers = sheets["Answers"][list(assessed.assessment.responses.question_names)]
    np.testing.assert_allclose(answers.sum(axis=1, min_count=1), sheets["Students"]["Points"])
    book = openpyxl.load_workbook(tmp_path / "r.xlsx")
    assert len(book["Summary"]._charts) == 1
    assert book["Students"].freeze_panes == "C2"


def test_users_text_stays_text(assessed, tmp_path):
    odd = ("=1+1", 'Li, "Zoë"\nMay', "#N/A", "bell\x07")
    export_all(
        with_students(assessed, names=odd + assessed.assessment.responses.students.names[4:]), tmp_path
    )
    with (tmp_path / "mastery.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["name"] for row in csv.DictReader(file)][:4] == ["'=1+1", *odd[1:]]
    cells = openpyxl.load_workbook(tmp_path / "report.xlsx")["Students"]["B"][1:5]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in (*odd[:3], "bell ")]


def test_a_sheet_too_large_for_excel_gives_way_to_its_csv_file(assessed, tmp_path, monkeypatch):
    monkeypatch.setattr("cdm_desktop.reports.students.MOST_CELLS", 1_500)
    export_workbook(assessed, tmp_path / "r.xlsx")
    book = openpyxl.load_workbook(tmp_path / "r.xlsx")
    assert "Students" in book.sheetnames and "Answers" not in book.sheetnames
    assert any("scores.csv" in str(cell.value) for cell in book["Summary"]["A"])


def test_a_stale_diagnosis_is_not_exported(assessed, tmp_path):
    stale = with_prerequisites(assessed, Prerequisites())
    for export in (export_all, export_workbook):
        with pytest.raises(InputError, match="Diagnose again"):
            export(stale, tmp_path / "out")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("step", ["Writing the tables", "Writing the workbook", "Saving the project"])
def test_a_cancelled_export_leaves_everything_as_it_was(assessed, tmp_path, monkeypatch, step):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    export_all(assessed, tmp_path)
    before = snapshot(tmp_path), sorted(tmp_path.rglob("*"))
    for folder in (tmp_path, tmp_path / "new" / "deeper"):
        task = Task(lambda progress: progress.step == step and task.cancel.set())  # noqa: B023
        with pytest.raises(Cancelled):
            export_all(assessed, folder, task)
    assert (snapshot(tmp_path), sorted(tmp_path.rglob("*"))) == before


def test_one_file_that_cannot_be_replaced_stops_them_all(assessed, tmp_path, monkeypatch):
    def held_by_excel(path, target, rename=Path.rename):
        if path == tmp_path / "scores.csv":
            raise PermissionError(errno.EACCES, "Access is denied")
        return rename(path, target)

    export_all(assessed, tmp_path)
    before = snapshot(tmp_path)
    monkeypatch.setattr(Path, "rename", held_by_excel)
    with pytest.raises(InputError, match=r"scores\.csv could not be written"):
        export_all(assessed, tmp_path)
    assert snapshot(tmp_path) == before
