"""What staff say of single students. It lies over the answers, and outlasts a re-reading."""

from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from cdm_desktop.domain.assessments.responses import Gap, Responses
from cdm_desktop.domain.caches import remember
from cdm_desktop.domain.tags import Tag, placed


class Absence(Enum):
    ABSENT = "Absent"
    EXEMPT = "Exempt"
    WITHDRAWN = "Withdrawn"
    VOID = "Void"


@dataclass(frozen=True)
class Status:
    student: Tag
    kind: Absence
    note: str = ""
    until_sat: bool = False
    """For an absence with no answers, which ends when the student sits the test late."""


@dataclass(frozen=True)
class Override:
    student: Tag
    skill: str
    state: int
    """The place of its word in `Criteria.words`."""
    reason: str


@dataclass(frozen=True)
class Correction:
    """Of one cell: either the answer that was given, which the key then marks, or its score."""

    student: Tag
    question: str
    answer: str
    score: float
    """The share of the points. With an answer, it counts only while the key is not known."""
    was: str
    """The file's own cell. A file with another has been corrected since."""


@dataclass(frozen=True)
class Amendment:
    """Of who a student is."""

    student: Tag
    """As the student stands without it."""
    changes: tuple[tuple[str, str], ...]
    """Columns of `Students`, and their right values."""
    over_roster: bool
    """Made after the roster is matched. Otherwise it is made before, and so helps to match."""


def answer_in(responses: Responses, row: int, question: str) -> str:
    """Empty for a blank, and where the file has only scores."""
    at = responses.question_names.index(question)
    code = -1 if responses.chosen is None else responses.chosen.item(row, at)
    return responses.labels[code] if code >= 0 else ""


def cell_in(responses: Responses, row: int, question: str) -> str:
    score = responses.scores[row, responses.question_names.index(question)]
    return answer_in(responses, row, question) or f"{score:g}"


def amendments_by_row(
    responses: Responses, amendments: tuple[Amendment, ...], over_roster: bool, digest: str
) -> dict[int, Amendment]:
    own = [each for each in amendments if each.over_roster == over_roster]
    rows = placed([each.student for each in own], responses.students, digest)
    return {row: each for row, each in zip(rows, own, strict=True) if row is not None}


@remember(latest=4)
def amended(responses: Responses, amendments: tuple[tuple[int, Amendment], ...]) -> Responses:
    """Cached, as are the two below, since every edit makes a new project with the same answers."""
    columns: dict[str, list[str]] = {}
    for row, amendment in amendments:
        for column, value in amendment.changes:
            if column not in columns:
                columns[column] = list(getattr(responses.students, column))
            columns[column][row] = value
    students = replace(responses.students, **{name: tuple(values) for name, values in columns.items()})
    return replace(responses, students=students)


@remember(latest=2)
def corrected(responses: Responses, corrections: tuple[tuple[int, Correction], ...]) -> Responses:
    changed, labels = _copied(responses), list(responses.labels)
    for row, each in corrections:
        if each.question not in responses.question_names:
            continue
        cell = row, responses.question_names.index(each.question)
        key = responses.key(each.question, responses.students.forms[row])
        changed.scores[cell] = each.answer in key if each.answer and key else each.score
        if changed.gaps is not None:
            changed.gaps[cell] = Gap.NONE
        if each.answer and changed.chosen is not None:
            labels += [] if each.answer in labels else [each.answer]
            changed.chosen[cell] = labels.index(each.answer)
    return replace(changed, labels=tuple(labels))


@remember(latest=2)
def set_aside(responses: Responses, rows: tuple[int, ...]) -> Responses:
    """As if these students had been given no question."""
    changed = _copied(responses)
    for array, nothing in ((changed.scores, np.nan), (changed.gaps, Gap.NOT_GIVEN), (changed.chosen, -1)):
        if array is not None:
            array[list(rows)] = nothing
    return changed


def _copied(responses: Responses) -> Responses:
    return replace(
        responses,
        scores=responses.scores.copy(),
        gaps=None if responses.gaps is None else responses.gaps.copy(),
        chosen=None if responses.chosen is None else responses.chosen.astype(np.int32),
    )
