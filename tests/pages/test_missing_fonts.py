import subprocess
import sys
from dataclasses import replace

import pytest

from cdm_desktop.domain.edits.identity_edits import correct_details
from cdm_desktop.domain.edits.student_edits import with_comments
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.task import Task
from cdm_desktop.jobs.files import open_project, save_project
from cdm_desktop.jobs.report import save_pages, write_reports
from cdm_desktop.jobs.sent import recorded
from cdm_desktop.jobs.workers import Workers
from cdm_desktop.pages import lettering
from cdm_desktop.pages.fonts import advice_on, lacking_by_script
from cdm_desktop.pages.held_pages import held_pages
from cdm_desktop.pages.report_pages import ReportPages
from cdm_desktop.pages.why import why_document
from cdm_desktop.reports.order import Order
from cdm_desktop.reports.why import why
from tests.districts import IDS, SEATS, district, index, pages

THAI = "สมชาย"
UNASSIGNED = "\U000e0fff\u0378"
"""Unicode has given these codes no letter, so no computer has a font for them."""


@pytest.fixture(scope="module")
def test(tmp_path_factory, qapp):
    return district(tmp_path_factory.mktemp("district"))


def renamed(test, row, name):
    return correct_details(test, test.assessment.enrolment.key(row), IDS[row], name, SEATS[row][1])


def test_the_command_holds_pages_back_names_the_child_and_prints_no_warning(test, tmp_path):
    save_project(renamed(test, 9, f"सीता {UNASSIGNED}"), project := tmp_path / "test.cdm")
    command = [sys.executable, "-m", "cdm_desktop.cli", "report", project, "--out", out := tmp_path / "out"]
    run = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert (run.returncode, run.stderr) == (0, "")
    assert f"Held back 1 family page: {IDS[9]} सीता" in run.stdout
    assert "Held back 1 class page: South Oak (which names सीता" in run.stdout
    assert "U+0378" in run.stdout and "with pages for 27 families" in run.stdout
    assert set(index(out)) == set(IDS[:-1]) - {IDS[9]}
    assert not list(out.rglob(f"*{IDS[9]}*")) and IDS[9] not in " ".join(pages(out / "print/South/Oak.pdf"))
    assert [path.name for path in out.glob("classes/South/*")] == ["Oak.xlsx"]
    assert ReportPages(open_project(project)).ledger.waiting == [9]


def test_held_pages_follow_once_the_font_is_there(test, tmp_path, monkeypatch):
    test, one_class = renamed(test, 0, "Ann Ω"), Order(office=False, rows=frozenset(range(8)))
    with monkeypatch.context() as without_greek:
        without_greek.setattr(lettering, "_can_draw", lambda letter: letter != "Ω")
        first = write_reports(test, tmp_path, Workers(1), order=one_class)
        test, changed = recorded(test, first.export, first.pages), replace(one_class, changed=True)
        assert write_reports(test, tmp_path, Workers(1), order=changed).pages == ()
    later = write_reports(test, tmp_path, Workers(1), order=changed)
    assert (len(first.pages), len(later.pages), later.held.sentences) == (7, 1, ())
    assert all("Ann Ω" in " ".join(pages(tmp_path / top / "North/Oak.pdf")) for top in ("classes", "print"))


def held(test):
    report_pages = ReportPages(test)
    found = held_pages(report_pages, Order(), report_pages.ledger.due, report_pages.classes, Task())
    return len(found.families), len(found.classes)


def test_any_text_holds_back_just_the_pages_that_would_print_it(test):
    def headed(**words):
        return test.within(replace(test.project, letterhead=replace(test.project.letterhead, **words)))

    assert held(test) == (0, 0)
    assert held(with_comments(test, {test.assessment.enrolment.key(3): f"Good {UNASSIGNED}"})) == (1, 0)
    assert held(headed(contact=UNASSIGNED)) == (28, 0)
    assert held(test.changed(title=UNASSIGNED)) == (28, 3)


def test_the_page_that_explains_a_verdict_is_held_back_too(test, tmp_path):
    page = why_document(why(renamed(test, 9, UNASSIGNED), 9, "Add", Task()))
    with pytest.raises(InputError, match=r"held back.*U\+0378"):
        save_pages(page, tmp_path / "why.pdf")
    assert not (tmp_path / "why.pdf").exists()


def test_marks_that_leave_no_ink_need_no_font(qapp):
    assert lettering.lacking("Zoe\u0308 Nguyễn\u200d\u2066\u3000\ufe0f\U000e0100\n\tمحمد") == set()


def test_the_advice_names_a_font_for_each_script():
    advice = [advice_on(*each) for each in lacking_by_script(f"{THAI}सी김王").items()]
    assert [each.partition("font for ")[2].partition(", and")[0] for each in advice] == [
        "Devanagari, such as Noto Sans Devanagari",
        "Thai, such as Noto Sans Thai",
        "Chinese characters, such as Noto Sans CJK",
        "Hangul, such as Noto Sans CJK",
    ]


def test_a_class_page_held_for_an_absent_child_follows_too(test, tmp_path, monkeypatch):
    test, changed = renamed(test, 28, "Abe Ω"), Order(changed=True)
    with monkeypatch.context() as without_greek:
        without_greek.setattr(lettering, "_can_draw", lambda letter: letter != "Ω")
        first = write_reports(test, tmp_path, Workers(1), order=Order(office=False, schools=False))
    assert (len(first.pages), (page := tmp_path / "classes/North/Elm.pdf").exists()) == (28, False)
    write_reports(recorded(test, first.export, first.pages), tmp_path, Workers(1), order=changed)
    assert "Abe Ω" in " ".join(pages(page))
