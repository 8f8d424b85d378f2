"""Results by the roster's columns, for each school and the district, with small groups withheld."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cdm_desktop.analysis.classes import ClassResult
from cdm_desktop.analysis.states import State, Verdicts
from cdm_desktop.analysis.suppression import FEWEST, withheld
from cdm_desktop.analysis.totals import totals
from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.domain.names import plain, reading_order
from cdm_desktop.domain.project import Project

DISTRICT = -1


@dataclass(frozen=True, eq=False)
class Comparison:
    """Each array starts (schools + 1, groups), with the district last, and is NaN where withheld."""

    heading: str
    groups: tuple[str, ...]
    took_part: Floats
    correct: Floats
    secure: Floats
    """(..., skills): the share of those assessed."""
    incomplete: Flags
    """(schools + 1,): some group is withheld."""


def comparisons(project: Project, judged: Verdicts, schools: Sequence[ClassResult]) -> list[Comparison]:
    if project.enrolment is None:
        return []
    responses, _ = project.inputs()
    school = np.empty(len(responses.students), int)
    for at, each in enumerate(schools):
        school[each.rows] = at
    present, correct = ~responses.absent, totals(responses).correct
    columns = {"Language": project.enrolment.languages, **project.enrolment.further}
    return [
        _compare(heading, values, school, present, correct, judged.states)
        for heading, values in columns.items()
        if any(values)
    ]


def _compare(
    heading: str, values: Sequence[str], school: Integers, present: Flags, correct: Floats, states: Integers
) -> Comparison:
    groups, group = _groups(values, present)
    shape = int(school.max()) + 1, len(groups) + 1
    cell, pooled = school * shape[1] + group, np.arange(shape[1]) == len(groups)
    patterns: dict[bytes, Flags] = {}

    def summed(amounts: Floats | Flags) -> Floats:
        table = np.bincount(cell, amounts, shape[0] * shape[1]).reshape(shape)
        return np.vstack([table, table.sum(axis=0)])

    def shown(counted: Flags) -> Floats:
        counts = summed(counted)
        if (key := counts.tobytes()) not in patterns:
            patterns[key] = withheld(counts[:-1].astype(int), pooled)
        return np.where(patterns[key], np.nan, counts)

    took_part = shown(present)
    # Where forms differ, few of a large group may have been assessed on a skill.
    secure = np.stack(
        [summed(own == State.SECURE.value) / shown(own != State.NOT_ASSESSED.value) for own in states.T], 2
    )
    secure[np.isnan(took_part)] = np.nan
    mean = summed(np.nan_to_num(correct)) / took_part
    incomplete = np.asarray((np.isnan(took_part) & (summed(present) > 0)).any(axis=1))
    return Comparison(heading, groups, took_part[:, :-1], mean[:, :-1], secure[:, :-1], incomplete)


def _groups(values: Sequence[str], present: Flags) -> tuple[tuple[str, ...], Integers]:
    """The groups large enough to name, and each student's place in them; one past the end for the rest."""
    typed, spellings = pd.factorize(np.array(values, object))
    same, _ = pd.factorize(np.array([plain(spelling) for spelling in spellings], object))
    names, code = spellings[np.unique(same, return_index=True)[1]], same[typed]
    large = np.flatnonzero(np.bincount(code, present) >= FEWEST).tolist()
    large.sort(key=lambda at: (not names[at], reading_order(names[at])))
    place = np.full(len(names), len(large))
    place[large] = np.arange(len(large))
    return tuple(names[at] or "Not given" for at in large), place[code]
