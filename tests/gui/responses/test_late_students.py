import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QFileDialog

from cdm_desktop.analysis.states import verdicts
from cdm_desktop.gui.results.refit_dialog import KEEP, USE
from tests.gui.responses.test_import_step import Importing
from tests.lettered_test import QUESTIONS, diagnosed, letters, twins, write


@pytest.fixture
def sent(user, tmp_path):
    user.window.document.replace(diagnosed(tmp_path).changed(frozen=True))
    user.wait_for_results()
    return user


def mastery(user):
    return user.test.current_diagnosis().mastery


def test_late_students_are_added_and_a_new_fit_waits_for_consent(sent, tmp_path):
    before, earlier = sent.test, mastery(sent)
    late = twins(60)
    late.loc[1:, QUESTIONS[:12:2]] = "B"
    sent.press("Add late students…", choosing=write(tmp_path / "late.csv", late))
    assert_allclose(mastery(sent)[:81], np.vstack([earlier, earlier[:1]]), atol=1e-6)

    added = sent.test
    sent.shortcut(Qt.Key.Key_R)
    shown = sent.read(QApplication.activeModalWidget().table)
    sent.press(KEEP)
    assert sent.test is added
    sent.shortcut(Qt.Key.Key_R)
    sent.press(USE)
    rows, skills = np.nonzero(verdicts(added).states != verdicts(sent.test).states)
    assert len(rows) and shown["Student"] == [added.responses.students.ids[row] for row in rows]
    assert shown["Skill"] == [added.skill_names[skill] for skill in skills]
    sent.shortcut(Qt.Key.Key_Z)
    sent.shortcut(Qt.Key.Key_Z)
    assert sent.test is before


def test_a_file_dropped_after_pages_went_home_is_offered_as_late_students(sent, tmp_path):
    before = sent.test
    sent.will_answer("Yes")
    sent.drop(write(tmp_path / "other.csv", twins(2), Q5="C"))
    assert sent.test is before
    assert 'key differs for "Q5"' in sent.window.responses.importer.waiting.faults[0].message
    sent.will_answer("Yes")
    sent.drop(write(tmp_path / "late.csv", twins(2), keyed=False))
    assert_allclose(mastery(sent)[80:], mastery(sent)[:2], atol=1e-6)


def test_an_exported_model_scores_a_class_in_a_new_project(sent, launch, tmp_path, monkeypatch):
    sent.choose(model := tmp_path / "district.cdmmodel")
    next(a for a in sent.window.findChildren(QAction) if a.text() == "Export the model…").trigger()
    sent.wait()
    school = launch()
    school.window.files.new()
    school.choose(model)
    answers = write(tmp_path / "class.csv", twins(5))
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(answers)], ""))
    school.buttons()["Score with a model…"].click()
    school.wait()
    assert_allclose(mastery(school), mastery(sent)[:5], atol=1e-6)
    school.visit("Results")
    assert "Model: district.cdmmodel" in school.window.results.summary.text()


def test_a_corrected_file_after_pages_went_home_moves_only_that_child(sent, tmp_path):
    earlier, corrected = mastery(sent), letters()
    corrected.loc[0, QUESTIONS] = corrected.loc[1, QUESTIONS]
    sent.visit("Responses")
    sent.press("Replace responses…", choosing=write(tmp_path / "first.csv", corrected))
    assert_allclose(mastery(sent), np.vstack([earlier[1:2], earlier[1:]]), atol=1e-6)


def test_a_late_students_cell_can_be_typed_over_and_moves_only_that_child(sent, tmp_path):
    earlier, late = mastery(sent), twins(2)
    sent.press("Add late students…", choosing=write(tmp_path / "late.csv", late))
    at, keys = Importing(sent, tmp_path), sent.test.assessment.paper_keys.tolist()
    at.sheet.go_to(3, list(late.columns).index("Q1"))
    at.type("C")
    assert sent.test.responses.answer(81, "Q1") == "C" and sent.test.assessment.paper_keys.tolist() == keys
    assert_allclose(mastery(sent)[:81], np.vstack([earlier, earlier[:1]]), atol=1e-6)
