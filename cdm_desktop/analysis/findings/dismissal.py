"""Findings that the office has looked at and chosen to leave."""

from collections.abc import Iterable, Mapping

from cdm_desktop.analysis.findings.finding import Finding
from cdm_desktop.domain.assessments.assessment import Dismissal
from cdm_desktop.domain.assessments.view import AssessmentView


def open_findings(test: AssessmentView, findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if not is_dismissed(test, finding)]


def open_wrong_keys(test: AssessmentView, findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in open_findings(test, findings) if finding.kind == "wrong_key"]


def is_dismissed(test: AssessmentView, finding: Finding) -> bool:
    return _dismissal(test, finding) in test.assessment.dismissed


def dismiss(test: AssessmentView, finding: Finding) -> AssessmentView:
    return test.changed(dismissed=(*test.assessment.dismissed, _dismissal(test, finding)))


def restore(test: AssessmentView, finding: Finding) -> AssessmentView:
    gone = _dismissal(test, finding)
    return test.changed(dismissed=tuple(each for each in test.assessment.dismissed if each != gone))


def _dismissal(test: AssessmentView, finding: Finding) -> Dismissal:
    """Return the finding as a project stores it, without the key of any subject that has since gone."""
    skills = dict(zip(test.skill_names, test.assessment.skills, strict=True))
    keys: Mapping[str, int] = skills if finding.skills else test.assessment.question_keys
    names = finding.skills or (finding.subject,)
    return Dismissal(finding.kind, tuple(keys[name] for name in names if name in keys), finding.form)
