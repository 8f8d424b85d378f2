"""Who the student in each row is."""

import re
from enum import IntEnum

import numpy as np
import pandas as pd

from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.notices import NoticeKind
from cdm_desktop.domain.students.details import Students
from cdm_desktop.importing.files.grid import Texts, error_problem
from cdm_desktop.importing.mapping.roles import IDENTIFYING, Role
from cdm_desktop.importing.mapping.table import Table, first_filled
from cdm_desktop.importing.responses.reading import ReadingLog
from cdm_desktop.importing.vocabulary.headings import form_name, without_point_zero

_CHINESE = re.compile("[\u4e00-\u9fff]+")
_NOBODY = {
    Role.EMAIL: ("anonymous", "NA"),
    Role.NAME: ("anonymous",),
    Role.ID: ("NA",),
    Role.SCHOOL: ("NA",),
    Role.CLASS: ("NA",),
}
"""What stands for an empty cell: Microsoft Forms without signing in writes the one, and R the other."""


class Known(IntEnum):
    """What a student's ID is: their row's number, their name, or a real ID or e-mail address."""

    PLACE = 0
    NAME = 1
    ID = 2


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

    def details(columns: list[int]) -> Texts:
        return first_filled(len(rows), (_details(table, rows, at) for at in columns))

    def texts(role: Role) -> Texts:
        return details(table.having(role))

    either = table.having(Role.STUDENT)
    coded = [at for at in either if table.grid.columns[at].mostly(re.compile(r"[\d@]").search)]
    names = details(table.having(Role.NAME) + [at for at in either if at not in coded])
    if table.having(Role.FIRST_NAME, Role.LAST_NAME):
        names = whole_names(names, texts(Role.FIRST_NAME), texts(Role.LAST_NAME))
    ids = details(table.having(Role.ID) + coded + table.having(Role.EMAIL))
    known = np.where(ids == "", Known.NAME, Known.ID).astype(np.int8)
    ids = np.where(known == Known.NAME, names, ids)
    who = table.having(Role.ID) + table.having(*IDENTIFYING - {Role.ID})
    if not who or not (table.layout.typed or any(ids)):
        log.notice(table, NoticeKind.NUMBERED)
        ids, known = np.arange(1, len(rows) + 1).astype(str).astype(object), np.zeros(len(rows), np.int8)
    for at in [at for at, text in enumerate(ids.tolist()) if not text or text[0] in "#E"]:
        if (
            problem := error_problem(ids[at])
            if ids[at]
            else 'this row has no ID or name. Type one in, or "KEY" if it is the key, or remove it.'
        ):
            log.fault(table, rows[at], who[0], problem)
    codes, spellings = pd.factorize(texts(Role.FORM))
    forms = np.array([form_name(text) for text in spellings], object)[codes]
    columns = (ids, names, texts(Role.SCHOOL), texts(Role.CLASS), forms, texts(Role.EMAIL))
    return Students(*(tuple(column.tolist()) for column in columns)), known


def _details(table: Table, rows: Integers, column: int) -> Texts:
    texts, role = table.grid.cells[rows, column], table.columns[column].role
    for nobody in _NOBODY.get(role, ()):
        texts[texts == nobody] = ""
    if role in (Role.ID, Role.STUDENT, Role.CLASS) and re.search(r"[.,]0+$", "\n".join(texts), re.MULTILINE):
        return np.array([*map(without_point_zero, texts)], object)
    return texts
