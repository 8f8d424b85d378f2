"""Responses while they are being read, with the table and row that each student came from."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.domain.assessments.responses import AnswerKey, BlankRule, Gap, Question
from cdm_desktop.domain.students.details import Students
from cdm_desktop.importing.files.grid import Texts


@dataclass(frozen=True, eq=False)
class ResponseRows:
    students: Students
    questions: tuple[Question, ...]
    keys: tuple[AnswerKey, ...]
    from_log: bool
    scores: Floats
    """The shares of the points (rows, questions). `gaps` and `chosen` have that shape too."""
    gaps: Integers
    chosen: Integers | None
    tables: Integers
    """The index of each row's table (rows,). The arrays below have that shape too."""
    rows: Integers
    """The row's place in its table."""
    known: Integers
    """What the student is `Known` by."""
    dates: Texts
    attempts: Floats
    """The attempt's number, or NaN where the file gives none."""
    penalised: Flags
    """Whether a score below zero was counted as 0."""
    blanks: BlankRule | None = None
    """The rule by which the blanks were settled, once they are."""

    @property
    def origins(self) -> Integers:
        """Return each row's table and its place there as one number, which outlasts joins: (rows,)."""
        return self.tables.astype(np.int64) << 32 | self.rows

    @property
    def forms_sat(self) -> set[str]:
        return set(np.array(self.students.forms, object)[(self.gaps == Gap.NONE).any(axis=1)])

    def take(self, rows: Integers) -> ResponseRows:
        arrays: dict[str, Any] = {name: array[rows] for name, array in self.arrays().items()}
        return replace(self, students=self.students.take(rows), **arrays)

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}

    def key(self, form: str) -> tuple[tuple[str, ...], ...]:
        return next((key.answers for key in self.keys if key.form == form), ((),) * len(self.questions))


def pick(array: np.ndarray, places: Integers, missing: float, axis: int) -> np.ndarray:
    """Return a matrix's rows or columns at these places, and `missing` for a place of -1."""
    picked = array.take(places, axis=axis)
    picked[(slice(None),) * axis + (places < 0,)] = missing
    return picked
