"""Edits of a test's questions and of how they count. The answers as read stay as they are."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from cdm_desktop.domain.assessments.assessment import Anchor, Item, QMatrixSource
from cdm_desktop.domain.assessments.formats import checked_options
from cdm_desktop.domain.assessments.marking import Flip, KeyChange, Marking, QuestionMarking
from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.assessments.scoring import wanted_marking
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import InputError, quoted
from cdm_desktop.domain.keys import QuestionKey
from cdm_desktop.domain.notices import Notice
from cdm_desktop.domain.skills.qmatrix import QMatrix


def with_questions(
    test: AssessmentView, names: Sequence[str], formerly: Mapping[str, str] | None = None
) -> AssessmentView:
    """Return the test with just these questions. One keeps its key if its name, or its former name, stays."""
    old = test.assessment
    kept = [old.question_keys.get((formerly or {}).get(name, name)) for name in names]
    project, issued = test.project.issuing(kept.count(None))
    new = map(QuestionKey, issued)
    items = {
        key or next(new): replace(old.items[key], name=name) if key else Item(name)
        for name, key in zip(names, kept, strict=True)
    }
    return test.within(project).changed(items=items)


def with_qmatrix(
    test: AssessmentView,
    qmatrix: QMatrix,
    pairing_notices: tuple[Notice, ...] = (),
    formerly: Mapping[str, str] | None = None,
) -> AssessmentView:
    """Return the test with the Q-matrix's questions and ticks. It must have the Q-matrix's skills already."""
    test = with_questions(test, qmatrix.questions, formerly)
    skills, blank = test.skill_keys(qmatrix.skills), ("",) * len(qmatrix.questions)
    rows = zip(
        test.assessment.items.items(),
        qmatrix.needs,
        qmatrix.texts or blank,
        qmatrix.labels or blank,
        strict=True,
    )
    items = {
        key: replace(item, skills=frozenset(skills[at] for at in needs.nonzero()[0]), text=text, label=label)
        for (key, item), needs, text, label in rows
    }
    return test.changed(
        items=items, qmatrix_source=QMatrixSource(qmatrix.source, qmatrix.notices, pairing_notices)
    )


def without_qmatrix(test: AssessmentView) -> AssessmentView:
    """Return the test with no ticks and no changes of marking, ready for a Q-matrix of other questions."""
    items = test.assessment.items.items() if test.assessment.responses else ()
    kept = {key: Item(item.name, anchor=item.anchor, options=item.options) for key, item in items}
    return test.changed(qmatrix_source=None, items=kept)


def with_marking(test: AssessmentView, marking: Marking) -> AssessmentView:
    """Return the test with just these changes of marking, such as those that came with a model."""
    changes = dict(marking.questions)
    return _with_items(
        test, {name: {"marking": changes.get(name, QuestionMarking())} for name in test.question_names}
    )


def with_options(test: AssessmentView, options: Mapping[str, int | None]) -> AssessmentView:
    """Set the questions' numbers of options. None leaves a question's to the students' answers."""
    return _with_items(
        test,
        {
            name: {"options": count and checked_options(count, f'The number of options of "{name}"')}
            for name, count in options.items()
        },
    )


def leave_out(test: AssessmentView, questions: Collection[str]) -> AssessmentView:
    changed = _marked(test, questions, left_out=True)
    if len(wanted_marking(changed.assessment).left_out) == len(test.question_names):
        raise InputError("That would leave out every question. Keep at least one.")
    return changed


def put_back(test: AssessmentView, questions: Collection[str]) -> AssessmentView:
    return _marked(test, questions, left_out=False)


def change_key(
    test: AssessmentView, question: str, accepted: Collection[str], form: str = ""
) -> AssessmentView:
    """Make just these answers earn the question's points on this form."""
    responses, marking = _as_read(test, question)
    forms = responses.forms_answering(question)
    if not forms:
        raise InputError(f'The file has no answers to "{question}", only scores. Correct them there.')
    if form not in forms:
        raise InputError(f'Say which form the key of "{question}" is for: {quoted(forms)}.')
    spelt = {label.casefold(): label for label in responses.labels}
    answers = {spelt.get(text.casefold(), text) for text in map(str.strip, accepted) if text}
    if not answers and responses.key(question, form):
        raise InputError(f'"{question}" needs a right answer. Choose one, or leave the question out.')
    changes = [change for change in marking.key_changes if change.form != form]
    if answers != set(responses.key(question, form)):
        changes.append(KeyChange(form, tuple(sorted(answers)), responses.key(question, form)))
    return _marked(test, [question], key_changes=tuple(sorted(changes)))


def flip(test: AssessmentView, question: str) -> AssessmentView:
    """Swap right and wrong on a question whose key was reversed. A second flip takes it back."""
    responses, _ = _as_read(test, question)
    if question in test.scored.marking.flipped:
        return _marked(test, [question], flip=None)
    if not responses.can_flip(question):
        raise InputError(
            f'"{question}" is not scored as just right or wrong, so the two cannot be swapped. '
            "Change its key, or correct the file."
        )
    return _marked(test, [question], flip=Flip.of(responses, test.assessment.papers, question))


def possible_anchors(test: AssessmentView) -> dict[str, list[Anchor]]:
    """Return, for each question, the earlier ones that need just the same skills, those of its name first."""
    asked: dict[frozenset[int], list[tuple[str, Anchor]]] = {}
    for earlier in reversed(test.earlier):
        # Only a test that was added before, so that no two can ever depend on each other.
        for key in earlier.fit.questions if earlier.fit and earlier.key < test.key else ():
            if item := earlier.items.get(key):
                asked.setdefault(item.skills, []).append((item.name, Anchor(earlier.key, key)))
    return {
        item.name: [a for _, a in sorted(asked.get(item.skills, ()), key=lambda each: each[0] != item.name)]
        for item in test.assessment.items.values()
        if test.qmatrix and not item.marking.left_out
    }


def with_anchors(test: AssessmentView, anchors: Mapping[str, Anchor]) -> AssessmentView:
    """Say that just these questions recur from earlier tests."""
    return _with_items(
        test, {name: {"anchor": anchors.get(name)} for name in (*test.question_names, *anchors)}
    )


def _as_read(test: AssessmentView, question: str) -> tuple[Responses, QuestionMarking]:
    responses = test.assessment.require_responses()
    (key,) = test.question_keys([question])
    return responses, test.assessment.items[key].marking


def _marked(test: AssessmentView, questions: Collection[str], **changes: Any) -> AssessmentView:
    items = (test.assessment.items[key] for key in test.question_keys(questions))
    return _with_items(test, {item.name: {"marking": replace(item.marking, **changes)} for item in items})


def _with_items(test: AssessmentView, changes: Mapping[str, Mapping[str, Any]]) -> AssessmentView:
    items = dict(test.assessment.items)
    for key, values in zip(test.question_keys(changes), changes.values(), strict=True):
        items[key] = replace(items[key], **values)
    return test.changed(items=items)
