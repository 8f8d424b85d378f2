import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from cdm_desktop.domain.assessments.adjustments import Absence
from cdm_desktop.domain.edits.student_edits import set_status
from cdm_desktop.domain.students.enrolment import withheld
from cdm_desktop.gui.shell.remedies import MATCH, USE_LIST, USE_SHEET
from cdm_desktop.gui.students.class_question import ClassDialog
from tests.gui.assessments.test_retests import choose, diagnose
from tests.views import key_of, nth

LIST = (
    "Student ID,Name,Class\n100,Maria Garcia,5A\n101,Ben Okafor,5A\n102,Carla Diaz,5A\n"
    "107,Maria Garcia Lopez,5B\n108,Ida Berg,5B\n"
)
PAPERS = (
    "Student ID,Name,Class,Q1,Q2,Q3\n100,Maria Garcia,5A,1,0,1\n101,Ben Okafor,5A,0,1,1\n"
    "102,Carla Diaz,5A,1,1,1\n108,Ida Berg,5B,0,0,1\n"
)
MISBUBBLED, MOVED = PAPERS.replace("100,", "107,"), PAPERS.replace("Diaz,5A", "Diaz,5B")


def with_list(user, file, papers, listed=LIST):
    user.drop(file("papers.csv", papers))
    user.settle()
    if isinstance(QApplication.activeModalWidget(), ClassDialog):  # about the list that is to be replaced
        press(user, "Not now")
    user.press("Class list…")
    user.press("Open class list…", choosing=file("list.csv", listed))
    user.settle()
    return QApplication.activeModalWidget()


def press(user, text):
    user.press(text)
    user.settle()
    return QApplication.activeModalWidget()


def column(user, name):
    return getattr(user.test.responses.students, name)


def test_a_misbubbled_id_is_settled_from_its_notice_and_can_be_taken_back(user, file):
    with_list(user, file, MISBUBBLED)
    press(user, "Close")
    warnings = user.window.responses.panel.warnings
    assert "Maria Garcia Lopez" in warnings.sentences[0] and withheld(user.test)[0]
    assert warnings.y() < user.window.responses.panel.notices.y()

    panel = press(user, MATCH).panel
    assert user.read(panel.papers) == {
        "Student": ["107"],
        "Name": ["Maria Garcia"],
        "Class": ["5A"],
        "Note": ["In conflict"],
    }
    others = user.read(panel.others)
    assert (others["Student"], others["Class"]) == (["100", "107"], ["5A", "5B"])
    assert "This is that child" not in user.buttons()
    user.click_row(panel.others, 0)
    press(user, "This is that child")
    assert column(user, "ids")[0] == "100" and not withheld(user.test).any() and not warnings.isVisible()
    assert user.read(panel.papers)["Note"] == ["Settled as 100 Maria Garcia (5A)"]

    press(user, "Take back")
    assert withheld(user.test)[0]
    press(user, "A different child")
    assert not withheld(user.test).any() and len(column(user, "ids")) == 6
    press(user, "Take back all")
    assert withheld(user.test)[0]


def test_a_paper_that_is_not_on_the_list_is_paired_with_a_child_found_by_name(user, file):
    with_list(user, file, PAPERS.replace("101,Ben Okafor", "999,Benny"))
    press(user, "Close")
    panel = press(user, "Open the class list…").panel
    assert user.read(panel.papers)["Note"] == ["Not on the class list"]
    user.qtbot.keyClicks(panel.search, "okafor")
    assert user.read(panel.others)["Student"] == ["101"]
    user.click_row(panel.others, 0)
    press(user, "This is that child")
    assert column(user, "names")[1] == "Ben Okafor"


def test_two_papers_cannot_be_made_one_childs(user, file):
    panel = with_list(user, file, MISBUBBLED + "888,Maria Garcia Lopez,5B,0,0,0\n").panel
    user.click_row(panel.papers, 1)
    user.click_row(panel.others, user.read(panel.others)["Student"].index("107"))
    press(user, "This is that child")
    before = user.test
    user.click_row(panel.others, user.read(panel.others)["Note"].index("Has a paper too"))
    press(user, "This is that child")
    assert user.test is before and panel.fault.isVisible()


def test_with_no_class_list_a_retests_paper_is_given_its_history(user, file):
    user.drop(file("papers.csv", PAPERS))
    choose(user, "Add a retest").accept()
    user.drop(file("again.csv", PAPERS.replace("101,Ben Okafor", "999,Benny")))
    panel = choose(user, "Match students").panel
    assert user.read(panel.papers)["Note"] == ["No earlier test"]
    user.click_row(panel.others, 0)
    press(user, "This is that child")
    assert user.test.assessment.paper_keys.tolist() == nth(user.test, 0).assessment.paper_keys.tolist()


def test_a_settlement_that_changes_what_counts_moves_nobody_elses_result(user, file):
    with_list(user, file, PAPERS.replace("101,Ben Okafor", "999,Benny"))
    press(user, "Close")
    user.visit("Skills")
    user.drop(file("q.csv", "Item,Skill\nQ1,A\nQ2,A\nQ3,A\n"))
    absent = key_of(user.test, column(user, "ids").index("101"))
    user.window.document.edit("Exempt", set_status(user.test, absent, Absence.EXEMPT))
    diagnose(user)
    before = user.test.current_diagnosis()
    panel = choose(user, "Match students").panel
    user.click_row(panel.others, user.read(panel.others)["Student"].index("101"))
    press(user, "This is that child")
    after = user.test.current_diagnosis().mastery
    assert np.isnan(after[1]).all()
    np.testing.assert_allclose(after[[0, 2, 3]], before.mastery[[0, 2, 3]], atol=1e-6)


def test_differing_classes_are_asked_about_at_once_and_the_choice_can_be_changed(user, file):
    question = with_list(user, file, MOVED)
    assert user.read(question.table) == {
        "Student": ["102"],
        "Name": ["Carla Diaz"],
        "In the responses": ["5B"],
        "On the class list": ["5A"],
    }
    press(user, USE_SHEET)
    assert press(user, "Close") is None and column(user, "classes")[2] == "5B"
    assert USE_SHEET not in user.buttons()
    press(user, USE_LIST)
    assert column(user, "classes")[2] == "5A"
    assert isinstance(press(user, "Show both classes…"), ClassDialog)


@pytest.mark.parametrize("key", [Qt.Key.Key_Escape, Qt.Key.Key_Return])
def test_a_question_that_is_put_off_stays_on_show_and_comes_again_only_for_other_children(user, file, key):
    with_list(user, file, PAPERS)
    press(user, "Close")
    user.drop(file("papers.csv", MOVED))
    user.settle()
    user.qtbot.keyClick(QApplication.activeModalWidget(), key)
    assert user.test.assessment.class_source is None and {USE_LIST, USE_SHEET} <= set(user.buttons())
    assert "Carla Diaz" in user.window.responses.panel.warnings.sentences[0]

    for papers, asked in ((MOVED.replace("0,0,1", "0,0,0"), False), (MOVED.replace("g,5B", "g,5A"), True)):
        user.drop(file("papers.csv", papers))
        user.settle()
        assert isinstance(QApplication.activeModalWidget(), ClassDialog) == asked


def test_a_retests_class_list_changes_no_earlier_test_and_its_dialog_says_so(user, file):
    with_list(user, file, PAPERS)
    press(user, "Close")
    first = user.test.assessment
    choose(user, "Add a retest").accept()
    dialog = with_list(user, file, MOVED, LIST.replace("Diaz,5A", "Diaz,5B"))
    assert any("changes no earlier test" in each.text() for each in dialog.findChildren(type(dialog.summary)))
    assert "4 of the 4" in dialog.summary.text()
    assert nth(user.test, 0).assessment is first and column(user, "classes")[2] == "5B"


def test_a_listed_newcomer_who_is_called_a_different_child_stays_on_the_list(user, file):
    with_list(user, file, PAPERS)
    press(user, "Close")
    choose(user, "Add a retest").accept()
    user.drop(file("again.csv", PAPERS + "107,Maria Garcia Lopez,5B,0,0,0\n"))
    assert user.read(choose(user, "Match students").panel.papers)["Note"] == ["No earlier test"]
    press(user, "A different child")
    assert len(column(user, "ids")) == 5
