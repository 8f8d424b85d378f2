"""What goes wrong in ordinary use: impatience, a changed mind, long names and a small screen."""

import pytest
from PySide6.QtCore import QDate, QEvent, QRect, Qt
from PySide6.QtWidgets import QApplication, QStyleOptionHeader

from cdm_desktop.analysis.states import State
from cdm_desktop.domain.assessments.adjustments import Absence
from cdm_desktop.domain.edits import question_edits, skill_edits, student_edits
from cdm_desktop.domain.edits.assessment_edits import emptied
from cdm_desktop.domain.edits.identity_edits import correct_details
from cdm_desktop.domain.students.enrolment import class_list_of
from cdm_desktop.gui.results.refit_dialog import RefitDialog
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.gui.skills.pairing_dialog import PairingDialog
from cdm_desktop.gui.skills.skill_panel import SkillPanel
from cdm_desktop.jobs.diagnose import needs_consent
from cdm_desktop.jobs.files import open_project, save_project
from tests.cohorts import cohort
from tests.gui.assessments.test_retests import date_field, diagnose
from tests.gui.responses.test_import_step import Importing
from tests.gui.shell.test_closing import settle
from tests.views import commented, key_of

Key = Qt.Key
LONG = "Multiplying two-digit numbers by two-digit numbers using the long written method with regrouping"


def answers(start, rows):
    head = ",".join(f"{start}{number + 1}" for number in range(len(rows[0])))
    return f"ID,Name,{head}\n" + "".join(f"{n},Kid {n},{','.join(row)}\n" for n, row in enumerate(rows, 1))


def blueprint(start, skills):
    return "Item,Skill\n" + "".join(f"{start}{number},{skill}\n" for number, skill in enumerate(skills, 1))


@pytest.fixture
def diagnosed(user, file):
    user.drop(file("first.csv", answers("Q", ["11110000", "11111111", "00000000"] * 8)))
    user.visit("Skills")
    user.drop(file("q.csv", blueprint("Q", "AAAABBBB")))
    diagnose(user)
    return user


def start_endless_job(user):
    job = Job("Writing the reports", lambda task: task.cancel.wait(), print)
    user.window.runner.start(job)
    return job


def test_saving_does_not_wait_for_a_long_job(diagnosed, tmp_path):
    user, job = diagnosed, start_endless_job(diagnosed)
    user.choose(tmp_path / "saved.cdm")
    user.window.files.save()
    user.qtbot.waitUntil(lambda: not user.window.isWindowModified())
    assert user.window.runner.awaits(job) and not job.cancel.is_set()
    assert user.window.progress.text.text().startswith("Writing the reports")
    user.press("Cancel")
    assert open_project(tmp_path / "saved.cdm").skill_names == ("A", "B")


def test_closing_during_a_long_job_saves_and_stops(diagnosed, tmp_path):
    user, job = diagnosed, start_endless_job(diagnosed)
    user.choose(tmp_path / "saved.cdm")
    user.will_answer("Save")
    user.window.close()
    user.qtbot.waitUntil(user.window.isHidden)
    assert job.cancel.is_set()
    assert open_project(tmp_path / "saved.cdm").skill_names == ("A", "B")


def test_another_project_opens_during_a_long_job_and_on_its_overview(diagnosed, tmp_path):
    user, results = diagnosed, diagnosed.window.results
    save_project(user.test.changed(title="Other"), tmp_path / "other.cdm")
    results.tabs.setCurrentWidget(results.quality.findings)
    start_endless_job(user)
    user.will_answer("Discard")
    user.window.files.open(tmp_path / "other.cdm")
    user.wait()
    assert user.test.assessment.title == "Other"
    assert results.tabs.currentWidget() is results.overview


def test_asking_twice_diagnoses_once(diagnosed):
    edits_before = diagnosed.window.document.history.count()
    diagnosed.window.results.diagnose()
    diagnosed.window.results.diagnose()
    diagnosed.wait()
    assert diagnosed.window.document.history.count() == edits_before + 1


@pytest.mark.parametrize("starting_with", ["Skills", "Responses"])
def test_a_new_test_takes_over_nothing_that_was_noted_of_the_old_one(diagnosed, file, starting_with):
    user = diagnosed
    noted = student_edits.set_judgement(user.test, key_of(user.test, 0), "A", State.NEEDS_PRACTICE, "Copied")
    noted = commented(
        student_edits.set_status(noted, key_of(noted, 1), next(iter(Absence)), ""), {2: "Well done"}
    )
    user.window.document.edit("Note", noted.changed(frozen=True))
    responses, qmatrix = file("next.csv", answers("R", ["101"] * 24)), file("r.csv", blueprint("R", "AAB"))
    user.visit(starting_with)
    if starting_with == "Skills":
        user.drop(qmatrix)
        user.press("It is a new test: clear the responses")
        user.press("Open responses…", choosing=responses)
    else:
        user.press("Replace responses…", choosing=responses)
        for words in ("new test", "in place"):
            Importing(user, None).answer(words)
        user.visit("Skills")
        user.drop(qmatrix)
    diagnose(user)
    test = user.test
    assert test.question_names == ("R1", "R2", "R3") and not test.stale
    assert not (test.judgements or test.scored.statuses or test.comments or needs_consent(test))


@pytest.fixture
def pairing(diagnosed, file):
    diagnosed.visit("Skills")
    diagnosed.drop(file("r.csv", blueprint("R", "AAAA")))
    return diagnosed


def test_enter_in_the_pairing_dialog_neither_guesses_nor_clears(pairing):
    dialog, before = pairing.window.findChild(PairingDialog), pairing.test
    pairs = pairing.read(dialog.table)["In the Q-matrix"]
    pairing.qtbot.keyClick(dialog.table, Key.Key_Return)
    pairing.wait()
    assert pairing.test is before
    assert pairing.read(dialog.table)["In the Q-matrix"] == pairs and "Not paired" in pairs


def test_cancelling_the_pairing_dialog_cancels_what_it_had_begun(pairing):
    before, job = pairing.test, start_endless_job(pairing)
    pairing.press("It is a new test: clear the responses", wait=False)
    pairing.qtbot.keyClick(pairing.window.findChild(PairingDialog), Key.Key_Escape)
    job.cancel.set()
    pairing.wait()
    assert pairing.test is before


def test_a_retest_begun_from_its_qmatrix_asks_for_its_date_and_then_its_answers(pairing):
    pairing.press("It is a new test: add a retest")
    dialog, sat = QApplication.activeModalWidget(), QDate.currentDate().addDays(3)
    date_field(dialog, 1).setDate(sat)
    pairing.press("OK")
    assert pairing.test.assessment.date == sat.toPython()
    assert "Open responses…" in pairing.buttons()


def test_the_screen_names_the_skill_that_a_retest_left_open(pairing, file):
    user, results = pairing, pairing.window.results
    user.press("It is a new test: add a retest")
    user.press("OK")
    user.drop(file("again.csv", answers("R", ["1111", "1111", "0000"] * 8)))
    diagnose(user)
    results.tabs.setCurrentWidget(results.groups)
    table = user.read(results.groups.table)
    rows = zip(table["What to do"], table["Skill"], table["Who"], strict=True)
    assert [(action, skill, who[:5]) for action, skill, who in rows if "ove on" in action] == [
        ("Ready to move on", "", "Kid 2"),
        ("Move on to a skill left open", "B", "Kid 1"),
    ]
    results.tabs.setCurrentWidget(results.student)
    assert "Next: B, which needed practice" in results.student.summary.text()


def test_enter_never_presses_a_hidden_button(diagnosed):
    user, step = diagnosed, diagnosed.window.responses
    user.visit("Responses")
    user.buttons()["Add late students…"].setFocus()
    user.shortcut(Key.Key_2)
    user.window.document.edit("Clear", emptied(user.test))
    user.shortcut(Key.Key_1)
    assert QApplication.focusWidget() is step.prompt.button


def test_the_canvas_explains_no_badges_where_it_shows_none(user, file):
    test = cohort(300)
    user.drop(file("answers.csv", test.responses.astype(int).to_csv(index_label="Student ID")))
    user.visit("Skills")
    user.drop(file("q.csv", test.qmatrix.to_csv(index_label="Question")))
    diagnose(user)
    user.visit("Prerequisites")
    settle(user)
    step = user.window.prerequisites
    assert user.window.services.checker.checks.arrows and not (step.scene.arrows or step.scene.suggested)
    assert "Point at an arrow" not in step.summary.text()


def test_a_long_heading_is_cut_to_its_room_and_whole_in_its_tooltip(diagnosed):
    user, results = diagnosed, diagnosed.window.results
    user.window.document.edit("Rename", skill_edits.rename_skill(user.test, "B", LONG))
    settle(user)
    header, option = results.students.table.horizontalHeader(), QStyleOptionHeader()
    last = header.count() - 1
    header.initStyleOptionForIndex(option, last)
    room = QRect(0, 0, header.sectionSize(last), header.height())
    assert option.text.startswith("Multiplying") and option.text.endswith("…")
    assert room.contains(header.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, option.text))
    assert LONG in header.model().headerData(last, header.orientation(), Qt.ItemDataRole.ToolTipRole)


def test_long_names_leave_a_changed_verdict_in_sight(diagnosed):
    user = diagnosed
    named = skill_edits.rename_skill(user.test, "A", LONG).changed(frozen=True)
    for row in range(0, 24, 3):
        named = correct_details(named, key_of(named, row), str(row + 1), LONG, "")
    user.window.document.edit("Rename", named)
    user.window.document.edit("Swap", question_edits.flip(question_edits.flip(named, "Q1"), "Q2"))
    user.shortcut(Key.Key_R)
    table = user.window.findChild(RefitDialog).table
    assert user.read(table)["New"] and table.horizontalScrollBar().maximum() == 0


def test_the_first_window_leaves_room_for_its_title_bar(user):
    assert user.window.height() <= user.window.screen().availableSize().height() - 40


def test_a_name_that_is_still_being_typed_is_saved(diagnosed, tmp_path):
    user = diagnosed
    user.shortcut(Key.Key_S, choosing=tmp_path / "saved.cdm")
    user.visit("Skills")
    box = user.window.skills.findChild(SkillPanel).name
    box.setFocus()
    user.qtbot.keyClicks(box, "dding")
    user.shortcut(Key.Key_S)
    assert open_project(tmp_path / "saved.cdm").skill_names == ("Adding", "B")
    user.qtbot.keyClicks(box, " up")
    user.will_answer("Save")
    user.window.close()
    user.qtbot.waitUntil(user.window.isHidden)
    assert open_project(tmp_path / "saved.cdm").skill_names == ("Adding up", "B")


def test_a_class_list_that_is_still_being_read_outlasts_the_close_button(diagnosed, file):
    user = diagnosed
    user.visit("Responses")
    user.press("Class list…")
    job = start_endless_job(user)
    user.press("Open class list…", choosing=file("list.csv", "ID,Name,Class\n1,Kid 1,5A\n"), wait=False)
    user.press("Close", wait=False)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    job.cancel.set()
    user.qtbot.waitUntil(lambda: QApplication.activeModalWidget() is None)
    assert class_list_of(user.test).roster.students.classes == ("5A",)


def test_responses_lose_their_tick_while_new_ones_wait_to_be_put_right(diagnosed, file):
    diagnosed.visit("Responses")
    diagnosed.press("Replace responses…", choosing=file("typo.csv", answers("Q", ["1111000o", "11111111"])))
    assert not diagnosed.steps_done()[0]
    diagnosed.press("Discard")
    assert diagnosed.steps_done()[0]
