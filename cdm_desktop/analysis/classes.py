"""Classes side by side."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cdm_desktop.analysis.states import State, Verdicts
from cdm_desktop.domain.arrays import Floats
from cdm_desktop.domain.responses import Responses


@dataclass(frozen=True, eq=False)
class ClassResult:
    school: str
    name: str
    students: int
    took_part: int
    secure: Floats
    """(skills,): the share that is secure among those assessed; NaN if there are none."""


def class_results(responses: Responses, verdicts: Verdicts) -> list[ClassResult]:
    """In order of school and class."""
    seats = pd.DataFrame({"school": responses.students.schools, "class": responses.students.classes})
    results = []
    for (school, name), rows in sorted(seats.groupby(["school", "class"]).indices.items()):
        states = verdicts.states[rows]
        assessed = (states != State.NOT_ASSESSED.value).sum(axis=0)
        secure = (states == State.SECURE.value).sum(axis=0) / np.where(assessed, assessed, np.nan)
        results.append(ClassResult(school, name, len(rows), int((~responses.absent[rows]).sum()), secure))
    return results
