import numpy as np
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QCheckBox

from cdm_desktop.analysis.states import State, verdicts
from cdm_desktop.gui.results.refit_dialog import USE
from cdm_desktop.gui.skills.question_panel import QuestionPanel
from cdm_desktop.reports.family import family_reports
from tests.districts import index, pages, snapshot
from tests.gui.assessments.test_retests import choose, diagnose
from tests.gui.conftest import LEFT
from tests.gui.reports.test_reports import WRITE
from tests.gui.students.test_one_student import confirm, opened
from tests.lettered_test import QUESTIONS, letters, twins, write
from tests.views import nth

ONLY_THESE = "Write only these…"


def send(user, text, folder):
    """The first page of each child whose file was written, by ID."""
    before, step = snapshot(folder), user.window.reports
    user.visit("Reports")
    if text == ONLY_THESE:
        step.tabs.setCurrentWidget(step.sent_record)
    user.qtbot.waitUntil(lambda: text in user.buttons(), timeout=30_000)
    user.press(text, choosing=folder)
    after, files = snapshot(folder), {own: row["pdf"] for own, row in index(folder).items()}
    return {own: pages(folder / pdf)[0] for own, pdf in files.items() if after[pdf] != before.get(pdf)}


def told(test):
    """What each family would read."""
    ids, rows = test.responses.students.ids, np.flatnonzero(~test.responses.absent).tolist()
    return dict(zip((ids[row] for row in rows), family_reports(test, rows, "en"), strict=True))


def accept_c_for_the_first_question(user):
    user.visit("Skills")
    answers = user.window.findChild(QuestionPanel).answers
    (item,) = answers.findItems("C ", Qt.MatchFlag.MatchStartsWith)
    box = answers.visualItemRect(item)
    user.qtbot.mouseClick(answers.viewport(), LEFT, pos=QPoint(box.left() + 12, box.center().y()))
    user.wait()


def test_a_term_loses_nothing_and_every_step_can_be_undone(user, launch, sample, tmp_path):
    document, folder = user.window.document, tmp_path / "reports"
    papers = letters().head(30)
    papers.loc[papers.index[papers["Q1"] == "B"][:4], "Q1"] = "C"
    user.drop(write(tmp_path / "autumn.csv", papers))
    for step, name in (("Skills", "qmatrix.csv"), ("Prerequisites", "prerequisites.csv")):
        user.visit(step)
        user.drop(sample / name)
    diagnose(user)
    first = user.test.current_diagnosis().mastery
    assert set(send(user, WRITE, folder)) == set(papers["Student ID"])
    sent, at_home = user.test, told(user.test)

    user.visit("Results")
    user.press("Add late students…", choosing=write(tmp_path / "late.csv", twins(1)))
    late, late_id = user.test, twins(1)["Student ID"][0]
    assert_allclose(late.current_diagnosis().mastery, np.vstack([first, first[:1]]), atol=1e-6)
    assert told(late).items() > at_home.items()

    accept_c_for_the_first_question(user)
    assert user.test.stale and user.test.scored.marked.key("Q1", "") == ("A", "C")
    user.shortcut(Qt.Key.Key_R)
    listed = user.read(QApplication.activeModalWidget().table)["Student"]
    user.press(USE)
    refitted, ids = user.test, user.test.responses.students.ids
    assert listed == [ids[row] for row in np.nonzero(verdicts(late).states != verdicts(refitted).states)[0]]

    changed = {own for own, page in at_home.items() if told(refitted)[own] != page}
    assert {*papers["Student ID"][papers["Q1"] == "C"], *listed} - {late_id} <= changed < set(at_home)
    written = send(user, ONLY_THESE, folder)
    assert set(written) == {*changed, late_id}
    assert {own for own, page in written.items() if "Corrected report" in page} == changed

    row = int(np.flatnonzero(verdicts(refitted).states[:, 0] == State.SECURE)[0])
    user.visit("Results")
    results = user.window.results
    results.tabs.setCurrentWidget(results.student)
    results.student.choice.setCurrentIndex(row)
    dialog = opened(user, "Override a verdict…")
    dialog.state.setCurrentIndex(3)
    user.qtbot.keyClicks(dialog.reason, "Copied")
    confirm(user, dialog)
    assert user.test.assessment.fit is refitted.assessment.fit
    user.shortcut(Qt.Key.Key_R)
    if QApplication.activeModalWidget():
        user.press(USE)
    assert verdicts(user.test).states[row, 0] == State.NEEDS_PRACTICE
    ((own, page),) = send(user, ONLY_THESE, folder).items()
    assert own == ids[row] and "teacher’s judgement" in page and "Copied" not in page
    autumn = user.test

    dialog = choose(user, "Add a retest")
    dialog.findChild(QCheckBox).click()
    dialog.accept()
    papers.loc[[row, *range(0, 30, 2)], QUESTIONS] = "A"
    user.drop(write(tmp_path / "winter.csv", papers[::-1]))
    diagnose(user)
    page = send(user, WRITE, tmp_path / "winter")[own]
    assert f"has gained {autumn.skill_names[0]}" in page.replace("“", "")
    assert told(nth(user.test, 0)) == told(autumn)

    user.shortcut(Qt.Key.Key_S, choosing=tmp_path / "term.cdm")
    end = user.test
    assert not document.modified

    seen = [end]
    while document.history.canUndo():
        user.shortcut(Qt.Key.Key_Z)
        seen.append(user.test)
    assert {each.project for each in (autumn, refitted, late, sent)} < {each.project for each in seen}
    assert user.test.assessment.responses is None and not user.test.skills
    for test in seen[-2::-1]:
        document.history.redo()
        user.wait()
        assert user.test is test
    assert not (document.modified or user.message)

    user.window.close()
    colleague = launch()
    colleague.shortcut(Qt.Key.Key_O, choosing=tmp_path / "term.cdm")
    for number in (0, 1):
        was, now = nth(end, number), nth(colleague.test, number)
        assert (told(now), now.judgements) == (told(was), was.judgements)
        assert (now.assessment.exports, now.assessment.sent) == (was.assessment.exports, was.assessment.sent)
