"""The verb that fits a model and works out each student's skills."""

from collections.abc import Callable
from dataclasses import replace

import psutil

from cdm_desktop.domain.arrays import Floats
from cdm_desktop.domain.edits.assessment_edits import recurring_models
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.results.diagnosis import Diagnosis
from cdm_desktop.domain.results.method import Method
from cdm_desktop.domain.results.model import FittedModel
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.domain.task import Task
from cdm_desktop.engine import fitting
from cdm_desktop.engine.estimation.problem import Estimate, Problem
from cdm_desktop.engine.measurement.anchor_items import AnchorItems
from cdm_desktop.jobs.workers import Workers


def diagnose_project(
    project: Project,
    workers: Workers,
    task: Task | None = None,
    estimator: Callable[[Problem], Estimate] | None = None,
) -> Diagnosis:
    responses, qmatrix = project.inputs()
    method = project.sitting.method
    diagnosis = diagnose_scores(
        responses.scores,
        qmatrix,
        project.prerequisites,
        method,
        workers,
        task,
        estimator,
        recurring_models(project),
    )
    return replace(diagnosis, fingerprint=project.fingerprint)


def diagnose_scores(
    scores: Floats,
    qmatrix: QMatrix,
    prerequisites: Prerequisites,
    method: Method,
    workers: Workers,
    task: Task | None = None,
    estimator: Callable[[Problem], Estimate] | None = None,
    anchor_items: AnchorItems | None = None,
) -> Diagnosis:
    """`scores` is (students, the questions of `qmatrix`)."""
    qmatrix.require_skills()
    _require_memory(len(scores), qmatrix)
    return workers.run(
        lambda executor: fitting.fit(
            scores, qmatrix, prerequisites, method, executor, task or Task(), estimator, anchor_items
        ),
        _size(scores, qmatrix),
    )


def predict_scores(
    model: FittedModel, scores: Floats, questions: tuple[str, ...], workers: Workers
) -> Floats:
    return workers.run(
        lambda executor: fitting.predict(model, scores, questions, executor, Task()),
        _size(scores, model.qmatrix),
    )


def _require_memory(students: int, qmatrix: QMatrix) -> None:
    # Each answer is held four times over while the blocks are made, and each probability three times.
    needed = students * (16 * len(qmatrix.questions) + 28 * len(qmatrix.skills))
    if needed > 1e8 and needed > (free := psutil.virtual_memory().available):
        raise InputError(
            f"Diagnosing {students:,} students needs about {needed / 1e9:.1f} GB of memory, and "
            f"{free / 1e9:.1f} GB is free. Close other programs, or diagnose at most "
            f"{students * free // needed:,} students at a time."
        )


def _size(scores: Floats, qmatrix: QMatrix) -> float:
    return scores.size * 2.0 ** min(len(qmatrix.skills), 12)
