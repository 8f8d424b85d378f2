"""The verb that scores students with a model that is already fitted."""

from dataclasses import replace

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.assessment_edits import with_diagnosis
from cdm_desktop.domain.results.diagnosis import Diagnosis, ModelOrigin
from cdm_desktop.domain.task import Task
from cdm_desktop.engine import fitting


def rescored(before: AssessmentView, after: AssessmentView, task: Task | None = None) -> AssessmentView:
    """Return `after`, diagnosed by the model of `before`. The two differ only in their students or answers.

    Where `before` has no current diagnosis there is no model to keep, and `after` is left as it is.
    """
    return scored(after, before.current_diagnosis(), task) if before.diagnosed and after.stale else after


def scored(test: AssessmentView, fitted: Diagnosis, task: Task | None = None) -> AssessmentView:
    """Return the test with every student judged by the model of `fitted`. Nothing is learnt from them."""
    responses, _ = test.inputs()
    diagnosis = fitting.score(fitted, responses.scores, responses.question_names, None, task or Task())
    return with_diagnosis(test, replace(diagnosis, origin=fitted.origin or ModelOrigin(fitted.fitted_to)))
