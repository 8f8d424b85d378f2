"""Bringing files into a project."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cdm_desktop.domain.progress import Task
from cdm_desktop.domain.project import Project, Skill
from cdm_desktop.domain.qmatrix import QMatrix
from cdm_desktop.domain.resources import resource
from cdm_desktop.domain.responses import Responses
from cdm_desktop.importing.choices import Choices
from cdm_desktop.importing.names import plain
from cdm_desktop.importing.pairing import pair_questions, with_pairing_notice
from cdm_desktop.importing.prerequisites import read_prerequisites
from cdm_desktop.importing.qmatrix import read_qmatrix
from cdm_desktop.importing.responses import read_responses


def load_responses(
    project: Project, paths: Sequence[Path], task: Task | None = None, choices: Choices | None = None
) -> Project:
    return with_responses(project, read_responses(paths, task, choices))


def with_responses(project: Project, responses: Responses) -> Project:
    diagnosis = project.sitting.diagnosis
    if diagnosis is not None and set(diagnosis.model.qmatrix.questions) != set(responses.question_names):
        # The model knows its questions by name, so it is stale even if the scores are the same.
        project = project.with_sitting(diagnosis=replace(diagnosis, fingerprint="stale"))
    return _paired(project, responses, project.sitting.qmatrix)


def load_qmatrix(project: Project, path: Path, task: Task | None = None) -> Project:
    """Skills that stay keep their names, descriptions, positions and arrows."""
    qmatrix = read_qmatrix(path, task)
    known = {plain(skill.name): skill for skill in project.skills}
    skills = tuple(known.get(plain(name), Skill(name)) for name in qmatrix.skills)
    names = tuple(skill.name for skill in skills)
    project = replace(project, skills=skills, prerequisites=project.prerequisites.among(names))
    return _paired(project, project.sitting.responses, replace(qmatrix, skills=names))


def load_prerequisites(project: Project, path: Path, task: Task | None = None) -> Project:
    return replace(project, prerequisites=read_prerequisites(path, project.skill_names, task))


def sample_project() -> Project:
    project = load_responses(Project(), [resource("sample", "responses.csv")])
    project = load_qmatrix(project, resource("sample", "qmatrix.csv"))
    project = load_prerequisites(project, resource("sample", "prerequisites.csv"))
    return project.with_sitting(title="Sample test (simulated students)")


def _paired(project: Project, responses: Responses | None, qmatrix: QMatrix | None) -> Project:
    if responses is not None and qmatrix is not None:
        responses = with_pairing_notice(responses, qmatrix)
        qmatrix = pair_questions(qmatrix, responses.question_names)
    return project.with_sitting(responses=responses, qmatrix=qmatrix)
