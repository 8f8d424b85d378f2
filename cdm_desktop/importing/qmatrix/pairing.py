"""Which row of a Q-matrix is which question of the responses."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cdm_desktop.domain.assessments.responses import Question, Responses
from cdm_desktop.domain.errors import InputError, quoted
from cdm_desktop.domain.notices import Notice, NoticeKind
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.importing.vocabulary.headings import question_number
from cdm_desktop.importing.vocabulary.question_matching import (
    Matches,
    by_leading_number,
    by_name,
    by_number,
    by_place,
    by_wording,
    leading_numbers,
)

_BY_NUMBER, _BY_TEXT = Notice(NoticeKind.PAIRED_BY_NUMBER), Notice(NoticeKind.PAIRED_BY_TEXT)
_BY_PLACE, _BY_HAND = Notice(NoticeKind.PAIRED_BY_PLACE), Notice(NoticeKind.PAIRED_BY_HAND)
_SIGN_OF_TEXT = re.compile(r"[?？=+×÷…。]|\S+\s+\S+\s+\S")


class UnpairedError(InputError):
    """A refusal because the names do not say which question is which row of the Q-matrix."""


@dataclass(frozen=True, eq=False)
class Paired:
    responses: Responses
    qmatrix: QMatrix
    """Its rows are the responses' questions, by their names and in their order."""
    notices: tuple[Notice, ...]


def pair(
    responses: Responses,
    qmatrix: QMatrix,
    by_hand: Mapping[str, int] | None = None,
    left_out: Collection[str] = (),
) -> Paired:
    """Return the responses and the Q-matrix with the same questions, or raise `UnpairedError`.

    `by_hand` gives the Q-matrix's row for each question of the responses. Those `left_out` need none.
    """
    answered = answered_questions(responses)
    asked = answered if responses.from_log else responses.questions
    rows, notices = likely_rows(qmatrix, asked) if by_hand is None else (dict(by_hand), [_BY_HAND])
    if by_hand is None and len(rows) < len(answered):
        # What was paired by hand holds for further responses with the same questions.
        earlier = {name: row for row, name in enumerate(qmatrix.questions)}
        if qmatrix.labels and all(question.name in earlier for question in answered):
            rows, notices = {q.name: earlier[q.name] for q in asked if q.name in earlier}, [_BY_HAND]
    if rowless := tuple(name for name in responses.question_names if name in left_out and name not in rows):
        rows |= {name: row for row, name in enumerate(rowless, len(qmatrix.questions))}
        qmatrix = replace(
            qmatrix,
            questions=qmatrix.questions + rowless,
            needs=np.pad(qmatrix.needs, ((0, len(rowless)), (0, 0))),
            texts=qmatrix.texts and qmatrix.texts + ("",) * len(rowless),
            labels=file_names(qmatrix) + rowless,
        )
    _require_whole(qmatrix, [question.name for question in answered], rows, spare=responses.from_log)

    if dropped := [question.name for question in asked if question.name not in rows]:
        notices.append(Notice(NoticeKind.UNANSWERED_LEFT_OUT, names=tuple(dropped)))
    if len(rows) < len(responses.questions):
        responses = responses.with_questions(tuple(name for name in responses.question_names if name in rows))
    labels, taken = file_names(qmatrix), set(rows.values())
    unasked = {
        f"{name} (not given)" if name in rows else name: row
        for row, name in enumerate(labels)
        if row not in taken
    }
    if unasked:
        notices.append(Notice(NoticeKind.UNANSWERED_KEPT, names=tuple(unasked), count=len(unasked)))
        responses = responses.with_unanswered(tuple(unasked))
    return Paired(responses, _reordered(qmatrix, responses.question_names, rows | unasked), tuple(notices))


def pair_questions(qmatrix: QMatrix, question_names: Sequence[str]) -> QMatrix:
    """Return the Q-matrix with these questions as its rows, by these names and in this order."""
    rows, _ = likely_rows(qmatrix, [Question(name) for name in question_names])
    _require_whole(qmatrix, question_names, rows, spare=False)
    return _reordered(qmatrix, question_names, rows)


def answered_questions(responses: Responses) -> tuple[Question, ...]:
    unanswered = responses.unanswered
    return tuple(question for question, none in zip(responses.questions, unanswered, strict=True) if not none)


def file_names(qmatrix: QMatrix) -> tuple[str, ...]:
    return qmatrix.labels or qmatrix.questions


def likely_rows(qmatrix: QMatrix, questions: Sequence[Question]) -> tuple[dict[str, int], list[Notice]]:
    """Return the row of each question that can be paired without asking, and notices of how."""
    labels, names = file_names(qmatrix), [question.name for question in questions]
    wordings = [question.text or question.name for question in questions]
    steps = [
        (by_name, names, labels, None),
        (by_number, names, labels, _BY_NUMBER),
        (by_wording, wordings, qmatrix.texts, _BY_TEXT),
        (by_wording, wordings, labels, _BY_TEXT),
        (by_wording, names, labels, _BY_TEXT),
        (by_leading_number, names, labels, _BY_NUMBER),
    ]
    if _only_text(questions):
        steps.append((by_place, names, labels, _BY_PLACE))
    rows: Matches = {}
    notices = []
    for step, ours, theirs, notice in steps:
        if len(rows) == len(names):
            break
        before, rows = rows, step(ours, theirs, rows)
        if notice and len(rows) > len(before) and notice not in notices:
            notices.append(notice)
    return {names[at]: row for at, row in rows.items()}, [_BY_PLACE] if _BY_PLACE in notices else notices


def _only_text(questions: Sequence[Question]) -> bool:
    worded = [
        not question_number(q.name) and bool((q.text and q.text in q.name) or _SIGN_OF_TEXT.search(q.name))
        for q in questions
    ]
    return sum(worded) > len(worded) / 2


def _require_whole(qmatrix: QMatrix, names: Sequence[str], rows: Mapping[str, int], *, spare: bool) -> None:
    """Refuse unless questions and rows pair one to one. `spare` allows rows that no question takes."""
    labels, taken = file_names(qmatrix), Counter(rows.values())
    problems = []
    if missing := [name for name in names if name not in rows]:
        problems.append(f"it has no row for {quoted(missing)}")
    if not spare and (extra := [name for row, name in enumerate(labels) if row not in taken]):
        problems.append(f"the responses have no scores for {quoted(extra)}")
    if twice := [labels[row] for row, times in taken.items() if times > 1]:
        problems.append(f"more than one question is paired with {quoted(twice)}")
    if problems:
        caution = (
            " The responses may list them in another order than the paper, so head each row with its "
            "question's text or the number before that."
        )
        raise UnpairedError(
            f"{qmatrix.source or 'The Q-matrix'} does not pair with the responses: "
            f"{', and '.join(problems)}. Use this test's Q-matrix, "
            f"with the same names or numbers for the questions.{caution * any(leading_numbers(missing))}"
        )


def _reordered(qmatrix: QMatrix, names: Sequence[str], rows: Mapping[str, int]) -> QMatrix:
    order, labels = [rows[name] for name in names], file_names(qmatrix)
    return replace(
        qmatrix,
        questions=tuple(names),
        needs=qmatrix.needs[order],
        texts=qmatrix.texts and tuple(qmatrix.texts[row] for row in order),
        labels=tuple(labels[row] for row in order),
    )
