"""Answers to a paper that is already known: a late student's, or a class's under a borrowed model."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from cdm_desktop.domain.assessments.marking import Marking
from cdm_desktop.domain.assessments.paper import Paper
from cdm_desktop.domain.assessments.responses import AnswerKey, Question, Responses
from cdm_desktop.domain.errors import InputError, listed, quoted
from cdm_desktop.importing.responses.marking.form_map import misplaced, with_places_of
from cdm_desktop.importing.responses.marking.key_file import KeyFile
from cdm_desktop.importing.vocabulary.headings import plain
from cdm_desktop.importing.vocabulary.question_matching import by_wording, matched


def paper_places(questions: Sequence[Question], paper: Paper) -> list[int | None]:
    """Return each question's place on the paper, by its name, number or wording, or None if it has none."""
    ours, theirs = [each.name for each in questions], [each.name for each in paper.questions]
    places = by_wording(ours, theirs, matched(ours, theirs))
    return [places.get(at) for at in range(len(questions))]


def paper_key(paper: Paper) -> KeyFile:
    """Return the paper's own keys as a key file, for answers that come with no key."""
    names = [question.name for question in paper.questions]
    answers = {key.form: dict(zip(names, key.answers, strict=True)) for key in paper.keys}
    if len(answers) == 1:
        answers = {"": next(iter(answers.values()))}
    points = {name: question.points for name, question in zip(names, paper.questions, strict=True)}
    return KeyFile("the test's own key", answers, points)


def on_paper(responses: Responses, paper: Paper, marking: Marking) -> Responses:
    """Return the responses with the paper's questions, in its order. Another test is refused."""
    responses = _in_order(responses, paper, marking)
    _require_same_places(responses, paper)
    for own, known, earned in zip(
        responses.questions, paper.questions, np.asarray((responses.scores > 0).any(axis=0)), strict=True
    ):
        if own.name in marking.left_out:
            continue
        if own.text and known.text and plain(own.text) != plain(known.text):
            raise _refusal(responses, f'"{own.name}" has another wording')
        if earned and own.points != known.points:
            raise _refusal(
                responses,
                f'"{own.name}" is out of {own.points:g}, not {known.points:g}',
                'If it is the same test, give each maximum in a row named "Max marks".',
            )
    responses = _with_paper_keys(_on_known_forms(responses, paper), paper, marking)
    _require_markable(responses, marking)
    return replace(
        responses, questions=tuple(map(with_places_of, paper.questions, responses.questions, strict=True))
    )


def _in_order(responses: Responses, paper: Paper, marking: Marking) -> Responses:
    names, places = tuple(each.name for each in paper.questions), paper_places(responses.questions, paper)
    blank, found = responses.unanswered, set(places)
    known = {each.name: at for each, at in zip(responses.questions, places, strict=True) if at is not None}
    extra = [
        name
        for name, none in zip(responses.question_names, blank, strict=True)
        if not (none or name in known)
    ]
    lacking = tuple(name for at, name in enumerate(names) if at not in found)
    needed = [] if responses.from_log else [name for name in lacking if name not in marking.left_out]
    problems = [f"the model has no {quoted(extra)}"] * bool(extra)
    problems += [f"it lacks {quoted(needed)}"] * bool(needed)
    if problems:
        raise _refusal(responses, f"its questions differ ({listed(problems)})")
    responses = responses.with_questions(tuple(known))
    renamed = tuple(replace(each, name=names[known[each.name]]) for each in responses.questions)
    return replace(responses, questions=renamed).with_unanswered(lacking).with_questions(names)


def _require_same_places(responses: Responses, paper: Paper) -> None:
    forms = set(compress(responses.students.forms, ~responses.absent))
    for own, known in zip(responses.questions, paper.questions, strict=True):
        if misplaced(own, known, forms):
            raise InputError(
                f'{_title(responses)} was not read by the test\'s map of forms, which has "{own.name}" in '
                "another place. Open it as late students or with the model, and give no order of forms."
            )


def _on_known_forms(responses: Responses, paper: Paper) -> Responses:
    """Return the responses on the paper's forms. A paper with one key has one, whatever a file calls it."""
    students, known = responses.students, [key.form for key in paper.keys]
    unknown = [key for key in responses.keys if key.form not in known and key.form in students.forms]
    if not unknown or not known:
        return responses
    if len(known) > 1 or len(responses.keys) > 1:
        raise _refusal(
            responses,
            f"it has the form {quoted(key.form for key in unknown)}, and the model has {quoted(known)}",
            'If it is the same test, name each student\'s form in a column "Form".',
        )
    students = replace(students, forms=(known[0],) * len(students))
    return replace(responses, students=students, keys=(AnswerKey(known[0], unknown[0].answers),))


def _with_paper_keys(responses: Responses, paper: Paper, marking: Marking) -> Responses:
    """Return the responses marked by the paper's keys. A changed key may come as it was or as it is now."""
    changes = {(name, change.form): change for name, change in marking.key_changes}
    differing = []
    for key in paper.keys:
        for name, known in zip(responses.question_names, key.answers, strict=True):
            own, change = set(responses.key(name, key.form)), changes.get((name, key.form))
            if not (own and known) or own == set(known) or name in marking.left_out:
                continue
            if not (change and own in ({*change.was}, {*change.accepted})):
                differing.append(name)
            elif responses.forms_answering(name):
                responses = responses.with_key(name, known, key.form)
    if differing:
        raise _refusal(responses, f"its key differs for {quoted(dict.fromkeys(differing))}")
    return responses


def _require_markable(responses: Responses, marking: Marking) -> None:
    for name, _ in marking.key_changes:
        at = responses.question_names.index(name)
        scored = np.nan_to_num(responses.scores[:, at]) > 0
        if responses.gaps is not None:
            scored |= responses.gaps[:, at] == 0
        if (
            name not in marking.left_out
            and (scored if responses.chosen is None else scored & (responses.chosen[:, at] < 0)).any()
        ):
            raise InputError(
                f'{_title(responses)} has only scores for "{name}", whose key was changed. '
                "Use a file with the answers that the students gave, so that they can be marked by it."
            )
    if unfit := [name for name in marking.flipped if not responses.can_flip(name)]:
        raise InputError(
            f"{_title(responses)}: right and wrong were swapped for {quoted(unfit)}. "
            "Give just 1 or 0 there, as in the first file."
        )


def _title(responses: Responses) -> str:
    return listed(responses.sources) or "The table"


def _refusal(
    responses: Responses,
    problem: str,
    remedy: str = "Use answers to the same test with the same key, or diagnose these on their own.",
) -> InputError:
    return InputError(
        f"{_title(responses)} is not the test that the model was fitted to: {problem}. {remedy}"
    )
