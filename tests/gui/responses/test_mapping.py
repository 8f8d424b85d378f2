"""The whole mapping can be seen and changed in the window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from cdm_desktop.gui.responses.fields_dialog import FieldsDialog
from cdm_desktop.gui.responses.maxima_dialog import MaximaDialog
from tests.gui.responses.test_import_step import CLEAN, LEFT, TYPOS, Importing, Key, Keys

POINTS = "ID,Q1,Q2\n01,2,3\n02,1,4\n03,2,0\n04,0,2\n"
LINES = "".join(
    f"7000001030326Y  0123     1 Y  N {name:<10}{student}   A{answers}            999\n"
    for name, student, answers in [
        ("ALDER", "240100", "ABCD"),
        ("BIRCH", "240800", "ABDD"),
        ("CEDAR", "241500", "BBCA"),
        ("DUNE", "242200", "ACCD"),
    ]
)


@pytest.fixture
def at(user, tmp_path):
    return Importing(user, tmp_path)


def click_row_number(at, row):
    heads = at.sheet.verticalHeader()
    middle = heads.sectionViewportPosition(row) + heads.sectionSize(row) // 2
    at.qtbot.mouseClick(heads.viewport(), LEFT, pos=QPoint(5, middle))


def row_heads(at):
    model = at.sheet.model()
    return [model.headerData(row, Qt.Orientation.Vertical) for row in range(model.rowCount())]


def press_starting(at, words):
    at.user.settle()
    at.user.press(next(text for text in at.user.buttons() if text.replace("\n", " ").startswith(words)))


def test_a_row_can_be_left_out_and_put_back_and_the_next_file_keeps_its_own(at):
    at.drop(CLEAN + ",Average,0.67,0.67,0.5,0.67\n")
    click_row_number(at, 2)
    at.pick(at.editor.row_role, "Left out")
    assert at.responses.students.ids == ("01", "03")
    assert row_heads(at) == ["1", "2", "Left out  3", "4", "Left out  5"]
    assert at.sheet.model().index(2, 0).data(Qt.ItemDataRole.ForegroundRole)
    at.pick(at.editor.row_role, "Student")
    assert at.responses.students.ids == ("01", "02", "03")
    at.pick(at.editor.row_role, "Left out")
    (at.folder / "next.csv").write_text(CLEAN)
    at.user.press("Replace responses…", choosing=at.folder / "next.csv")
    assert at.responses.students.ids == ("01", "02", "03")


def test_a_row_is_made_the_key_from_the_keyboard(at):
    at.drop("ID,Name,Q1,Q2\n01,Ann Lee,A,B\n99,Ms Roy,A,C\n02,Cy Poe,B,C\n")
    at.user.click_row(at.sheet, 2)
    at.qtbot.keyClick(at.sheet, Key.Key_Space, Keys.ShiftModifier)
    at.pick(at.editor.row_role, "Key")
    assert at.responses.scores.tolist() == [[1, 0], [0, 1]]


def test_captions_name_the_question_where_the_heading_does_not(at):
    at.drop("ID,Q1,Score,Q2,Score\n01,A,1,B,0\n02,C,0,D,1\n03,A,1,D,1\n")
    assert at.captions[2::2] == ["Q1: Out of 1", "Q2: Out of 1"] and ":" not in at.captions[1]


def test_with_no_row_of_headings_the_captions_number_the_questions(at):
    at.drop("S1,1,1,0\nS2,1,1,0\nS3,0,1,1\n")
    assert at.captions == ["Student ID", "Q1: Out of 1", "Q2: Out of 1", "Q3: Out of 1"]
    assert at.editor.header_row.text() == "None" and len(at.responses.students) == 3


def test_the_highest_scores_are_taken_as_maxima_until_that_is_taken_back(at):
    at.drop(POINTS)
    assert at.responses is None and "Confirm" not in at.user.buttons()
    press_starting(at, "The most that anyone earned")
    assert [question.points for question in at.responses.questions] == [2, 4]
    at.user.press("Ask about the maxima again")
    assert [query.id for query in at.step.importer.waiting.queries] == ["maxima"]


def test_figures_that_are_chosen_options_are_marked_by_a_key(at, file):
    at.drop(POINTS.replace(",0", ",1"))
    at.user.press("They are answers: open a key…", choosing=file("key.csv", "Question,Answer\nQ1,2\nQ2,4\n"))
    assert at.responses.scores.tolist() == [[1, 0], [0, 1], [1, 0], [0, 0]]


def test_every_maximum_is_typed_in_one_list(at):
    at.drop(POINTS)
    at.user.press("Type each question's maximum…")
    dialog = at.step.findChild(MaximaDialog)
    at.sheet = dialog.table
    at.type("2.5")
    at.type("x")
    at.user.press("Use these maxima")
    assert dialog.problem.text() == 'Type a number above 0 for "Q2".'
    at.type("5")
    at.user.press("Use these maxima")
    np.testing.assert_allclose(at.responses.scores[0], [0.8, 0.6])
    at.user.press("Forget the typed maxima")
    assert at.step.importer.waiting


def test_totals_that_disagree_hold_the_reading_up_until_they_are_ignored(at):
    at.drop("ID,Q1,Q2,Q3,Total\n01,1,0,1,9\n02,0,1,1,4\n03,1,1,1,5\n04,0,0,1,7\n")
    assert at.responses is None
    press_starting(at, '"Total" is not the sum')
    assert at.responses.scores.shape == (4, 3)
    at.user.press("Check the totals again")
    assert [query.id for query in at.step.importer.waiting.queries] == ["totals"]


def test_a_code_for_absent_is_confirmed_added_to_and_taken_back(at):
    at.drop(CLEAN + "04,Di Fox,zz,zz,zz,zz\n")
    press_starting(at, 'Yes, "zz" means absent')
    assert at.responses.absent.tolist() == [False, False, False, True]
    assert at.panel.absent.text() == "zz"
    at.enter(at.panel.absent, "yy")
    assert [query.id for query in at.step.importer.waiting.queries] == ["absent"]
    at.enter(at.panel.absent, "yy; ZZ")
    assert at.step.importer.waiting is None


def test_a_doubt_about_the_layout_is_settled_and_changed(at):
    at.drop("Name,Q1,Q2,Q3\nAnn,1,0,1\nKey,0,1,1\nBob,1,1,0\n")
    assert at.responses is None
    at.answer("is a student's")
    assert at.responses.scores.tolist() == [[1, 0, 1], [0, 1, 1], [1, 1, 0]]
    at.answer("right answers")
    assert at.responses.scores.tolist() == [[0, 0, 1], [0, 1, 0]]
    at.user.press("Choose the layout again")
    assert "Confirm" in at.user.buttons()


def test_faults_of_one_kind_are_one_line_whose_clicks_visit_each_cell(at):
    at.drop(TYPOS.replace("Roy,0,1,,1", "Roy,0,1,,1?"))
    assert at.panel.faults.list.count() == 1 and len(at.marked) == 3
    visited = []
    for _ in range(4):
        at.click_fault("D2")
        visited.append((at.sheet.currentIndex().row(), at.sheet.currentIndex().column()))
    assert visited == [*at.marked, at.marked[0]]


def drag(at, lines, first, last):
    start, end = (lines.visualRect(lines.model().index(1, column)).center() for column in (first, last))
    at.qtbot.mousePress(lines.viewport(), LEFT, pos=start)
    at.qtbot.mouseMove(lines.viewport(), end)
    at.qtbot.mouseRelease(lines.viewport(), LEFT, pos=end)


def test_the_fields_of_a_fixed_width_file_are_marked_changed_and_remembered(at, launch, file):
    key = file("key.csv", "Question,Answer\nQ1,A\nQ2,B\nQ3,C\nQ4,D\n")
    at.drop(LINES, "scan.dat")
    at.user.press("Mark the fields…")
    lines = at.step.findChild(FieldsDialog).lines
    assert lines.window().minimumSizeHint().height() <= 480
    drag(at, lines, 32, 41)
    at.user.press("Name")
    assert "Use these fields" not in at.user.buttons()
    drag(at, lines, 42, 47)
    at.user.press("Student ID")
    at.qtbot.keyClick(lines, Key.Key_Home)
    for keys in [Keys.NoModifier] * 52 + [Keys.ShiftModifier] * 3:
        at.qtbot.keyClick(lines, Key.Key_Right, keys)
    at.user.press("All answers")
    at.user.press("Use these fields")
    at.user.press("Open a key…", choosing=key)
    assert at.responses.students.names == ("ALDER", "BIRCH", "CEDAR", "DUNE")
    assert at.responses.scores.tolist() == [[1, 1, 1, 1], [1, 1, 0, 1], [0, 1, 1, 0], [1, 0, 1, 1]]
    assert at.captions[1:4] == ["Name", "Student ID", "Q1: Chosen answer"]

    at.user.press("Change the fields…")
    at.user.click_row(at.step.findChildren(FieldsDialog)[-1].list, 0)
    at.user.press("Remove the field")
    at.user.press("Use these fields")
    assert "ALDER" not in at.responses.students.names

    again = Importing(launch(), at.folder)
    again.drop(LINES.replace("240", "350"), "next.dat")
    again.user.press("Open a key…", choosing=key)
    assert again.responses.students.ids == ("350100", "350800", "241500", "242200")
    assert "with lines as long" in again.notices
