import json
import subprocess
import sys

import pandas as pd
import pytest

from cdm_desktop.domain.resources import resource
from cdm_desktop.jobs.files import open_project

FILES = {"scores.csv", "mastery.csv", "states.csv", "items.csv", "summary.json", "report.xlsx", "project.cdm"}


def cdm(*arguments, python=()):
    command = [sys.executable, *python, "-m", "cdm_desktop.cli", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def modules_loaded(run):
    return {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}


def test_ecpe_is_diagnosed_into_six_files(shared, tmp_path):
    ecpe = shared / "data" / "ecpe"
    skills = ["--qmatrix", ecpe / "qmatrix.csv", "--prerequisites", ecpe / "prerequisites.csv"]
    run = cdm("diagnose", ecpe / "responses.csv", *skills, "--seed", 3, "--out", tmp_path)
    assert run.returncode == 0, run.stderr
    assert {path.name for path in tmp_path.iterdir()} == FILES
    assert pd.read_csv(tmp_path / "mastery.csv")["lexical"].between(0, 1).sum() == 2922
    diagnosis = open_project(tmp_path / "project.cdm").current_diagnosis()
    assert diagnosis.method.seed == 3
    assert json.loads((tmp_path / "summary.json").read_text())["log_likelihood"] == diagnosis.log_likelihood


def test_the_sample_needs_no_drawing_library_and_help_not_even_numpy(tmp_path):
    sample = cdm("diagnose", "--sample", "--out", tmp_path, python=["-X", "importtime"])
    assert {path.name for path in tmp_path.iterdir()} == FILES
    assert modules_loaded(sample) & {"numpy", "PySide6", "matplotlib"} == {"numpy"}
    assert modules_loaded(cdm("--help", python=["-X", "importtime"])) & {"click", "numpy"} == {"click"}


@pytest.mark.parametrize(
    ("text", "named"), [("id,Q1\na,1\nb,l\n", "a.csv, cell B3"), (None, "a.csv could not")]
)
def test_refused_input_gives_one_message_and_writes_nothing(tmp_path, text, named):
    if text:
        (tmp_path / "a.csv").write_text(text)
    qmatrix = resource("sample", "qmatrix.csv")
    run = cdm("diagnose", tmp_path / "a.csv", "--qmatrix", qmatrix, "--out", tmp_path / "out")
    assert run.returncode == 2
    assert named in run.stderr and len(run.stderr.splitlines()) == 1
    assert not (tmp_path / "out").exists()
