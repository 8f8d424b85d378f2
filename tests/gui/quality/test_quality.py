import re
from threading import Event

import pytest
from openpyxl import load_workbook
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton

from cdm_desktop.gui.prerequisites.items import Support
from cdm_desktop.gui.quality.sections import SectionCard
from cdm_desktop.jobs import unchecked
from cdm_desktop.jobs.files import open_project
from tests.faulty_tests import faulty_project

PROJECT, PLANTED = faulty_project()


def diagnose(user):
    user.window.document.replace(PROJECT)
    user.visit("Results")
    user.press("Diagnose")
    user.wait_for_results()


def wait_for_checks(user):
    user.qtbot.waitUntil(lambda: user.window.services.checker.checks is not None, timeout=30_000)
    user.wait()


def words(widget):
    return "\n".join(each.text() for each in widget.findChildren(QLabel) if each.isVisible())


def open_kinds(user):
    return {finding.kind for finding in user.window.services.checker.open_findings}


def dismiss_the_key(user):
    (finding,) = user.window.services.checker.wrong_keys
    (offer,) = (
        each
        for each in user.window.findChildren(QPushButton)
        if each.isVisible() and (each.text(), each.accessibleDescription()) == ("Dismiss", finding.text)
    )
    user.qtbot.mouseClick(offer, Qt.MouseButton.LeftButton)
    user.wait()


@pytest.fixture
def checked(user):
    diagnose(user)
    wait_for_checks(user)
    return user


def test_several_findings_are_fixed_in_a_row_and_then_diagnosed_again(checked):
    user = checked
    assert f"The key to {PLANTED['wrong_key']} is probably wrong" in words(user.window.results.overview)
    assert user.test.fingerprint == PROJECT.fingerprint
    user.press("Review the findings")
    for fix in ("Swap right and wrong", "Change its skills", "Reverse the arrow"):
        user.press(fix)
        assert user.test.stale and user.window.services.checker.wrong_keys is None
    assert not user.window.results.overview.isEnabled()
    user.press("Diagnose again")
    wait_for_checks(user)
    assert open_kinds(user).isdisjoint(PLANTED)
    assert user.window.services.checker.wrong_keys == []
    assert user.window.results.overview.isEnabled()


def test_fixing_an_arrow_keeps_the_list_and_the_place_in_it(checked):
    user, findings = checked, checked.window.results.quality.findings
    checks = user.window.services.checker.checks
    user.window.resize(960, 520)
    user.press("Review the findings")
    findings.verticalScrollBar().setValue(30)
    user.press("Reverse the arrow")
    assert not user.window.prerequisites.refit.running
    assert user.window.services.checker.review.checks is checks and "✓ Fixed: Reverse" in words(findings)
    assert findings.verticalScrollBar().value() == 30
    assert "Next: Reports" not in user.buttons()


def test_no_statistic_is_named_until_it_is_asked_for(checked):
    user, results = checked, checked.window.results
    for tab in range(results.tabs.count()):
        results.tabs.setCurrentIndex(tab)
        user.wait()
        assert not re.search("BIC|M2|SRMSR|KR-20|priors|freedom", words(results))
    user.press("Figures")
    assert "BIC falls by" in words(results)
    results.tabs.setCurrentWidget(results.quality.checks)
    for card in results.findChildren(SectionCard):
        user.qtbot.mouseClick(card.toggle, Qt.MouseButton.LeftButton)
    assert "SRMSR" in words(results) and "KR-20" in words(results)


def test_undoing_a_fix_brings_back_the_finding_without_checking_again(checked):
    user, checks = checked, checked.window.services.checker.checks
    user.press("Review the findings")
    user.press("Swap right and wrong")
    assert user.window.document.history.undoText() == f"Swap right and wrong ({PLANTED['wrong_key']})"
    user.shortcut(Qt.Key.Key_Z)
    user.wait_for_results()
    assert user.window.services.checker.checks is checks
    assert "Swap right and wrong" in user.buttons()


def test_a_dismissal_is_saved_and_exported_and_can_be_taken_back(checked, tmp_path):
    user, checker = checked, checked.window.services.checker
    user.press("Review the findings")
    dismiss_the_key(user)
    assert checker.wrong_keys == [] and not user.test.stale
    user.press("Restore")
    assert len(checker.wrong_keys) == 1
    user.shortcut(Qt.Key.Key_Z)
    assert checker.wrong_keys == []
    user.shortcut(Qt.Key.Key_S, choosing=tmp_path / "a.cdm")
    opened = open_project(tmp_path / "a.cdm")
    assert list(opened.assessment.dismissed[0].subject) == opened.question_keys([PLANTED["wrong_key"]])
    user.visit("Reports")
    user.press("Export the workbook…", choosing=tmp_path / "a.xlsx")
    status = {row[0]: row[1] for row in load_workbook(tmp_path / "a.xlsx")["Findings"].values}
    assert (status[PLANTED["wrong_key"]], status[PLANTED["retag_item"]]) == ("Dismissed", "Open")


def test_results_do_not_wait_for_checks_which_can_be_cancelled_and_started_again(user, monkeypatch):
    with monkeypatch.context() as slow:
        ended = Event()
        slow.setattr(unchecked, "check_assessment", lambda _, __, task: task.cancel.wait(30) and ended.set())
        diagnose(user)
        user.press("Cancel the checks")
        assert ended.wait(10)
    user.visit("Prerequisites")
    user.visit("Results")
    assert "were cancelled" in words(user.window.results) and user.window.services.checker.wrong_keys is None
    user.press("Check the test")
    wait_for_checks(user)
    assert open_kinds(user) >= set(PLANTED)


def test_checks_that_fail_say_so_and_leave_the_results(user, monkeypatch):
    monkeypatch.setattr(unchecked, "check_assessment", lambda *_: 1 / 0)
    diagnose(user)
    user.qtbot.waitUntil(lambda: "Check the test" in user.buttons())
    assert "The checks failed" in words(user.window.results)
    assert user.window.results.tabs.isVisible() and user.window.services.checker.wrong_keys is None


def test_the_canvas_marks_a_doubted_arrow_and_shows_a_suggested_one(checked):
    user, scene = checked, checked.window.prerequisites.scene
    user.visit("Prerequisites")
    doubted = [arrow for arrow, item in scene.arrows.items() if item.note.support is Support.DOUBTED]
    assert [" -> ".join(arrow) for arrow in doubted] == [PLANTED["doubtful_arrow"]]
    assert all("of the students who have" in item.toolTip() for item in scene.arrows.values())
    scene.select(arrows=list(scene.arrows))
    user.press("Delete")
    user.qtbot.waitUntil(lambda: bool(scene.suggested), timeout=10_000)
    assert not scene.arrows
    assert {item.arrow for item in scene.suggested} <= {("A", "B"), ("B", "C"), ("A", "C"), ("A", "D")}


def test_tables_are_one_click_deeper_and_slow_checks_wait_to_be_asked_for(checked):
    user, tab = checked, checked.window.results.quality.checks
    user.window.results.tabs.setCurrentWidget(tab)

    def tables():
        return [user.read(card.table) for card in tab.findChildren(SectionCard) if card.table.isVisible()]

    assert tables() == []
    user.qtbot.mouseClick(tab.findChild(SectionCard).toggle, Qt.MouseButton.LeftButton)
    assert len(tables()) == 1
    tab.variation.setCurrentText(f"Question {PLANTED['retag_item']} were left out")
    user.press("Show whose verdicts change")
    (card,) = (each for each in tab.findChildren(SectionCard) if "Sensitivity" in each.section.title)
    assert PLANTED["retag_item"] in card.section.sentence and card.table.isVisible()
