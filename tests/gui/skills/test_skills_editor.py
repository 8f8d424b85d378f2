import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from cdm_desktop.gui.widgets.controls import ChoiceBox
from cdm_desktop.jobs.files import save_project
from cdm_desktop.jobs.load import sample_project

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key
ANSWERS = "ID,Q1,Q2,Q3,Q4\nKEY,A,B,C,D\n1,A,B,C,D\n2,B,B,A,D\n3,C,A,C,A\n"


@pytest.fixture
def answered(user, tmp_path):
    (tmp_path / "answers.csv").write_text(ANSWERS)
    user.drop(tmp_path / "answers.csv")
    user.visit("Skills")
    return user


@pytest.fixture
def editor(answered, qtbot):
    answered.press("Tick the skills here")
    editor = answered.window.skills.editor
    qtbot.keyClicks(editor.new_skill, "Add; Halve; Round\r")
    answered.wait()
    return editor


def ticks(user):
    return " ".join("".join(str(int(tick)) for tick in row) for row in user.test.ticks.needs)


def middle(grid, row, column):
    return grid.visualRect(grid.model().index(row, column)).center()


def click(user, grid, row, column):
    user.qtbot.mouseClick(grid.viewport(), LEFT, pos=middle(grid, row, column))


def click_heading(user, header, section):
    along = header.sectionViewportPosition(section) + 12
    across = header.orientation() == Qt.Orientation.Horizontal
    user.qtbot.mouseClick(header.viewport(), LEFT, pos=QPoint(along, 12) if across else QPoint(12, along))
    user.wait()


def paste(user, text):
    QApplication.clipboard().setText(text)
    user.window.skills.table.setFocus()
    user.shortcut(Key.Key_V)


def test_a_qmatrix_is_built_by_clicking_typing_and_filling(user, editor, qtbot):
    grid = editor.grid
    click(user, grid, 0, 0)
    assert ticks(user) == "100 000 000 000"
    qtbot.keyClicks(grid, " 0x0101")
    assert ticks(user) == "010 101 000 000"
    assert not user.steps_done()[1]
    qtbot.mousePress(grid.viewport(), LEFT, pos=middle(grid, 2, 1))
    qtbot.mouseMove(grid.viewport(), middle(grid, 3, 2))
    qtbot.mouseRelease(grid.viewport(), LEFT, pos=middle(grid, 3, 2))
    qtbot.keyClick(grid, Key.Key_Space)
    assert ticks(user) == "010 101 011 011"
    assert user.steps_done()[1]
    qtbot.keyClick(grid, Key.Key_Delete)
    assert ticks(user) == "010 101 000 000"
    qtbot.keyClick(grid, Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    qtbot.keyClick(grid, Key.Key_D, Qt.KeyboardModifier.ControlModifier)
    assert ticks(user) == "010 010 010 010"
    user.shortcut(Key.Key_Z)
    assert ticks(user) == "010 101 000 000"


def test_warnings_follow_each_key(user, editor, qtbot):
    editor.grid.go_to(0, 0)
    qtbot.keyClicks(editor.grid, "100100011")
    for words in ('ticked for "Q4"', "Fewer than 3", 'another skill: "Halve" and "Round"', "tell them apart"):
        assert words in editor.warnings.text()
    assert "tell them apart" in editor.grid.cells.headerData(1, Qt.Orientation.Horizontal, Qt.ToolTipRole)
    qtbot.keyClicks(editor.grid, "01")
    assert "Q4" not in editor.warnings.text()
    assert "tell them apart" not in editor.warnings.text()


@pytest.mark.parametrize(
    ("text", "skills", "expected"),
    [
        ("x\t\r\n\t\r\n\t1\r\n", "Add Halve Round", "000 010 000 001"),
        ("round\tCount\n1\t0\n0\t1\n", "Add Halve Round Count", "0000 0010 0001 0000"),
        ("Q4\t1\t0\nQ1\t0\t1\n", "Add Halve Round", "001 000 000 010"),
        ("\tRound\tAdd\n3\t1\t\n1\t\t✓\n", "Add Halve Round", "100 000 001 000"),
        ("Item\tSkill\nQ1\tAdd\nQ2\tAdd\nQ3\tSort\nQ4\tSort\n", "Add Sort", "10 10 01 01"),
        ("Skill\tQ1\tQ2\tQ3\tQ4\nAdd\t1\t1\t1\t0\nSort\t0\t0\t1\t1\n", "Add Sort", "10 10 11 01"),
    ],
)
def test_cells_paste_with_or_without_headings(user, editor, text, skills, expected):
    editor.grid.go_to(1, 1)
    paste(user, text)
    assert (" ".join(user.test.skill_names), ticks(user), user.message) == (skills, expected, "")


@pytest.mark.parametrize(
    ("text", "cause"), [("1\t1\t1\t1\n", "room for"), ("1\t0\n0\t7\n", "row 2, column 2")]
)
def test_a_paste_that_does_not_fit_changes_nothing(user, editor, text, cause):
    before = user.test
    paste(user, text)
    assert cause in user.message
    assert user.test is before


def test_a_skill_is_renamed_described_merged_and_deleted(user, editor, qtbot):
    click(user, editor.grid, 0, 1)
    panel = editor.skill
    panel.name.selectAll()
    qtbot.keyClicks(panel.name, "add\r")
    assert "already" in user.message
    panel.name.selectAll()
    qtbot.keyClicks(panel.name, "Halves\r")
    qtbot.keyClicks(panel.description, "Cut in two")
    panel.language.lineEdit().selectAll()
    qtbot.keyClicks(panel.language, "es")
    panel.at_home.setFocus()
    qtbot.keyClicks(panel.at_home, "Parte un pan")
    skill = user.test.skills[1]
    assert skill.name == "Halves"
    assert (skill.description, skill.at_home, skill.wording("es").at_home) == (
        "Cut in two",
        "",
        "Parte un pan",
    )
    qtbot.waitUntil(user.window.isActiveWindow)
    qtbot.keyClick(panel.at_home, Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert user.test.skills[1].wordings == skill.wordings[:1]
    assert panel.at_home.toPlainText() == ""

    qtbot.keyClicks(panel.target, "R")
    user.press("Merge into")
    assert (user.test.skill_names, ticks(user)) == (("Add", "Round"), "01 00 00 00")
    click_heading(user, editor.grid.horizontalHeader(), 0)
    user.press("Delete skill")
    assert (user.test.skill_names, ticks(user)) == (("Round",), "1 0 0 0")


def test_the_scores_follow_a_second_answer_a_new_key_and_a_question_left_out(user, editor, qtbot):
    click_heading(user, editor.grid.verticalHeader(), 0)
    answers = editor.question.answers

    def click_answer(row):
        box = answers.visualItemRect(answers.item(row))
        qtbot.mouseClick(answers.viewport(), LEFT, pos=QPoint(box.left() + 9, box.center().y()))
        return user.test.responses.scores[:, 0].tolist()

    assert click_answer(1) == [1, 1, 0]
    assert click_answer(0) == [0, 1, 0]
    assert click_answer(1) == [0, 1, 0]
    assert "needs a right answer" in user.message
    assert answers.item(1).checkState() == Qt.CheckState.Checked
    click_heading(user, editor.grid.verticalHeader(), 2)
    qtbot.keyClick(editor.question.left_out, Key.Key_Space)
    assert user.test.responses.question_names == ("Q1", "Q2", "Q4")
    user.visit("Responses")
    assert user.read(user.window.responses.table)["Q1"] == ["0", "1", "0"]

    as_read = user.test.assessment.responses
    qtbot.keyClick(user.window.responses.panel.findChild(ChoiceBox), Key.Key_Down)
    user.wait()
    assert user.test.assessment.responses is not as_read
    assert user.test.responses.scores.tolist() == [[0, 1, 1], [1, 1, 1], [0, 0, 0]]


def test_another_projects_skills_come_without_its_students(answered, tmp_path):
    other = sample_project()
    save_project(other, tmp_path / "other.cdm")
    answered.press("Use another project's skills…", choosing=tmp_path / "other.cdm")
    assert (answered.test.skills, answered.test.prerequisites) == (other.skills, other.prerequisites)
    assert len(answered.test.responses.students) == 3

    answered.window.document.mark_saved(answered.test.project, None)
    answered.window.files.new_from_skills()
    answered.wait()
    assert (answered.test.skills, answered.test.responses) == (other.skills, None)


def test_the_exported_qmatrix_can_be_dropped_back(user, editor, tmp_path):
    editor.grid.go_to(0, 0)
    paste(user, "1\t0\t0\n0\t1\t0\n0\t0\t1\n1\t1\t0\n")
    user.press("Export Q-matrix…", choosing=tmp_path / "q.xlsx")
    user.shortcut(Key.Key_Z)
    assert ticks(user) == "000 000 000 000"
    user.drop(tmp_path / "q.xlsx")
    assert ticks(user) == "100 010 001 110"


def test_a_questions_options_come_from_its_letters_until_the_user_sets_them(user, editor, qtbot):
    click_heading(user, editor.grid.verticalHeader(), 3)
    options = editor.question.options
    assert options.currentText() == "4, going by the answers"
    qtbot.keyClick(options, "5")
    assert (user.test.formats.options == 5).tolist() == [False, False, False, True]
    user.press("Give every question this number")
    assert user.test.formats.options.tolist() == [5] * 4
    qtbot.keyClick(options, Key.Key_Home)
    assert user.test.formats.options.tolist() == [5, 5, 5, 4]
    user.shortcut(Key.Key_Z)
    assert options.currentText() == "5"
