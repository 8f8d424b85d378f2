"""Handing a fitted model on, and scoring a class with one."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.results.shared_model import SharedModel
from cdm_desktop.domain.task import Task
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.known_paper import on_paper
from cdm_desktop.importing.responses.reader import read_responses
from cdm_desktop.jobs.files import open_project
from cdm_desktop.jobs.score import scored
from cdm_desktop.storage.drafts import replacing
from cdm_desktop.storage.model_file import read_model, write_model


def export_model(project: Project, path: Path) -> None:
    save_model(SharedModel.of(project), path)


def save_model(model: SharedModel, path: Path) -> None:
    if path.suffix.lower() == ".cdm":
        raise InputError(f"{path.name} is a project's name. Give the model a name that ends in .cdmmodel.")
    with replacing(path) as (draft,):
        write_model(model, draft)


def open_model(path: Path, task: Task | None = None) -> SharedModel:
    """From a model file, or from a diagnosed project."""
    model = SharedModel.of(open_project(path, task)) if path.suffix.lower() == ".cdm" else read_model(path)
    return replace(model, origin=replace(model.origin, source=path.name))


def read_for(
    model: SharedModel, paths: Sequence[Path], task: Task | None = None, choices: Choices | None = None
) -> Responses:
    return read_responses(paths, task, (choices or Choices()).for_paper(model.paper))


def with_model(
    project: Project, model: SharedModel, responses: Responses, task: Task | None = None
) -> Project:
    """With these answers, and the model's skills, arrows, keys and method, and diagnosed by it."""
    if len(project.sittings) > 1 and set(project.skill_names) != set(model.ticks.skills):
        raise InputError("The model's skills are not those of the other sittings. Use it in a new project.")
    project = replace(
        project, skills=model.skills, prerequisites=model.prerequisites, criteria=model.criteria
    )
    project = project.with_sitting(
        title=project.sitting.title or model.title,
        responses=on_paper(responses, model.paper, model.marking),
        qmatrix=replace(model.ticks, source=model.origin.source),
        pairing_notices=(),
        marking=model.marking,
        method=model.method,
    )
    return scored(project, model.diagnosis, task)
