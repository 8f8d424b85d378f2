"""A full-HD laptop at 200% scale leaves a window 960 by 520 pixels."""

import pytest
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QAbstractButton, QDialog, QLabel, QWidget

from cdm_desktop.gui.widgets.scroll_page import ScrollPage
from tests.districts import district
from tests.faulty_tests import faulty_project

SMALL = QSize(960, 520)


def clipped(window):
    """The texts that lack the room they need."""
    texts = []
    for widget in window.findChildren(QWidget):
        if isinstance(widget, QLabel | QAbstractButton) and widget.isVisible() and widget.text():
            wraps = widget.hasHeightForWidth()
            needed = QSize(0, widget.heightForWidth(widget.width())) if wraps else widget.sizeHint()
            inside = widget.parentWidget().rect().contains(widget.geometry())
            if needed.width() > widget.width() or needed.height() > widget.height() or not inside:
                texts.append(widget.text())
    return texts


def assert_fits(user):
    user.window.resize(SMALL)

    def fits():
        assert user.window.size() == SMALL
        assert clipped(user.window) == []
        for page in filter(ScrollPage.isVisible, user.window.findChildren(ScrollPage)):
            assert page.widget().width() <= page.viewport().width(), page.accessibleName()

    user.wait()
    user.qtbot.waitUntil(fits)  # a nested layout settles over several turns of the event loop


def visit_everything(user):
    for step in user.window.steps:
        user.visit(step.title)
        assert_fits(user)
    tabs = user.window.results.tabs
    user.visit("Results")
    for tab in range(tabs.count()):
        tabs.setCurrentIndex(tab)
        assert_fits(user)


def test_the_start_page_and_an_empty_project_fit(user, tmp_path):
    for number in range(4):
        user.window.files.recent.add(tmp_path / f"Year {number}.cdm")
    assert_fits(user)
    user.press("New project")
    visit_everything(user)


@pytest.mark.parametrize("with_findings", [False, True])
def test_every_step_of_a_diagnosed_project_fits(user, with_findings):
    user.press("Try the sample")
    if with_findings:
        user.window.document.replace(faulty_project()[0])
    user.visit("Results")
    user.window.results.diagnose()
    user.wait()
    user.qtbot.waitUntil(lambda: user.window.services.checker.checks is not None, timeout=30_000)
    visit_everything(user)
    user.window.problem.say("A message takes its room from the step.")
    visit_everything(user)


def test_a_districts_choices_of_school_and_class_fit_beside_the_preview(user, tmp_path):
    user.window.document.replace(district(tmp_path))
    user.visit("Reports")
    options = user.window.reports.options
    user.qtbot.waitUntil(lambda: options.language.count() > 0, timeout=30_000)
    assert options.filter.school.isVisible()
    assert_fits(user)


def test_a_faulty_file_can_be_corrected_in_that_room(user, tmp_path):
    (path := tmp_path / "q.csv").write_text("item,A,B\nQ1,1,0\nQ2,0,1\nQ3,1,maybe\n")
    user.press("Try the sample")
    user.visit("Skills")
    user.drop(path)
    assert user.window.skills.faults.sheet.isVisible()
    assert_fits(user)
    user.press("Discard")
    assert user.window.skills.table.isVisible() and user.window.size() == SMALL


def test_dialogs_clip_nothing_and_stay_on_the_screen(user):
    user.press("Try the sample")
    user.visit("Results")
    user.window.results.diagnose()
    user.wait_for_results()
    user.window.results.tabs.setCurrentWidget(user.window.results.student)
    for offer in [text for text in user.buttons() if text.endswith(("…", "?"))]:
        if offer.startswith(("Add late", "Save picture")):  # these ask for a file
            continue
        user.press(offer)
        (dialog,) = (each for each in user.window.findChildren(QDialog) if each.isVisible())
        assert dialog.size().boundedTo(dialog.screen().availableSize()) == dialog.size()
        assert clipped(dialog) == []
        dialog.reject()
