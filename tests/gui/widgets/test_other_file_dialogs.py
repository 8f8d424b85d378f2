import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from cdm_desktop.domain.students.enrolment import class_list_of
from cdm_desktop.gui.skills.pairing_dialog import PairingDialog
from cdm_desktop.gui.students.class_list_dialog import ClassListDialog


@pytest.fixture
def on_skills(user, file):
    user.drop(file("answers.csv", "ID,Name,Q1,Q2\n1,Ana Roy,1,0\n3,Bo Li,0,1\n"))
    user.visit("Skills")
    return user


def test_every_fault_of_a_qmatrix_is_listed_with_its_cell(on_skills, file):
    on_skills.drop(file("q.csv", "Item,A,B\nQ1,1,l\nQ2,0,0\n"))
    faults = on_skills.window.skills.faults.messages.list
    assert faults.isVisible()
    assert [faults.item(at).text()[:14] for at in range(faults.count())] == [
        "q.csv, cell C2",
        "q.csv, cell A3",
    ]


def test_questions_whose_names_differ_are_paired_by_hand(on_skills, file):
    user = on_skills
    user.drop(file("q.csv", "Item,Skill\nhalves,A\nthirds,B\n"))
    dialog = user.window.findChild(PairingDialog)
    user.press("Use these pairs")
    assert user.test.qmatrix is None
    user.qtbot.keyClicks(dialog.choice, "t")
    user.press("Pair the rest in order")
    user.press("Use these pairs")
    assert user.read(user.window.skills.table) == {"A": ["", "✓"], "B": ["✓", ""]}


def test_another_tests_files_can_replace_both_starting_with_the_qmatrix(on_skills, file):
    user = on_skills
    user.drop(file("q.csv", "Item,Skill\nQ1,A\nQ2,B\n"))
    user.drop(file("next.csv", "Item,Skill\nE1,C\nE2,C\nE3,A\n"))
    user.press("It is a new test: clear the responses")
    user.visit("Responses")
    user.drop(file("more.csv", "ID,E1,E2,E3\n1,1,0,1\n2,0,0,1\n"))
    assert user.test.inputs()[1].questions == ("E1", "E2", "E3")


def test_a_conflict_with_the_class_list_is_settled_by_choosing_two_rows(on_skills, file):
    user = on_skills
    user.visit("Responses")
    user.press("Class list…")
    user.press("Open class list…", choosing=file("list.csv", "ID,Name\n1,Ana Roy\n2,Bo Li\n3,Cy Fox\n"))
    dialog = user.window.findChild(ClassListDialog)
    user.settle()
    assert user.read(dialog.panel.papers)["Note"] == ["In conflict"]
    assert user.read(dialog.panel.others)["Name"] == ["Bo Li", "Cy Fox"]
    user.click_row(dialog.panel.papers, 0)
    user.click_row(dialog.panel.others, 0)
    user.press("This is that child")
    user.settle()
    assert user.test.responses.students.ids == ("1", "2", "3")
    assert user.read(dialog.panel.others)["Name"] == ["Cy Fox"]


def test_the_empty_step_saves_a_template_that_holds_the_tests_questions(on_skills, tmp_path):
    on_skills.press("Save a blank template…", choosing=tmp_path / "blank.xlsx")
    on_skills.drop(tmp_path / "blank.xlsx")
    line = on_skills.window.skills.faults.messages.list.item(0).text()
    assert '"Q1" has no skill' in line and "The same goes for 1 more cell: A3" in line


def type_over(user, faults, text):
    user.click_row(faults.messages.list, 0)
    user.qtbot.keyClick(faults.sheet, Qt.Key.Key_F2)
    editor = faults.sheet.findChildren(QLineEdit)[-1]
    user.qtbot.keyClicks(editor, text)
    user.qtbot.keyClick(editor, Qt.Key.Key_Return)
    user.wait()


def test_faults_in_the_other_files_are_put_right_in_place(on_skills, file):
    user = on_skills
    user.drop(file("q.csv", "Item,A,B\nQ1,l,1\nQ2,1,o\n"))
    type_over(user, user.window.skills.faults, "0")
    assert user.test.qmatrix is None
    type_over(user, user.window.skills.faults, "1")
    assert user.test.qmatrix.needs.tolist() == [[0, 1], [1, 1]]
    assert not user.window.skills.faults.isVisible()

    user.visit("Prerequisites")
    user.drop(file("arrows.csv", "from,to\nA,Bee\n"))
    type_over(user, user.window.prerequisites.faults, "B")
    assert user.test.prerequisites.arrows == (("A", "B"),)

    user.visit("Responses")
    user.press("Class list…")
    user.press("Open class list…", choosing=file("list.csv", "ID,Name\n3,Ana Roy\n3,Bo Li\n"))
    type_over(user, user.window.findChild(ClassListDialog).faults, "1")
    assert class_list_of(user.test).roster.students.ids == ("1", "3")
