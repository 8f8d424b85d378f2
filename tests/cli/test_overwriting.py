"""No command writes over its inputs, over other people's files, or over later work."""

import json
import os
import re
import shutil
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest

import cdm_desktop
from cdm_desktop.domain.task import Task
from cdm_desktop.jobs.files import open_project, save_project
from cdm_desktop.storage.output_folder import occupying
from cdm_desktop.storage.report_folder import EARLIER, WRITTEN
from tests.districts import snapshot
from tests.folders import answers, ok, refused, reporting, small_test, ticks
from tests.saved_projects import SAMPLES
from tests.views import commented

needs_links = pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")


@pytest.fixture(scope="module")
def diagnosed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("diagnosed")
    ok("diagnose", *small_test(folder), "--title", "Unit 1", "--date", "2026-09-18", "--out", folder / "out")
    return folder / "out"


@pytest.fixture
def out(diagnosed, tmp_path):
    return shutil.copytree(diagnosed, tmp_path / "out")


def again(out, shift=0):
    return "diagnose", *small_test(out.parent, shift), "--out", out


def kept_as(said):
    return [Path(name) for name in re.findall(r"kept (?:unchanged as|in) (.*)\.$", said, re.MULTILINE)]


def as_released(out):
    """Leave the folder as the first release would: no states.csv, and no list of files."""
    summary = json.loads((out / "summary.json").read_text())
    del summary["files"]
    (out / "summary.json").write_text(json.dumps(summary))
    (out / "states.csv").unlink()
    shutil.copy(SAMPLES / "version-1-year.cdm", out / "project.cdm")


def test_inputs_that_have_the_names_of_results_are_not_written_over(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    answers(tmp_path / "scores.csv"), ticks(tmp_path / "items.csv")
    said = refused(tmp_path, "diagnose", "scores.csv", "--qmatrix", "items.csv", "--out", ".")
    assert "scores.csv is one of the inputs" in said


@pytest.mark.parametrize(
    "way", ["plain", "roundabout", "hard", pytest.param("symbolic", marks=needs_links), "model", "key"]
)
def test_an_input_inside_our_own_folder_is_not_written_over(out, tmp_path, way):
    sheet, *rest = small_test(tmp_path)
    words = {
        "plain": ("diagnose", out / "scores.csv", *rest),
        "roundabout": ("diagnose", out / ".." / "out" / "scores.csv", *rest),
        "model": ("score", out / "project.cdm", sheet),
        "key": ("diagnose", sheet, *rest, "--forms", out / "items.csv"),
    }.get(way, ("diagnose", link := tmp_path / "link.csv", *rest))
    (link.symlink_to if way == "symbolic" else link.hardlink_to)(out / "scores.csv")
    assert "is one of the inputs" in refused(tmp_path, *words, "--out", out)


@pytest.mark.parametrize(
    "files",
    [
        {"mastery.csv": "mine"},
        {"project.cdm": "mine"},
        {"summary.json": '{"method": "survey", "students": 30}', "scores.csv": "mine"},
        {"summary.json": "[1"},
    ],
)
def test_somebody_elses_files_are_not_written_over(tmp_path, files):
    (folder := tmp_path / "theirs").mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)
    assert "did not write it" in refused(folder, *again(folder))


def test_a_folder_of_the_first_release_is_ours_but_for_a_file_that_it_never_wrote(out):
    as_released(out)
    (out / "states.csv").write_text("mine")
    assert "states.csv is in the way" in refused(out, *again(out))
    (out / "states.csv").unlink()
    (kept,) = kept_as(ok(*again(out)))
    assert kept.read_bytes() == (SAMPLES / "version-1-year.cdm").read_bytes()


@needs_links
def test_a_link_in_our_folder_is_not_followed(out, tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    (out / "mastery.csv").unlink()
    (out / "mastery.csv").symlink_to(tmp_path / "thesis.txt")
    assert "mastery.csv is in the way" in refused(tmp_path, *again(out))


def test_a_plain_second_run_replaces_the_results_and_leaves_no_clutter(out, tmp_path):
    (out / "notes.txt").write_text("mine")
    before = snapshot(out)
    assert not kept_as(ok(*again(out, shift=1)))
    after = snapshot(out)
    assert (after.keys(), after["notes.txt"]) == (before.keys(), b"mine")
    assert after["scores.csv"] != before["scores.csv"]
    assert len(list(out.iterdir())) == len(before)


def test_each_project_with_later_work_is_moved_aside_unchanged(out, tmp_path, qapp):
    project, kept = out / "project.cdm", {}
    ok("export-model", project, "--out", model := tmp_path / "m.cdmmodel")
    scoring = "score", model, small_test(tmp_path)[0], "--no-checks", "--out", out
    for work, rerun in (
        (lambda: ok("add", project, answers(tmp_path / "late.csv", [5])), again(out)),
        (lambda: ok(*reporting(project, tmp_path / "reports")), scoring),
        (lambda: save_project(commented(open_project(project), {0: "Good"}), project), again(out)),
    ):
        work()
        before = project.read_bytes()
        (path,) = kept_as(ok(*rerun))
        kept[path] = before
        assert re.fullmatch(r"project \(\d{4}-\d\d-\d\d .*\)\.cdm", path.name)
    assert {path: path.read_bytes() for path in out.glob("project (*")} == kept
    assert len(kept) == 3


def test_a_workbook_that_somebody_annotated_is_kept(out):
    book = openpyxl.load_workbook(out / "report.xlsx")
    book.active["Z1"] = "Ask the teacher"
    book.save(out / "report.xlsx")
    (kept,) = kept_as(ok(*again(out)))
    assert openpyxl.load_workbook(kept).active["Z1"].value == "Ask the teacher"


def test_an_export_replaces_only_our_own_tables(out, tmp_path):
    project, tables = out / "project.cdm", tmp_path / "tables"
    ok("export", project, "--out", tables)
    ok("add", project, answers(tmp_path / "late.csv", [5]))
    for folder in (tables, out):
        assert not kept_as(ok("export", project, "--out", folder))
        assert "Child F" in (folder / "mastery.csv").read_text()
    assert [path.suffix for path in kept_as(ok(*again(out)))] == [".cdm"]
    (tmp_path / "items.csv").write_text("mine")
    assert "items.csv is in the way" in refused(tmp_path, "export", project, "--out", tmp_path)


def test_a_model_replaces_only_a_model(out, tmp_path):
    sheet, _, skills, *_ = small_test(tmp_path)
    for _ in range(2):
        ok("export-model", out / "project.cdm", "--out", tmp_path / "m.cdmmodel")
    assert "not a model" in refused(tmp_path, "export-model", out / "project.cdm", "--out", sheet)
    result, before = cdm_desktop.diagnose(sheet, skills), sheet.read_bytes()
    result.save_model(tmp_path / "m.cdmmodel")
    with pytest.raises(cdm_desktop.InputError, match="not a model"):
        result.save_model(sheet)
    assert sheet.read_bytes() == before


def test_a_folder_that_another_run_holds_is_left_to_it(out, monkeypatch):
    monkeypatch.setattr("cdm_desktop.storage.output_folder.PATIENCE_SECONDS", 0)
    with occupying(out, Task()) as folder:
        (folder.drafts / "scores.csv").write_text("half written")
        for words in (again(out), reporting(out / "project.cdm", out)):
            assert "Another run is writing" in refused(out, *words)


@pytest.fixture(scope="module")
def reported(diagnosed, qapp):
    project = shutil.copy(diagnosed / "project.cdm", diagnosed.parent / "sent.cdm")
    ok(*reporting(project, diagnosed.parent / "reports"))
    return diagnosed.parent


@pytest.fixture
def reports(reported, out):
    shutil.copy(reported / "sent.cdm", out / "project.cdm")
    return shutil.copytree(reported / "reports", out.parent / "reports")


def without_subject(reports):
    """Leave the list as the first release wrote it."""
    (reports / WRITTEN).write_text(json.dumps(json.loads((reports / WRITTEN).read_text())["files"]))


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize("other", ["test", "project"])
def test_another_tests_reports_are_moved_aside_unchanged(out, reports, tmp_path, other, released):
    if released:
        without_subject(reports)
    before = snapshot(reports)
    (reports / "letter.txt").write_text("mine")
    if other == "test":
        ok("add-test", out / "project.cdm", *small_test(tmp_path), "--title", "Quiz", "--date", "2026-10-01")
    else:
        ok(*again(out, shift=1), "--title", "Unit 1", "--date", "2026-09-18")
    (kept,) = kept_as(ok(*reporting(out / "project.cdm", reports)))
    assert snapshot(kept) == before
    assert released or kept == reports / EARLIER / "Unit 1 (2026-09-18)"
    assert {name for name in snapshot(reports) if not name.startswith(EARLIER)} == {*before, "letter.txt"}


@pytest.mark.parametrize("released", [False, True])
def test_a_tests_own_reports_are_replaced_after_corrections(out, reports, tmp_path, released):
    if released:
        without_subject(reports)
    ok("add", project := out / "project.cdm", answers(tmp_path / "late.csv", [5]))
    test = commented(open_project(project), {0: "Good"})
    save_project(
        test.within(test.project.with_assessments(replace(test.assessment, title="Unit One"))), project
    )
    assert not kept_as(ok(*reporting(project, reports)))
    assert len(list(reports.rglob("Child*.pdf"))) == 4


def test_comments_that_were_typed_into_the_index_stay_where_they_are(out, reports):
    (reports / "index.csv").write_text("Student ID,Comment\nS00,Good\n")
    words = reporting(out / "project.cdm", reports, "--comments", reports / "index.csv")
    assert "index.csv is one of the inputs" in refused(out.parent, *words)
