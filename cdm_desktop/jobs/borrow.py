"""Handing a fitted model on, and scoring a class with one."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.assessment_edits import with_answers
from cdm_desktop.domain.edits.question_edits import with_marking, with_options, with_qmatrix
from cdm_desktop.domain.edits.skill_edits import with_prerequisites, with_skills
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.results.shared_model import SharedModel
from cdm_desktop.domain.task import Task
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.known_paper import on_paper
from cdm_desktop.importing.responses.reader import read_responses
from cdm_desktop.jobs.files import open_project
from cdm_desktop.jobs.score import scored
from cdm_desktop.jobs.year import titled
from cdm_desktop.storage.drafts import replacing
from cdm_desktop.storage.model_file import is_model_file, read_model, write_model


def export_model(test: AssessmentView, path: Path, *, confirmed: bool = False) -> None:
    save_model(SharedModel.of(test), path, confirmed=confirmed)


def save_model(model: SharedModel, path: Path, *, confirmed: bool = False) -> None:
    """Write the model. It replaces only another model, unless the user has `confirmed` the replacement."""
    if path.suffix.lower() == ".cdm":
        raise InputError(f"{path.name} is a project's name. Give the model a name that ends in .cdmmodel.")
    if not confirmed and os.path.lexists(path) and not is_model_file(path):
        raise InputError(f"{path} is in the way, and is not a model. Move it, or choose another name.")
    with replacing(path) as (draft,):
        write_model(model, draft)


def open_model(path: Path, task: Task | None = None, title: str | None = None) -> SharedModel:
    """Read a model file, or the model of a project's test: by default, the one that was last worked on."""
    if path.suffix.lower() == ".cdm":
        model = SharedModel.of(titled(open_project(path, task), title))
    else:
        model = read_model(path)
    return replace(model, origin=replace(model.origin, source=path.name))


def read_for(
    model: SharedModel, paths: Sequence[Path], task: Task | None = None, choices: Choices | None = None
) -> Responses:
    return read_responses(paths, task, (choices or Choices()).for_paper(model.paper, model.ticks))


def with_model(
    test: AssessmentView, model: SharedModel, responses: Responses, task: Task | None = None
) -> AssessmentView:
    """Return the test with these answers and the model's skills, arrows, keys and method, scored by it."""
    if test.assessment.frozen:
        raise InputError("Family pages have gone home with these results. Use the model in a new project.")
    alone = len(test.project.assessments) == 1
    if not alone and test.skills and set(test.skill_names) != set(model.ticks.skills):
        raise InputError("The model's skills are not those of the other tests. Use it in a new project.")
    responses, known = on_paper(responses, model.paper, model.marking), {s.name: s for s in test.skills}
    # A model file holds neither a skill's subject nor its unit.
    skills = [
        replace(each, subject=known[each.name].subject, unit=known[each.name].unit)
        if each.name in known
        else each
        for each in model.skills
    ]
    if alone:  # or the other tests' verdicts would change
        test = test.within(replace(test.project, criteria=model.criteria))
    test = with_prerequisites(with_skills(test, skills), model.prerequisites)
    test = with_marking(with_qmatrix(test, replace(model.ticks, source=model.origin.source)), model.marking)
    test = test.changed(title=test.assessment.title or model.title, method=model.method)
    test = with_options(with_answers(test, responses), dict(model.options))
    return scored(test, model.diagnosis, task)
