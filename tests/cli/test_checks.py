import json

import pandas as pd
import pytest
from click.testing import CliRunner
from openpyxl import load_workbook

import cdm_desktop
from cdm_desktop import cli
from cdm_desktop.api import result
from cdm_desktop.jobs import unchecked
from tests.cli.test_cli import FILES, cdm
from tests.faulty_tests import faulty_project, frames

FAULTY, PLANTED = faulty_project()


def summary(folder):
    return json.loads((folder / "summary.json").read_text(), parse_constant=pytest.fail)


@pytest.fixture
def command(tmp_path):
    for frame, name in zip(frames(FAULTY), ("a.csv", "q.csv"), strict=True):
        frame.to_csv(tmp_path / name)
    return ["diagnose", f"{tmp_path}/a.csv", "--qmatrix", f"{tmp_path}/q.csv", "--out", f"{tmp_path}/out"]


@pytest.mark.parametrize("model", ["dina", "gdina"])
def test_the_checks_of_ecpe_agree_with_r(shared, tmp_path, model):
    ecpe = shared / "data" / "ecpe"
    files = ecpe / "responses.csv", "--qmatrix", ecpe / "qmatrix.csv", "--out", tmp_path
    assert cdm("diagnose", *files, "--method", "ml", "--model", model).returncode == 0
    reference = json.loads((shared / "reference" / f"ecpe-{model}.json").read_text())["checks"]
    for name in ("m2", "m2_df", "rmsea2", "srmsr", "profile_accuracy", "skill_accuracy"):
        assert summary(tmp_path)["checks"][name] == pytest.approx(reference[name], rel=0.02), name


def test_a_wrong_key_is_reported_alike_by_the_command_its_workbook_and_python(command, tmp_path):
    run = cdm(*command)
    written = summary(tmp_path / "out")
    (key,) = (finding for finding in written["findings"] if finding["kind"] == "wrong_key")
    assert key["subject"] == PLANTED["wrong_key"] and key["text"] in run.stdout
    items = pd.read_csv(tmp_path / "out" / "items.csv", index_col="item")
    assert items.index[items["discrimination"] < 0].tolist() == [key["subject"]]
    book = load_workbook(tmp_path / "out" / "report.xlsx")
    for sheet in ("Summary", "Findings"):
        assert any(key["text"] in row for row in book[sheet].values)
    assert book["Test quality"].max_row > 1
    for inputs in (frames(FAULTY), (tmp_path / "a.csv", tmp_path / "q.csv")):
        diagnosis = cdm_desktop.diagnose(*inputs)
        assert (diagnosis.findings, diagnosis.checks) == (written["findings"], written["checks"])


def test_no_checks_leaves_out_all_checks_and_findings(command, tmp_path):
    assert "Finding" not in cdm(*command, "--no-checks").stdout
    written = summary(tmp_path / "out")
    assert (written["checks"], written["findings"]) == ({}, [])


def test_a_failure_to_check_is_told_and_costs_no_file(command, tmp_path, monkeypatch):
    monkeypatch.setattr(unchecked, "check_assessment", lambda *_: 1 / 0)
    run = CliRunner().invoke(cli.cdm, command)
    assert run.exit_code == 0 and {path.name for path in (tmp_path / "out").iterdir()} == FILES
    (reason,) = summary(tmp_path / "out")["not_checked"]
    assert "The checks failed" in reason and reason in run.stderr


def test_python_checks_only_when_asked(monkeypatch):
    monkeypatch.setattr(result, "check_assessment", pytest.fail)
    answers, qmatrix = frames(FAULTY)
    diagnosis = cdm_desktop.diagnose(answers[:100], qmatrix)
    assert len(diagnosis.compare()) > 1
    assert "Q1" in diagnosis.sensitivity(question="Q1").attrs["sentence"]
    with pytest.raises(cdm_desktop.InputError, match="Q99"):
        diagnosis.sensitivity(question="Q99")
