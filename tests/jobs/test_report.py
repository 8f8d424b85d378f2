import errno
import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest

from cdm_desktop import InputError
from cdm_desktop.analysis.findings.dismissal import dismiss
from cdm_desktop.analysis.findings.keys import search_keys
from cdm_desktop.domain.edits.assessment_edits import new_project
from cdm_desktop.domain.edits.skill_edits import with_prerequisites
from cdm_desktop.domain.names import unaccented
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.task import Cancelled, Task
from cdm_desktop.jobs import load
from cdm_desktop.jobs.files import open_project, save_project
from cdm_desktop.jobs.report import write_reports
from cdm_desktop.jobs.workers import Workers
from cdm_desktop.reports.order import Order
from tests.districts import (
    AWKWARD,
    IDS,
    NAMES,
    SEATS,
    district,
    everything_in,
    index,
    pages,
    snapshot,
    write_rows,
)
from tests.views import commented, key_of

pytestmark = pytest.mark.usefixtures("qapp")
ONE_CHILD = Order(office=False, schools=False, classes=False, rows=frozenset({0}))
PRESENT = range(len(IDS) - 1)


@pytest.fixture(scope="module")
def assessed(tmp_path_factory):
    test = district(tmp_path_factory.mktemp("district"))
    return commented(test, {row: f"Remark{row}end" for row in PRESENT})


@pytest.fixture(scope="module")
def folder(qapp, assessed, tmp_path_factory):
    write_reports(assessed, folder := tmp_path_factory.mktemp("reports"), Workers(1))
    return folder


def rows_in(path):
    text = everything_in(path)
    by_name = {row for row, name in enumerate(NAMES) if name in text and NAMES.count(name) == 1}
    return by_name | {row for row, own in enumerate(IDS) if own in text or f"Remark{row}end" in text}


def test_a_familys_files_hold_that_child_alone_and_no_roster_column(folder):
    for row in PRESENT:
        for kind in ("pdf", "xlsx"):
            path = folder / index(folder)[IDS[row]][kind]
            assert rows_in(path) == {row}
            assert f"Remark{row}end" in (text := everything_in(path))
            assert not re.search("Hearing aid|No support", text)


def test_a_class_and_a_school_hold_only_their_own_students(folder):
    for school, room in set(SEATS):
        own = {row for row, seat in enumerate(SEATS) if seat == (school, room)}
        assert rows_in(folder / "classes" / school / f"{room}.xlsx") == own
        for path in (folder / top / school / f"{room}.pdf" for top in ("classes", "print")):
            assert own - {len(IDS) - 1} <= rows_in(path) <= own
        assert rows_in(folder / f"schools/{school}.xlsx") == {
            r for r, s in enumerate(SEATS) if s[0] == school
        }


def test_a_small_group_is_not_named_and_the_rest_have_only_blurred_figures(folder):
    books = (folder / "office.xlsx", *folder.glob("schools/*"))
    rows = (row for path in books for sheet in openpyxl.load_workbook(path) for row in sheet.values)
    compared = [row for row in rows if row and row[0] == "Support"]
    assert {row[1] for row in compared} == {"No support"}
    # Exact figures for the others would give the three away.
    assert all(row[2] % 10 == 0 and row[-1].startswith("Blurred for privacy") for row in compared)


def test_awkward_names_appear_as_typed_and_stay_text(folder):
    for own, name in zip(IDS, AWKWARD, strict=False):
        assert name in pages(folder / index(folder)[own]["pdf"])[0]
        for path in (
            index(folder)[own]["xlsx"],
            "classes/North/Oak.xlsx",
            "schools/North.xlsx",
            "office.xlsx",
        ):
            cells = [cell for sheet in openpyxl.load_workbook(folder / path) for row in sheet for cell in row]
            assert name in [cell.value for cell in cells]
            assert "f" not in {cell.data_type for cell in cells}
    assert index(folder)[IDS[0]]["name"] == "'" + AWKWARD[0]


def test_every_child_who_sat_has_files_of_their_own_under_a_safe_name(folder):
    listed = index(folder)
    assert set(listed) == set(IDS[:-1])
    files = {row[kind] for row in listed.values() for kind in ("pdf", "xlsx")}
    assert files == {name for name in snapshot(folder) if name.startswith("families/")}
    assert len({unaccented(name) for name in files}) == 2 * len(PRESENT)
    assert all(re.fullmatch(r'families/(North|South)/[^.][^<>:"/\\|?*]*', name) for name in files)


def test_the_printers_file_is_in_name_order_with_a_sheet_for_each_child(folder):
    printed = pages(folder / "print/South/Oak.pdf")
    names = sorted(name for name, seat in zip(NAMES, SEATS, strict=True) if seat == ("South", "Oak"))
    fronts = [page for page in printed if page]
    assert all(name in page for name, page in zip(names, fronts, strict=True))
    assert fronts == printed[::2]


def test_a_very_large_class_gives_the_same_pages(assessed, folder, tmp_path, monkeypatch):
    monkeypatch.setattr("cdm_desktop.jobs.report._BATCH", 3)
    write_reports(assessed, tmp_path, Workers(1), order=replace(ONE_CHILD, rows=frozenset(range(8))))
    assert pages(tmp_path / "print/North/Oak.pdf") == pages(folder / "print/North/Oak.pdf")
    assert [rows_in(tmp_path / index(tmp_path)[own]["pdf"]) for own in IDS[:8]] == [{n} for n in range(8)]


def test_writing_again_leaves_no_stale_report_and_keeps_other_files(assessed, tmp_path):
    write_reports(assessed, tmp_path, Workers(1), order=replace(ONE_CHILD, classes=True))
    (tmp_path / "families/North/mine.pdf").write_text("mine")
    written = write_reports(assessed, tmp_path, Workers(1), order=replace(ONE_CHILD, rows=frozenset({9})))
    assert [page.student for page in written.pages] == [key_of(assessed, 9)]
    (row,) = index(tmp_path).values()
    kept = {"families/North/mine.pdf", "print/South/Oak.pdf", "index.csv", ".reports.json"}
    assert set(snapshot(tmp_path)) == {*kept, row["pdf"], row["xlsx"]}


def test_an_open_file_a_full_disk_or_a_cancel_leaves_the_folder_as_it_was(assessed, tmp_path, monkeypatch):
    write_reports(assessed, tmp_path, Workers(1), order=ONE_CHILD)
    book = tmp_path / index(tmp_path)[IDS[0]]["xlsx"]
    book.with_name(f"~${book.name}").touch()
    before = snapshot(tmp_path)
    with pytest.raises(InputError, match="is open in another program"):
        write_reports(assessed, tmp_path, Workers(1), order=ONE_CHILD)
    task = Task(lambda progress: progress.share_done > 0.3 and task.cancel.set())
    with pytest.raises(Cancelled), Workers(2) as workers:
        write_reports(assessed, tmp_path, workers, task, Order(office=False))

    def full(path, data):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(InputError, match="Make room on the drive"):
        write_reports(assessed, tmp_path, Workers(1), order=ONE_CHILD)
    assert snapshot(tmp_path) == before


def test_a_stale_diagnosis_is_not_exported(assessed, tmp_path):
    with pytest.raises(InputError, match="Diagnose again"):
        write_reports(
            with_prerequisites(assessed, Prerequisites((("Add", "Halve"),))), tmp_path / "r", Workers(1)
        )
    assert not (tmp_path / "r").exists()


def test_family_pages_wait_until_a_wrong_key_is_dismissed(tmp_path):
    test = district(tmp_path, wrong_key=True)
    with pytest.raises(InputError, match="Q6"):
        write_reports(test, tmp_path / "r", Workers(1), order=ONE_CHILD)
    for finding in search_keys(test, Task()).findings:
        test = dismiss(test, finding)
    written = write_reports(test, tmp_path / "r", Workers(1), order=ONE_CHILD)
    assert [page.student for page in written.pages] == [key_of(test, 0)]


def test_the_command_refuses_a_wrong_key_and_then_writes_everything_with_no_display(folder, tmp_path):
    save_project(district(tmp_path, wrong_key=True), saved := tmp_path / "p.cdm")
    bare = {key: value for key, value in os.environ.items() if not re.search("DISPLAY|QT_QPA", key)}

    def report(*options):
        command = [
            sys.executable,
            "-m",
            "cdm_desktop.cli",
            "report",
            saved,
            "--out",
            tmp_path / "r",
            *options,
        ]
        return subprocess.run(command, capture_output=True, text=True, env=bare)

    refused = report()
    assert (refused.returncode, "Q6" in refused.stderr, (tmp_path / "r").exists()) == (2, True, False)
    assert not open_project(saved).assessment.frozen
    done = report("--accept-keys", "--language", "zh", "--school", "Hillside", "--workers", "2")
    assert (done.returncode, done.stderr, "Abe Away" in done.stdout) == (0, "", True)
    assert set(snapshot(tmp_path / "r")) == set(snapshot(folder))
    spanish, chinese = (pages(tmp_path / "r" / index(folder)[own]["pdf"])[0] for own in IDS[1:3])
    assert ("preguntas" in spanish, "题" in chinese, "Hillside" in chinese) == (True, True, True)
    assert open_project(saved).assessment.frozen


def test_a_comment_follows_its_child_and_never_passes_to_another(tmp_path):
    def read(test, *rows):
        table = [["Student ID", "Name", "Class", "Q1", "Q2"], *rows]
        return load.load_responses(test, [write_rows(tmp_path / "a.csv", table)])

    ann, bo = ["01", "Ann Lee", "5A", 1, 0], ["02", "Bo Ray", "5A", 0, 1]
    test = commented(read(new_project(), ann, bo), {0: "For Ann"})
    assert read(test, bo, ann).comments == {1: "For Ann"}
    assert read(test, bo, ["01", "Ann Lee", "5B", 1, 1]).comments == {1: "For Ann"}
    assert read(test, ["01", "Cy Fox", "5A", 1, 0], bo).comments == {}
    assert read(test, ["03", "Ann Lee", "5A", 1, 0], bo).comments == {}
    roster = [["Student ID", "Name", "Class"], ["02", "Bo Ray", "6"], ["01", "Lee, Ann Marie", "6"]]
    assert load.load_roster(test, write_rows(tmp_path / "r.csv", roster)).comments == {0: "For Ann"}


def test_imported_comments_go_by_id_or_name_and_a_doubtful_one_is_refused(assessed, tmp_path):
    def imported(*rows):
        return load.load_comments(assessed, write_rows(tmp_path / "c.csv", rows)).comments

    assert imported(["Student ID", "Teacher's comment"], [IDS[7], "Well done"], [IDS[6], ""]) == {
        **assessed.comments,
        7: "Well done",
    }
    assert imported(["Name", "Comments"], ["王小明", "很好"])[3] == "很好"
    with pytest.raises(InputError, match="Ann Lee"):
        imported(["Name", "Comment"], ["Ann Lee", "Which one?"])
