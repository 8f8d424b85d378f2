import pytest
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtWidgets import QApplication

from cdm_desktop.jobs.files import open_project
from tests.districts import IDS, district, index, pages
from tests.gui.reports.test_reports import WRITE, on_reports
from tests.saved_projects import SAMPLES
from tests.views import commented


@pytest.fixture(scope="module")
def test(tmp_path_factory):
    return district(tmp_path_factory.mktemp("district"))


def print_to(path, monkeypatch):
    monkeypatch.setattr(QPrintDialog, "exec", lambda box: box.printer().setOutputFileName(str(path)) or 1)


def test_why_explains_the_chosen_skill_on_screen_in_a_file_and_on_paper(user, test, tmp_path, monkeypatch):
    user.window.document.replace(test)
    user.visit("Results")
    user.wait_for_results()
    tabs = user.window.results.tabs
    tabs.setCurrentIndex([tabs.tabText(at) for at in range(tabs.count())].index("One student"))
    tabs.currentWidget().table.selectRow(1)
    user.press("Why?")
    dialog = QApplication.activeModalWidget()
    user.qtbot.waitUntil(lambda: len(dialog.pages.images) == 1)
    user.press("Save as PDF…", choosing=tmp_path / "why.pdf")
    print_to(tmp_path / "printed.pdf", monkeypatch)
    user.press("Print…")
    for name in ("why.pdf", "printed.pdf"):
        (page,) = pages(tmp_path / name)
        assert all(words in page for words in (IDS[0], "Halve", "Q5"))
    user.press("Save as PDF…", choosing=tmp_path / "missing" / "why.pdf")
    assert "could not be written" in dialog.message.text()
    user.press("Close")


def test_a_changed_page_is_listed_and_sent_again_and_the_record_can_be_undone(
    user, test, tmp_path, monkeypatch
):
    step, folder = on_reports(user, test), tmp_path / "r"
    user.press(WRITE, choosing=folder)
    user.window.document.edit("Comment", commented(user.test, {9: "Second thoughts"}))
    step.tabs.setCurrentWidget(step.sent_record)
    user.qtbot.waitUntil(lambda: "Print only these…" in user.buttons())
    assert user.read(step.sent_record.children_table)["Student"] == [IDS[9]]
    user.press("Write only these…", choosing=folder)
    user.qtbot.waitUntil(lambda: "Every family" in step.sent_record.summary.text())
    assert user.read(step.sent_record.exports)["Family pages"] == ["1", "28"]
    assert [own for own, row in index(folder).items() if "Corrected" in pages(folder / row["pdf"])[0]] == [
        IDS[9]
    ]

    user.window.document.history.undo()
    user.qtbot.waitUntil(lambda: "Print only these…" in user.buttons())
    print_to(tmp_path / "p.pdf", monkeypatch)
    user.press("Print only these…")
    (page,) = pages(tmp_path / "p.pdf")
    assert "Corrected report" in page
    assert [export.printed for export in user.test.assessment.exports] == [False, True]


def test_pages_that_only_a_new_rule_changes_are_listed_and_wait_for_a_tick(user, tmp_path):
    old = open_project(SAMPLES / "version-1-forms.cdm")
    (sent,) = (key for key, each in old.project.assessments.items() if each.sent)
    step = on_reports(user, old.at(sent))
    step.tabs.setCurrentWidget(record := step.sent_record)
    user.qtbot.waitUntil(lambda: record.summary.text() == "6 pages different only by the new rule.")
    listed = user.read(record.children_table)
    assert all(how.startswith("Only by the new rule.") for how in listed["What has changed"])
    assert "Print only these…" not in user.buttons()
    user.qtbot.keyClick(record.new_rule, " ")
    user.press("Write only these…", choosing=tmp_path / "r")
    user.qtbot.waitUntil(lambda: "Every family" in record.summary.text())
    assert set(index(tmp_path / "r")) == set(listed["Student"])
    assert user.read(record.exports)["Marked as corrected"][0] == "6"
