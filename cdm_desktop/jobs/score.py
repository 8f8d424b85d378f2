"""The verb that scores students with a model that is already fitted."""

from dataclasses import replace

from cdm_desktop.domain.project import Project
from cdm_desktop.domain.results.diagnosis import Diagnosis, ModelOrigin
from cdm_desktop.domain.task import Task
from cdm_desktop.engine import fitting


def rescored(before: Project, after: Project, task: Task | None = None) -> Project:
    """`after`, diagnosed by the model of `before`. The two differ only in their students or answers.

    Where `before` has no current diagnosis there is no model to keep, and `after` is left as it is.
    """
    fitted = before.sitting.diagnosis
    if fitted is None or before.stale or before.fingerprint == after.fingerprint:
        return after
    return scored(after, fitted, task)


def scored(project: Project, fitted: Diagnosis, task: Task | None = None) -> Project:
    """The project with every student judged by the model of `fitted`. Nothing is learnt from them."""
    responses, _ = project.inputs()
    diagnosis = fitting.score(fitted, responses.scores, responses.question_names, None, task or Task())
    origin = fitted.origin or ModelOrigin(fitted.fitted_to)
    return project.with_sitting(diagnosis=replace(diagnosis, fingerprint=project.fingerprint, origin=origin))
