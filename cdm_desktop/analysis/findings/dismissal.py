"""Findings that the office has looked at and chosen to leave."""

from collections.abc import Iterable

from cdm_desktop.analysis.findings.finding import Finding
from cdm_desktop.domain.assessments.assessment import Dismissal
from cdm_desktop.domain.project import Project


def open_findings(project: Project, findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if not is_dismissed(project, finding)]


def open_wrong_keys(project: Project, findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in open_findings(project, findings) if finding.kind == "wrong_key"]


def is_dismissed(project: Project, finding: Finding) -> bool:
    return _dismissal(finding) in project.sitting.dismissed


def dismiss(project: Project, finding: Finding) -> Project:
    return project.with_sitting(dismissed=(*project.sitting.dismissed, _dismissal(finding)))


def restore(project: Project, finding: Finding) -> Project:
    kept = tuple(each for each in project.sitting.dismissed if each != _dismissal(finding))
    return project.with_sitting(dismissed=kept)


def _dismissal(finding: Finding) -> Dismissal:
    return Dismissal(finding.kind, finding.subject, finding.form)
