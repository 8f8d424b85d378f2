import csv
import multiprocessing

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QLabel, QListWidget

from cdm_desktop.jobs.workers import Workers

ARROWS = (("Equivalent fractions", "Adding fractions"), ("Adding fractions", "Mixed numbers"))


def test_five_steps_lead_from_two_files_to_a_workbook_that_agrees_with_the_screen(user, sample, tmp_path):
    window = user.window
    with (sample / "responses.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    user.press("New project")
    assert user.steps_done() == [False] * 5
    user.press("Open responses…", choosing=sample / "responses.csv")
    scores = user.read(window.responses.table)
    assert scores["Student"] == [row["Student ID"] for row in rows]
    assert scores["Q7"] == [row["Q7"] or "–" for row in rows]

    user.press("Next: Skills")
    user.drop(sample / "qmatrix.csv")
    assert user.read(window.skills.table)["Equivalent fractions"][:5] == ["✓"] * 4 + [""]

    user.press("Next: Prerequisites")
    for arrow in ARROWS:
        user.draw_arrow(*arrow)
    assert user.test.prerequisites.arrows == ARROWS

    user.press("Next: Results")
    user.press("Diagnose")
    user.wait_for_results()
    assert not window.results.overview.chart.pixmap().isNull()
    questions = user.read(window.results.questions.table)
    model = user.test.assessment.fit.diagnosis.model
    place = model.qmatrix.questions.index("Q7")
    assert questions["Guess"][6] == f"{model.guess[place]:.0%}"
    assert questions["Slip"][6] == f"{model.slip[place]:.0%}"
    grid = user.read(window.results.students.table)

    user.press("Next: Reports")
    user.press("Export the workbook…", choosing=tmp_path / "report")
    assert user.steps_done() == [True] * 5
    titles, *students = openpyxl.load_workbook(tmp_path / "report.xlsx")["Students"].values
    assert [student[0] for student in students] == grid["Student"] == scores["Student"]
    for skill in user.test.skill_names:
        written = [student[titles.index(skill)] for student in students]
        assert all(word in shown for word, shown in zip(written, grid[skill], strict=True))
        assert len(set(written)) > 1


def test_cancelling_the_process_pool_leaves_the_project_as_it_was(launch, sample, tmp_path, qtbot):
    answers = np.random.default_rng(0).integers(0, 2, (20_000, 30))
    header = ",".join(["ID", *(f"Q{number}" for number in range(1, 31))])
    big = tmp_path / "big.csv"
    np.savetxt(
        big, np.column_stack([np.arange(20_000) + 10_000, answers]), "%d", ",", header=header, comments=""
    )
    others = set(multiprocessing.active_children())
    user = launch(Workers(2))
    user.drop(big)
    user.press("Next: Skills")
    user.drop(sample / "qmatrix.csv")
    user.visit("Results")
    before = user.test

    def fitting(progress):
        return progress.log_likelihood is not None

    with qtbot.waitSignal(user.window.runner.progressed, check_params_cb=fitting, timeout=30_000):
        user.press("Diagnose", wait=False)
    assert set(multiprocessing.active_children()) - others
    assert "log-likelihood" in user.window.progress.text.text()
    user.press("Cancel")
    assert user.test is before
    assert user.message == ""
    assert "Diagnose" in user.buttons()


@pytest.mark.parametrize(
    ("step", "content"),
    [
        ("Responses", ""),
        ("Skills", "Question,Algebra\nUnknown one,1\nUnknown two,1\n"),
        ("Prerequisites", "from,to\nGeometry,Mixed numbers\n"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(user, tmp_path, step, content):
    user.press("Try the sample")
    user.visit(step)
    before = user.test
    (tmp_path / "bad.csv").write_text(content)
    user.drop(tmp_path / "bad.csv")
    shown = [each.text() for each in user.window.findChildren(QLabel) if each.isVisible()]
    for faults in user.window.findChildren(QListWidget):
        shown += [faults.item(row).text() for row in range(faults.count()) if faults.isVisible()]
    assert sum("bad.csv" in text for text in shown) == 1
    assert user.test is before
    assert not user.window.isWindowModified()


def test_stale_results_are_withheld_until_the_edit_is_undone(on_canvas):
    user = on_canvas
    user.shortcut(Qt.Key.Key_R)
    user.wait_for_results()
    user.visit("Prerequisites")
    user.window.document.edit("Freeze", user.test.changed(frozen=True))
    user.draw_arrow("Mixed numbers", "Word problems")
    user.visit("Results")
    assert "out of date" in user.window.results.prompt.heading.text()
    assert not user.window.results.tabs.isVisible()
    user.visit("Reports")
    assert "Export the workbook…" not in user.buttons()
    user.shortcut(Qt.Key.Key_Z)
    user.visit("Reports")
    assert "Export the workbook…" in user.buttons()


def test_an_edit_made_while_a_file_is_read_is_kept(on_canvas, sample):
    user = on_canvas
    user.press("Open arrows…", choosing=sample / "prerequisites.csv", wait=False)
    place = user.skill("Mixed numbers").pos()
    user.drag(place, place + QPointF(0, 70))
    moved = user.skill("Mixed numbers").pos()
    user.wait()
    assert user.window.document.history.undoText() == "Open prerequisites"
    assert user.skill("Mixed numbers").pos() == moved != place


def test_a_step_that_is_not_ready_leads_back_to_what_is_missing(user, sample):
    user.drop(sample / "responses.csv")
    user.visit("Results")
    user.press("Take me there")
    assert user.window.skills.isVisible()


def test_skill_names_that_look_like_markup_stay_text(user, sample, tmp_path):
    qmatrix = (sample / "qmatrix.csv").read_text(encoding="utf-8-sig")
    odd = qmatrix.replace("Mixed numbers", "<b>Bold</b>").replace("Word problems", "Change from $5^ or $10")
    (tmp_path / "odd.csv").write_text(odd)
    user.drop(sample / "responses.csv")
    user.visit("Skills")
    user.drop(tmp_path / "odd.csv")
    user.visit("Prerequisites")
    assert "&lt;b&gt;Bold" in user.skill("<b>Bold</b>").toolTip()
    user.shortcut(Qt.Key.Key_R)
    user.wait_for_results()
    assert "Change from $5^ or $10" in user.read(user.window.results.students.table)
