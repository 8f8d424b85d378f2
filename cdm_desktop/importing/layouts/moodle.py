"""Moodle's quiz reports: Grades ("Q. 1 /2.00") and Responses ("Response 1", "Right answer 1")."""

import re

from cdm_desktop.importing.grid import Grid
from cdm_desktop.importing.layouts.layout import Layout, by_heading
from cdm_desktop.importing.names import keyword, plain
from cdm_desktop.importing.roles import Column, Role
from cdm_desktop.importing.scores import number

_SCORE = re.compile(r"(?:[a-z]\.|f)(\d[\w.]*)/(\d+(?:[.,]\d+)?)")
_TOTAL = re.compile(r"[^\W\d]+/(\d+(?:[.,]\d+)?)")
_PARTS = {"response": Role.ANSWER, "answer": Role.ANSWER, "rightanswer": Role.KEY, "question": Role.TEXT}
_PART = re.compile(r"(\D+)(\d[\w.]*)")
_OWN = {"institution": Role.SCHOOL, "username": Role.STUDENT}


def _column(heading: str) -> Column:
    if match := _SCORE.fullmatch(plain(heading)):
        points = number(match[2])
        return Column(Role.SCORE, f"Q{match[1]}", points) if points else Column(Role.OTHER)
    if (match := _PART.fullmatch(plain(heading))) and keyword(match[1]) in _PARTS:
        return Column(_PARTS[keyword(match[1])], f"Q{match[2]}")
    if match := _TOTAL.fullmatch(plain(heading)):
        return Column(Role.TOTAL, maximum=number(match[1]))
    return by_heading(heading, _OWN)


def _columns(grid: Grid) -> list[Column] | None:
    columns = [_column(heading) for heading in grid.header]
    roles = {column.role for column in columns}
    graded = any(column.role is Role.TOTAL and column.maximum for column in columns)
    reported = graded or {Role.STATE, Role.DATE} <= roles or Role.KEY in roles
    return columns if reported and roles & {Role.SCORE, Role.ANSWER} else None


LAYOUT = Layout("Moodle", _columns, skips=frozenset({"-"}), has_penalties=True)
