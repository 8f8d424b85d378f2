"""Diagnoses a small test again when only its arrows have changed."""

from PySide6.QtCore import QObject, Signal

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.keys import KeyArrow
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.jobs.changes import Revision, fitting
from cdm_desktop.jobs.diagnose import diagnose
from cdm_desktop.jobs.refit import may_refit_unasked
from cdm_desktop.jobs.workers import Workers


class Refit(QObject):
    started = Signal()

    def __init__(self, services: WindowServices, parent: QObject) -> None:
        super().__init__(parent)
        self._services, self._seen = services, services.document.project
        self._running: tuple[Job, AssessmentView] | None = None
        self._arrows_of: dict[str, tuple[KeyArrow, ...]] = {}
        """It holds the arrows that each fit was made with, by the fit's fingerprint."""
        services.document.changed.connect(self._follow_document)

    @property
    def running(self) -> bool:
        return self._running is not None

    def _follow_document(self) -> None:
        document, fit = self._services.document, self._services.document.test.assessment.fit
        if fit and document.test.diagnosed:
            self._arrows_of[fit.fingerprint] = document.test.assessment.arrows
        # Going to another test is no edit, so it neither starts a fit nor stops one.
        if document.project is self._seen:
            return
        self._seen = document.project
        if self._running:
            job, fitted = self._running
            now = document.find(fitted)
            if now and now.fingerprint == fitted.fingerprint and self._wanted(now):
                return
            job.cancel.set()
            self._running = None
        # A new diagnosis would replace the findings that the user is still working through.
        if self._wanted(document.test) and not self._services.checker.review.fixed:
            self._start(document.test)

    def _wanted(self, test: AssessmentView) -> bool:
        arrows = self._arrows_of.get(test.assessment.fit.fingerprint) if test.assessment.fit else None
        return arrows is not None and may_refit_unasked(test, arrows)

    def _start(self, test: AssessmentView) -> None:
        # One core, so that the canvas keeps another.
        job = Job("Diagnosing", lambda task: fitting(test, diagnose(test, Workers(1), task)), self._keep)
        self._running = job, test
        self._services.runner.start_quietly(job)
        self.started.emit()

    def _keep(self, revision: Revision) -> None:
        self._running = None
        self._services.reviser.apply("Diagnose", revision, self._start, amending=True)
