from PySide6.QtCore import QDate, Qt
from PySide6.QtWidgets import QApplication, QCheckBox, QDateEdit, QDialog, QRadioButton

from cdm_desktop.gui.retest_dialogs import MatchDialog, RecurringDialog


def choose(user, words):
    menu = user.window.card.menu
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if words in action.text()).trigger()
    user.wait()
    return next((each for each in user.window.findChildren(QDialog) if each.isVisible()), None)


def diagnose(user):
    user.shortcut(Qt.Key.Key_R)
    user.wait_for_results()


def test_a_retest_is_added_matched_compared_and_removed(user, sample, tmp_path):
    user.press("Try the sample")
    diagnose(user)
    first, view = user.project.sitting.diagnosis, user.window.results.progress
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
    assert len(user.project.recurring) == len(user.project.question_names)
    diagnose(user)
    user.window.results.tabs.setCurrentWidget(view)
    assert set(user.read(view.skills)["Gained"]) == {"0"}
    assert "1 student" in view.notice.text()
    dialog = choose(user, "Match students")
    assert isinstance(dialog, MatchDialog)
    dialog.earlier.activated.emit(1)
    dialog.accept()
    user.qtbot.waitUntil(view.notice.isHidden)
    assert user.read(view.students)[user.project.skill_names[0]][0] != "No earlier result"
    choose(user, "Sample test")
    assert user.project.current_diagnosis() is first
    choose(user, "Retest (")
    choose(user, "Remove")
    assert [each.diagnosis for each in user.project.sittings] == [first]
    user.shortcut(Qt.Key.Key_Z)
    assert len(user.project.sittings) == 2


def test_a_new_tests_answers_are_offered_as_a_retest(user, tmp_path):
    user.press("Try the sample")
    diagnose(user)
    user.visit("Responses")
    (tmp_path / "new.csv").write_text("ID,Q41,Q42\n1,1,0\n2,0,1\n")
    user.press("Replace responses…", choosing=tmp_path / "new.csv")
    user.press("Confirm")
    assert any(b.isChecked() and "retest" in b.text() for b in user.window.findChildren(QRadioButton))
    user.press("Confirm")
    assert user.project.question_names == ("Q41", "Q42")
    assert not user.project.at(0).stale
    dialog, sat = QApplication.activeModalWidget(), QDate.currentDate().addDays(3)
    dialog.findChild(QDateEdit).setDate(sat)
    dialog.accept()
    assert user.project.sitting.date == sat.toPython()
