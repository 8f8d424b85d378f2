import weakref
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QDateEdit, QLineEdit

from cdm_desktop.gui.shell import document as documents


def actions(user):
    return {action.text().replace("&", ""): action for action in user.window.findChildren(QAction)}


def test_undo_and_redo_name_the_edit_and_go_to_its_step(on_canvas):
    user = on_canvas
    user.draw_arrow("Mixed numbers", "Word problems")
    name = user.window.document.history.undoText()
    user.shortcut(Qt.Key.Key_R)
    for command, step in (
        ("Undo Diagnose", user.window.results),
        (f"Undo {name}", user.window.prerequisites),
        (f"Redo {name}", user.window.prerequisites),
    ):
        user.visit("Reports")
        actions(user)[command].trigger()
        assert step.isVisible()


def test_the_title_and_date_can_be_changed_and_undone(on_canvas, qtbot):
    user, before = on_canvas, on_canvas.test
    user.press("Title and date…")
    dialog = QApplication.activeModalWidget()
    qtbot.keyClicks(dialog.findChild(QLineEdit), "<b>Spring</b>")
    qtbot.keyClick(
        dialog.findChild(QDateEdit), Qt.Key.Key_Up if before.assessment.date.day == 1 else Qt.Key.Key_Down
    )
    qtbot.keyClick(dialog, Qt.Key.Key_Return)
    assert user.window.card.title.text() == user.test.assessment.title == "<b>Spring</b>"
    assert abs(user.test.assessment.date - before.assessment.date).days == 1
    actions(user)["Undo Change the title and date"].trigger()
    assert user.test is before
    assert not user.window.isWindowModified()


def test_the_oldest_large_edits_are_let_go_and_the_rest_still_undo(on_canvas, monkeypatch):
    document, copies = on_canvas.window.document, []
    responses = document.test.assessment.responses
    monkeypatch.setattr(documents, "MOST_BYTES", 3.5 * responses.scores.nbytes)
    for number in range(10):
        copy = replace(responses, scores=responses.scores.copy())
        copies.append(weakref.ref(copy.scores))
        document.edit("Replace", document.test.changed(responses=copy, title=str(number)))
    assert copies[0]() is None
    titles = []
    while document.history.canUndo():
        document.history.undo()
        titles.append(document.test.assessment.title)
    assert titles == ["8", "7", "6"]
    document.history.setIndex(3)
    assert document.test.assessment.title == "9"


def test_a_tests_subject_goes_to_its_skills_which_have_their_own_subject_and_unit(on_canvas, qtbot):
    user = on_canvas
    user.press("Title and date…")
    qtbot.keyClicks(QApplication.activeModalWidget().subject, "Maths")
    user.press("OK")
    assert user.test.assessment.subject == "Maths" and "Maths" in user.window.card.date.text()

    user.visit("Skills")
    panel = user.window.skills.editor.skill
    qtbot.keyClicks(panel.subject, " skills")
    qtbot.keyClicks(panel.unit, "Unit 3 ")
    assert [(each.subject, each.unit) for each in user.test.skills[:2]] == [
        ("Maths skills", "Unit 3"),
        ("Maths", ""),
    ]
    actions(user)["Undo Change the skill's unit"].trigger()
    assert (panel.subject.text(), panel.unit.text()) == ("Maths skills", "")
