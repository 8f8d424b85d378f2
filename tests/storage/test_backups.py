import datetime
import os

import pytest

from cdm_desktop.jobs.files import open_project
from cdm_desktop.storage.backups import back_up, backups
from tests.folders import answers, ok, refused, small_test


@pytest.fixture
def project(tmp_path):
    ok("diagnose", *small_test(tmp_path), "--out", tmp_path / "out")
    return tmp_path / "out" / "project.cdm"


def test_a_command_that_saves_keeps_the_earlier_file_and_never_changes_a_backup(project, tmp_path):
    before = project.read_bytes()
    ok("add", project, late := answers(tmp_path / "late.csv", [5]))
    (backup,) = backups(project)
    assert backup.path.read_bytes() == before
    assert "is a backup" in refused(tmp_path, "add", backup.path, late)


def test_a_backup_that_cannot_be_made_does_not_stop_the_save(project, tmp_path):
    project.with_name("project backups").write_text("mine")
    ok("add", project, answers(tmp_path / "late.csv", [5]))
    assert len(open_project(project).responses.students) == 4


def test_a_few_backups_span_the_year_however_often_it_is_saved(tmp_path):
    project, start = tmp_path / "Year 5.cdm", datetime.datetime(2026, 9, 1, 9)
    (tmp_path / "Year 5 backups").mkdir()
    (mine := tmp_path / "Year 5 backups" / "Year 5 before the merge.cdm").write_text("mine")
    days = [*range(0, 280, 7), 280, 281, 282]
    times = [start + datetime.timedelta(days=day) for day in days]
    times += [times[-1] + datetime.timedelta(minutes=minute) for minute in range(1, 20)]
    for when in times:
        project.write_text(str(when))
        os.utime(project, (when.timestamp(),) * 2)
        back_up(project)
    kept = backups(project)
    assert all(each.path.read_text() == str(each.saved) for each in kept)
    assert [each.saved for each in kept[:3]] == times[:-4:-1]
    assert [f"{each.saved:%m-%d %H:%M}" for each in kept[3:]] == [
        f"{day} 09:00"
        for day in ("06-10", "06-09", "06-08", "06-01", "05-25", "04-06", "01-05", "10-06", "09-01")
    ]
    assert mine.exists()
