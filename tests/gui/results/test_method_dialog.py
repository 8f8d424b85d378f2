import openpyxl
import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from cdm_desktop.analysis.fit import UNSETTLED
from cdm_desktop.domain.results.method import Method

LEFT = Qt.MouseButton.LeftButton


def diagnosed(user):
    user.press("Try the sample")
    user.visit("Results")
    user.press("Diagnose")
    user.wait_for_results()
    return user.window.results


def settings(user):
    user.press("Advanced settings…")
    return QApplication.activeModalWidget()


def pick(qtbot, choice, name):
    qtbot.mouseClick(choice, LEFT)
    view = choice.view()
    place = view.visualRect(view.model().index(choice.findData(name), 0)).center()
    qtbot.wait(QApplication.doubleClickInterval() + 50)  # a list ignores a click just after it opens
    qtbot.mouseClick(view.viewport(), LEFT, pos=place)


def test_new_settings_make_the_results_stale_and_can_be_undone(user, qtbot):
    results = diagnosed(user)
    before = user.test
    assert "Guess SE" not in user.read(results.questions.table)
    dialog = settings(user)
    assert not dialog.model.isEnabled()
    user.press("OK")
    qtbot.keyClicks(settings(user).seed, "5")
    user.press("Cancel")
    assert user.test is before

    dialog = settings(user)
    pick(qtbot, dialog.method, "ml")
    pick(qtbot, dialog.model, "dina")
    qtbot.mouseClick(dialog.strict, LEFT, pos=dialog.strict.rect().adjusted(8, 8, 0, 0).topLeft())
    qtbot.keyClicks(dialog.seed, "x7")
    user.press("OK")
    assert user.test.assessment.method == Method("ml", "dina", True, 7)
    assert "out of date" in results.prompt.heading.text()

    user.press("Diagnose again")
    user.wait_for_results()
    assert f"BIC {round(user.test.assessment.fit.diagnosis.bic, 2):,}" in results.statistics.text()
    assert any(text.endswith("%") for text in user.read(results.questions.table)["Guess SE"])
    assert not results.unsettled.isVisible()
    for _ in range(2):
        user.shortcut(Qt.Key.Key_Z)
    assert user.test is before


def test_a_fit_that_did_not_converge_says_so_above_the_results(user, monkeypatch):
    monkeypatch.setattr("cdm_desktop.engine.estimation.convergence.MOST_PASSES", 1)
    results = diagnosed(user)
    assert results.unsettled.isVisible() and results.unsettled.text() == UNSETTLED


def test_a_sheet_that_is_too_large_is_saved_beside_the_workbook_over_no_other_file(
    user, tmp_path, monkeypatch
):
    monkeypatch.setattr("cdm_desktop.reports.students.MOST_CELLS", 1_500)
    (tmp_path / "r scores.csv").write_text("mine")
    diagnosed(user)
    user.press("Next: Reports")
    user.press("Export the workbook…", choosing=tmp_path / "r.xlsx")
    name = "r scores (2).csv"
    assert {path.name for path in tmp_path.glob("*.csv")} == {"r scores.csv", name}
    assert (tmp_path / "r scores.csv").read_text() == "mine"
    assert len(pd.read_csv(tmp_path / name)) == len(user.test.assessment.responses.students)
    assert any(
        name in str(cell.value) for cell in openpyxl.load_workbook(tmp_path / "r.xlsx")["Summary"]["A"]
    )
    assert name in user.window.reports.summary.text()
