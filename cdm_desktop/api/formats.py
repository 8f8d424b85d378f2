"""The marks and options that a script states for its questions."""

import math
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from cdm_desktop.api.answers import Answers
from cdm_desktop.domain.assessments.formats import NO_OPTIONS, QuestionFormats, checked_options
from cdm_desktop.domain.assessments.paper import Paper
from cdm_desktop.domain.assessments.responses import Question
from cdm_desktop.domain.errors import InputError, quoted
from cdm_desktop.importing.responses.known_paper import paper_places

type ByQuestion = float | Mapping[Any, float | None] | pd.Series

MOST_POINTS = 1_000


def with_formats(answers: Answers, points: ByQuestion | None, options: ByQuestion | None) -> Answers:
    """Return the answers with these marks and options. A question that is not named keeps its own."""
    if points is not None and answers.read:
        raise InputError(
            "points is for a DataFrame of shares. In a file, give each question's marks in a row named "
            '"Max marks".'
        )
    names, own = answers.questions, answers.formats
    formats = QuestionFormats(
        _stated(points, "points", names, own.points, names, _points),
        _stated(options, "options", names, own.options, own.without_options(names), _options),
    )
    return answers._replace(formats=formats)


def _stated(
    given: ByQuestion | None,
    what: str,
    questions: tuple[str, ...],
    values: np.ndarray,
    unknown: Sequence[str],
    checked: Callable[[object, str], float],
) -> np.ndarray:
    """Return the values (questions,) with those given in their place. One number is for all the `unknown`."""
    if given is None:
        return values
    if isinstance(given, Mapping | pd.Series):
        named = _by_name(given, what, questions)
        stated = {name: checked(value, f'{what} for "{name}"') for name, value in named.items()}
    else:
        stated = dict.fromkeys(unknown, checked(given, what))
    return np.array([*map(stated.get, questions, values, strict=True)], values.dtype)


def _by_name(given: Mapping[Any, Any] | pd.Series, what: str, questions: tuple[str, ...]) -> dict[str, Any]:
    stated = [(str(name), value) for name, value in given.items()]
    places = paper_places([Question(name) for name, _ in stated], Paper(tuple(map(Question, questions))))
    if strangers := [name for (name, _), at in zip(stated, places, strict=True) if at is None]:
        raise InputError(
            f"{what}: the responses have no question {quoted(strangers)}, or it is named twice. "
            f"Use their names: {quoted(questions)}."
        )
    return {questions[at]: value for (_, value), at in zip(stated, places, strict=True) if at is not None}


def _points(value: object, what: str) -> float:
    if not 0 < (points := _number(value, what)) <= MOST_POINTS:
        raise InputError(f"{what} cannot be {points:g}. Give a number above 0, and up to {MOST_POINTS:,}.")
    return points


def _options(value: object, what: str) -> int:
    options = _number(value, what)
    return NO_OPTIONS if math.isnan(options) else checked_options(options, what)


def _number(value: object, what: str) -> float:
    if value is None or value is pd.NA:
        return math.nan
    if isinstance(value, bool) or not isinstance(value, Real):
        raise InputError(
            f"{what} cannot be a {type(value).__name__}. Give one number, or a Series or dict by question."
        )
    return float(value)
