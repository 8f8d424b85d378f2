"""The commands on drives that behave as those of Windows and macOS do, which are imitated here."""

import errno
import os
import unicodedata
from collections import Counter
from pathlib import Path

import pytest

from cdm_desktop import InputError
from cdm_desktop.domain.task import Task
from cdm_desktop.jobs.files import open_project
from cdm_desktop.storage import drafts, refusals
from cdm_desktop.storage.output_folder import occupying
from tests.districts import index
from tests.folders import answers, ok, refused, reporting, small_test


@pytest.fixture
def project(tmp_path):
    ok("diagnose", *small_test(tmp_path), "--out", tmp_path / "out")
    return tmp_path / "out" / "project.cdm"


def renaming_unless(monkeypatch, refusal):
    """Have each renaming raise the error that `refusal` gives for its source and target, if there is one."""

    def guarded(rename):
        def attempt(source, target):
            if error := refusal(Path(source), Path(target)):
                raise error
            rename(source, target)

        return attempt

    for name in ("rename", "replace"):
        monkeypatch.setattr(os, name, guarded(getattr(os, name)))
    monkeypatch.setattr(drafts, "_PAUSES", (0, 0))


def held_open():
    error = PermissionError(errno.EACCES, "It is being used by another process")
    error.winerror = 32
    return error


def test_a_virus_scanner_that_holds_each_file_for_a_moment_stops_nothing(project, tmp_path, monkeypatch):
    tries = Counter()

    def scanning(source, target):
        tries[source, target] += 1
        return held_open() if tries[source, target] == 1 else None

    renaming_unless(monkeypatch, scanning)
    ok("diagnose", *small_test(tmp_path, shift=1), "--title", "Second", "--out", project.parent)
    ok("add", project, answers(tmp_path / "late.csv", [5]))
    test = open_project(project)
    assert (test.assessment.title, len(test.responses.students)) == ("Second", 4)


def test_a_page_that_stays_open_in_a_viewer_is_named_and_nothing_changes(
    project, tmp_path, monkeypatch, qapp
):
    ok(*reporting(project, reports := tmp_path / "reports"))
    page = reports / index(reports)["S20"]["pdf"]
    renaming_unless(monkeypatch, lambda source, _: held_open() if source == page else None)
    assert f"{page} could not be written" in refused(tmp_path, *reporting(project, reports))


def test_a_path_too_long_to_move_reports_aside_is_named_as_the_cause(project, tmp_path, monkeypatch, qapp):
    ok(*reporting(project, reports := tmp_path / "reports"))
    ok("add-test", project, *small_test(tmp_path, 1), "--title", "Quiz", "--date", "2099-10-01")
    longest = max(len(str(path)) for path in reports.rglob("*")) + 30

    def too_long(source, target):
        missing = FileNotFoundError(errno.ENOENT, "Cannot find the path", str(source), None, str(target))
        return missing if len(str(target)) > longest else None

    renaming_unless(monkeypatch, too_long)
    monkeypatch.setattr(refusals, "LONGEST_PATH", longest)
    assert "path is too long" in refused(tmp_path, *reporting(project, reports))


@pytest.mark.parametrize("earlier", ["ZOË", unicodedata.normalize("NFD", "Zoë")])
def test_a_name_that_the_drive_takes_for_an_earlier_one_is_not_in_the_way(tmp_path, earlier):
    (tmp_path / earlier).write_text("old")
    if not (tmp_path / "Zoë").exists():
        (tmp_path / "Zoë").hardlink_to(tmp_path / earlier)
    with occupying(tmp_path, Task()) as folder:
        folder.require_room(["Zoë"], [earlier])
        with pytest.raises(InputError, match="did not write it"):
            folder.require_room(["Zoë"], [])


def test_an_owner_file_that_excel_left_behind_is_named(project, tmp_path):
    project.with_name("~$report.xlsx").write_text("Ann")
    said = refused(tmp_path, "diagnose", *small_test(tmp_path), "--out", project.parent)
    assert "delete the hidden file ~$report.xlsx" in said
