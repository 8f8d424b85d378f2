import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QMessageBox

from cdm_desktop.gui.students.class_list_dialog import ClassListDialog
from cdm_desktop.jobs.files import open_project
from tests.gui.widgets.test_other_file_dialogs import type_over

ANSWERS = "ID,Name,Q1,Q2\n1,Ana Roy,1,0\n3,Bo Li,0,1\n"
FAULTY = {
    "Responses": "ID,Name,Q1,Q2\n1,Ana Roy,l,o\n3,Bo Li,0,1\n",
    "Skills": "Item,A,B\nQ1,l,1\nQ2,1,o\n",
    "Prerequisites": "from,to\nA,Bee\nAy,B\n",
}


@pytest.fixture
def saved(user, file, tmp_path):
    user.drop(file("answers.csv", ANSWERS))
    user.visit("Skills")
    user.drop(file("q.csv", "Item,A,B\nQ1,1,0\nQ2,0,1\n"))
    user.shortcut(Qt.Key.Key_S, choosing=tmp_path / "test.cdm")
    return user


@pytest.fixture
def asked(monkeypatch):
    """The questions that the window asks. Each is answered with Cancel."""
    questions = []
    monkeypatch.setattr(
        QMessageBox, "exec", lambda box: questions.append(box.text()) or QMessageBox.StandardButton.Cancel
    )
    return questions


def begin_typing(user, sheet, text):
    sheet.setFocus()
    user.qtbot.keyClick(sheet, Qt.Key.Key_F2)
    user.qtbot.keyClicks(editor := sheet.findChildren(QLineEdit)[-1], text)
    return editor


def correct_one_cell(user, file, step, *, entered=True):
    """Open a faulty file in a step, and return the sheet with one of its two faults typed over."""
    user.visit(step)
    if step == "Responses":
        user.press("Replace responses…", choosing=file("faulty.csv", FAULTY[step]))
    else:
        user.drop(file("faulty.csv", FAULTY[step]))
    owner = getattr(user.window, step.lower())
    sheet = owner.editor.sheet if step == "Responses" else owner.faults.sheet
    editor = begin_typing(user, sheet, "B" if step == "Prerequisites" else "1")
    if entered:
        user.qtbot.keyClick(editor, Qt.Key.Key_Return)
        user.wait()
    return sheet


@pytest.mark.parametrize("step", FAULTY)
def test_everything_that_would_drop_corrections_asks_first(saved, file, asked, step, tmp_path):
    user, window = saved, saved.window
    sheet = correct_one_cell(user, file, step)
    typed, project = user.read(sheet), window.document.project
    for drop_them in (
        window.close,
        lambda: user.shortcut(Qt.Key.Key_N),
        lambda: user.drop(tmp_path / "test.cdm"),
        lambda: user.drop(tmp_path / "faulty.csv"),
    ):
        drop_them()
        user.wait()
        assert "Discard your corrections to" in asked.pop()
        assert sheet.isVisible() and user.read(sheet) == typed and window.document.project is project


@pytest.mark.parametrize("step", FAULTY)
def test_a_cell_still_being_typed_in_counts_and_discard_closes_the_window(saved, file, step):
    correct_one_cell(saved, file, step, entered=False)
    saved.will_answer("Cancel")
    saved.window.close()
    saved.wait()
    assert saved.window.isVisible()
    saved.will_answer("Discard")
    saved.window.close()
    saved.qtbot.waitUntil(saved.window.isHidden)


def test_corrections_that_are_in_the_project_bring_no_question_of_their_own(saved, file, asked):
    correct_one_cell(saved, file, "Skills")
    type_over(saved, saved.window.skills.faults, "1")
    saved.shortcut(Qt.Key.Key_S)
    saved.window.close()
    assert (asked, saved.window.isVisible()) == ([], False)


def test_corrections_to_a_class_list_outlast_closing_its_dialog_by_mistake(saved, file, asked):
    saved.visit("Responses")
    saved.press("Class list…")
    saved.press("Open class list…", choosing=file("list.csv", "ID,Name\n3,Ana\n3,Bo\n4,Cy\n4,Di\n"))
    dialog = saved.window.findChild(ClassListDialog)
    type_over(saved, dialog.faults, "1")
    saved.press("Close")
    saved.qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    dialog.close()
    assert asked == ['What you typed is not in the project yet. Discard your corrections to "list.csv"?'] * 3
    assert dialog.faults.sheet.isVisible()
    saved.press("Discard")
    saved.press("Close")
    assert (len(asked), QApplication.activeModalWidget()) == (3, None)


def test_corrections_stay_when_the_questions_do_not_pair(saved, file):
    saved.drop(file("other.csv", "Item,A,B\nhalves,l,1\nthirds,1,0\n"))
    faults = saved.window.skills.faults
    type_over(saved, faults, "0")
    saved.press("Cancel")
    assert faults.sheet.isVisible() and faults.sheet.model().index(1, 1).data() == "0"
    editor = begin_typing(saved, faults.sheet, "1")
    saved.qtbot.keyClick(editor, Qt.Key.Key_Return)
    saved.wait()
    saved.press("Pair the rest in order")
    saved.press("Use these pairs")
    assert saved.test.qmatrix.needs.tolist() == [[1, 1], [1, 0]]
    assert not faults.isVisible() and not saved.window.services.typing.holding


def test_redo_brings_back_the_corrections_that_an_undo_put_out_of_sight(user, file):
    user.drop(file("answers.csv", ANSWERS))
    typed = user.read(sheet := correct_one_cell(user, file, "Responses"))
    user.window.document.history.undo()
    assert not sheet.isVisible() and user.window.files.at_risk
    user.window.document.history.redo()
    assert sheet.isVisible() and user.read(sheet) == typed


def test_a_skill_that_was_typed_but_not_added_is_asked_about(saved, asked):
    saved.qtbot.keyClicks(saved.window.skills.editor.new_skill, "Halving")
    saved.window.close()
    assert asked == ['What you typed is not in the project yet. Discard the new skill "Halving"?']


def test_saving_takes_an_arrow_that_is_still_being_typed(saved, tmp_path):
    saved.visit("Prerequisites")
    editor = saved.window.prerequisites.editor
    editor.tabs.setCurrentIndex(1)
    table = editor.table
    table.model().setData(table.model().index(0, 0), "A")
    table.setCurrentIndex(table.model().index(0, 1))
    table.setFocus()
    saved.qtbot.keyClick(table, Qt.Key.Key_F2)
    saved.qtbot.keyClicks(table.findChild(QComboBox), "B")
    saved.shortcut(Qt.Key.Key_S)
    assert open_project(tmp_path / "test.cdm").prerequisites.arrows == (("A", "B"),)
