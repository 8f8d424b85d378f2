"""Marking answers by their keys."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from cdm_desktop.domain.assessments.responses import AnswerKey, Gap
from cdm_desktop.domain.errors import InputError, counted, quoted
from cdm_desktop.domain.notices import NoticeKind, Remedy
from cdm_desktop.importing.mapping.table import Table
from cdm_desktop.importing.responses.marking.key_file import KeyFile
from cdm_desktop.importing.responses.reading import ReadingLog
from cdm_desktop.importing.responses.response_rows import ResponseRows
from cdm_desktop.importing.vocabulary.cell_values import compared, is_letters, mostly

_LETTERED_OPTION = re.compile(r"[a-z][).] ")


def with_key_file(responses: ResponseRows, key: KeyFile, table: Table, log: ReadingLog) -> ResponseRows:
    """Return the rows with the file's keys in place of their own, for the questions still to be marked."""
    waiting = np.asarray(_unmarked(responses).any(axis=0)).tolist()
    if not any(waiting):
        if any(map(key.first, key.questions)):
            log.notice(table, NoticeKind.KEY_FILE_UNUSED, values=(key.title,))
        return responses
    names = _names_in_key([question.name for question in responses.questions], waiting, key, table, log)
    by_form = dict(key.answers)
    if len(by_form) == 1 and {*responses.students.forms} <= {"", *by_form}:
        by_form = dict.fromkeys(responses.students.forms, *by_form.values())
    keys = {own.form: own for own in responses.keys}
    for form, answers in by_form.items():
        pairs = zip(names, responses.key(form), strict=True)
        keys[form] = AnswerKey(form, tuple(answers.get(name) or own for name, own in pairs))
    questions = tuple(
        replace(question, points=key.points.get(name, question.points))
        for question, name in zip(responses.questions, names, strict=True)
    )
    return replace(responses, keys=tuple(keys.values()), questions=questions)


def _names_in_key(
    names: list[str], waiting: list[bool], key: KeyFile, table: Table, log: ReadingLog
) -> list[str]:
    """Return the key's name for each question that is waiting to be marked, and "" for the others."""
    lettered = list(compress(names, waiting))
    # A key may pass over the questions that were marked by hand.
    tried = (dict(zip(each, key.paired(each), strict=True)) for each in (names, lettered))
    found = max(tried, key=lambda found: sum(bool(found[name]) for name in lettered))
    if not key.named and not any(found.values()):
        raise InputError(
            f"{key.title} has {counted(len(key.questions), 'answer')} and no names for their questions, and "
            f"{table.grid.title} has {len(lettered):,} to mark: {quoted(lettered)}. To say which is which, "
            'give the key the columns "Question" and "Answer".',
            (Remedy.KEY_FILE,),
        )
    if len(key.by_name(list(found), key.questions)) < sum(map(bool, found.values())):
        log.notice(table, NoticeKind.KEY_PAIRED_BY_PLACE, values=(key.title,))
    return [(waits and found[name]) or "" for name, waits in zip(names, waiting, strict=True)]


def marked(responses: ResponseRows, labels: Sequence[str], table: Table, log: ReadingLog) -> ResponseRows:
    """Return the rows with a score for every answer, and a key under each form's own name."""
    if responses.chosen is None:
        return responses
    waiting, forms = _unmarked(responses), np.array(responses.students.forms, object)
    folded = np.array([compared(label) for label in labels], object)
    # The key "A" also accepts the option as a form words it: "A) 12".
    letters = np.array([label[0] if _LETTERED_OPTION.match(label) else "" for label in folded], object)
    keys, keyless = [], {}
    for form in dict.fromkeys(responses.students.forms):
        answers = [own or common for own, common in zip(responses.key(form), responses.key(""), strict=True)]
        on_form = forms == form
        for at in np.flatnonzero(waiting[on_form].any(axis=0)).tolist():
            rows = on_form & waiting[:, at]
            accepted, chosen = [compared(label) for label in answers[at]], responses.chosen[rows, at]
            right = (np.isin(folded, accepted) | np.isin(letters, accepted))[chosen]
            responses.scores[rows, at] = right
            if not accepted:
                keyless[responses.questions[at].name] = form
            # The analysis of wrong answers knows a right one by the key's spellings.
            spelt = {label.casefold() for label in answers[at]}
            answers[at] += tuple(
                labels[c] for c in np.unique(chosen[right]) if labels[c].casefold() not in spelt
            )
        keys.append(AnswerKey(form, tuple(answers)))
    if not keyless and waiting.any() and not responses.scores[waiting].any():
        _refuse_another_kind(
            keys, [labels[code] for code in np.unique(responses.chosen[waiting])], table, log
        )
    if keyless:
        which = f' on form "{form}"' if (form := next(iter(keyless.values()))) else ""
        log.refuse(
            table,
            f"{table.grid.title} has answers with no key{which}: {quoted(keyless)}. Add a row named "
            '"KEY", or give a file with the columns "Question" and "Answer".',
            (Remedy.KEY_FILE,),
        )
    return replace(responses, keys=tuple(key for key in keys if any(key.answers)))


def _refuse_another_kind(keys: list[AnswerKey], given: list[str], table: Table, log: ReadingLog) -> None:
    """Record a fault if only one of the key and the answers is letters, so that none could be right."""
    accepted = [label for key in keys for answers in key.answers for label in answers]
    if mostly(is_letters, [*map(compared, accepted)]) != mostly(is_letters, [*map(compared, given)]):
        log.refuse(
            table,
            f"{table.grid.title} has answers such as {quoted(given[:1])}, and the key has "
            f"{quoted(accepted[:1])}, so none is right. Write the key as the answers are written.",
        )


def _unmarked(responses: ResponseRows) -> np.ndarray:
    """Return which cells hold an answer that has no score yet: (rows, questions)."""
    if responses.chosen is None:
        return np.zeros(responses.scores.shape, bool)
    return np.asarray((responses.chosen >= 0) & (responses.gaps == Gap.NONE) & np.isnan(responses.scores))
