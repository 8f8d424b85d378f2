"""The Python call, over the same verbs as the window and the command line."""

import os
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from cdm_desktop.analysis.cautions import cautions
from cdm_desktop.analysis.fit import UNSETTLED
from cdm_desktop.analysis.questions import cell_errors, guess_and_slip
from cdm_desktop.domain.arrays import Flags, Floats
from cdm_desktop.domain.diagnosis import Diagnosis
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.method import Method
from cdm_desktop.domain.model import FittedModel
from cdm_desktop.domain.prerequisites import Prerequisites
from cdm_desktop.domain.progress import Task
from cdm_desktop.domain.qmatrix import QMatrix
from cdm_desktop.importing.choices import Choices, stated_choices
from cdm_desktop.importing.frames import frame_prerequisites, frame_qmatrix, frame_scores
from cdm_desktop.importing.pairing import pair, pair_questions
from cdm_desktop.importing.prerequisites import read_prerequisites
from cdm_desktop.importing.qmatrix import read_qmatrix
from cdm_desktop.importing.responses import read_responses
from cdm_desktop.jobs.describe import profile_chances, question_cells
from cdm_desktop.jobs.diagnose import diagnose_scores, predict_scores
from cdm_desktop.jobs.simulate import Chances, simulate_fitted, simulate_stated, stated_chances
from cdm_desktop.jobs.workers import Workers

File = str | os.PathLike[str]


class Answers(NamedTuple):
    scores: Floats
    questions: tuple[str, ...]
    rows: pd.Index
    columns: pd.Index
    """The questions as the caller labelled them, which need not be text."""
    notices: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Result:
    """A diagnosis, as data frames."""

    _diagnosis: Diagnosis = field(repr=False)
    _answers: Answers = field(repr=False)
    _skills: pd.Index = field(repr=False)
    _qmatrix: QMatrix = field(repr=False)

    @cached_property
    def mastery(self) -> pd.DataFrame:
        """Students by skills: the probability of mastery, NaN for a student with no answer."""
        return pd.DataFrame(self._diagnosis.mastery, self._answers.rows, self._skills, copy=True)

    @cached_property
    def profiles(self) -> pd.DataFrame:
        """Students by skills: the most probable whole profile, 0 or 1; NaN for a student with no answer."""
        profiles, absent = self._diagnosis.profiles.astype(int), np.isnan(self._diagnosis.mastery)
        values = np.where(absent, np.nan, profiles) if absent.any() else profiles
        return pd.DataFrame(values, self._answers.rows, self._skills, copy=False)

    @property
    def notices(self) -> list[str]:
        """Sentences on what the reading of the files assumed or left out."""
        return list(self._answers.notices)

    @property
    def log_likelihood(self) -> float:
        return self._diagnosis.log_likelihood

    @property
    def converged(self) -> bool:
        return self._diagnosis.converged

    @cached_property
    def cautions(self) -> list[str]:
        """Sentences on where the data can say little, each with its remedy."""
        return cautions(self._answers.scores, self._qmatrix, self._diagnosis.mastery)

    @property
    def parameters(self) -> int | None:
        """How many were free. None, as are `aic` and `bic`, for a method whose priors hold them."""
        return self._diagnosis.parameters

    @property
    def aic(self) -> float | None:
        return self._diagnosis.aic

    @property
    def bic(self) -> float | None:
        return self._diagnosis.bic

    @cached_property
    def items(self) -> pd.DataFrame:
        """Each question's guess, slip and their standard errors: NaN if undetermined, or not by `ml`."""
        values = guess_and_slip(self._diagnosis, self._errors, self._answers.questions)
        return pd.DataFrame(values, self._answers.columns, ["guess", "slip", "guess_se", "slip_se"])

    @cached_property
    def success(self) -> pd.DataFrame:
        """A row for each question and each set of its skills `mastered`: the chance, and its error."""
        questions, skills = self._answers.columns.tolist(), self._skills.tolist()
        rows = [
            (questions[at], tuple(skills[k] for k in held), self.model.success[cell], self._errors[cell])
            for at, held, cell in question_cells(self.model, self._answers.questions, self._diagnosis.skills)
        ]
        return pd.DataFrame(rows, columns=["item", "mastered", "success", "se"])

    @cached_property
    def structure(self) -> pd.Series:
        """The probability of each profile, indexed by a level of 0 or 1 for each skill."""
        profiles, chances = profile_chances(self.model, self._diagnosis.skills)
        index = pd.MultiIndex.from_arrays(list(profiles.T.astype(int)), names=self._skills.tolist())
        return pd.Series(chances, index, name="probability")

    @cached_property
    def _errors(self) -> Floats:
        return cell_errors(self._diagnosis, self._answers.scores, self._answers.questions, Task())

    @property
    def model(self) -> FittedModel:
        return self._diagnosis.model

    def predict(self) -> pd.DataFrame:
        """Students by questions: the chance of a right answer, for questions not given too."""
        scores, questions, rows, columns, _ = self._answers
        return pd.DataFrame(
            predict_scores(self.model, scores, questions, _workers(None)), rows, columns, copy=False
        )

    def simulate(self, students: int, seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
        """New students drawn from the fitted model: their answers, and their true profiles."""
        drawn = simulate_fitted(self.model, self._answers.questions, self._diagnosis.skills, students, seed)
        return _cohort(*drawn, self._answers.columns, self._skills)


def diagnose(
    responses: File | Sequence[File] | pd.DataFrame,
    qmatrix: File | pd.DataFrame,
    prerequisites: File | pd.DataFrame | Iterable[tuple[str, str]] | None = None,
    method: str = Method.name,
    model: str | None = None,
    strict_prerequisites: bool = False,
    workers: int | None = None,
    seed: int = 0,
    *,
    key: File | None = None,
    forms: File | None = None,
    blanks: str | None = None,
    attempt: str = "first",
    join: str | None = None,
) -> Result:
    """Fits a model to the answers and works out each student's skills.

    `responses` has students as its index, questions as its columns and values from 0 to 1 or NaN.
    `qmatrix` has questions as its index, skills as its columns and values of 0 or 1.
    `prerequisites` holds pairs of (earlier skill, later skill). Each may be a file instead.
    `responses` may be several files. `key`, `forms`, `blanks`, `attempt` and `join` say how they are read,
    as the options of `cdm diagnose` do.
    `workers=None` starts no processes. `workers=N` uses N cores, and needs the `__main__` guard.
    Refused input raises `InputError`.
    """
    chosen = Method(method, model, bool(strict_prerequisites), seed)
    choices = stated_choices(key, forms, blanks, attempt, join)
    answers, tags = _paired(responses, _qmatrix(qmatrix), choices)
    tags = tags.select(answers.questions, tags.skills)
    arrows = _prerequisites(prerequisites, tags.skills)
    diagnosis = diagnose_scores(answers.scores, tags, arrows, chosen, _workers(workers))
    if not diagnosis.converged:
        warnings.warn(UNSETTLED, RuntimeWarning, stacklevel=2)
    return Result(
        diagnosis,
        answers,
        qmatrix.columns if isinstance(qmatrix, pd.DataFrame) else pd.Index(tags.skills),
        tags,
    )


def simulate(
    qmatrix: File | pd.DataFrame,
    students: int,
    *,
    model: str = "dina",
    guess: Chances = 0.2,
    slip: Chances = 0.2,
    mastery: Chances = 0.5,
    correlation: float = 0.0,
    prerequisites: File | pd.DataFrame | Iterable[tuple[str, str]] | None = None,
    seed: int = 0,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Students drawn from stated parameters: their answers, and their true profiles.

    `guess` and `slip` are one number or one per question, and `mastery` one or one per skill.
    A Series or a dict is matched by name, and a list follows the Q-matrix.
    `correlation` is between the normal abilities behind the skills.
    A student who lacks a prerequisite loses the skill, so its share falls below `mastery`.
    """
    tags = _qmatrix(qmatrix)
    drawn = simulate_stated(
        tags,
        _prerequisites(prerequisites, tags.skills),
        students,
        model,
        stated_chances(guess, "guess", tags.questions, "question"),
        stated_chances(slip, "slip", tags.questions, "question"),
        stated_chances(mastery, "mastery", tags.skills, "skill"),
        correlation,
        seed,
    )
    if isinstance(qmatrix, pd.DataFrame):
        return _cohort(*drawn, qmatrix.index, qmatrix.columns)
    return _cohort(*drawn, pd.Index(tags.questions), pd.Index(tags.skills))


def _cohort(
    answers: Floats, profiles: Flags, questions: pd.Index, skills: pd.Index
) -> tuple[pd.DataFrame, pd.DataFrame]:
    rows = pd.RangeIndex(len(answers), name="student")
    return pd.DataFrame(answers, rows, questions), pd.DataFrame(profiles.astype(int), rows, skills)


@cache
def _workers(count: int | None) -> Workers:
    return Workers(count, processes=count is not None)


def _paired(
    responses: File | Sequence[File] | pd.DataFrame, qmatrix: QMatrix, choices: Choices
) -> tuple[Answers, QMatrix]:
    if isinstance(responses, pd.DataFrame):
        if choices != Choices():
            raise InputError(
                "key, forms, blanks, attempt and join are for files. Leave them out for a DataFrame."
            )
        answers = Answers(*frame_scores(responses), responses.index, responses.columns)
        return answers, pair_questions(qmatrix, answers.questions)
    files = responses if isinstance(responses, list | tuple) else [responses]
    paired = pair(read_responses([_path(file, "responses") for file in files], choices=choices), qmatrix)
    read, names = paired.responses, paired.responses.question_names
    rows = pd.Index(read.students.ids, name="student")
    return Answers(read.scores, names, rows, pd.Index(names), read.notices + paired.notices), paired.qmatrix


def _qmatrix(qmatrix: File | pd.DataFrame) -> QMatrix:
    return (
        frame_qmatrix(qmatrix)
        if isinstance(qmatrix, pd.DataFrame)
        else read_qmatrix(_path(qmatrix, "qmatrix"))
    )


def _prerequisites(
    prerequisites: File | pd.DataFrame | Iterable[tuple[str, str]] | None, skills: tuple[str, ...]
) -> Prerequisites:
    if prerequisites is None:
        return Prerequisites()
    if isinstance(prerequisites, str | os.PathLike):
        return read_prerequisites(Path(prerequisites), skills)
    return frame_prerequisites(prerequisites, skills)


def _path(file: object, what: str) -> Path:
    if not isinstance(file, str | os.PathLike):
        raise InputError(f"{what}: give a DataFrame or the path of a file, not a {type(file).__name__}.")
    return Path(file)
