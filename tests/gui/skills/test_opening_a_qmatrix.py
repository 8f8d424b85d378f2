import pytest
from openpyxl import Workbook
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QInputDialog, QListView

from cdm_desktop.domain.edits.question_edits import leave_out
from cdm_desktop.gui.skills.pairing_dialog import PairingDialog
from cdm_desktop.jobs.diagnose import diagnose
from cdm_desktop.jobs.files import save_project
from cdm_desktop.jobs.workers import Workers
from tests.gui.responses.test_import_step import CLEAN, TYPOS, Importing

QMATRIX = "Question,Adding,Halving\nQ1,1,0\nQ2,1,0\nQ3,0,1\nQ4,0,1\n"
WORDED = "Question,Adding,Halving\nadd,1,0\ntake,1,0\nhalf,0,1\nthird,0,1\n"
WITH_BONUS = "ID,bonus,add,take,half,third\n01,1,1,0,1,1\n02,0,0,1,0,1\n03,1,1,1,0,0\n"


@pytest.fixture
def at(user, tmp_path):
    return Importing(user, tmp_path)


def open_qmatrix(at, text=QMATRIX):
    at.user.visit("Skills")
    at.drop(text, "skills.csv")


def test_open_responses_are_read_again_with_a_pasted_qmatrix_as_one_edit(at):
    at.drop(WITH_BONUS)
    at.user.visit("Skills")
    QApplication.clipboard().setText(WORDED.replace(",", "\t"))
    at.user.shortcut(Qt.Key.Key_V)
    assert at.responses.question_names == ("add", "take", "half", "third")
    at.user.visit("Responses")
    assert at.captions[1] == "Left out" and '"bonus"' in at.notices
    at.user.shortcut(Qt.Key.Key_Z)
    assert at.user.test.qmatrix is None and at.responses.question_names[0] == "bonus"


def test_ticks_for_the_first_few_questions_can_still_be_pasted(at):
    at.drop(CLEAN)
    at.user.visit("Skills")
    QApplication.clipboard().setText("Question\tAdding\nQ1\t1\nQ2\t1\nQ3\t1\n")
    at.user.shortcut(Qt.Key.Key_V)
    assert at.user.test.ticks.needs.tolist() == [[1], [1], [1], [0]]


def test_the_projects_qmatrix_says_which_columns_are_questions_unless_it_is_a_new_test(at):
    at.user.press("New project")
    open_qmatrix(at, WORDED)
    at.user.visit("Responses")
    at.drop(WITH_BONUS)
    assert at.responses.question_names == ("add", "take", "half", "third")
    at.drop(WITH_BONUS.replace("\n0", "\n1"), "next.csv")
    at.answer("new test")
    assert at.responses.question_names[0] == "bonus"


def test_waiting_responses_are_paired_by_hand_without_an_extra_column(at):
    at.user.press("New project")
    open_qmatrix(at, "Question,Adding\nmore,1\nless,1\nhalving,1\nthirds,1\n")
    at.user.visit("Responses")
    at.drop(WITH_BONUS)
    at.answer("by hand")
    at.pick(at.user.window.findChild(PairingDialog).choice, "No question")
    at.user.press("Pair the rest in order")
    at.user.press("Use these pairs")
    assert at.user.test.inputs()[0].question_names == ("add", "take", "half", "third")
    at.user.click_row(at.sheet, 1)
    at.type("07")
    assert at.user.test.inputs()[0].students.ids[0] == "07"


def test_the_users_corrections_outlast_the_qmatrix_and_one_undo_takes_it_back(at):
    at.drop(TYPOS)
    for address, text in (("D2", "0"), ("C4", "1")):
        at.click_fault(address)
        at.type(text)
    before = at.user.test
    open_qmatrix(at)
    assert at.responses.scores[:, :2].tolist() == [[1, 0], [0, 1], [1, 1]]
    assert at.user.steps_done()[:2] == [True, True]
    at.user.visit("Responses")
    assert "What you typed here counts" in at.notices
    at.user.shortcut(Qt.Key.Key_Z)
    assert at.user.test.project is before.project


def test_opening_the_same_qmatrix_again_keeps_the_results_and_the_changes_of_marking(at):
    at.drop(CLEAN)
    open_qmatrix(at)
    at.user.window.document.edit("Diagnose", diagnose(leave_out(at.user.test, ["Q2"]), Workers(1)))
    open_qmatrix(at, QMATRIX.replace("\nQ", "\n"))
    assert at.user.test.diagnosed and at.user.test.qmatrix.questions == ("Q1", "Q3", "Q4")


def test_responses_that_wait_for_the_right_qmatrix_go_in_with_it(at):
    at.user.press("New project")
    open_qmatrix(at, QMATRIX.replace("\nQ", "\nB1"))
    at.user.visit("Responses")
    at.drop(CLEAN)
    assert at.responses is None
    open_qmatrix(at)
    assert at.user.test.inputs()[0].question_names == ("Q1", "Q2", "Q3", "Q4")
    at.user.shortcut(Qt.Key.Key_Z)
    assert at.user.test.question_names[0] == "B11" and at.step.importer.waiting.unpaired
    at.history.redo()
    assert at.step.importer.waiting is None and at.step.importer.draft


def test_responses_that_are_still_held_up_are_shown_once_the_qmatrix_is_in(at):
    at.drop(TYPOS)
    open_qmatrix(at)
    assert at.user.test.skill_names == ("Adding", "Halving")
    assert at.step.isVisible() and at.marked == [(1, 3), (3, 2)]


def test_in_a_reopened_project_an_extra_column_is_left_out_while_pairing(at, launch, tmp_path):
    at.drop(WITH_BONUS)
    save_project(at.user.test, tmp_path / "a.cdm")
    at = Importing(launch(), tmp_path)
    at.user.drop(tmp_path / "a.cdm")
    open_qmatrix(at, WORDED)
    at.user.press("Leave out the rest")
    pairs = at.user.read(at.user.window.findChild(PairingDialog).table)
    assert pairs["In the Q-matrix"] == ["Left out", "add", "take", "half", "third"]
    at.user.press("Use these pairs")
    assert at.user.test.inputs()[0].question_names == ("add", "take", "half", "third")


@pytest.mark.parametrize("responses_first", [True, False])
def test_the_window_asks_which_of_several_sheets_is_the_qmatrix(at, tmp_path, responses_first):
    book = Workbook()
    book.remove(book.active)
    for name, text in ("Autumn", QMATRIX), ("Spring", QMATRIX.replace("Adding", "Sharing")):
        sheet = book.create_sheet(name)
        for line in text.splitlines():
            sheet.append(line.split(","))
    book.save(tmp_path / "skills.xlsx")
    at.drop(CLEAN) if responses_first else at.user.press("New project")
    at.user.visit("Skills")
    at.user.drop(tmp_path / "skills.xlsx")
    at.user.click_row(at.user.window.findChild(QInputDialog).findChild(QListView), 1)
    at.user.press("Use this sheet")
    assert at.user.test.skill_names == ("Sharing", "Halving")
