"""What staff note of one student on one test. The answers as read stay as they are."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from cdm_desktop.domain.assessments.adjustments import (
    MOST_LETTERS,
    Absence,
    Adjustments,
    Correction,
    Judgement,
    Status,
)
from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.keys import StudentKey


def row_of(test: AssessmentView, student: StudentKey) -> int:
    if student not in test.assessment.enrolment:
        raise InputError("That student is no longer in this test. Choose the student again.")
    return test.assessment.enrolment.row(student)


def adjusted(test: AssessmentView, student: StudentKey, **changes: Any) -> AssessmentView:
    """Return the test with these fields of the student's `Adjustments` replaced."""
    return _adjusted(test, {student: changes})


def with_comments(test: AssessmentView, texts: Mapping[StudentKey, str]) -> AssessmentView:
    """Return the test with these comments for family pages. An empty one takes the comment away."""
    for student, text in texts.items():
        if len(text) > MOST_LETTERS:
            raise InputError(
                f"The comment for {test.assessment.enrolment.students.called(row_of(test, student))} has "
                f"{len(text):,} characters. Shorten it to {MOST_LETTERS:,}."
            )
    return _adjusted(
        test, {student: {"comment": text if text.strip() else ""} for student, text in texts.items()}
    )


def set_status(
    test: AssessmentView, student: StudentKey, kind: Absence | None, note: str = ""
) -> AssessmentView:
    """None lifts the status, and the student's answers count again."""
    until_sat = kind is Absence.ABSENT and not test.assessment.sat(row_of(test, student))
    after = adjusted(test, student, status=kind and Status(kind, note.strip(), until_sat))
    if after.scored.responses.absent.all():
        raise InputError("That would leave no student with answers. Keep at least one.")
    return after


def set_judgement(
    test: AssessmentView, student: StudentKey, skill: str, state: int | None, reason: str = ""
) -> AssessmentView:
    """Put a teacher's state in place of the test's. None gives the verdict back to the test."""
    (key,) = test.skill_keys([skill])
    judgements = {other: each for other, each in _noted(test, student).judgements.items() if other != key}
    if state is not None:
        if test.scored.responses.absent[row_of(test, student)]:
            raise InputError("This student did not take part, so there is no verdict to replace.")
        if not reason.strip():
            raise InputError("A teacher's judgement needs a reason. Type one in.")
        judgements[key] = Judgement(int(state), reason.strip())
    return adjusted(test, student, judgements=judgements)


def correct_answer(test: AssessmentView, student: StudentKey, question: str, answer: str) -> AssessmentView:
    """The key marks the new answer, now and if the key is changed later."""
    read, row = _paper(test, student, question)
    marked, form = test.scored.marked, read.students.forms[row]
    given, key = marked.answer_counts(question, form), marked.key(question, form)
    spelt = {label.casefold(): label for label in (*marked.labels, *key)}
    answer = spelt.get(answer.strip().casefold(), answer.strip())
    if not answer or not given or not (key or answer in given):
        raise InputError(f'The key of "{question}" does not say what that answer earns. Give its points.')
    if answer == read.answer(row, question):
        return uncorrect(test, student, question)
    score = float(answer in key) if key else _earned_by(marked, question, form, answer)
    return _corrected(test, student, question, Correction(answer, score, read.cell(row, question)))


def correct_points(test: AssessmentView, student: StudentKey, question: str, points: float) -> AssessmentView:
    read, row = _paper(test, student, question)
    most = read.questions[read.question_names.index(question)].points
    if not 0 <= points <= most:
        raise InputError(f'"{question}" is worth from 0 to {most:g} points. Give a number between the two.')
    return _corrected(
        test, student, question, Correction("", points / most if most else 0.0, read.cell(row, question))
    )


def uncorrect(test: AssessmentView, student: StudentKey, question: str) -> AssessmentView:
    """Go back to what the file says."""
    return _corrected(test, student, question, None)


def _noted(test: AssessmentView, student: StudentKey) -> Adjustments:
    row_of(test, student)
    return test.assessment.adjustments.get(student, Adjustments())


def _adjusted(test: AssessmentView, changes: Mapping[StudentKey, Mapping[str, Any]]) -> AssessmentView:
    new = {student: replace(_noted(test, student), **values) for student, values in changes.items()}
    return test.changed(
        adjustments={key: own for key, own in {**test.assessment.adjustments, **new}.items() if own}
    )


def _paper(test: AssessmentView, student: StudentKey, question: str) -> tuple[Responses, int]:
    test.question_keys([question])
    if test.assessment.responses is None or not test.assessment.sat(row_of(test, student)):
        raise InputError("This student has no paper to correct. Add their answers as a late student.")
    return test.assessment.responses, row_of(test, student)


def _corrected(
    test: AssessmentView, student: StudentKey, question: str, new: Correction | None
) -> AssessmentView:
    (key,) = test.question_keys([question])
    corrections = {**_noted(test, student).corrections, key: new}
    return adjusted(test, student, corrections={other: each for other, each in corrections.items() if each})


def _earned_by(responses: Responses, question: str, form: str, answer: str) -> float:
    """Return what the same answer earned a classmate."""
    assert responses.chosen is not None
    at, same_form = responses.question_names.index(question), np.array(responses.students.forms) == form
    return float(
        responses.scores[(responses.chosen[:, at] == responses.labels.index(answer)) & same_form, at][0]
    )
