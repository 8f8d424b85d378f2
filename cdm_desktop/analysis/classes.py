"""Schools and classes side by side."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cdm_desktop.analysis.states import State, Verdicts
from cdm_desktop.analysis.totals import totals
from cdm_desktop.domain.arrays import Floats, Integers
from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.names import reading_order


@dataclass(frozen=True, eq=False)
class ClassResult:
    school: str
    name: str
    """Empty for a whole school, and for students with no class."""
    rows: Integers
    """Its students' rows in the responses."""
    took_part: int
    correct: float
    """The mean share of the points among those who took part; NaN if nobody did."""
    secure: Floats
    """(skills,): the share that is secure among those assessed; NaN if there are none."""

    @property
    def students(self) -> int:
        return len(self.rows)


def class_results(responses: Responses, verdicts: Verdicts) -> list[ClassResult]:
    """Return each class's results, in order of school and class."""
    return _side_by_side(responses, verdicts, responses.students.classes)


def school_results(responses: Responses, verdicts: Verdicts) -> list[ClassResult]:
    return _side_by_side(responses, verdicts, ("",) * len(responses.students))


def _side_by_side(responses: Responses, verdicts: Verdicts, classes: tuple[str, ...]) -> list[ClassResult]:
    seats = pd.DataFrame({"school": responses.students.schools, "class": classes})
    members, correct = seats.groupby(["school", "class"]).indices, totals(responses).correct
    results = []
    for school, name in sorted(members, key=lambda seat: [(reading_order(part), part) for part in seat]):
        rows = members[school, name]
        states, took_part = verdicts.states[rows], int((~responses.absent[rows]).sum())
        assessed = (states != State.NOT_ASSESSED.value).sum(axis=0)
        secure = (states == State.SECURE.value).sum(axis=0) / np.where(assessed, assessed, np.nan)
        mean = float(np.nansum(correct[rows]) / took_part) if took_part else np.nan
        results.append(ClassResult(school, name, rows, took_part, mean, secure))
    return results
