import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.notices import Remedy
from cdm_desktop.gui.shell.remedies import ON_THE_TABLE
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.jobs.borrow import export_model
from cdm_desktop.jobs.diagnose import diagnose
from cdm_desktop.jobs.load import sample_project
from cdm_desktop.jobs.workers import Workers
from tests.blank_sheets import UNCLEAR_BLANKS
from tests.gui.responses.test_import_step import Importing

LETTERS = "ID,Q1,Q2\nKEY,A,B\n1,A,\n2,B,B\n3,A,B\n"
NOT_GIVEN, WRONG = "Count blanks as not given", "Count blanks as wrong"


@pytest.fixture
def at(user, tmp_path):
    return Importing(user, tmp_path)


def press(user, text, **options):
    user.settle()
    user.press(text, **options)
    user.settle()


def test_every_remedy_has_a_control_that_names_no_option(user):
    # The table's controls, and the dialog of sheets, have tests of their own.
    for remedy in set(Remedy) - ON_THE_TABLE - {Remedy.QMATRIX_SHEET}:
        offers = user.window.services.remedies.offers([remedy], Choices(), print)
        assert offers and not any("--" in words for words in offers)


def test_a_notices_button_reads_the_blanks_the_other_way_until_the_file_is_closed(at, launch, tmp_path):
    at.drop(LETTERS)
    assert "1 blank answer counted as wrong" in at.notices
    press(at.user, NOT_GIVEN)
    assert at.user.read(at.step.table)["Q2"][0] == "–"
    press(at.user, WRONG)
    assert at.responses.scores[0, 1] == 0

    at.user.shortcut(Qt.Key.Key_S, choosing=tmp_path / "saved.cdm")
    later = Importing(launch(), tmp_path)
    later.user.drop(tmp_path / "saved.cdm")
    assert "counted as wrong" in later.notices and NOT_GIVEN not in later.user.buttons()
    later.drop("ID,Q1,Q2\nKEY,A,B\n4,A,A\n", "more.csv")
    later.answer("more students")
    assert "counted as wrong" in later.notices and NOT_GIVEN not in later.user.buttons()


def test_a_notice_of_retakes_offers_the_other_attempts(at):
    at.drop("ID,Date,Q1,Q2\n7,2026-03-01,0,0\n7,2026-03-20,1,1\n8,2026-03-01,1,0\n")
    press(at.user, "Count the last attempt")
    assert at.responses.scores[0].tolist() == [1, 1]
    assert {text for text in at.user.buttons() if "attempt" in text} == {
        "Count the first attempt",
        "Count the best attempt",
    }


def test_a_fault_offers_its_remedies(at, file):
    at.drop("ID,Q1,Q2\n1,A,B\n2,B,B\n")
    assert at.responses is None
    press(at.user, "Open a key…", choosing=file("key.csv", "Question,Key\nQ1,A\nQ2,B\n"))
    assert at.responses.scores.tolist() == [[1, 1], [0, 1]]


def test_the_window_asks_about_blanks_that_are_neither_scattered_nor_a_design(at):
    at.drop(UNCLEAR_BLANKS + "\n")
    assert at.responses is None
    at.answer("not given")
    assert np.isnan(at.responses.scores[:, 1]).sum() == 20


def test_answers_that_a_model_cannot_read_offer_the_remedy_above_the_page(user, file, tmp_path, monkeypatch):
    fitted = diagnose(sample_project(), Workers(1))
    export_model(fitted, tmp_path / "a.cdmmodel")
    names = fitted.question_names
    rows = [f"{at},{'1,0,' * (len(names) // 2 - 1)}1,{'1' * (at % 2)}" for at in range(1, 41)]
    unclear = file("unclear.csv", "\n".join([f"ID,{','.join(names)}", *rows, ""]))
    user.press("New project")
    user.choose(tmp_path / "a.cdmmodel")
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(unclear)], ""))
    user.qtbot.mouseClick(user.buttons()["Score with a model…"], Qt.MouseButton.LeftButton)
    user.wait()
    assert "empty cells" in user.message and "--" not in user.message
    user.press(WRONG)
    assert user.test.diagnosed and user.test.responses.scores[1, -1] == 0


def test_a_refusal_over_wrong_keys_leads_to_the_findings(user):
    def refuse(task):
        raise InputError("The key to Q1 is probably wrong.", [Remedy.ACCEPT_KEYS])

    user.window.document.replace(diagnose(sample_project(), Workers(1)))
    user.visit("Reports")
    user.window.runner.start(Job("Writing the reports", refuse, print))
    user.wait()
    user.press("Review the findings")
    user.qtbot.waitUntil(user.window.results.quality.findings.isVisible, timeout=20_000)
