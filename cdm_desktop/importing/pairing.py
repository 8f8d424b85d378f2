"""Which row of a Q-matrix is which question of the responses."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from cdm_desktop.domain.errors import InputError, quoted
from cdm_desktop.domain.qmatrix import QMatrix
from cdm_desktop.domain.responses import Responses
from cdm_desktop.importing.names import plain

_NUMBERED = re.compile(r"(?:q|qn|question|item|stu)?[._#-]?0*(\d+[a-z]?)\.?(?:/[\d.,]+)?")
_BY_NUMBER = "Questions were paired with the Q-matrix by their numbers, since their names differ."


def pair_questions(qmatrix: QMatrix, question_names: Sequence[str]) -> QMatrix:
    """The Q-matrix with these questions as its rows, by these names and in this order."""
    names = tuple(question_names)
    if names == qmatrix.questions:
        return qmatrix
    for key in (str, plain, _number):
        if (rows := _rows(qmatrix, names, key)) is not None:
            return replace(qmatrix, questions=names, needs=qmatrix.needs[rows])
    raise InputError(_mismatch(qmatrix, names))


def with_pairing_notice(responses: Responses, qmatrix: QMatrix) -> Responses:
    """The responses, saying so if their questions do not pair by name."""
    notices = tuple(notice for notice in responses.notices if notice != _BY_NUMBER)
    if _rows(qmatrix, responses.question_names, plain) is None:
        notices += (_BY_NUMBER,)
    return responses if notices == responses.notices else replace(responses, notices=notices)


def _number(name: str) -> str:
    """ "3" for "Q3" and "Question 03"; the plain name where it is more than a number."""
    match = _NUMBERED.fullmatch(plain(name))
    return match[1] if match else plain(name)


def _rows(qmatrix: QMatrix, names: Sequence[str], key: Callable[[str], str]) -> list[int] | None:
    """Each name's row, if the key pairs names and rows one to one."""
    place = {key(question): row for row, question in enumerate(qmatrix.questions)}
    rows = [place.get(key(name), -1) for name in names]
    return rows if sorted(rows) == list(range(len(qmatrix.questions))) else None


def _mismatch(qmatrix: QMatrix, names: Sequence[str]) -> str:
    def lacking(these: Sequence[str], those: Sequence[str]) -> list[str]:
        known = set(map(_number, those))
        return [name for name in these if _number(name) not in known]

    problems = []
    if missing := lacking(names, qmatrix.questions):
        problems.append(f"it has no row for {quoted(missing)}")
    if extra := lacking(qmatrix.questions, names):
        problems.append(f"the responses have no scores for {quoted(extra)}")
    return (
        f"{qmatrix.source or 'The Q-matrix'} does not pair with the responses: "
        f"{', and '.join(problems) or 'two questions go by one name or number'}. "
        "Give both the same questions by the same names. Another test needs a new project."
    )
