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
from cdm_desktop.domain.edits.assessment_edits import add_retest
from cdm_desktop.domain.edits.question_edits import change_key, flip
from cdm_desktop.domain.edits.removal import remove_student
from cdm_desktop.domain.edits.skill_edits import rename_skill
from cdm_desktop.domain.letterhead import Letterhead
from cdm_desktop.domain.links import counterparts, match_by_hand
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.task import Task
from cdm_desktop.jobs import load
from cdm_desktop.jobs.diagnose import diagnose_project
from cdm_desktop.jobs.files import open_project, save_project
from cdm_desktop.jobs.score import rescored
from cdm_desktop.jobs.workers import Workers
from cdm_desktop.pages.class_page import write_class_pdf
from cdm_desktop.reports.classes import write_class_workbook
from cdm_desktop.reports.family import family_reports, gets_page
from cdm_desktop.reports.office import office_book
from cdm_desktop.reports.workbook import write_book
from tests.districts import class_reports, everything_in
from tests.wording import said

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


def chances(project):
    return project.current_diagnosis().mastery


def others_unmoved(before, after):
    return np.allclose(*(np.delete(chances(p), ROW, 0) for p in (before, after)), atol=1e-6, equal_nan=True)


def diagnosed(project):
    return project.with_sitting(diagnosis=diagnose_project(project, Workers(), Task()))


def test_a_status_leaves_a_student_out_and_can_be_lifted(user, tab, tmp_path):
    before, dialog = user.project, opened(user, "Status…")
    dialog.kind.setCurrentText("Void")
    dialog.note.setText("Fire alarm")
    confirm(user, dialog)
    user.qtbot.waitUntil(lambda: tab.summary.text() == "Void: Fire alarm")
    assert user.window.document.history.undoText() == "Set the status"
    save_project(user.project, tmp_path / "p.cdm")
    after = open_project(tmp_path / "p.cdm")
    assert others_unmoved(before, after)
    assert np.isnan(chances(diagnosed(after))[ROW]).all()
    assert not gets_page(after)[ROW]
    assert "was void" in next(overview_sentences(after, []))

    dialog = opened(user, "Status…")
    dialog.kind.setCurrentIndex(0)
    confirm(user, dialog)
    assert np.allclose(chances(user.project), chances(before), atol=1e-6, equal_nan=True)


def test_a_teachers_judgement_needs_a_reason_lasts_and_is_marked_everywhere(user, tab, tmp_path):
    before = user.project
    row = int(np.flatnonzero(readiness(before, verdicts(before)).moving_on)[0])
    tab.choice.setCurrentIndex(row)
    dialog = opened(user, "Override a verdict…")
    dialog.state.setCurrentIndex(3)
    confirm(user, dialog)
    assert "needs a reason" in dialog.fault.text()
    dialog.reason.setText("=Copied")
    confirm(user, dialog)
    user.qtbot.waitUntil(lambda: "teacher" in user.read(tab.table)["State"][0])
    assert user.project.sitting.diagnosis is before.sitting.diagnosis
    assert user.project.fingerprint == before.fingerprint

    project = diagnosed(rename_skill(user.project, before.skill_names[0], "Renamed"))
    steps = readiness(project, verdicts(project))
    assert steps.states[row, 0] == State.NEEDS_PRACTICE
    assert (steps.next_steps(row), steps.moving_on[row]) == ([0], False)
    for language, mark in (("en", "teacher"), ("es", "docente"), ("zh", "教师")):
        (page,) = family_reports(project, [row], language)
        assert [mark in line.verdict for line in page.skills[:2]] == [True, False]
        assert "Copied" not in repr(page)

    (report,) = (each for each in class_reports(project) if each.sheets)
    write_class_workbook(report, tmp_path / "class.xlsx")
    book, _ = office_book(project, question_results(project, Task()), [], [], {})
    write_book(book, tmp_path / "office.xlsx", None)
    for name in ("class.xlsx", "office.xlsx"):
        sheets = openpyxl.load_workbook(tmp_path / name)
        assert str(list(sheets["Students"].values)).count("Needs practice (teacher)") == 1
        assert list(sheets["Teachers' judgements"].values)[1][-1] == "=Copied"
    write_class_pdf(report, tmp_path / "class.pdf")
    assert "teacher's judgement" in everything_in(tmp_path / "class.pdf")


def test_corrections_move_nobody_else_and_outlast_a_new_reading(user, tab, sample):
    before, dialog = user.project, opened(user, "Correct an answer…")
    earned = 1 - before.responses.scores[ROW, 0]
    dialog.what.setCurrentText("The points earned")
    dialog.points.setValue(earned)
    confirm(user, dialog)
    assert others_unmoved(before, user.project)
    assert not np.allclose(chances(before)[ROW], chances(user.project)[ROW])
    user.window.document.edit("Comment", user.project.with_comments({ROW: "Well done"}))

    dialog = opened(user, "Correct ID, name or class…")
    for field, text in zip(dialog.fields, (before.responses.students.ids[0], "Zed Quill", "9Z"), strict=True):
        field.setText(text)
    confirm(user, dialog)
    assert "already" in dialog.fault.text()
    dialog.fields[0].setText("X77")
    confirm(user, dialog)
    user.qtbot.waitUntil(lambda: tab.choice.currentText().startswith("Zed Quill · X77 · 9Z"))

    again = load.load_responses(user.project, [sample / "responses.csv"])
    assert (again.tag(ROW).who[:2], again.comments) == (("X77", "Zed Quill"), {ROW: "Well done"})
    assert again.responses.scores[ROW, 0] == earned
    assert not again.stale


def test_removing_a_student_can_be_undone(user, tab):
    before = user.project
    confirm(user, opened(user, "Remove…"))
    assert before.tag(ROW).who[0] not in user.project.responses.students.ids
    assert np.array_equal(chances(user.project), np.delete(chances(before), ROW, 0), equal_nan=True)
    user.shortcut(Qt.Key.Key_Z)
    assert user.project is before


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
    project = load.load_responses(Project(), [written(tmp_path, "Zoe Quill and others.csv", *PAPERS)])
    ticks = written(tmp_path, "q.csv", "Question,Add,Take", "Q1,1,0", "Q2,1,0", "Q3,0,1", "Q4,0,1")
    listed = [",".join(line.split(",")[:3]) for line in PAPERS if not line.startswith("KEY")]
    roster = written(tmp_path, "roster.csv", *listed, "S1005,Di Eze,5A")
    return diagnosed(load.load_roster(load.load_qmatrix(project, ticks), roster))


def test_a_corrected_answer_follows_the_key_and_lapses_aloud_when_the_file_changes(small, tmp_path):
    project = edits.correct_answer(small, 1, "Q1", "a")
    assert project.responses.scores[1, 0] == 1
    assert change_key(project, "Q1", ["B"]).responses.scores[1, 0] == 0
    other = written(tmp_path, "new.csv", *(line.replace("5A,B,B", "5A,C,B") for line in PAPERS))
    again = load.load_responses(project, [other]).responses
    assert again.scores[1, 0] == 0
    assert any("Zoe Quill" in notice and "not used" in notice for notice in said(again))


def test_a_correction_holds_over_the_roster_and_keeps_the_students_history(small, tmp_path):
    project = load.load_responses(add_retest(small, same_qmatrix=True), [written(tmp_path, "r.csv", *PAPERS)])
    project = edits.correct_details(project, 1, "S9", "Zara Quinn", "5B")
    assert project.tag(1).who == ("S9", "Zara Quinn", "", "5B")
    assert not project.enrolment.conflicts
    assert len(project.responses.students) == 5
    assert counterparts(project, 1) == {0: 1}


def test_a_mistyped_id_once_corrected_finds_its_row_of_the_roster(small, tmp_path):
    papers = written(tmp_path, "new.csv", *(line.replace("S1004,Cy Diaz", "S1094,") for line in PAPERS))
    project = edits.correct_details(load.load_responses(small, [papers]), 3, "S1004", "", "5A")
    assert project.responses.students.names == ("Ann Lee", "Zoe Quill", "Bo Chan", "Cy Diaz", "Di Eze")


def test_a_removed_student_leaves_no_trace_in_the_saved_file(small, tmp_path):
    project = load.pair_student(
        change_key(
            small, "Q4", [*small.responses.key("Q4"), small.responses.labels[small.responses.chosen[1, 3]]]
        ),
        1,
        1,
    )
    project = edits.correct_answer(project, 1, "Q1", "A")
    project = edits.override(project, 1, "Add", State.SECURE, "Secret reason")
    project = edits.override(project, 2, "Add", State.SECURE, "Explained it to Zoe Quill")
    project = diagnosed(project.with_comments({1: "Secret comment", 3: "Good"}))
    project = project.with_sitting(
        sent=tuple(SentPage(project.tag(row), 0, b"", 0, 0, False) for row in (1, 2))
    )
    project = project.with_sitting(
        exports=(Export(datetime.now(), False, ("families",), (), Letterhead(), False),)
    )
    marks = [f"{line.rsplit(',', 4)[0]},{at % 2},1,0,{at // 2}" for at, line in enumerate(PAPERS[2:])]
    retest = written(tmp_path, "r.csv", PAPERS[0], *marks)
    project = flip(load.load_responses(add_retest(project, same_qmatrix=True), [retest]), "Q1")
    project = match_by_hand(edits.correct_details(project, 1, "S8888", "Zoe Quillon", "5A"), {(1, 0): 1})
    project = diagnosed(edits.set_status(project, 1, Absence.VOID, "Secret note"))
    project = rescored(project, edits.set_status(project, 2, Absence.EXEMPT))

    def traces(each):
        save_project(each, tmp_path / "p.cdm")
        with zipfile.ZipFile(tmp_path / "p.cdm") as archive:
            held = b"".join(map(archive.read, archive.namelist())).lower()
        return [word for word in (b"quill", b"s7777", b"s8888", b"secret", b"parriss") if word in held]

    assert len(traces(project)) == 5
    assert traces(remove_student(project.at(0), 1)) == []
    assert traces(remove_student(project, 1)) == []
    after = open_project(tmp_path / "p.cdm")
    assert (list(after.statuses), after.at(0).comments, list(after.at(0).overrides)) == (
        [1],
        {2: "Good"},
        [(1, 0)],
    )
    assert after.at(0).rows_of([page.student for page in after.sittings[0].sent]) == [1]
    for number in (0, 1):
        was = np.delete(chances(project.at(number)), 1, 0)
        assert np.array_equal(chances(after.at(number)), was, equal_nan=True)
    assert np.array_equal(after.responses.scores, np.delete(project.responses.scores, 1, 0), equal_nan=True)
