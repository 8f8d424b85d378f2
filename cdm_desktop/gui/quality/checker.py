"""Runs the checks of the test in the background, and keeps them for every step that asks."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import partial
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Qt, Signal

from cdm_desktop.analysis.findings.dismissal import open_findings, open_wrong_keys
from cdm_desktop.analysis.findings.finding import Finding
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.results.diagnosis import Diagnosis
from cdm_desktop.domain.task import Progress, Task
from cdm_desktop.gui.shell.document import Document
from cdm_desktop.gui.shell.runner import Job, Runner
from cdm_desktop.jobs.check import Checks
from cdm_desktop.jobs.unchecked import Unchecked, attempt_checks
from cdm_desktop.jobs.workers import Workers

TITLE = "Checking the test"


@dataclass(frozen=True)
class Review:
    """What is known of one state of the project."""

    checks: Checks | None = None
    fixed: tuple[Finding, ...] = ()
    """Since the checks were made, so the diagnosis is stale while there are any."""
    stopped: str = ""
    """Why there are no checks, if they were cancelled or failed."""


class Checker(QObject):
    changed = Signal()
    progressed = Signal(Progress)
    _reported = Signal(Progress)

    def __init__(self, document: Document, runner: Runner, workers: Workers) -> None:
        super().__init__(document)
        self._document, self._runner, self._workers = document, runner, workers
        # A review lasts as long as undo can bring its diagnosis back.
        self._reviews: WeakKeyDictionary[Diagnosis, dict[Hashable, Review]] = WeakKeyDictionary()
        self._running: tuple[Job, Project] | None = None
        self._reported.connect(self.progressed, Qt.ConnectionType.QueuedConnection)
        document.changed.connect(self._follow_document)

    @property
    def review(self) -> Review:
        project = self._document.project
        diagnosis = project.sitting.diagnosis
        return self._reviews.get(diagnosis, {}).get(_inputs(project), Review()) if diagnosis else Review()

    @property
    def checks(self) -> Checks | None:
        """Of the project as it now stands."""
        return None if self._document.project.stale else self.review.checks

    @property
    def running(self) -> bool:
        return self._running is not None

    @property
    def open_findings(self) -> list[Finding]:
        review = self.review
        found = open_findings(self._document.project, review.checks.findings if review.checks else ())
        return [finding for finding in found if finding not in review.fixed]

    @property
    def wrong_keys(self) -> list[Finding] | None:
        """Those that are open, or None while the keys are unchecked."""
        checks = self.checks
        return open_wrong_keys(self._document.project, checks.findings) if checks else None

    def offer(self) -> None:
        """Starts, unless the checks are known already or were stopped."""
        if self.review == Review():
            self.start()

    def start(self) -> None:
        project = self._document.project
        if self.running or project.sitting.diagnosis is None or project.stale:
            return
        job = Job(TITLE, partial(self._work, project), self._end)
        self._running = job, project
        self._runner.start_quietly(job)
        self.changed.emit()
        self.progressed.emit(Progress(TITLE, 0))

    def cancel(self) -> None:
        self._end(Review(stopped="The checks were cancelled, so a faulty key or question may go unnoticed."))

    def fix(self, finding: Finding) -> None:
        """One edit. The other findings stay in hand, so that all can be fixed before the next diagnosis."""
        assert finding.fix
        review, mended = self.review, finding.fix.apply(self._document.project)
        self._keep(mended, replace(review, fixed=(*review.fixed, finding)))
        self._document.edit(f"{finding.fix.title} ({finding.subject})", mended, shown_here=True)

    def _work(self, project: Project, task: Task) -> Review:
        checks = attempt_checks(project, self._workers, Task(self._reported.emit, task.cancel))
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

    def _keep(self, project: Project, review: Review) -> None:
        assert project.sitting.diagnosis
        self._reviews.setdefault(project.sitting.diagnosis, {})[_inputs(project)] = review

    def _follow_document(self) -> None:
        if self._running and not same_inputs(self._running[1], self._document.project):
            self._abandon()
        self.changed.emit()


def same_inputs(one: Project, other: Project) -> bool:
    return one.sitting.diagnosis is other.sitting.diagnosis and _inputs(one) == _inputs(other)


def _inputs(project: Project) -> Hashable:
    """Beyond a fit's inputs, the checks read names, letters, forms, roster groups and thresholds."""
    sitting = project.sitting
    people = sitting.responses, project.roster, sitting.pairs, sitting.amendments
    return project.fingerprint, project.skill_names, people, project.criteria
