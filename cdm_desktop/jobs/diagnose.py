"""The verb that fits a model and works out each student's skills."""

from collections.abc import Callable

import psutil

from cdm_desktop.domain.arrays import Floats
from cdm_desktop.domain.assessments.formats import QuestionFormats
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.assessment_edits import with_diagnosis
from cdm_desktop.domain.errors import InputError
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


def needs_consent(test: AssessmentView) -> bool:
    """Say whether people rely on the test's model: pages have gone home, or it has scored others since."""
    fit = test.assessment.fit
    return fit is not None and (test.assessment.frozen or fit.diagnosis.origin is not None)


def diagnose(
    test: AssessmentView, workers: Workers, task: Task | None = None, *, consent: bool = False
) -> AssessmentView:
    """Return the test with a new diagnosis. A model that people rely on is replaced only with `consent`."""
    if needs_consent(test) and not consent:
        raise InputError(
            "People rely on these results. See what a new diagnosis would change before using it."
        )
    return with_diagnosis(test, fit_model(test, workers, task))


def fit_model(
    test: AssessmentView,
    workers: Workers,
    task: Task | None = None,
    estimator: Callable[[Problem], Estimate] | None = None,
) -> Diagnosis:
    """Return a diagnosis of the test's present inputs, and leave the test as it is."""
    responses, qmatrix = test.inputs()
    method, anchors = test.assessment.method, _anchor_models(test)
    return diagnose_scores(
        responses.scores, qmatrix, test.prerequisites, method, workers, task, estimator, anchors, test.formats
    )


def diagnose_scores(
    scores: Floats,
    qmatrix: QMatrix,
    prerequisites: Prerequisites,
    method: Method,
    workers: Workers,
    task: Task | None = None,
    estimator: Callable[[Problem], Estimate] | None = None,
    anchor_items: AnchorItems | None = None,
    formats: QuestionFormats | None = None,
) -> Diagnosis:
    """`scores` is (students, the questions of `qmatrix`)."""
    qmatrix.require_skills()
    _require_memory(len(scores), qmatrix)
    return workers.run(
        lambda executor: fitting.fit(
            scores, qmatrix, prerequisites, method, executor, task or Task(), estimator, anchor_items, formats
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


def _anchor_models(test: AssessmentView) -> dict[str, tuple[FittedModel, str]]:
    """Return, for each recurring question, the model that it keeps to and its name there."""
    views = {anchor.assessment: test.at(anchor.assessment) for anchor in test.anchors.values()}
    models = {}
    for name, anchor in test.anchors.items():
        view = views[anchor.assessment]
        first = view.assessment
        if not (first.fit and view.diagnosed and anchor.question in first.fit.questions):
            raise InputError(
                f'"{name}" recurs from {first.caption}, which has no current results for it. '
                'Diagnose that test again, or untick the question under "Recurring questions".'
            )
        models[name] = view.current_diagnosis().model, first.items[anchor.question].name
    return models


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
