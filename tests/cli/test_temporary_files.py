"""Temporary files hold children's data, so they stay in one private place and do not outlive a run."""

import errno
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import openpyxl
import pytest

from cdm_desktop.reports.temporary_folder import temporary_folder
from tests.folders import ok, refused, reporting, small_test

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses signals and modes that Windows lacks")
KILLED = """
import os, signal
from openpyxl.worksheet._writer import WorksheetWriter
from cdm_desktop.cli import main

WorksheetWriter.cleanup = lambda sheet: sheet.ws.title == "Students" and os.kill(os.getpid(), signal.SIGKILL)
main()
"""


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


@pytest.fixture
def diagnosing(tmp_path):
    return "diagnose", *small_test(tmp_path), "--out", tmp_path / "out"


def files(folder):
    return {path for path in folder.rglob("*") if path.is_file()}


def test_the_next_run_clears_a_killed_runs_files_and_leaves_a_living_ones(temporary, diagnosing):
    with temporary_folder() as living:
        (living / "sheet").write_text("in use")
        before = files(temporary)
        run = subprocess.run([sys.executable, "-c", KILLED, *map(str, diagnosing)])
        assert run.returncode == -signal.SIGKILL
        assert any(b"Child A" in path.read_bytes() for path in files(temporary))
        (place,) = temporary.iterdir()
        assert place.stat().st_mode & 0o777 == 0o700
        subprocess.run([sys.executable, "-m", "cdm_desktop.cli", "--version"], check=True)
        assert files(temporary) == before
    assert not list(place.iterdir())


def test_a_host_programs_workbooks_and_temporary_folder_are_left_alone(temporary, diagnosing, tmp_path):
    ok(*diagnosing)
    book = openpyxl.Workbook(write_only=True)
    book.create_sheet().append(["theirs"])
    assert [path.parent for path in files(temporary)] == [temporary] == [Path(tempfile.gettempdir())]
    book.save(tmp_path / "theirs.xlsx")


def test_a_place_that_other_accounts_can_read_is_refused(temporary, diagnosing, tmp_path):
    (place := temporary / f"cdm-desktop-{os.getuid()}").mkdir()
    place.chmod(0o777)
    assert "open to other accounts" in refused(tmp_path, *diagnosing)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("command", ["diagnose", "report"])
def test_a_full_temporary_drive_is_named_as_the_cause(
    temporary, diagnosing, tmp_path, monkeypatch, qapp, command
):
    def on_a_full_drive(path, mode="r", *given, real=Path.open, **named):
        full = mode == "wb" and path.is_relative_to(temporary)
        return real(Path("/dev/full") if full else path, mode, *given, **named)

    ok(*diagnosing)
    monkeypatch.setattr(Path, "open", on_a_full_drive)
    words = (
        diagnosing if command == "diagnose" else reporting(tmp_path / "out" / "project.cdm", tmp_path / "r")
    )
    assert f"{temporary} could not be written ({os.strerror(errno.ENOSPC)})" in refused(tmp_path, *words)
