"""The functions that a script calls."""

import os
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Unpack

import pandas as pd

from cdm_desktop.analysis.fit import UNSETTLED
from cdm_desktop.api.answers import (
    Answers,
    file_path,
    file_paths,
    frame_answers,
    read_answers,
)
from cdm_desktop.api.formats import ByQuestion, with_formats
from cdm_desktop.api.model import Model
from cdm_desktop.api.remedies import naming_arguments
from cdm_desktop.api.result import Result, cohort_frames, warm_workers
from cdm_desktop.domain.assessments.gaps import gap_notices
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.results.method import Method
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.importing.files.code_pages import decoding
from cdm_desktop.importing.frames import frame_prerequisites, frame_qmatrix
from cdm_desktop.importing.qmatrix.pairing import pair, pair_questions
from cdm_desktop.importing.qmatrix.prerequisites import read_prerequisites
from cdm_desktop.importing.qmatrix.reader import read_blueprint
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.stated_choices import File, ReadingOptions, stated_choices
from cdm_desktop.jobs.borrow import open_model
from cdm_desktop.jobs.diagnose import diagnose_scores
from cdm_desktop.jobs.load import read_together
from cdm_desktop.jobs.simulate import Chances, simulate_stated, stated_chances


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
    qmatrix_sheet: str | None = None,
    points: ByQuestion | None = None,
    options: ByQuestion | None = None,
    encoding: str | None = None,
    **reading: Unpack[ReadingOptions],
) -> Result:
    """Fits a model to the answers and works out each student's skills.

    `responses` has students as its index, questions as its columns and values from 0 to 1 or NaN.
    `qmatrix` has questions as its index, skills as its columns and values of 0 or 1.
    `prerequisites` holds pairs of (earlier skill, later skill). Each may be a file instead.
    `qmatrix_sheet` names the Q-matrix's sheet, where several of a workbook fit.
    `responses` may be several files. The further arguments, such as `key`, `blanks` and `column`, say how
    they are read, as the options of `cdm diagnose` do.
    `points` is each question's marks, for a DataFrame of shares. `options` is its number of choices, which
    is otherwise taken from a file's letters. Each is one number, or a Series or dict by question.
    `encoding` is the code page of files that are not Unicode, which is otherwise detected.
    `workers=None` starts no processes. `workers=N` uses N cores, and needs the `__main__` guard.
    Refused input raises `InputError`.
    """
    chosen = Method(method, model, bool(strict_prerequisites), seed)
    choices = stated_choices(**reading)
    with naming_arguments(), decoding(encoding) as decoded:
        answers, tags = _paired(responses, qmatrix, qmatrix_sheet, choices)
        arrows = _prerequisites(prerequisites, tags.skills)
    answers = with_formats(answers.telling(decoded), points, options)
    tags = tags.select(answers.questions, tags.skills)
    pool = warm_workers(workers)
    diagnosis = diagnose_scores(answers.scores, tags, arrows, chosen, pool, formats=answers.formats)
    if not diagnosis.converged:
        warnings.warn(UNSETTLED, RuntimeWarning, stacklevel=2)
    return Result(
        diagnosis,
        answers,
        qmatrix.columns if isinstance(qmatrix, pd.DataFrame) else pd.Index(tags.skills),
        tags,
        arrows,
        workers,
    )


def load_model(path: File) -> Model:
    """A fitted model, from a model file or a diagnosed project."""
    return Model(open_model(file_path(path, "path")))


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
    encoding: str | None = None,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Students drawn from stated parameters: their answers, and their true profiles.

    `guess` and `slip` are one number or one per question, and `mastery` one or one per skill.
    A Series or a dict is matched by name, and a list follows the Q-matrix.
    `correlation` is between the normal abilities behind the skills.
    A student who lacks a prerequisite loses the skill, so its share falls below `mastery`.
    """
    with decoding(encoding):
        tags = _qmatrix(qmatrix)
        arrows = _prerequisites(prerequisites, tags.skills)
    drawn = simulate_stated(
        tags,
        arrows,
        students,
        model,
        stated_chances(guess, "guess", tags.questions, "question"),
        stated_chances(slip, "slip", tags.questions, "question"),
        stated_chances(mastery, "mastery", tags.skills, "skill"),
        correlation,
        seed,
    )
    if isinstance(qmatrix, pd.DataFrame):
        return cohort_frames(*drawn, qmatrix.index, qmatrix.columns)
    return cohort_frames(*drawn, pd.Index(tags.questions), pd.Index(tags.skills))


def _paired(
    responses: File | Sequence[File] | pd.DataFrame,
    qmatrix: File | pd.DataFrame,
    sheet: str | None,
    choices: Choices,
) -> tuple[Answers, QMatrix]:
    if isinstance(responses, pd.DataFrame):
        answers = frame_answers(responses, choices)
        return answers, pair_questions(_qmatrix(qmatrix, sheet, answers.questions), answers.questions)
    read, blueprint = read_together(file_paths(responses), _given(qmatrix, sheet), choices, sheet)
    paired = pair(read, blueprint.qmatrix)
    notices = paired.responses.notices + gap_notices(paired.responses) + paired.notices
    return read_answers(paired.responses, notices), paired.qmatrix


def _given(qmatrix: File | pd.DataFrame, sheet: str | None) -> Path | QMatrix:
    if not isinstance(qmatrix, pd.DataFrame):
        return file_path(qmatrix, "qmatrix")
    if sheet is not None:
        raise InputError("qmatrix_sheet is for a workbook. Leave it out for a DataFrame.")
    return frame_qmatrix(qmatrix)


def _qmatrix(
    qmatrix: File | pd.DataFrame, sheet: str | None = None, questions: Sequence[str] = ()
) -> QMatrix:
    given = _given(qmatrix, sheet)
    return given if isinstance(given, QMatrix) else read_blueprint(given, None, questions, sheet).qmatrix


def _prerequisites(
    prerequisites: File | pd.DataFrame | Iterable[tuple[str, str]] | None, skills: tuple[str, ...]
) -> Prerequisites:
    if prerequisites is None:
        return Prerequisites()
    if isinstance(prerequisites, str | os.PathLike):
        return read_prerequisites(Path(prerequisites), skills)
    return frame_prerequisites(prerequisites, skills)
