"""The verbs that say whether a diagnosed test can be trusted. Each refuses a stale or missing diagnosis."""

from collections.abc import Mapping
from dataclasses import dataclass

from cdm_desktop.analysis.findings.arrows import ArrowEvidence
from cdm_desktop.analysis.findings.finding import Finding
from cdm_desktop.analysis.findings.search import find_faults
from cdm_desktop.analysis.quality.section import Section
from cdm_desktop.domain.prerequisites import Arrow
from cdm_desktop.domain.progress import Task
from cdm_desktop.domain.project import Project
from cdm_desktop.jobs.workers import Workers


@dataclass(frozen=True)
class Checks:
    findings: tuple[Finding, ...]
    arrows: Mapping[Arrow, ArrowEvidence]
    """For the pairs of skills that could be tried, whether or not an arrow joins them."""
    figures: Mapping[str, float | list[float]]
    """The `checks` of summary.json. `skill_accuracy` is in the project's order of skills."""
    left_out: tuple[str, ...]
    """Sentences on what could not be checked, and why."""
    sections: tuple[Section, ...]


def check_project(project: Project, workers: Workers, task: Task | None = None) -> Checks:
    """All the default checks."""
    faults = find_faults(project, task or Task())
    return Checks(faults.search.findings, faults.arrows, {}, faults.search.left_out, ())


def compare_methods(project: Project, workers: Workers, task: Task | None = None) -> Section:
    """A row for each method. Each is fitted afresh, so this is for when the user asks."""
    raise NotImplementedError


def sensitivity(
    project: Project,
    workers: Workers,
    task: Task | None = None,
    *,
    question: str | None = None,
    arrow: Arrow | None = None,
) -> Section:
    """The verdicts that change without this question or arrow; given neither, under other priors."""
    raise NotImplementedError
