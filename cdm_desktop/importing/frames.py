"""Data frames from a script, checked and turned into arrays."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from cdm_desktop.domain.arrays import Flags, Floats
from cdm_desktop.domain.errors import InputError, quoted
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.importing.qmatrix.skill_texts import text_kind


def frame_scores(frame: pd.DataFrame) -> tuple[Floats, tuple[str, ...]]:
    """Return the scores (students, questions), from 0 to 1 or NaN, and the questions' names."""
    questions = _names(frame.columns, "responses", "question")
    scores = _numbers(frame, "responses")
    remedy = "Scores run from 0 to 1, with NaN where a question was not given."
    _refuse(frame, (scores < 0) | (scores > 1), "responses", remedy)
    if not frame.index.is_unique:
        distinct = pd.DataFrame(scores, index=frame.index.map(str)).reset_index().drop_duplicates()
        if len(repeated := distinct.iloc[:, 0][distinct.iloc[:, 0].duplicated()]):
            raise InputError(
                f"responses: {quoted(repeated.unique())} stands on rows with different answers. "
                "Give each student an index value of their own."
            )
    return scores, questions


def frame_qmatrix(frame: pd.DataFrame) -> QMatrix:
    # A Q-matrix file may describe its skills in further rows, which pandas reads with the rest.
    frame = frame.loc[[not text_kind(str(label)) for label in frame.index]]
    questions, skills = _names(frame.index, "qmatrix", "question"), _names(frame.columns, "qmatrix", "skill")
    ticks = _numbers(frame, "qmatrix")
    _refuse(frame, (ticks != 0) & (ticks != 1), "qmatrix", "Put 1 where a question needs the skill, else 0.")
    return QMatrix(questions, skills, ticks == 1, "qmatrix")


def frame_prerequisites(
    pairs: pd.DataFrame | Iterable[tuple[str, str]], skills: tuple[str, ...]
) -> Prerequisites:
    rows = list(pairs.itertuples(index=False) if isinstance(pairs, pd.DataFrame) else pairs)
    if any(np.shape(row) != (2,) for row in rows):
        raise InputError('prerequisites: give pairs of skills, such as [("adding", "multiplying")].')
    arrows = tuple((str(before), str(after)) for before, after in rows)
    if unknown := sorted({skill for arrow in arrows for skill in arrow} - set(skills)):
        raise InputError(
            f"prerequisites: the Q-matrix has no {quoted(unknown)}. Use its skills: {quoted(skills)}."
        )
    return Prerequisites(arrows)


def _names(labels: pd.Index, what: str, noun: str) -> tuple[str, ...]:
    names = tuple(map(str, labels.tolist()))
    if len(set(names)) < len(names):
        repeated = pd.Index(names)[pd.Index(names).duplicated()].unique()
        raise InputError(f"{what}: {quoted(repeated)} stands twice. Give each {noun} its own name.")
    return names


def _numbers(frame: pd.DataFrame, what: str) -> Floats:
    if frame.empty:
        raise InputError(f"{what}: the table is empty. It needs at least one row and one column.")
    try:
        return frame.to_numpy(dtype=np.float32, copy=True)
    except TypeError, ValueError:
        numbers = frame.apply(pd.to_numeric, errors="coerce").astype(np.float32)
        remedy = "Keep only numbers in the table, with names as its index."
        _refuse(frame, (numbers.isna() & frame.notna()).to_numpy(), what, remedy)
        return numbers.to_numpy()


def _refuse(frame: pd.DataFrame, faulty: Flags, what: str, remedy: str) -> None:
    if faulty.any():
        row, column = np.unravel_index(faulty.argmax(), faulty.shape)
        place = f'row "{frame.index[row]}", column "{frame.columns[column]}"'
        raise InputError(f'{what}: {place} holds "{frame.iat[row, column]}". {remedy}')
