import zipfile
from datetime import datetime

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialogButtonBox

from cdm_desktop.analysis.next_steps import readiness
from cdm_desktop.analysis.overview import overview_sentences
from cdm_desktop.analysis.questions import question_results
from cdm_desktop.analysis.states import State, verdicts
from cdm_desktop.domain.assessments.adjustments import Absence
from cdm_desktop.domain.assessments.sent import Export, SentPage
from cdm_desktop.domain.edits import student_edits as edits
from cdm_desktop.domain.edits.assessment_edits import add_retest, new_project
from cdm_desktop.domain.edits.identity_edits import correct_details, settle_students
from cdm_desktop.domain.edits.question_edits import change_key, flip
from cdm_desktop.domain.edits.skill_edits import rename_skill
from cdm_desktop.domain.letterhead import Letterhead
from cdm_desktop.domain.students.enrolment import conflicts_of
from cdm_desktop.domain.task import Task
from cdm_desktop.jobs import load
from cdm_desktop.jobs.diagnose import diagnose
from cdm_desktop.jobs.files import open_project, save_project
from cdm_desktop.jobs.score import rescored
from cdm_desktop.jobs.workers import Workers
from cdm_desktop.pages.class_page import write_class_pdf
from cdm_desktop.reports.classes import write_class_workbook
from cdm_desktop.reports.family import family_reports, gets_page
from cdm_desktop.reports.notices import sentences_of
from cdm_desktop.reports.office import office_book
from cdm_desktop.reports.workbook import write_book
from tests.districts import class_reports, everything_in
from tests.views import commented, key_of, nth, rows_elsewhere, without_row

ROW = 3


@pytest.fixture
def tab(user):
    user.press("Try the sample")
    user.shortcut(Qt.Key.Key_R)
    user.wait_for_results()
    results = user.window.results
    results.tabs.setCurrentWidget(results.student)
    results.student.choice.setCurrentIndex(ROW)
    return results.student


def opened(user, text):
    user.wait_for_results()
    user.press(text)
    return QApplication.activeModalWidget()


def confirm(user, dialog):
    user.qtbot.mouseClick(
        dialog.buttons.button(QDialogButtonBox.StandardButton.Ok), Qt.MouseButton.LeftButton
    )
    user.wait()


def chances(test):
    return test.current_diagnosis().mastery


def who(test, row):
    return tuple(column[row] for column in test.responses.students.columns[:4])


def others_unmoved(before, after):
    return np.allclose(*(np.delete(chances(p), ROW, 0) for p in (before, after)), atol=1e-6, equal_nan=True)


def diagnosed(test):
    return diagnose(test, Workers(), Task(), consent=True)


def test_a_status_leaves_a_student_out_and_can_be_lifted(user, tab, tmp_path):
    before, dialog = user.test, opened(user, "Status…")
    dialog.kind.setCurrentText("Void")
    dialog.note.setText("Fire alarm")
    confirm(user, dialog)
    user.qtbot.waitUntil(lambda: tab.summary.text() == "Void: Fire alarm")
    assert user.window.document.history.undoText() == "Set the status"
    save_project(user.test, tmp_path / "p.cdm")
    after = open_project(tmp_path / "p.cdm")
    assert others_unmoved(before, after)
    assert np.isnan(chances(diagnosed(after))[ROW]).all()
    assert not gets_page(after)[ROW]
    assert "was void" in next(overview_sentences(after, []))

    dialog = opened(user, "Status…")
    dialog.kind.setCurrentIndex(0)
    confirm(user, dialog)
    assert np.allclose(chances(user.test), chances(before), atol=1e-6, equal_nan=True)


def test_a_teachers_judgement_needs_a_reason_lasts_and_is_marked_everywhere(user, tab, tmp_path):
    before = user.test
    row = int(np.flatnonzero(readiness(before, verdicts(before)).moving_on)[0])
    tab.choice.setCurrentIndex(row)
    dialog = opened(user, "Override a verdict…")
    dialog.state.setCurrentIndex(3)
    confirm(user, dialog)
    assert "needs a reason" in dialog.fault.text()
    dialog.reason.setText("=Copied")
    confirm(user, dialog)
    user.qtbot.waitUntil(lambda: "teacher" in user.read(tab.table)["State"][0])
    assert user.test.assessment.fit is before.assessment.fit
    assert user.test.fingerprint == before.fingerprint

    test = diagnosed(rename_skill(user.test, before.skill_names[0], "Renamed"))
    steps = readiness(test, verdicts(test))
    assert steps.states[row, 0] == State.NEEDS_PRACTICE
    assert (steps.next_steps(row), steps.moving_on[row]) == ([0], False)
    for language, mark in (("en", "teacher"), ("es", "docente"), ("zh", "教师")):
        (page,) = family_reports(test, [row], language)
        assert [mark in line.verdict for line in page.skills[:2]] == [True, False]
        assert "Copied" not in repr(page)

    (report,) = (each for each in class_reports(test) if any(any(one.overridden) for one in each.students))
    write_class_workbook(report, tmp_path / "class.xlsx")
    book, _ = office_book(test, question_results(test, Task()), [], [], {})
    write_book(book, tmp_path / "office.xlsx", None)
    for name in ("class.xlsx", "office.xlsx"):
        sheets = openpyxl.load_workbook(tmp_path / name)
        assert str(list(sheets["Students"].values)).count("Needs practice (teacher)") == 1
        assert list(sheets["Teachers' judgements"].values)[1][-1] == "=Copied"
    write_class_pdf(report, tmp_path / "class.pdf")
    assert "teacher's judgement" in everything_in(tmp_path / "class.pdf")


def test_corrections_move_nobody_else_and_outlast_a_new_reading(user, tab, sample):
    before, dialog = user.test, opened(user, "Correct an answer…")
    earned = 1 - before.responses.scores[ROW, 0]
    dialog.what.setCurrentText("The points earned")
    dialog.points.setValue(earned)
    confirm(user, dialog)
    assert others_unmoved(before, user.test)
    assert not np.allclose(chances(before)[ROW], chances(user.test)[ROW])
    user.window.document.edit("Comment", commented(user.test, {ROW: "Well done"}))

    dialog = opened(user, "Correct ID, name or class…")
    for field, text in zip(dialog.fields, (before.responses.students.ids[0], "Zed Quill", "9Z"), strict=True):
        field.setText(text)
    confirm(user, dialog)
    assert "already" in dialog.fault.text()
    dialog.fields[0].setText("X77")
    confirm(user, dialog)
    user.qtbot.waitUntil(lambda: tab.choice.currentText().startswith("Zed Quill · X77 · 9Z"))

    again = load.load_responses(user.test, [sample / "responses.csv"])
    assert (who(again, ROW)[:2], again.comments) == (("X77", "Zed Quill"), {ROW: "Well done"})
    assert again.responses.scores[ROW, 0] == earned
    assert not again.stale


def test_removing_a_student_can_be_undone(user, tab):
    before = user.test
    confirm(user, opened(user, "Remove…"))
    assert who(before, ROW)[0] not in user.test.responses.students.ids
    assert np.array_equal(chances(user.test), np.delete(chances(before), ROW, 0), equal_nan=True)
    user.shortcut(Qt.Key.Key_Z)
    assert user.test is before


def written(folder, name, *lines):
    (folder / name).write_text("\n".join(lines), encoding="utf-8")
    return folder / name


PAPERS = (
    "Student ID,Name,Class,Q1,Q2,Q3,Q4",
    "KEY,,,A,B,C,paris",
    "S1001,Ann Lee,5A,A,B,C,paris",
    "S7777,Zoe Quill,5A,B,B,A,parriss",
    "S1003,Bo Chan,5A,A,C,C,rome",
    "S1004,Cy Diaz,5A,C,A,B,paris",
)


@pytest.fixture
def small(tmp_path):
    test = load.load_responses(new_project(), [written(tmp_path, "Zoe Quill and others.csv", *PAPERS)])
    ticks = written(tmp_path, "q.csv", "Question,Add,Take", "Q1,1,0", "Q2,1,0", "Q3,0,1", "Q4,0,1")
    listed = [",".join(line.split(",")[:3]) for line in PAPERS if not line.startswith("KEY")]
    roster = written(tmp_path, "roster.csv", *listed, "S1005,Di Eze,5A")
    return diagnosed(load.load_roster(load.load_qmatrix(test, ticks), roster))


def test_a_corrected_answer_follows_the_key_and_lapses_aloud_when_the_file_changes(small, tmp_path):
    test = edits.correct_answer(small, key_of(small, 1), "Q1", "a")
    assert test.responses.scores[1, 0] == 1
    assert change_key(test, "Q1", ["B"]).responses.scores[1, 0] == 0
    other = written(tmp_path, "new.csv", *(line.replace("5A,B,B", "5A,C,B") for line in PAPERS))
    again = load.load_responses(test, [other])
    assert again.responses.scores[1, 0] == 0
    assert any("Zoe Quill" in notice and "not used" in notice for notice in sentences_of(again))


def test_a_correction_holds_over_the_roster_and_keeps_the_students_history(small, tmp_path):
    test = load.load_responses(add_retest(small, same_qmatrix=True), [written(tmp_path, "r.csv", *PAPERS)])
    test = correct_details(test, key_of(test, 1), "S9", "Zara Quinn", "5B")
    assert who(test, 1) == ("S9", "Zara Quinn", "", "5B")
    assert not conflicts_of(test)
    assert len(test.responses.students) == 5
    assert rows_elsewhere(test, 1) == {0: 1}


def test_a_mistyped_id_once_corrected_finds_its_row_of_the_roster(small, tmp_path):
    papers = written(tmp_path, "new.csv", *(line.replace("S1004,Cy Diaz", "S1094,") for line in PAPERS))
    test = load.load_responses(small, [papers])
    test = correct_details(test, key_of(test, 3), "S1004", "", "5A")
    assert test.responses.students.names == ("Ann Lee", "Zoe Quill", "Bo Chan", "Cy Diaz", "Di Eze")


def test_a_removed_student_leaves_no_trace_in_the_saved_file(small, tmp_path):
    test = change_key(small, "Q4", [*small.responses.key("Q4"), small.responses.answer(1, "Q4")])
    test = settle_students(test, {key_of(test, 1): key_of(test, 1)})
    test = edits.correct_answer(test, key_of(test, 1), "Q1", "A")
    test = edits.set_judgement(test, key_of(test, 1), "Add", State.SECURE, "Secret reason")
    test = edits.set_judgement(test, key_of(test, 2), "Add", State.SECURE, "Explained it to Zoe Quill")
    test = diagnosed(commented(test, {1: "Secret comment", 3: "Good"}))
    test = test.changed(sent=tuple(SentPage(key_of(test, row), 0, b"", 0, 0, False) for row in (1, 2)))
    test = test.changed(exports=(Export(datetime.now(), False, ("families",), (), Letterhead(), False),))
    marks = [f"{line.rsplit(',', 4)[0]},{at % 2},1,0,{at // 2}" for at, line in enumerate(PAPERS[2:])]
    retest = written(tmp_path, "r.csv", PAPERS[0], *marks)
    test = flip(load.load_responses(add_retest(test, same_qmatrix=True), [retest]), "Q1")
    test = correct_details(test, key_of(test, 1), "S8888", "Zoe Quillon", "5A")
    test = settle_students(test, {key_of(test, 1): key_of(nth(test, 0), 1)})
    test = diagnosed(edits.set_status(test, key_of(test, 1), Absence.VOID, "Secret note"))
    test = rescored(test, edits.set_status(test, key_of(test, 2), Absence.EXEMPT))

    def traces(each):
        save_project(each, tmp_path / "p.cdm")
        with zipfile.ZipFile(tmp_path / "p.cdm") as archive:
            held = b"".join(map(archive.read, archive.namelist())).lower()
        return [word for word in (b"quill", b"s7777", b"s8888", b"secret", b"parriss") if word in held]

    assert len(traces(test)) == 5
    assert traces(without_row(nth(test, 0), 1)) == []
    assert traces(without_row(test, 1)) == []
    after = open_project(tmp_path / "p.cdm")
    assert (list(after.scored.statuses), nth(after, 0).comments, list(nth(after, 0).judgements)) == (
        [1],
        {2: "Good"},
        [(1, 0)],
    )
    assert [page.student for page in nth(after, 0).assessment.sent] == [key_of(nth(after, 0), 1)]
    for number in (0, 1):
        was = np.delete(chances(nth(test, number)), 1, 0)
        assert np.array_equal(chances(nth(after, number)), was, equal_nan=True)
    assert np.array_equal(after.responses.scores, np.delete(test.responses.scores, 1, 0), equal_nan=True)
