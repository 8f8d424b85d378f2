"""Diagnoses a small project again when only its arrows have changed."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from cdm_desktop.domain.project import Project
from cdm_desktop.domain.results.diagnosis import Diagnosis
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.jobs.diagnose import diagnose_project
from cdm_desktop.jobs.workers import Workers

MOST_STUDENTS, MOST_SKILLS = 5_000, 12


class Refit(QObject):
    started = Signal()

    def __init__(self, services: WindowServices, parent: QObject) -> None:
        super().__init__(parent)
        self._services = services
        self._job: Job | None = None
        self._fitting = ""
        self._arrows_of: dict[str, Prerequisites] = {}
        """Those that each diagnosis was made with, by its fingerprint."""
        services.document.changed.connect(self._follow_document)

    @property
    def running(self) -> bool:
        return self._job is not None

    def _follow_document(self) -> None:
        project = self._services.document.project
        if self._job:
            if _may_refit(project) and project.stale and project.fingerprint == self._fitting:
                return
            self._job.cancel.set()
            self._job = None
        if not _may_refit(project):
            return
        if not project.stale:
            self._arrows_of[project.fingerprint] = project.prerequisites
        # A new diagnosis would replace the findings that the user is still working through.
        elif self._only_arrows_changed(project) and not self._services.checker.review.fixed:
            self._fitting = project.fingerprint
            # One core, so that the canvas keeps another.
            self._job = Job(
                "Diagnosing", lambda task: diagnose_project(project, Workers(1), task), self._keep
            )
            self._services.runner.start_quietly(self._job)
            self.started.emit()

    def _only_arrows_changed(self, project: Project) -> bool:
        assert project.sitting.diagnosis
        fingerprint = project.sitting.diagnosis.fingerprint
        arrows = self._arrows_of.get(fingerprint, project.prerequisites).among(project.skill_names)
        return replace(project, prerequisites=arrows).fingerprint == fingerprint

    def _keep(self, diagnosis: Diagnosis) -> None:
        self._job, document = None, self._services.document
        document.amend(document.project.with_sitting(diagnosis=diagnosis))


def _may_refit(project: Project) -> bool:
    diagnosis = project.sitting.diagnosis
    if diagnosis is None or diagnosis.origin or project.sitting.frozen:
        return False
    return len(diagnosis.mastery) <= MOST_STUDENTS and len(project.skills) <= MOST_SKILLS
