"""Which rows are students', and who each student is."""

import re
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pandas as pd

from cdm_desktop.domain.arrays import Floats, Integers
from cdm_desktop.domain.responses import Students
from cdm_desktop.importing.grid import Texts, error_problem
from cdm_desktop.importing.reading import Findings, Table
from cdm_desktop.importing.roles import IDENTIFYING, PER_QUESTION, Role, form_name
from cdm_desktop.importing.scores import is_score, mostly, number, out_of

_MAXIMA = re.compile(
    r"(max(imum)?\.?[ _]?(marks?|points|score)?|out of|points possible|(possible )?points|marks available):?",
    re.IGNORECASE,
)
_KEY = re.compile(r"((answer|master)[ _]?)?key( \w)?:?|(correct |right )?answers?:?|correct", re.IGNORECASE)
_SUMMARY = re.compile(
    r"(class |overall |group |grand |question )?"
    r"(average|avg|mean|median|totals?|sum|facility|(%|percent|number|total|n) correct|highest|lowest|minimum"
    r"|st(andar)?d?\.? ?dev(iation|\.)?|topics?|skills?|standards?|units?)"
    r"( score| marks?)?( ?\((\d+|%)\)| %)?:?",
    re.IGNORECASE,
)
_UNIT = re.compile(r"[(\[]?(points?|pts?|marks?|score|%)[)\]]?", re.IGNORECASE)
_ROWS_AT_EITHER_END = 12
NUMBERED_IN_ORDER = "there is no column of IDs or names, so the students are numbered in order."


class Known(IntEnum):
    """What a student is known by."""

    PLACE = 0
    NAME = 1
    ID = 2


@dataclass(frozen=True, eq=False)
class Rows:
    students: Integers
    maxima: int | None
    keys: tuple[int, ...]
    summaries: tuple[str, ...]
    """The labels of the rows of averages and totals."""


def sort_rows(table: Table) -> Rows:
    grid, rows = table.grid, table.grid.body_rows
    who = table.having(*IDENTIFYING)
    before = range(min(table.having(*PER_QUESTION), default=0))
    labelled = [at for at in sorted({*who, *before}) if table.columns[at].role is not Role.FORM]
    maxima, keys, summaries = None, [], []
    others: list[int] = []
    # Such rows stand at either end, and hold one label where a student has both an ID and a name.
    above = grid.filled_rows[grid.filled_rows < grid.header_row]
    for row in np.unique([*above, *rows[:_ROWS_AT_EITHER_END], *rows[-_ROWS_AT_EITHER_END:]]).tolist():
        texts = {text for text in grid.cells[row, who] if text.strip("0")}
        nameless, cells = not texts, grid.cells[row, table.having(*PER_QUESTION)]
        # Beside its label, a row with no name may have figures of its own, such as the total of the totals.
        texts = texts or {text for text in grid.cells[row, labelled] if text and not is_score(text)}
        label = texts.pop() if len(texts) == 1 else ""
        if row < grid.header_row and not any(cells):
            continue
        if _SUMMARY.fullmatch(label):
            summaries.append(label)
        elif nameless and any(cells) and all(_UNIT.fullmatch(text) for text in cells if text):
            summaries.append(next(filter(None, cells)))
        elif _KEY.fullmatch(label):
            keys.append(row)
        elif _MAXIMA.fullmatch(label) and not _is_a_child_called_max(table, row, label):
            maxima = row
        elif who and nameless and row in rows[-3:] and _sums_up(table, row, rows[~np.isin(rows, others)]):
            summaries.append(f"row {row + 1}")
        else:
            continue
        others.append(row)
    return Rows(rows[~np.isin(rows, others)], maxima, tuple(keys), tuple(summaries))


def _sums_up(table: Table, row: int, rows: Integers) -> bool:
    """Whether a row holds the totals or averages of those above it, and so is no child who gave no name."""
    above, columns = rows[rows < row], table.having(Role.SCORE)
    if len(above) < 2 or not columns:
        return False
    own = np.array([number(text) for text in table.grid.cells[row, columns]])
    if np.isnan(own).any() or np.isin(own, (0, 1)).all():
        return False
    scores = pd.DataFrame({at: numbers_in(table, above, at) for at in columns})
    return any(np.allclose(own, figures, atol=0.051) for figures in (scores.sum(), scores.mean()))


def numbers_in(table: Table, rows: Integers, column: int) -> Floats:
    """(rows,): NaN for anything but a number."""
    codes, texts = pd.factorize(table.grid.cells[rows, column])
    values = [float(text) if text.isdecimal() else number(out_of(text)[0]) for text in texts]
    return np.array(values, float)[codes]


def _is_a_child_called_max(table: Table, row: int, label: str) -> bool:
    if label.lower() != "max":
        return False
    ids = table.having(Role.ID)
    return not ids and label == "Max" and label in table.grid.cells[row, table.having(*IDENTIFYING)]


def doubt_max(table: Table, rows: Rows, findings: Findings) -> None:
    """At either end of a turned table, "Max" over nothing but ones may be the maxima or a child."""
    who, scores = table.having(*IDENTIFYING), table.having(Role.SCORE)
    if not (table.turned and who and scores) or rows.maxima is not None:
        return
    for row in np.unique(rows.students[[0, -1]]).tolist():
        cells = table.grid.cells[row]
        if set(filter(None, cells[who])) == {"Max"} and all(number(text) == 1 for text in cells[scores]):
            problem = (
                '"Max" may be a student or the most that each question is worth. '
                'Head it "Max marks", or add the student\'s surname.'
            )
            findings.fault(table, row, who[0], problem)


def first_filled(table: Table, rows: Integers, columns: list[int]) -> Texts:
    """(rows,): each row's first text in these columns that is not empty."""
    texts = np.full(len(rows), "", object)
    for done, column in enumerate(columns):
        found = table.grid.cells[rows, column]
        if table.columns[column].role in (Role.EMAIL, Role.NAME):
            found[found == "anonymous"] = ""  # Microsoft Forms, without signing in
        texts = _either(texts, found) if done else found
    return texts


def _either(first: Texts, second: Texts) -> Texts:
    return np.where(first == "", second, first)


def read_students(table: Table, rows: Integers, findings: Findings) -> tuple[Students, Integers]:
    """Who each row is, and (rows,) what they are `Known` by."""

    def texts(role: Role) -> Texts:
        return first_filled(table, rows, table.having(role))

    either = table.having(Role.STUDENT)
    coded = [
        at for at in either if mostly(re.compile(r"[\d@]").search, table.grid.cells[rows[:200], at].tolist())
    ]
    names = first_filled(table, rows, table.having(Role.NAME) + [at for at in either if at not in coded])
    if table.having(Role.FIRST_NAME, Role.LAST_NAME):
        first, last = texts(Role.FIRST_NAME), texts(Role.LAST_NAME)
        parts = zip(_either(first, names), last, strict=True)
        names = np.array([a if a.endswith(f" {b}") else f"{a} {b}".strip() for a, b in parts], object)
    ids = first_filled(table, rows, table.having(Role.ID) + coded + table.having(Role.EMAIL))
    known = np.where(ids == "", Known.NAME, Known.ID).astype(np.int8)
    ids = _either(ids, names)
    who = table.having(Role.ID) + table.having(*IDENTIFYING - {Role.ID})
    if not who or (table.layout != "Table" and not any(ids)):
        findings.notice(table, NUMBERED_IN_ORDER)
        ids, known = np.arange(1, len(rows) + 1).astype(str).astype(object), np.zeros(len(rows), np.int8)
    for at in [at for at, text in enumerate(ids.tolist()) if not text or text[0] in "#E"]:
        problem = (
            error_problem(ids[at]) if ids[at] else "this row has no ID or name. Type one in, or remove it."
        )
        if problem:
            findings.fault(table, rows[at], who[0], problem)
    codes, spellings = pd.factorize(texts(Role.FORM))
    forms = np.array([form_name(text) for text in spellings], object)[codes]
    columns = (ids, names, texts(Role.SCHOOL), texts(Role.CLASS), forms, texts(Role.EMAIL))
    return Students(*(tuple(column.tolist()) for column in columns)), known
