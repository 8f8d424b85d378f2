"""The verbs that draw new students, from a fitted model or from stated parameters."""

from collections.abc import Mapping, Sequence
from numbers import Integral, Real

import numpy as np
import pandas as pd

from cdm_desktop.domain.arrays import Flags, Floats
from cdm_desktop.domain.errors import InputError, quoted
from cdm_desktop.domain.results.method import Method, require_model
from cdm_desktop.domain.results.model import FittedModel
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.engine.cells import CptCells
from cdm_desktop.engine.fitting import places
from cdm_desktop.engine.inference.enumeration import MOST_SKILLS
from cdm_desktop.engine.measurement.standard_models import stated_success
from cdm_desktop.engine.simulation import draw_answers, draw_correlated_profiles, draw_students

type Chances = float | Sequence[float] | Floats | Mapping[str, float] | pd.Series

_NEARLY_NEVER = 1e-12
"""Stands in for a chance of 0, which has no logarithm."""


def simulate_fitted(
    model: FittedModel, questions: Sequence[str], skills: Sequence[str], students: int, seed: int
) -> tuple[Floats, Flags]:
    """Return answers (students, questions) and true profiles (students, skills) drawn from a model."""
    random = _generator(students, seed)
    answers, profiles = draw_students(model, students, random)
    return (
        answers[:, places(questions, model.qmatrix.questions)],
        profiles[:, places(skills, model.qmatrix.skills)],
    )


def simulate_stated(
    qmatrix: QMatrix,
    prerequisites: Prerequisites,
    students: int,
    model: str,
    guess: Floats,
    slip: Floats,
    mastery: Floats,
    correlation: float,
    seed: int,
) -> tuple[Floats, Flags]:
    """Return answers (students, questions) and true profiles (students, skills) from stated parameters.

    `guess` and `slip` are (questions,), and `mastery` is (skills,).
    """
    random = _generator(students, seed)
    require_model(model)
    qmatrix.require_skills()
    questions = np.array(qmatrix.questions, object)
    if len(wide := questions[qmatrix.needs.sum(axis=1) > MOST_SKILLS]):
        raise InputError(f"A question can need at most {MOST_SKILLS} skills. Untick some for {quoted(wide)}.")
    if len(backward := questions[guess + slip > 1]):
        raise InputError(
            f"guess and slip add up to more than 1 for {quoted(backward)}, so masters would do worse. "
            "Lower one of them."
        )
    if not isinstance(correlation, Real) or not 0 <= float(correlation) <= 1:
        raise InputError(f"correlation cannot be {correlation!r}. Give a number from 0 to 1.")
    guess, slip = np.clip([guess, slip], _NEARLY_NEVER, 1 - _NEARLY_NEVER)
    success = stated_success(CptCells(qmatrix.needs), model, guess, slip, random)
    parents = prerequisites.parents(qmatrix.skills)
    profiles = draw_correlated_profiles(parents, mastery, correlation, students, random)
    return draw_answers(qmatrix.needs, success, profiles, random), profiles


def stated_chances(given: Chances, what: str, names: tuple[str, ...], noun: str) -> Floats:
    """Return a chance for each name (names,), from one number, a list or a mapping by name."""
    remedy = f"Give one number from 0 to 1, or one for each {noun} ({len(names):,} in all)."
    if isinstance(given, Mapping | pd.Series):
        by_name = {str(name): value for name, value in given.items()}
        if lacking := [name for name in names if name not in by_name]:
            raise InputError(f"{what}: there is no value for {quoted(lacking)}. {remedy}")
        given = [by_name[name] for name in names]
    try:
        chances = np.asarray(given, dtype=float)
    except TypeError, ValueError:
        raise InputError(f"{what}: this is not a number or a list of numbers. {remedy}") from None
    if chances.shape not in ((), (len(names),)):
        raise InputError(f"{what}: the values have the shape {chances.shape}. {remedy}")
    if (faulty := chances[~((chances >= 0) & (chances <= 1))]).size:
        raise InputError(f"{what} cannot be {faulty[0]:g}. {remedy}")
    return np.broadcast_to(chances, len(names))


def _generator(students: int, seed: int) -> np.random.Generator:
    if not isinstance(students, Integral) or students < 1:
        raise InputError(f"The number of students cannot be {students!r}. Give a whole number, 1 or more.")
    return np.random.default_rng(Method(seed=seed).seed)
