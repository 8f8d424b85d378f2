"""Which rows are students', and who each student is."""

import re
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pandas as pd

from cdm_desktop.domain.arrays import Floats, Integers
from cdm_desktop.domain.notices import NoticeKind
from cdm_desktop.domain.students.details import Students
from cdm_desktop.importing.files.grid import Texts, error_problem
from cdm_desktop.importing.mapping.roles import IDENTIFYING, PER_QUESTION, Role
from cdm_desktop.importing.responses.reading import ReadingLog, Table
from cdm_desktop.importing.vocabulary.cell_values import is_letters, is_score, mostly, number, out_of
from cdm_desktop.importing.vocabulary.headings import form_name, keyword
from cdm_desktop.importing.vocabulary.row_labels import (
    has_summing_word,
    is_remark,
    names_key,
    names_maxima,
    names_nobody,
    names_summary,
)

_UNIT = re.compile(r"[(\[]?(points?|pts?|marks?|score|%)[)\]]?", re.IGNORECASE)
_CHINESE = re.compile("[\u4e00-\u9fff]+")
_OUT_OF = re.compile(r"/ ?[\d.,]+")
_ROWS_AT_EITHER_END = 12
_TYPED_ROWS = 1000
"""A sheet that somebody typed may also have headings and averages between its classes."""


class Known(IntEnum):
    """What a student's ID is: their row's number, their name, or a real ID or e-mail address."""

    PLACE = 0
    NAME = 1
    ID = 2


@dataclass(frozen=True, eq=False)
class RowRoles:
    students: Integers
    maxima: int | None
    keys: tuple[int, ...]
    summaries: dict[int, str]
    """The rows of averages, totals and remarks, each with its label unless that might name a child."""


def row_roles(table: Table) -> RowRoles:
    grid, rows = table.grid, table.grid.body_rows
    who, asking = table.having(*IDENTIFYING), table.having(*PER_QUESTION)
    before = range(min(asking, default=0))
    labelled = [at for at in sorted({*who, *before}) if table.columns[at].role is not Role.FORM]
    maxima, keys, summaries = None, [], {}
    others: list[int] = []
    above = grid.filled_rows[grid.filled_rows < grid.header_row]
    ends = [*above, *rows[:_ROWS_AT_EITHER_END], *rows[-_ROWS_AT_EITHER_END:]]
    for row in np.unique([*ends, *_between_classes(table)]).tolist():
        line = grid.cells[row].tolist()
        cells = [line[at] for at in asking if line[at]]
        if (row < grid.header_row and not cells) or _is_an_answer(table, row):
            continue
        # Such a row holds one label where a student has both an ID and a name.
        named = list(dict.fromkeys(line[at] for at in who if line[at].strip("0")))
        # Beside its label, a row with no name may have figures of its own, such as the total of the totals.
        texts = named or list({line[at] for at in labelled if line[at] and not is_score(line[at])})
        label, first = texts[0] if len(texts) == 1 else "", next(filter(None, line))
        dated = any(line[at] for at in table.having(Role.DATE))
        if line == grid.header or (who and not cells and not any(line[at] for at in who)):
            pass  # the headings again, or a spare line with its running number
        elif _gives_maxima(table, row, label) or (not named and cells and all(map(_OUT_OF.fullmatch, cells))):
            maxima = row
        elif names_summary(label) or (has_summing_word(label) and not dated):
            summaries[row] = label if names_nobody(label) else ""
        elif not cells and is_remark(first):
            summaries[row] = first if names_nobody(first) else ""
        elif not named and cells and (all(map(_UNIT.fullmatch, cells)) or _gives_topics(table, row, cells)):
            summaries[row] = cells[0]
        elif names_key(texts):
            keys.append(row)
        elif who and not named and row in rows[-3:] and _sums_up(table, row, rows[~np.isin(rows, others)]):
            summaries[row] = ""
        else:
            continue
        others.append(row)
    return RowRoles(rows[~np.isin(rows, others)], maxima, tuple(keys), summaries)


def _between_classes(table: Table) -> Integers:
    """Return the rows that may be headings, averages or spare lines, wherever they stand."""
    grid, rows = table.grid, table.grid.body_rows[:_TYPED_ROWS]
    cells, who = grid.cells[rows], table.having(*IDENTIFYING)
    unanswered = (cells[:, table.having(*PER_QUESTION)] == "").all(axis=1)
    summing = np.array([has_summing_word(" ".join(texts)) for texts in cells[:, who]], bool)
    nameless, headings = (cells[:, who] == "").all(axis=1), (cells == grid.header).all(axis=1)
    return rows[unanswered | summing | (nameless & bool(who)) | headings]


def _is_an_answer(table: Table, row: int) -> bool:
    """Return whether a row is an answer in a log, whatever its name. Only the last row may be a summary."""
    return any(table.grid.cells[row, table.having(Role.QUESTION)]) and row not in table.grid.filled_rows[-1:]


def _gives_topics(table: Table, row: int, cells: list[str]) -> bool:
    """Return whether a row is a second row of headings, with words where the scores would be."""
    worded = not any(is_score(text) or is_letters(text) or error_problem(text) for text in cells)
    return worded and row in table.grid.body_rows[:1] and not table.having(Role.ANSWER)


def _gives_maxima(table: Table, row: int, label: str) -> bool:
    # Above the students, a total of marks is what there is to earn.
    if re.fullmatch("total(marks|points)", keyword(label)):
        return bool(row <= table.grid.body_rows[:1].max(initial=0))
    return names_maxima(label) and not _is_a_child_called_max(table, row, label)


def _sums_up(table: Table, row: int, rows: Integers) -> bool:
    """Return whether a row holds the totals or averages of those above it, and so is no nameless child."""
    above, columns = rows[rows < row], table.having(Role.SCORE)
    if len(above) < 2 or not columns:
        return False
    own = np.array([number(text) for text in table.grid.cells[row, columns]])
    if np.isnan(own).any() or np.isin(own, (0, 1)).all():
        return False
    scores = pd.DataFrame({at: numbers_in(table, above, at) for at in columns})
    return any(np.allclose(own, figures, atol=0.051) for figures in (scores.sum(), scores.mean()))


def numbers_in(table: Table, rows: Integers, column: int) -> Floats:
    """Return these rows of a column as numbers, NaN for anything else: (rows,)."""
    codes, texts = pd.factorize(table.grid.cells[rows, column])
    values = [float(text) if text.isdecimal() else number(out_of(text)[0]) for text in texts]
    return np.array(values, float)[codes]


def _is_a_child_called_max(table: Table, row: int, label: str) -> bool:
    if label.lower() != "max":
        return False
    ids = table.having(Role.ID)
    return not ids and label == "Max" and label in table.grid.cells[row, table.having(*IDENTIFYING)]


def check_ambiguous_max(table: Table, roles: RowRoles, log: ReadingLog) -> None:
    """Record a fault where a turned table's first or last "Max", all ones, may be the maxima or a child."""
    who, scores = table.having(*IDENTIFYING), table.having(Role.SCORE)
    if not (table.turned and who and scores) or roles.maxima is not None:
        return
    for row in np.unique(roles.students[[0, -1]]).tolist():
        cells = table.grid.cells[row]
        if set(filter(None, cells[who])) == {"Max"} and all(number(text) == 1 for text in cells[scores]):
            problem = (
                '"Max" may be a student or the most that each question is worth. '
                'Head it "Max marks", or add the student\'s surname.'
            )
            log.fault(table, row, who[0], problem)


def first_filled(table: Table, rows: Integers, columns: list[int]) -> Texts:
    """Return each row's first text in these columns that is not empty: (rows,)."""
    texts = np.full(len(rows), "", object)
    for done, column in enumerate(columns):
        found = table.grid.cells[rows, column]
        if table.columns[column].role in (Role.EMAIL, Role.NAME):
            found[found == "anonymous"] = ""  # Microsoft Forms, without signing in
        texts = _either(texts, found) if done else found
    return texts


def _either(first: Texts, second: Texts) -> Texts:
    return np.where(first == "", second, first)


def whole_names(names: Texts, first: Texts, last: Texts) -> Texts:
    """Return full names. Beside a surname or a first name alone, "Name" is the other one or the whole."""

    def whole(name: str, first: str, last: str) -> str:
        if first and last:
            return last + first if _CHINESE.fullmatch(last + first) else f"{first} {last}"
        holds_it = f" {first or last} " in f" {name.replace(',', ' ')} "
        return name if holds_it else " ".join(filter(None, (first, name, last)))

    return np.array(list(map(whole, names, first, last, strict=True)), object)


def read_students(table: Table, rows: Integers, log: ReadingLog) -> tuple[Students, Integers]:
    """Return the students in these rows, and what each is `Known` by: (rows,)."""

    def texts(role: Role) -> Texts:
        return first_filled(table, rows, table.having(role))

    either = table.having(Role.STUDENT)
    coded = [
        at for at in either if mostly(re.compile(r"[\d@]").search, table.grid.cells[rows[:200], at].tolist())
    ]
    names = first_filled(table, rows, table.having(Role.NAME) + [at for at in either if at not in coded])
    if table.having(Role.FIRST_NAME, Role.LAST_NAME):
        names = whole_names(names, texts(Role.FIRST_NAME), texts(Role.LAST_NAME))
    ids = first_filled(table, rows, table.having(Role.ID) + coded + table.having(Role.EMAIL))
    known = np.where(ids == "", Known.NAME, Known.ID).astype(np.int8)
    ids = _either(ids, names)
    who = table.having(Role.ID) + table.having(*IDENTIFYING - {Role.ID})
    if not who or (table.layout != "Table" and not any(ids)):
        log.notice(table, NoticeKind.NUMBERED)
        ids, known = np.arange(1, len(rows) + 1).astype(str).astype(object), np.zeros(len(rows), np.int8)
    for at in [at for at, text in enumerate(ids.tolist()) if not text or text[0] in "#E"]:
        problem = (
            error_problem(ids[at]) if ids[at] else "this row has no ID or name. Type one in, or remove it."
        )
        if problem:
            log.fault(table, rows[at], who[0], problem)
    codes, spellings = pd.factorize(texts(Role.FORM))
    forms = np.array([form_name(text) for text in spellings], object)[codes]
    columns = (ids, names, texts(Role.SCHOOL), texts(Role.CLASS), forms, texts(Role.EMAIL))
    return Students(*(tuple(column.tolist()) for column in columns)), known
