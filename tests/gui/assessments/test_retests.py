import pandas as pd
import pytest
from PySide6.QtCore import QDate, Qt
from PySide6.QtWidgets import QApplication, QCheckBox, QDateEdit, QDialog, QRadioButton

from cdm_desktop.domain.edits.assessment_edits import add_retest, new_project
from cdm_desktop.domain.keys import NOBODY
from cdm_desktop.domain.students.enrolment import conflicts_of
from cdm_desktop.gui.assessments.recurring_dialog import RecurringDialog
from cdm_desktop.gui.students.match_panel import MatchDialog
from cdm_desktop.jobs import load
from tests.gui.responses.test_import_step import Importing
from tests.jobs.test_forms import RIGHT, write, write_map
from tests.views import nth


def choose(user, words):
    menu = user.window.card.menu
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if words in action.text()).trigger()
    user.settle()
    return next((each for each in user.window.findChildren(QDialog) if each.isVisible()), None)


def doubts(test):
    return set(test.assessment.papers.rows(conflicts_of(test)).tolist()) - {NOBODY}


def date_field(dialog, number):
    return list(dialog.dates.values())[number]


def diagnose(user):
    user.shortcut(Qt.Key.Key_R)
    user.wait_for_results()


def test_a_retest_is_added_matched_compared_and_removed(user, sample, tmp_path):
    user.press("Try the sample")
    diagnose(user)
    first, view = user.test.assessment.fit.diagnosis, user.window.results.progress
    dialog = choose(user, "Add a retest")
    dialog.findChild(QCheckBox).click()
    dialog.accept()
    head, one, *rest = (sample / "responses.csv").read_text(encoding="utf-8").splitlines()
    (tmp_path / "again.csv").write_text("\n".join([head, "99" + one, *rest]), encoding="utf-8")
    user.drop(tmp_path / "again.csv")
    dialog = choose(user, "Recurring")
    assert isinstance(dialog, RecurringDialog)
    assert all(
        dialog.questions.item(n).checkState() == Qt.CheckState.Unchecked
        for n in range(dialog.questions.count())
    )
    user.press("Tick all with the same name")
    dialog.accept()
    user.wait()
    assert len(user.test.anchors) == len(user.test.question_names)
    diagnose(user)
    user.window.results.tabs.setCurrentWidget(view)
    assert set(user.read(view.skills)["Gained"]) == {"0"}
    assert "1 student" in view.notice.text()
    dialog = choose(user, "Match students")
    assert isinstance(dialog, MatchDialog)
    user.click_row(dialog.panel.others, 0)
    user.press("This is that child")
    dialog.accept()
    user.qtbot.waitUntil(view.notice.isHidden)
    assert user.read(view.students)[user.test.skill_names[0]][0] != "No earlier result"
    choose(user, "Sample test")
    assert user.test.current_diagnosis() is first
    choose(user, "Retest (")
    choose(user, "Remove")
    assert [each.fit.diagnosis for each in user.test.project.assessments.values()] == [first]
    user.shortcut(Qt.Key.Key_Z)
    assert len(user.test.project.assessments) == 2


def test_a_new_tests_answers_are_offered_as_a_retest(user, tmp_path):
    user.press("Try the sample")
    diagnose(user)
    user.visit("Responses")
    (tmp_path / "new.csv").write_text("ID,Q41,Q42\n1,1,0\n2,0,1\n")
    user.press("Replace responses…", choosing=tmp_path / "new.csv")
    user.press("Confirm")
    assert any(b.isChecked() and "retest" in b.text() for b in user.window.findChildren(QRadioButton))
    user.press("Confirm")
    assert user.test.question_names == ("Q41", "Q42")
    assert not nth(user.test, 0).stale
    dialog, sat = QApplication.activeModalWidget(), QDate.currentDate().addDays(3)
    dialog.findChild(QDateEdit).setDate(sat)
    dialog.accept()
    assert user.test.assessment.date == sat.toPython()


def test_a_retest_dated_before_the_first_test_waits_for_the_dates_to_be_put_right(user):
    user.press("Try the sample")
    dialog, today = choose(user, "Add a retest"), QDate.currentDate()
    date_field(dialog, 1).setDate(today.addDays(-7))
    dialog.accept()
    assert dialog.order.isVisible() and len(user.test.project.assessments) == 1
    date_field(dialog, 0).setDate(today.addDays(-60))
    dialog.accept()
    assert [each.date for each in user.test.earlier] == [today.addDays(-60).toPython()]

    user.press("Title and date…")
    dialog = QApplication.activeModalWidget()
    date_field(dialog, 1).setDate(today.addDays(-90))
    assert "OK" not in user.buttons()
    dialog.meant.click()
    user.press("OK")
    assert user.test.project.by_date == [*user.test.project.assessments.values()][::-1]


@pytest.mark.parametrize("listed", [None, "", "N"], ids=["no class list", "old IDs listed", "new IDs listed"])
def test_a_retest_with_new_ids_is_matched_by_name_at_the_users_word(user, sample, tmp_path, listed):
    table = pd.read_csv(sample / "responses.csv", dtype=str).drop_duplicates("Name").drop(columns="Class")
    table.loc[1, "Name"] = table.loc[0, "Name"]

    def written(name, start, columns=table.columns):
        table.assign(**{"Student ID": start + table["Student ID"]})[columns].to_csv(
            tmp_path / name, index=False
        )
        return tmp_path / name

    test = load.load_qmatrix(
        load.load_responses(new_project(), [written("a.csv", "")]), sample / "qmatrix.csv"
    )
    test = load.load_responses(add_retest(test, same_qmatrix=True), [written("b.csv", "N")])
    if listed is not None:
        test = load.load_roster(test, written("list.csv", listed, ["Student ID", "Name"]))
    user.press("Try the sample")
    user.window.document.replace(test)
    assert doubts(test) == set(range(len(table)))
    choose(user, "Match students")
    user.press("Match all with the same name")
    user.press("Close")
    assert doubts(user.test) == {0, 1}
    earlier = nth(user.test, 0).assessment.papers.rows(user.test.assessment.paper_keys)
    assert earlier[2:].tolist() == list(range(2, len(table)))


def test_one_form_of_a_retest_is_asked_about_if_it_had_its_own_order_before(user, tmp_path):
    at = Importing(user, tmp_path)
    user.drop(write(tmp_path / "first.csv", "AB"))
    at.answer("a file gives", choosing=write_map(tmp_path / "map.csv"))
    choose(user, "Add a retest").accept()
    user.drop(write(tmp_path / "again.csv", "BB"))
    (suggested,) = (
        each for each in at.panel.findChildren(QRadioButton) if each.isVisible() and each.isChecked()
    )
    assert at.responses is None and suggested.text().startswith("No")
    assert "Confirm" in at.step.summary.text()
    at.answer("gave before")
    assert at.responses.scores.tolist() == RIGHT[:2].tolist()


def test_the_responses_step_fits_a_small_screen_with_all_its_controls(user, sample):
    user.drop(sample / "responses.csv")
    user.visit("Skills")
    user.drop(sample / "qmatrix.csv")
    diagnose(user)
    user.visit("Responses")
    at = Importing(user, None)
    at.click_column(4)
    user.wait()
    assert at.editor.maximum.isVisible() and "Add late students…" in user.buttons()
    assert at.step.minimumSizeHint().width() <= 760
