"""These are the engine's entry points: fit a model to scores, or apply a fitted one.

Questions and skills are sorted by name, so their order in a file changes nothing. `scores` is always
(students, questions), with NaN where a question was not given.
"""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import replace

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.domain.assessments.formats import QuestionFormats
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.results.diagnosis import Diagnosis
from cdm_desktop.domain.results.method import Method
from cdm_desktop.domain.results.model import AbilityTables, FittedModel, at_average_ability
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.domain.task import Task
from cdm_desktop.engine.cells import CptCells
from cdm_desktop.engine.estimation.capacity import require_capacity
from cdm_desktop.engine.estimation.methods import ESTIMATORS
from cdm_desktop.engine.estimation.network import Tables
from cdm_desktop.engine.estimation.problem import Estimate, Problem, belief_propagation
from cdm_desktop.engine.estimation.response_patterns import NOT_GIVEN, ResponsePatterns, merge_students
from cdm_desktop.engine.inference.enumeration import Enumeration
from cdm_desktop.engine.inference.interface import TINY
from cdm_desktop.engine.mastery import masters
from cdm_desktop.engine.measurement.anchor_items import AnchorItems, anchor_chances
from cdm_desktop.engine.measurement.standard_models import standard_model
from cdm_desktop.engine.measurement.tied import both_outcomes
from cdm_desktop.engine.parallel.blocks import Blocks
from cdm_desktop.engine.standard_errors import standard_errors


def places(names: Sequence[str], among: Sequence[str]) -> Integers:
    """Return (names,): the index of each name in `among`."""
    place = {name: number for number, name in enumerate(among)}
    return np.array([place[name] for name in names])


def fit(
    scores: Floats,
    qmatrix: QMatrix,
    prerequisites: Prerequisites,
    method: Method,
    executor: Executor | None,
    task: Task,
    estimator: Callable[[Problem], Estimate] | None = None,
    anchor_items: AnchorItems | None = None,
    formats: QuestionFormats | None = None,
) -> Diagnosis:
    """Fit a model to scores on the questions of `qmatrix`, and return it with each student's mastery.

    `estimator`, if given, replaces the method's own, for comparisons.
    """
    started = time.perf_counter()
    require_capacity(qmatrix, prerequisites, method)
    task.report("Preparing the answers", 0)
    ordered = replace(qmatrix.select(sorted(qmatrix.questions), sorted(qmatrix.skills)), source="")
    columns = places(ordered.questions, qmatrix.questions)
    patterns = merge_students(scores, columns, method.seed)
    if patterns.absent.all():
        raise InputError("No student has any answer. Check that the file holds the scores.")
    families = CptCells(prerequisites.parents(ordered.skills))
    anchors = anchor_chances(ordered, anchor_items) if anchor_items else None
    fit_task = task.part(0, 0.95)
    formats = (formats or QuestionFormats.plain(len(columns))).take(columns)
    problem = Problem(
        patterns.present(), CptCells(ordered.needs), families, formats, method, executor, fit_task, anchors
    )
    estimate = (estimator or ESTIMATORS[method.name])(problem)
    model = _fitted_model(estimate, ordered, families.scopes)

    task.report("Working out each student's skills", 0.95)
    mastery, profiles, log_likelihood = _classify(model, patterns, qmatrix.skills, executor, task)
    task.report("Done", 1, log_likelihood)
    seconds, free = time.perf_counter() - started, None if anchor_items else estimate.free_parameters
    return Diagnosis(
        method, model, qmatrix.skills, mastery, profiles, log_likelihood, estimate.converged, seconds, free
    )


def score(
    fitted: Diagnosis, scores: Floats, questions: Sequence[str], executor: Executor | None, task: Task
) -> Diagnosis:
    """Return the diagnosis of these scores under the model of `fitted`, which is not fitted again."""
    started, model = time.perf_counter(), fitted.model
    task.report("Working out each student's skills", 0)
    patterns = merge_students(scores, places(model.qmatrix.questions, questions), fitted.method.seed)
    mastery, profiles, log_likelihood = _classify(model, patterns, fitted.skills, executor, task)
    seconds = time.perf_counter() - started
    # AIC and BIC mean something only for the students that the model was fitted to.
    return Diagnosis(
        fitted.method, model, fitted.skills, mastery, profiles, log_likelihood, fitted.converged, seconds
    )


def predict(
    model: FittedModel, scores: Floats, questions: Sequence[str], executor: Executor | None, task: Task
) -> Floats:
    """Return (students, questions): the chance of a right answer, given each student's answers."""
    patterns = merge_students(scores, places(model.qmatrix.questions, questions), seed=0)
    with _blocks(model, patterns, executor, task) as blocks:
        chances = blocks.predict(_tempered_tables(model), model.success_by_level)
    return chances[:, places(questions, model.qmatrix.questions)][patterns.of_student]


def mastery_given(
    model: FittedModel, scores: Floats, questions: Sequence[str], skill: str, task: Task
) -> Floats:
    """Return (students,): the probability of holding `skill`. With no answers, it is the prior's."""
    patterns = merge_students(scores, places(model.qmatrix.questions, questions), seed=0)
    with _blocks(model, patterns, None, task) as blocks:
        mastery = blocks.posterior(_tempered_tables(model), masters(model)).mastery
    return mastery[patterns.of_student, model.qmatrix.skills.index(skill)]


def log_likelihoods(model: FittedModel, scores: Floats, questions: Sequence[str], task: Task) -> Floats:
    """Return (students,): the log-likelihood of each student's answers, without tempering."""
    patterns = merge_students(scores, places(model.qmatrix.questions, questions), seed=0)
    with _blocks(model, patterns, None, task) as blocks:
        return blocks.posterior(_tables(model)).log_likelihood[patterns.of_student]


def profile_posteriors(model: FittedModel, scores: Floats, tempered: bool = False) -> Floats:
    """Return (students, profiles): each posterior, from scores in the model's order of questions.

    All of it is held in memory at once, so pass a few thousand students at most.
    """
    inference = Enumeration(
        CptCells(model.qmatrix.needs), np.arange(len(model.success)), len(model.success_by_level)
    )
    block = inference.block(np.fmax(scores, NOT_GIVEN), np.ones(len(scores)))
    by_level = inference.profile_posteriors(block, _tempered_tables(model) if tempered else _tables(model))
    return by_level.reshape(len(scores), -1, len(model.structure)).sum(axis=1)


def success_errors(diagnosis: Diagnosis, scores: Floats, questions: Sequence[str], task: Task) -> Floats:
    """Return (cells,): the standard errors of `model.success`, for a fit by `ml` to these scores."""
    model = diagnosis.model
    patterns = merge_students(scores, places(model.qmatrix.questions, questions), seed=0).present()
    cells = CptCells(model.qmatrix.needs)
    return standard_errors(
        cells, standard_model(cells, diagnosis.method.rule), _tables(model), patterns, task
    )


def _classify(
    model: FittedModel,
    patterns: ResponsePatterns,
    skills: Sequence[str],
    executor: Executor | None,
    task: Task,
) -> tuple[Floats, Flags, float]:
    """Return mastery and profiles, both (students, skills), and the total log-likelihood."""
    with _blocks(model, patterns, executor, task) as blocks:
        posterior = blocks.posterior(_tempered_tables(model), masters(model))
        log_likelihood = float(posterior.log_likelihood @ patterns.frequencies)
        if model.tempering != 1:
            log_likelihood = blocks.full_pass(_tables(model)).log_likelihood
    posterior.mastery[patterns.absent] = np.nan
    columns, rows = places(skills, model.qmatrix.skills), patterns.of_student
    return posterior.mastery[:, columns][rows], posterior.profiles[:, columns][rows], log_likelihood


def _fitted_model(estimate: Estimate, qmatrix: QMatrix, parents: Flags) -> FittedModel:
    (_, success), structure = estimate.tables
    levels, ability, given_profile = estimate.level_weights, None, None
    if structure.ndim > 1:
        structure = structure.reshape(2, len(levels), -1)
    else:
        joint = structure.reshape(len(levels), -1)
        structure = joint.sum(axis=0)
        given_profile = joint / (structure + TINY)
    if estimate.mastered is not None:
        ability = AbilityTables(success, estimate.mastered, given_profile)
        success = at_average_ability(success)
    tempering = float(estimate.tempering)
    return FittedModel(qmatrix, success, structure, parents, levels, tempering, ability, estimate.weights)


def _tables(model: FittedModel) -> Tables:
    items = both_outcomes(model.ability.success if model.ability else model.success)
    if model.weights is not None:
        items **= model.weights.repeat(np.diff(model.offsets))
    return Tables(items, model.structure_by_level.ravel() if model.lists_profiles else model.structure)


def _tempered_tables(model: FittedModel) -> Tables:
    items, structure = (table**model.tempering for table in _tables(model))
    return Tables(items, structure / structure.sum(axis=0))


def _blocks(model: FittedModel, patterns: ResponsePatterns, executor: Executor | None, task: Task) -> Blocks:
    items = CptCells(model.qmatrix.needs)
    if model.lists_profiles:
        success = model.success_by_level
        ties = np.unique(success, axis=1, return_inverse=True)[1]
        return Blocks(Enumeration(items, ties, len(success)), patterns, executor, task)
    return Blocks(belief_propagation(items, CptCells(model.parents), model.levels), patterns, executor, task)
