"""A project of 0.1.0 whose scattered blanks were not given, and the file that it was read from."""

import shutil

import numpy as np
import pytest
from click.testing import CliRunner
from PySide6.QtCore import Qt

from cdm_desktop.cli import cdm
from cdm_desktop.domain.edits.blank_edits import recount_blanks
from cdm_desktop.domain.edits.student_edits import correct_points
from cdm_desktop.importing.responses.reader import read_responses
from cdm_desktop.jobs.files import open_project
from cdm_desktop.reports.notices import sentences_of
from tests.saved_projects import SAMPLES

TOLD = "blanks out of this test"


@pytest.fixture
def old(tmp_path):
    return shutil.copy(SAMPLES / "version-1-blanks.cdm", tmp_path / "old.cdm")


def test_the_blanks_stay_as_read_until_the_user_takes_the_offer_which_can_be_undone(user, old):
    user.drop(old)
    user.qtbot.waitUntil((strip := user.window.outdated_blanks).isVisible)
    today, was = read_responses([SAMPLES / "version-1-blanks.csv"]), user.test.responses
    assert f"{(np.isnan(was.scores) & (today.scores == 0)).sum()} {TOLD}" in strip.text.text()
    assert user.test.diagnosed
    user.press("Count those blanks as wrong")
    assert user.test.stale and strip.isHidden()
    np.testing.assert_array_equal(user.test.responses.scores, today.scores)
    np.testing.assert_array_equal(user.test.responses.gaps, today.gaps)
    user.shortcut(Qt.Key.Key_Z)
    user.qtbot.waitUntil(strip.isVisible)
    assert user.test.diagnosed


def test_blanks_that_the_user_keeps_change_no_result_and_are_not_asked_about_again(user, old, tmp_path):
    user.drop(old)
    user.qtbot.waitUntil(user.window.outdated_blanks.isVisible)
    user.press("Keep them as not given")
    assert user.test.diagnosed and user.window.outdated_blanks.isHidden()
    user.window.document.path = None
    user.shortcut(Qt.Key.Key_S, choosing=tmp_path / "kept.cdm")
    assert TOLD not in " ".join(sentences_of(open_project(tmp_path / "kept.cdm")))


def test_a_score_typed_into_a_blank_outlasts_the_change(old):
    test = open_project(old)
    test = correct_points(test, test.assessment.enrolment.key(0), "Q2", 1)
    assert recount_blanks(test).responses.scores[0, :4].tolist() == [1, 1, 1, 0]


def test_the_commands_tell_of_the_blanks_also_after_late_students(old, tmp_path, file):
    late = file("late.csv", f"Student ID,{','.join(f'Q{n + 1}' for n in range(12))}\n200,{'1,' * 10},0\n")
    assert CliRunner().invoke(cdm, ["add", str(old), str(late)]).exit_code == 0
    assert open_project(old).responses.scores[-1, -2] == 0
    assert TOLD in CliRunner().invoke(cdm, ["export", str(old), "--out", str(tmp_path / "out")]).stdout


@pytest.mark.parametrize("name", ["year", "forms", "no-list", "many-skills"])
def test_a_project_with_no_such_blanks_is_not_asked(name):
    test = open_project(SAMPLES / f"version-1-{name}.cdm")
    assert not any(TOLD in line for key in test.project.assessments for line in sentences_of(test.at(key)))
