import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QRadioButton

LEFT, Key, Keys = Qt.MouseButton.LeftButton, Qt.Key, Qt.KeyboardModifier
CLEAN = "ID,Name,Q1,Q2,Q3,Q4\n01,Ann Lee,1,0,1,1\n02,Bob Roy,0,1,,1\n03,Cy Poe,1,1,0,0\n"
OTHER_CLASS = "ID,Name,Q1,Q2,Q3,Q4\n04,Di Fox,0,0,1,1\n05,Ed Kim,1,1,1,0\n"
TYPOS = CLEAN.replace("Lee,1,0", "Lee,1,o").replace("Poe,1", "Poe,1!")


class Importing:
    """A user at the first step."""

    def __init__(self, user, folder):
        self.user, self.qtbot, self.folder = user, user.qtbot, folder
        self.step, self.history = user.window.responses, user.window.document.history
        self.editor, self.panel, self.sheet = self.step.editor, self.step.panel, self.step.editor.sheet

    @property
    def responses(self):
        return self.user.test.assessment.responses

    @property
    def notices(self):
        self.user.settle()
        return " ".join(self.panel.notices.sentences)

    @property
    def captions(self):
        model = self.sheet.model()
        return [model.headerData(at, Qt.Orientation.Horizontal) for at in range(model.columnCount())]

    @property
    def marked(self):
        model = self.sheet.model()
        cells = np.ndindex(model.rowCount(), model.columnCount())
        return [cell for cell in cells if model.index(*cell).data(Qt.ItemDataRole.BackgroundRole)]

    def drop(self, text, name="test.csv"):
        (self.folder / name).write_text(text)
        self.user.drop(self.folder / name)

    def click_column(self, column, keys=Keys.NoModifier):
        heads = self.sheet.horizontalHeader()
        middle = heads.sectionViewportPosition(column) + heads.sectionSize(column) // 2
        self.qtbot.mouseClick(heads.viewport(), LEFT, keys, QPoint(middle, 10))

    def click_fault(self, address):
        faults = self.panel.faults.list
        (item,) = faults.findItems(address, Qt.MatchFlag.MatchStartsWith)
        self.qtbot.mouseClick(faults.viewport(), LEFT, pos=faults.visualItemRect(item).center())

    def tick(self, box):
        self.qtbot.mouseClick(box, LEFT, pos=QPoint(7, box.height() // 2))
        self.user.wait()

    def answer(self, words, choosing=None):
        options = [each for each in self.panel.findChildren(QRadioButton) if each.isVisible()]
        self.tick(next(each for each in options if words in each.text().replace("\n", " ").lower()))
        if "Confirm" in self.user.buttons():
            self.user.press("Confirm", choosing=choosing)

    def pick(self, choice, wording):
        assert choice.isVisible()
        self.qtbot.mouseClick(choice, LEFT)
        choice.view().keyboardSearch("")  # or the letters would continue those of the last choice
        self.qtbot.keyClicks(choice.view(), wording)
        self.qtbot.keyClick(choice.view(), Key.Key_Return)
        self.user.wait()

    def enter(self, box, text):
        self.qtbot.keyClick(box, Key.Key_A, Keys.ControlModifier)
        self.qtbot.keyClicks(box, text)
        self.qtbot.keyClick(box, Key.Key_Return)
        self.user.wait()

    def type(self, text, wait=True):
        self.qtbot.keyClicks(self.sheet, text[0])
        editor = self.sheet.indexWidget(self.sheet.currentIndex())
        self.qtbot.keyClicks(editor, text[1:])
        self.qtbot.keyClick(editor, Key.Key_Return)
        QApplication.processEvents()
        if wait:
            self.user.wait()


@pytest.fixture
def at(user, tmp_path):
    return Importing(user, tmp_path)


@pytest.fixture
def exports(shared):
    return shared / "exports" / "responses"


def assert_reads_as(responses, exports, name):
    expected = pd.read_csv(exports.parent / "expected" / f"{name}.csv").iloc[:, -len(responses.questions) :]
    np.testing.assert_allclose(responses.scores, expected.to_numpy(float), atol=1e-3)


def test_a_clean_file_goes_straight_in_as_one_edit_that_can_be_undone(at):
    at.drop(CLEAN)
    assert at.responses.students.ids == ("01", "02", "03")
    assert at.captions == ["Student ID", "Name", *["Out of 1"] * 4]
    assert "1 blank answer counted as wrong" in at.notices
    assert at.history.count() == 1
    at.user.shortcut(Key.Key_Z)
    assert at.responses is None
    assert "Open responses…" in at.user.buttons()


def test_pasted_cells_are_read_like_a_file(at):
    QApplication.clipboard().setText(CLEAN.replace(",", "\t"))
    at.user.shortcut(Key.Key_V)
    assert at.responses.students.names == ("Ann Lee", "Bob Roy", "Cy Poe")


def test_typos_are_all_marked_and_are_put_right_by_typing(at):
    at.drop(TYPOS)
    assert at.marked == [(1, 3), (3, 2)]
    assert at.responses is None
    assert "Next: Skills" not in at.user.buttons()
    for text in ("0", "1"):
        at.user.click_row(at.panel.faults.list, 0)
        at.type(text, wait=False)
    at.user.wait()
    assert at.marked == []
    assert at.responses.scores[:, :2].tolist() == [[1, 0], [0, 1], [1, 1]]
    assert at.history.count() == 1
    assert (at.folder / "test.csv").read_text() == TYPOS


def test_a_refused_reading_leaves_the_project_as_it_was(at):
    at.drop(CLEAN)
    before = at.user.test
    at.sheet.go_to(1, 2)
    at.type("what")
    assert at.marked == [(1, 2)]
    assert at.user.test is before
    at.user.press("Discard")
    assert at.sheet.model().index(1, 2).data() == "1"
    assert "Next: Skills" in at.user.buttons()


def test_several_columns_change_role_at_once_and_undo_brings_them_back(at):
    at.drop(CLEAN)
    at.click_column(4)
    at.click_column(5, Keys.ShiftModifier)
    at.pick(at.editor.role, "Left out")
    assert at.responses.question_names == ("Q1", "Q2")
    at.user.shortcut(Key.Key_Z)
    assert at.captions[4:] == ["Out of 1"] * 2


def test_closing_asks_before_it_drops_corrections_to_a_file_that_is_still_faulty(at):
    at.drop(TYPOS)
    at.type("0")
    window = at.user.window
    assert not window.document.modified
    at.user.will_answer("Cancel")
    window.close()
    assert window.isVisible()
    assert window.responses.importer.unsaved_typing
    at.user.will_answer("Discard")
    window.close()
    at.user.qtbot.waitUntil(window.isHidden)


def test_a_typed_maximum_changes_the_shares(at):
    at.drop(CLEAN)
    at.click_column(2)
    at.click_column(5, Keys.ControlModifier)
    at.enter(at.editor.maximum, "4")
    assert at.responses.scores[0].tolist() == [0.25, 0, 1, 0.25]


def test_a_correction_is_remembered_without_any_child_and_can_be_forgotten(at, launch, tmp_path):
    at.drop(TYPOS.replace("1!", "1"))
    at.type("0")
    at.click_column(5)
    at.pick(at.editor.role, "Left out")
    later = Importing(launch(), tmp_path)
    later.drop(OTHER_CLASS, "later.csv")
    assert later.responses.question_names == ("Q1", "Q2", "Q3")
    assert "earlier file with the same headers" in later.notices
    settings = (tmp_path / "settings.ini").read_text()
    assert "Left out" in settings
    assert "Ann" not in settings
    assert 'cells\\":[]' in settings
    later.user.press("Forget those corrections")
    assert len(later.responses.questions) == 4
    assert "Left out" not in (tmp_path / "settings.ini").read_text()


def test_the_header_row_and_the_turn_can_be_set(at):
    at.drop("Pupil,Full,Part A,Part A,Part B,Part B\n" + CLEAN)
    at.enter(at.editor.header_row, "1")
    at.enter(at.editor.header_row, "2")
    assert at.responses.question_names == ("Q1", "Q2", "Q3", "Q4")
    at.tick(at.editor.turned)
    assert at.sheet.model().index(0, 2).data() == "01"


def test_a_sheet_of_a_workbook_can_be_left_out(at, exports):
    at.user.drop(exports / "teacher-workbook.xlsx")
    assert_reads_as(at.responses, exports, "teacher-workbook")
    classes, shown = set(at.responses.students.classes), at.step.tabs.tabText(at.step.tabs.currentIndex())
    at.tick(at.editor.used)
    assert classes - set(at.responses.students.classes) == {shown}


@pytest.mark.parametrize(
    ("name", "words"), [("zipgrade-web", "same"), ("zipgrade-reordered", "a file gives")]
)
def test_forms_are_asked_about_before_anything_is_read(at, exports, name, words):
    at.user.drop(exports / f"{name}.csv")
    assert at.responses is None
    at.answer(words, choosing=exports / "forms.csv")
    assert_reads_as(at.responses, exports, name)


def test_letters_wait_for_their_key(at, exports):
    at.user.drop(exports / "letters.csv")
    assert at.responses is None
    at.user.press("Open a key…", choosing=exports / "key.csv")
    assert_reads_as(at.responses, exports, "letters")


def test_the_rules_for_blanks_and_retakes_can_be_switched(at):
    at.drop(CLEAN)
    assert not at.panel.attempt.isVisible()
    at.pick(at.panel.blanks, "wrong")
    assert at.responses.scores[1, 2] == 0
    (at.folder / "two.csv").write_text(
        "ID,Date,Q1,Q2\n7,2026-03-01,0,0\n7,2026-03-20,1,1\n8,2026-03-01,1,0\n"
    )
    at.user.press("Replace responses…", choosing=at.folder / "two.csv")
    assert at.responses.scores[0].tolist() == [0, 0]
    at.pick(at.panel.attempt, "the last")
    assert at.responses.scores[0].tolist() == [1, 1]


@pytest.mark.parametrize(("words", "students"), [("more students", 5), ("new test", 2)])
def test_an_added_file_is_more_students_or_a_new_test(at, words, students):
    at.drop(CLEAN)
    at.drop(OTHER_CLASS, "other.csv")
    at.answer(words)
    assert len(at.responses.students) == students


def test_a_file_dropped_again_replaces_its_earlier_self(at):
    at.drop(TYPOS)
    at.drop(CLEAN)
    assert len(at.responses.students) == 3


def test_a_reopened_project_shows_its_stored_answers_and_asks_before_they_go(at, launch, tmp_path):
    at.drop(CLEAN)
    at.user.shortcut(Key.Key_S, choosing=tmp_path / "saved.cdm")
    (tmp_path / "test.csv").unlink()
    later = Importing(launch(), tmp_path)
    later.user.drop(tmp_path / "saved.cdm")
    assert later.step.table.isVisible()
    assert later.user.read(later.step.table)["Q3"] == ["1", "0", "0"]
    later.drop(OTHER_CLASS, "other.csv")
    assert len(later.responses.students) == 3
    later.answer("same test")
    assert later.responses.students.ids == ("04", "05")


def test_another_tests_answers_go_in_only_without_the_old_qmatrix(at):
    at.user.press("Try the sample")
    (at.folder / "new.csv").write_text("ID,Q41,Q42\n1,1,0\n2,0,1\n")
    at.user.press("Replace responses…", choosing=at.folder / "new.csv")
    assert at.history.count() == 0
    at.answer("new test")
    assert at.responses.question_names == ("Q41", "Q42")
    assert at.user.test.qmatrix is None


@pytest.mark.parametrize(("words", "students"), [("one child", 2), ("different children", 3)])
def test_a_repeated_name_is_asked_about(at, words, students):
    at.drop("Name,Q1,Q2\nAnn Lee,1,0\nBob Roy,0,1\nAnn Lee,1,1\n")
    assert at.responses is None
    at.answer(words)
    assert len(at.responses.students) == students


@pytest.mark.parametrize(
    ("text", "words", "shape"),
    [(OTHER_CLASS, "more students", (5, 4)), ("ID,Q5\n03,1\n01,0\n", "more questions", (3, 5))],
)
def test_a_file_joins_the_stored_answers_of_a_reopened_project(at, launch, tmp_path, text, words, shape):
    at.drop(CLEAN)
    at.user.shortcut(Key.Key_S, choosing=tmp_path / "saved.cdm")
    (tmp_path / "test.csv").unlink()
    later = Importing(launch(), tmp_path)
    later.user.drop(tmp_path / "saved.cdm")
    later.drop(text, "other.csv")
    later.answer(words)
    assert later.responses.scores.shape == shape
    np.testing.assert_array_equal(later.responses.scores[:3, :4], at.responses.scores)


def test_responses_that_come_after_the_qmatrix_can_be_paired_by_hand(at):
    at.drop("ID,Q1,Q2\n1,1,0\n2,0,1\n")
    at.user.visit("Skills")
    at.drop("Item,Skill\nQ1,A\nQ2,B\n", "q.csv")
    at.user.visit("Responses")
    (at.folder / "named.csv").write_text("ID,halves,thirds\n1,1,0\n2,0,1\n")
    at.user.press("Replace responses…", choosing=at.folder / "named.csv")
    at.answer("by hand")
    at.user.press("Use these pairs")
    assert at.responses.question_names == ("Q1", "Q2")
    at.user.press("Pair the rest in order")
    at.user.press("Use these pairs")
    assert at.user.test.qmatrix.questions == at.responses.question_names == ("halves", "thirds")
