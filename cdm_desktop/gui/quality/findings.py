"""Each finding with its evidence, its fix, and a way to dismiss it."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from cdm_desktop.analysis.findings.dismissal import dismiss, is_dismissed, restore
from cdm_desktop.analysis.findings.finding import Finding
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import InputError, counted
from cdm_desktop.gui.quality.sections import unchecked_parts
from cdm_desktop.gui.shell.checker import Review
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.widgets.controls import button, label, literal
from cdm_desktop.gui.widgets.scroll_page import ScrollPage

AT_A_TIME = 25
NOTHING = "The checks found nothing that needs action."
ADVICE = "Nothing changes until you choose, and every choice can be undone."
STALE = "Your fixes are not in the results yet. Deal with the rest, then diagnose again."


class FindingList(ScrollPage):
    refused = Signal(str)

    def __init__(self, services: WindowServices, diagnose: Callable[[], object]) -> None:
        super().__init__("Findings")
        self._services, self._diagnose = services, diagnose
        self._most = AT_A_TIME
        self._drawn: object = None
        services.checker.changed.connect(self._draw)

    def _draw(self) -> None:
        review = self._services.checker.review
        state = review, self._services.document.test.assessment.dismissed, self._most
        if state != self._drawn:
            self._drawn = state
            self.fill(self._parts_of(review))

    def _parts_of(self, review: Review) -> Iterator[QWidget]:
        if review.checks is None:
            yield label("The findings appear here once the test has been checked.", "muted")
            return
        findings, remaining = review.checks.findings, len(self._services.checker.open_findings)
        again = button("Diagnose again", self._diagnose, primary=True)
        self._services.runner.busy_changed.connect(again.setDisabled)
        status = f"{counted(remaining, 'open finding')}. {ADVICE}" if findings else NOTHING
        heading = _card(label(STALE if review.fixed else status), None, [again], "question")
        heading.setMinimumHeight(heading.minimumSizeHint().height())  # so that a fix shifts nothing below
        again.setVisible(bool(review.fixed))
        yield heading
        yield from (self._card_of(finding, review) for finding in findings[: self._most])
        if len(findings) > self._most:
            yield button(f"Show more ({len(findings) - self._most:,} left)", self._show_more)
        yield from unchecked_parts(review.checks)

    def _card_of(self, finding: Finding, review: Review) -> QWidget:
        if finding.fix and finding in review.fixed:
            return _card(label(finding.text, "muted"), label(f"✓ Fixed: {finding.fix.title}"), [])
        if is_dismissed(self._services.document.test, finding):
            offers = [button("Restore", partial(self._edit, "Restore", restore, finding))]
            return _card(label(finding.text, "muted"), label("Dismissed", "muted"), offers)
        offers = [button(literal(finding.fix.title), partial(self._fix, finding))] if finding.fix else []
        offers.append(button("Dismiss", partial(self._edit, "Dismiss", dismiss, finding)))
        evidence = label(finding.evidence, "muted")
        if finding.statistic:
            deeper = button("Figures", lambda: evidence.setText(finding.whole_evidence))
            deeper.setProperty("role", "link")
            offers.insert(0, deeper)
        return _card(label(finding.text, "strong"), evidence, offers)

    def _fix(self, finding: Finding) -> None:
        try:
            self._services.checker.fix(finding)
        except InputError as refusal:
            self.refused.emit(str(refusal))

    def _edit(
        self, verb: str, change: Callable[[AssessmentView, Finding], AssessmentView], finding: Finding
    ) -> None:
        document = self._services.document
        document.edit(f"{verb} the finding on {finding.subject}", change(document.test, finding))

    def _show_more(self) -> None:
        self._most += AT_A_TIME
        self._draw()


def _card(text: QWidget, below: QWidget | None, offers: list[QPushButton], role: str = "card") -> QFrame:
    card, words = QFrame(), QVBoxLayout()
    card.setProperty("role", role)
    words.setSpacing(4)
    for line in filter(None, (text, below)):
        words.addWidget(line)
    row = QHBoxLayout(card)
    row.setContentsMargins(14, 10, 14, 10)
    row.addLayout(words, 1)
    for offer in offers:
        offer.setAccessibleDescription(text.property("text"))
        row.addWidget(offer)
    return card
