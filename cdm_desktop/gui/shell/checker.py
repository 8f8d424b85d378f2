"""Runs the checks of the test in the background, and keeps them for every step that asks."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import partial
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Qt, Signal

from cdm_desktop.analysis.findings.dismissal import open_findings, open_wrong_keys
from cdm_desktop.analysis.findings.finding import Finding
from cdm_desktop.domain.assessments.assessment import Fit
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.students.enrolment import class_list_of
from cdm_desktop.domain.task import Progress, Task
from cdm_desktop.gui.shell.document import Document
from cdm_desktop.gui.shell.runner import Job, Runner
from cdm_desktop.jobs.check import Checks
from cdm_desktop.jobs.unchecked import Unchecked, attempt_checks
from cdm_desktop.jobs.workers import Workers

TITLE = "Checking the test"


@dataclass(frozen=True)
class Review:
    """What is known of the checks of one state of a test."""

    checks: Checks | None = None
    fixed: tuple[Finding, ...] = ()
    """These findings were fixed after the checks, so the diagnosis is stale while there are any."""
    stopped: str = ""
    """This says why there are no checks, if they were cancelled or failed."""


class Checker(QObject):
    changed = Signal()
    progressed = Signal(Progress)
    _reported = Signal(Progress)

    def __init__(self, document: Document, runner: Runner, workers: Workers) -> None:
        super().__init__(document)
        self._document, self._runner, self._workers = document, runner, workers
        # A review lasts as long as undo can bring its diagnosis back.
        self._reviews: WeakKeyDictionary[Fit, dict[Hashable, Review]] = WeakKeyDictionary()
        self._running: tuple[Job, AssessmentView] | None = None
        self._reported.connect(self.progressed, Qt.ConnectionType.QueuedConnection)
        document.changed.connect(self._follow_document)

    @property
    def review(self) -> Review:
        test = self._document.test
        fit = test.assessment.fit
        return self._reviews.get(fit, {}).get(_inputs(test), Review()) if fit else Review()

    @property
    def checks(self) -> Checks | None:
        """Return the checks of the test on screen, or None if it has no current ones."""
        return None if self._document.test.stale else self.review.checks

    @property
    def running(self) -> bool:
        return self._running is not None

    @property
    def open_findings(self) -> list[Finding]:
        review = self.review
        found = open_findings(self._document.test, review.checks.findings if review.checks else ())
        return [finding for finding in found if finding not in review.fixed]

    @property
    def wrong_keys(self) -> list[Finding] | None:
        """Return the open findings of wrong keys, or None while the keys are unchecked."""
        checks = self.checks
        return open_wrong_keys(self._document.test, checks.findings) if checks else None

    def offer(self) -> None:
        """Start the checks, unless they are known already or were stopped."""
        if self.review == Review():
            self.start()

    def start(self) -> None:
        test = self._document.test
        if self.running or not test.diagnosed:
            return
        job = Job(TITLE, partial(self._work, test), self._end)
        self._running = job, test
        self._runner.start_quietly(job)
        self.changed.emit()
        self.progressed.emit(Progress(TITLE, 0))

    def cancel(self) -> None:
        self._end(Review(stopped="The checks were cancelled, so a faulty key or question may go unnoticed."))

    def fix(self, finding: Finding) -> None:
        """Apply a finding's fix as one edit. The others stay listed, to be fixed before the next fit."""
        assert finding.fix
        review, mended = self.review, finding.fix.apply(self._document.test)
        self._keep(mended, replace(review, fixed=(*review.fixed, finding)))
        self._document.edit(f"{finding.fix.title} ({finding.subject})", mended, shown_here=True)

    def _work(self, test: AssessmentView, task: Task) -> Review:
        checks = attempt_checks(test, self._workers, Task(self._reported.emit, task.cancel))
        return Review(stopped=checks.left_out[0]) if isinstance(checks, Unchecked) else Review(checks)

    def _end(self, review: Review) -> None:
        if self._running:
            self._keep(self._running[1], review)
            self._abandon()
            self.changed.emit()

    def _abandon(self) -> None:
        if self._running:
            self._running[0].cancel.set()
        self._running = None

    def _keep(self, test: AssessmentView, review: Review) -> None:
        assert test.assessment.fit
        self._reviews.setdefault(test.assessment.fit, {})[_inputs(test)] = review

    def _follow_document(self) -> None:
        if self._running and not same_inputs(self._running[1], self._document.test):
            self._abandon()
        self.changed.emit()


def same_inputs(one: AssessmentView, other: AssessmentView) -> bool:
    return one.assessment.fit is other.assessment.fit and _inputs(one) == _inputs(other)


def _inputs(test: AssessmentView) -> Hashable:
    """Return what the checks depend on: a fit's inputs, and names, answers, groups and cut-offs."""
    assessment, listed = test.assessment, class_list_of(test)
    people = assessment.responses, assessment.enrolment, listed and listed.roster
    return test.key, test.fingerprint, test.skill_names, people, test.project.criteria
