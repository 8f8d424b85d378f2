"""The one way from a test, with all its changes, to the scored answers that everything else reads."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from cdm_desktop.domain.assessments.adjustments import Correction, Status
from cdm_desktop.domain.assessments.assessment import Assessment
from cdm_desktop.domain.assessments.formats import QuestionFormats
from cdm_desktop.domain.assessments.marking import Marking
from cdm_desktop.domain.assessments.options import formats_of
from cdm_desktop.domain.assessments.responses import Gap, Responses
from cdm_desktop.domain.caches import remember
from cdm_desktop.domain.students.details import Register

_Corrections = tuple[tuple[tuple[int, str], Correction], ...]


@dataclass(frozen=True, eq=False)
class ScoredAnswers:
    """A test's answers as they count. Rows are those of its enrolment."""

    responses: Responses
    """Everyone who was expected, on the questions that count. A student with a status has no answers."""
    marked: Responses
    """For the screens that change the marking: just the rows that were read, on every question."""
    digest: str
    """Stands for the scores. Students who are only on the class list are no part of it."""
    marking: Marking
    """The changes of marking that hold for these answers."""
    corrections: Mapping[tuple[int, str], Correction]
    """Those that hold, by row and question."""
    statuses: Mapping[int, Status]
    """Those that hold, by row."""


_scored: WeakKeyDictionary[Assessment, ScoredAnswers] = WeakKeyDictionary()


def scored_answers(assessment: Assessment) -> ScoredAnswers:
    """Return the answers after changed keys, corrections, statuses and the class list, in that order."""
    if (scored := _scored.get(assessment)) is None:
        scored = _scored[assessment] = _score(assessment)
    return scored


def wanted_marking(assessment: Assessment) -> Marking:
    """Return every change of marking that staff made, whether or not it fits the present answers."""
    return Marking.of((item.name, item.marking) for item in assessment.items.values())


def question_formats(assessment: Assessment) -> QuestionFormats:
    """Return the marks and options of the questions that count."""
    items = assessment.items.values()
    formats = formats_of(assessment.require_responses(), {item.name: item.options for item in items})
    return formats.take(np.flatnonzero([not item.marking.left_out for item in items]))


def _score(assessment: Assessment) -> ScoredAnswers:
    read, enrolment = assessment.require_responses(), assessment.enrolment
    corrections, statuses, set_aside = {}, {}, []
    for student, own in assessment.adjustments.items():
        if not (own.status or own.corrections) or student not in enrolment:
            continue
        row = enrolment.row(student)
        sat = assessment.sat(row)
        if own.status and not (sat and own.status.until_sat):
            statuses[row] = own.status
            set_aside += [row] * sat
        for question, correction in own.corrections.items():
            item = assessment.items.get(question)
            if sat and item and read.cell(row, item.name) == correction.was:
                corrections[row, item.name] = correction
    marking = wanted_marking(assessment).fitting(read, assessment.papers)
    marked, counting = _marked(read, marking, tuple(corrections.items()), tuple(sorted(set_aside)))
    return ScoredAnswers(
        _enrolled(counting, enrolment), marked, counting.digest, marking, corrections, statuses
    )


@remember(latest=2)
def _marked(
    read: Responses, marking: Marking, corrections: _Corrections, set_aside: tuple[int, ...]
) -> tuple[Responses, Responses]:
    """Return the answers to every question, and those that count. Cached, as most edits change neither."""
    marked = read
    for name, change in marking.key_changes:
        marked = marked.with_key(name, change.accepted, change.form)
    for name in marking.flipped:
        marked = marked.with_flipped(name)
    counting = marked = _corrected(marked, corrections) if corrections else marked
    if left_out := marking.left_out:
        counting = counting.with_questions(tuple(n for n in read.question_names if n not in left_out))
    if set_aside:
        counting = _copied(counting)
        for array, nothing in (
            (counting.scores, np.nan),
            (counting.gaps, Gap.NOT_GIVEN),
            (counting.chosen, -1),
        ):
            if array is not None:
                array[list(set_aside)] = nothing
    return marked, counting


def _corrected(responses: Responses, corrections: _Corrections) -> Responses:
    changed, labels = _copied(responses), list(responses.labels)
    for (row, question), each in corrections:
        cell = row, responses.question_names.index(question)
        key = responses.key(question, responses.students.forms[row])
        changed.scores[cell] = each.answer in key if each.answer and key else each.score
        if changed.gaps is not None:
            changed.gaps[cell] = Gap.NONE
        if each.answer and changed.chosen is not None:
            labels += [] if each.answer in labels else [each.answer]
            changed.chosen[cell] = labels.index(each.answer)
    return replace(changed, labels=tuple(labels))


def _copied(responses: Responses) -> Responses:
    return replace(
        responses,
        scores=responses.scores.copy(),
        gaps=None if responses.gaps is None else responses.gaps.copy(),
        chosen=None if responses.chosen is None else responses.chosen.astype(np.int32),
    )


@remember(latest=2)
def _enrolled(responses: Responses, enrolment: Register) -> Responses:
    """Return the answers under the enrolment's details, with an empty row for each absent student."""
    if enrolment.students is responses.students:
        return responses
    if not (absent := len(enrolment) - len(responses.students)):
        return replace(responses, students=enrolment.students)
    below, gaps, chosen = ((0, absent), (0, 0)), responses.gaps, responses.chosen
    return replace(
        responses,
        students=enrolment.students,
        scores=np.pad(responses.scores, below, constant_values=np.nan),
        gaps=None if gaps is None else np.pad(gaps, below, constant_values=Gap.NOT_GIVEN),
        chosen=None if chosen is None else np.pad(chosen, below, constant_values=-1),
    )
