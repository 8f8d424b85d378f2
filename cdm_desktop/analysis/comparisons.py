"""Results by the class list's columns, for each school and the district, with small groups withheld."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cdm_desktop.analysis.classes import ClassResult
from cdm_desktop.analysis.states import State, Verdicts
from cdm_desktop.analysis.suppression import FEWEST, safe_to_show
from cdm_desktop.analysis.totals import totals
from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.names import plain, reading_order
from cdm_desktop.domain.students.enrolment import list_columns

DISTRICT = -1
MOST_GROUPS = 30
"""The most groups of one column. More are too many to read, and slow to check against each other."""


@dataclass(frozen=True, eq=False)
class Comparison:
    """Results by one class-list column.

    Each array starts (schools + 1, groups), with the district last, and is NaN where withheld.
    """

    heading: str
    groups: tuple[str, ...]
    took_part: Floats
    correct: Floats
    secure: Floats
    """(schools + 1, groups, skills): the share that is secure among those assessed."""
    incomplete: Flags
    """(schools + 1,): some group is withheld."""


def comparisons(test: AssessmentView, judged: Verdicts, classes: Sequence[ClassResult]) -> list[Comparison]:
    """Return a comparison for each class-list column. `classes` holds every class, in order of school."""
    responses, _ = test.inputs()
    present, columns = ~responses.absent, list_columns(test)
    grouped = {heading: _groups(values, present) for heading, values in columns.items() if any(values)}
    if not grouped:
        return []
    classroom = np.empty(len(present), int)
    for at, each in enumerate(classes):
        classroom[each.rows] = at
    school = pd.factorize(np.array([each.school for each in classes], object))[0][classroom]
    # Every class-list column's groups side by side, each followed by its unnamed rest.
    member = np.hstack([group[:, None] == np.arange(len(names) + 1) for names, group in grouped.values()])
    ends = np.cumsum([len(names) + 1 for names, _ in grouped.values()]).tolist()
    students, groups = np.nonzero(member)
    shape = int(school.max()) + 1, member.shape[1]

    def summed(amounts: Floats | Flags) -> Floats:
        table = np.bincount(school[students] * shape[1] + groups, amounts[students], shape[0] * shape[1])
        return np.vstack([table.reshape(shape), table.reshape(shape).sum(axis=0)])

    def shown(counted: Flags, wanted: Flags) -> Floats:
        safe = safe_to_show(member[counted], school[counted], classroom[counted], wanted)
        return np.where(safe, summed(counted), np.nan)

    took_part = shown(present, np.tile(~np.isin(np.arange(shape[1]) + 1, ends), (shape[0] + 1, 1)))
    correct, hidden = summed(np.nan_to_num(totals(responses).correct)) / took_part, np.isnan(took_part)
    # Where forms differ, few of a large group may have been assessed on a skill.
    sizes, shares = {present.tobytes(): took_part}, []
    for states in judged.states.T:
        assessed = states != State.NOT_ASSESSED.value
        if assessed.tobytes() not in sizes:
            sizes[assessed.tobytes()] = shown(assessed, ~hidden)
        shares.append(summed(states == State.SECURE.value) / sizes[assessed.tobytes()])
    secure, missing = np.stack(shares, 2), hidden & (summed(present) > 0)
    found = []
    for (heading, (names, _)), end in zip(grouped.items(), ends, strict=True):
        own = np.s_[:, end - len(names) - 1 : end - 1]
        incomplete = missing[own].any(axis=1) | missing[:, end - 1]
        found.append(Comparison(heading, names, took_part[own], correct[own], secure[own], incomplete))
    return found


def _groups(values: Sequence[str], present: Flags) -> tuple[tuple[str, ...], Integers]:
    """Return the groups large enough to name, and each student's place in them, or one past the end."""
    typed, spellings = pd.factorize(np.array(values, object))
    same, _ = pd.factorize(np.array([plain(spelling) for spelling in spellings], object))
    names, code = spellings[np.unique(same, return_index=True)[1]], same[typed]
    sizes = np.bincount(code, present)
    large = [at for at in np.argsort(-sizes, kind="stable")[:MOST_GROUPS].tolist() if sizes[at] >= FEWEST]
    large.sort(key=lambda at: (not names[at], reading_order(names[at])))
    place = np.full(len(names), len(large))
    place[large] = np.arange(len(large))
    return tuple(names[at] or "Not given" for at in large), place[code]
