import pytest
from PySide6.QtCore import Qt
from PySide6.QtPrintSupport import QPrinter

from cdm_desktop.jobs import report
from cdm_desktop.jobs.files import open_project
from cdm_desktop.pages import output
from tests.districts import IDS, district, pages
from tests.gui.reports.test_reports import PRINT, on_reports
from tests.gui.reports.test_why_and_sent import print_to
from tests.pages.test_missing_fonts import UNASSIGNED, renamed


@pytest.fixture(scope="module")
def test(tmp_path_factory):
    return district(tmp_path_factory.mktemp("district"))


@pytest.fixture
def step(user, test, tmp_path, monkeypatch):
    print_to(tmp_path / "printer.pdf", monkeypatch)
    step = on_reports(user, test)
    user.qtbot.waitUntil(lambda: PRINT in user.buttons(), timeout=20_000)
    return step


def during_third_call(monkeypatch, owner, name, act):
    function, calls = getattr(owner, name), []

    def counting(*arguments):
        calls.append(None)
        if len(calls) == 3:
            act()
        return function(*arguments)

    monkeypatch.setattr(owner, name, counting)


def on_paper(path):
    return [own for page in pages(path) for own in IDS if own in page]


def on_record(test):
    enrolment = test.assessment.enrolment
    return [enrolment.students.ids[row] for row in enrolment.rows([p.student for p in test.assessment.sent])]


def test_a_cancel_while_the_pages_are_laid_out_prints_nothing(user, step, tmp_path, monkeypatch):
    during_third_call(monkeypatch, report, "family_document", user.window.runner.cancel)
    user.press(PRINT)
    assert step.summary.text() == "Cancelled. Nothing went to the printer."
    assert not (tmp_path / "printer.pdf").exists()
    assert user.test.assessment.exports == ()


def test_a_later_cancel_records_the_pages_that_went_out_and_the_rest_can_follow(
    user, step, tmp_path, monkeypatch
):
    user.settle()
    during_third_call(monkeypatch, output, "_draw", user.window.runner.cancel)
    user.press(PRINT)
    first = on_paper(tmp_path / "printer.pdf")
    assert len(first) == 3 and on_record(user.test) == first
    assert step.summary.text().startswith("Cancelled. 3 of 28 family reports had gone to the printer")
    assert first[-1] in step.summary.text() and not user.steps_done()[4]
    step.tabs.setCurrentWidget(step.sent_record)
    user.qtbot.waitUntil(lambda: "Print only these…" in user.buttons())
    user.press("Print only these…")
    assert sorted(first + on_paper(tmp_path / "printer.pdf")) == IDS[:-1]


def test_a_printer_that_stops_taking_pages_leaves_the_earlier_ones_on_record(
    user, step, tmp_path, monkeypatch
):
    turn, turns = QPrinter.newPage, iter([True] * 3)
    monkeypatch.setattr(QPrinter, "newPage", lambda printer: next(turns, False) and turn(printer))
    user.press(PRINT)
    assert "Check the printer" in step.summary.text()
    assert on_record(user.test) == on_paper(tmp_path / "printer.pdf") != []


def test_closing_while_printing_offers_to_save_the_record(user, step, tmp_path, monkeypatch):
    user.shortcut(Qt.Key.Key_S, choosing=tmp_path / "test.cdm")
    user.settle()
    runner, paused = user.window.runner, []

    def pause():
        paused.append(True)
        next(job for job in runner._running if job.irreversible).cancel.wait(30)

    during_third_call(monkeypatch, output, "_draw", pause)
    user.press(PRINT, wait=False)
    user.qtbot.waitUntil(lambda: bool(paused), timeout=20_000)
    user.will_answer("Save")
    user.window.close()
    user.qtbot.waitUntil(user.window.isHidden, timeout=20_000)
    assert on_record(open_project(tmp_path / "test.cdm")) == on_paper(tmp_path / "printer.pdf") != []


def test_a_page_that_lacks_a_font_is_named_and_neither_printed_nor_recorded(
    user, test, tmp_path, monkeypatch
):
    print_to(tmp_path / "printer.pdf", monkeypatch)
    step = on_reports(user, renamed(test, 9, f"Kim {UNASSIGNED}"))
    user.qtbot.waitUntil(lambda: "Install a font" in step.options.notices.text(), timeout=20_000)
    assert f"Held back 1 family page: {IDS[9]} Kim" in step.options.notices.text()
    user.press(PRINT)
    assert on_record(user.test) == on_paper(tmp_path / "printer.pdf")
    assert set(on_record(user.test)) == set(IDS[:-1]) - {IDS[9]}
    assert "Held back 1 family page" in step.summary.text() and not user.steps_done()[4]
