"""Edits of how the current sitting's questions count. The answers as read stay as they are."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from cdm_desktop.domain.assessments.marking import Flip, KeyChange
from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.errors import InputError, quoted
from cdm_desktop.domain.project import Project


def leave_out(project: Project, questions: Collection[str]) -> Project:
    project.require_questions_named(questions)
    left_out = {*project.sitting.marking.left_out, *questions}
    if left_out.issuperset(project.question_names):
        raise InputError("That would leave out every question. Keep at least one.")
    return _marking(project, left_out=tuple(sorted(left_out)))


def put_back(project: Project, questions: Collection[str]) -> Project:
    project.require_questions_named(questions)
    return _marking(project, left_out=tuple(sorted({*project.sitting.marking.left_out} - {*questions})))


def change_key(project: Project, question: str, accepted: Collection[str], form: str = "") -> Project:
    """Just these answers earn the question's points on this form."""
    responses = _answers(project, question)
    forms = responses.forms_answering(question)
    if not forms:
        raise InputError(f'The file has no answers to "{question}", only scores. Correct them there.')
    if form not in forms:
        raise InputError(f'Say which form the key of "{question}" is for: {quoted(forms)}.')
    spelt = {label.casefold(): label for label in responses.labels}
    answers = {spelt.get(text.casefold(), text) for text in map(str.strip, accepted) if text}
    if not answers and responses.key(question, form):
        raise InputError(f'"{question}" needs a right answer. Choose one, or leave the question out.')
    keys = [key for key in project.sitting.marking.keys if (key.question, key.form) != (question, form)]
    if answers != set(responses.key(question, form)):
        keys.append(KeyChange(question, form, tuple(sorted(answers)), responses.key(question, form)))
    return _marking(project, keys=tuple(sorted(keys)))


def flip(project: Project, question: str) -> Project:
    """For a right-or-wrong question whose key was reversed. A second flip takes it back."""
    responses = _answers(project, question)
    others = tuple(each for each in project.marking.flips if each.question != question)
    if question in project.marking.flipped:
        return _marking(project, flips=others)
    if not responses.can_flip(question):
        raise InputError(
            f'"{question}" is not scored as just right or wrong, so the two cannot be swapped. '
            "Change its key, or correct the file."
        )
    return _marking(project, flips=tuple(sorted((*others, Flip.of(responses, question)))))


def _answers(project: Project, question: str) -> Responses:
    if project.sitting.responses is None:
        raise InputError("There are no answers yet. Open a file of responses first.")
    project.require_questions_named([question])
    return project.sitting.responses


def _marking(project: Project, **changes: Any) -> Project:
    return project.with_sitting(marking=replace(project.sitting.marking, **changes))
