import pandas as pd
import pytest
from PySide6.QtPrintSupport import QPrintDialog

import cdm_desktop
from cdm_desktop.gui.quality.sections import SectionCard


def wait_for_checks(user):
    user.wait_for_results()
    user.qtbot.waitUntil(lambda: user.window.services.checker.checks is not None, timeout=30_000)


def test_three_classes_exports_become_printed_family_pages_in_a_dozen_clicks(
    user, shared, tmp_path, monkeypatch
):
    scanned = pd.read_csv(shared / "exports/responses/zipgrade-web.csv", dtype=str)
    exports = [tmp_path / f"{name}.csv" for name in ("5A", "5B", "5C")]
    for number, path in enumerate(exports):
        scanned[number::3].assign(QuizClass=path.stem).to_csv(path, index=False)
    printed, clicks = tmp_path / "printed.pdf", []

    def accept_printer(dialog):
        clicks.append("Print")
        dialog.printer().setOutputFileName(str(printed))
        return 1

    def click(*texts):
        for text in texts:
            user.qtbot.waitUntil(lambda text=text: text in user.buttons(), timeout=30_000)
            user.press(text)
            clicks.append(text)

    def drop(*paths):
        user.drop(*paths)
        clicks.append("Drop")

    monkeypatch.setattr(QPrintDialog, "exec", accept_printer)
    drop(*exports)
    user.qtbot.waitUntil(lambda: user.window.responses.tabs.height() > 0)
    click("Confirm", "Next: Skills")
    drop(shared / "exports/qmatrix/ticks.xlsx")
    click("Next: Prerequisites", "Next: Results", "Diagnose")
    wait_for_checks(user)
    assert 'Students did best in "Equivalent fractions"' in user.window.results.overview.sentences.text()
    click("Next: Reports", "Print family pages…")
    assert printed.read_bytes().count(b"/Type /Page\n") >= len(scanned)
    assert len(clicks) <= 12


def test_a_script_repeats_what_the_window_found_on_ecpe(user, shared, tmp_path):
    answers, qmatrix = shared / "data/ecpe/responses.csv", shared / "data/ecpe/qmatrix.csv"
    results = user.window.results
    user.drop(answers)
    user.press("Next: Skills")
    user.drop(qmatrix)
    user.visit("Results")
    user.press("Diagnose")
    wait_for_checks(user)
    results.tabs.setCurrentWidget(results.quality.checks)
    user.press("Compare methods")
    (card,) = (c for c in results.findChildren(SectionCard) if c.section.title == "Methods compared")
    results.tabs.setCurrentWidget(results.questions)
    user.press("Export as CSV…", choosing=tmp_path / "items.csv")
    user.press("Export parameters…", choosing=tmp_path / "chances.csv")
    results.tabs.setCurrentWidget(results.quality.findings)
    assert "Add the arrow" in user.buttons()

    script = cdm_desktop.diagnose(answers, qmatrix)
    exported = pd.read_csv(tmp_path / "items.csv")[["guess", "slip"]].to_numpy()
    assert exported == pytest.approx(script.items[["guess", "slip"]].to_numpy(), abs=1e-6)
    chances = pd.read_csv(tmp_path / "chances.csv", keep_default_na=False)
    assert len(chances) == 19 * 2 + 9 * 4
    assert list(chances["item"]) == list(script.success["item"])
    assert list(chances.mastered) == list(script.success.mastered.map("; ".join))
    assert list(chances.success) == pytest.approx(list(script.success.success), abs=1e-6)
    assert not card.table.verticalScrollBar().maximum()
    assert card.section.rows[0][1] == pytest.approx(script.log_likelihood, abs=1e-3)
    assert user.test.current_diagnosis().mastery == pytest.approx(script.mastery.to_numpy())
