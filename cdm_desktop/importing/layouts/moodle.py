"""Moodle's quiz reports: Grades ("Q. 1 /2.00") and Responses ("Response 1", "Right answer 1")."""

import re
from itertools import batched

from cdm_desktop.importing.layouts.layout import Claims, Layout, headed
from cdm_desktop.importing.mapping.arranged_grid import ArrangedGrid
from cdm_desktop.importing.mapping.expected import Expected
from cdm_desktop.importing.mapping.roles import ColumnRole, Role
from cdm_desktop.importing.vocabulary.cell_values import number
from cdm_desktop.importing.vocabulary.headings import keyword, plain

_SCORE = re.compile(r"(?:[^\W\d]{1,3}\.|f)(\d[\w.]*)/(\d+(?:[.,]\d+)?)")
_TOTAL = re.compile(r"[^\W\d]+/(\d+(?:[.,]\d+)?)")
_PARTS = {"response": Role.ANSWER, "answer": Role.ANSWER, "rightanswer": Role.KEY, "question": Role.TEXT}
_PART = re.compile(r"(\D+)(\d[\w.]*)")
_MOMENT = re.compile(r"\d{4}.*\d:\d\d")
_OWN = {"institution": Role.SCHOOL, "username": Role.STUDENT}


def _column(heading: str) -> ColumnRole | None:
    if match := _SCORE.fullmatch(plain(heading)):
        points = number(match[2])
        return ColumnRole(Role.SCORE, f"Q{match[1]}", points) if points else ColumnRole(Role.OTHER)
    if (match := _PART.fullmatch(plain(heading))) and keyword(match[1]) in _PARTS:
        return ColumnRole(_PARTS[keyword(match[1])], f"Q{match[2]}")
    if match := _TOTAL.fullmatch(plain(heading)):
        return ColumnRole(Role.TOTAL, maximum=number(match[1]))
    return None


def _by_place(grid: ArrangedGrid, claims: Claims) -> Claims:
    """Return the columns of a Responses report in any language, which follow the grade in one order."""
    start = max((at + 1 for at, column in claims.items() if column.role is Role.TOTAL), default=0)
    if sum(column.mostly(_MOMENT.search) for column in grid.columns[:start]) < 2:
        return {}
    numbers = [set(re.findall(r"\d+", heading)) for heading in grid.header]
    for roles in ((Role.TEXT, Role.ANSWER, Role.KEY), (Role.ANSWER, Role.KEY)):
        blocks = list(batched(range(start, len(numbers)), len(roles), strict=False))
        # Italian gives the right answer no number.
        names = [set().union(*(numbers[at] for at in block)) for block in blocks]
        whole = all(
            len(block) == len(roles) and len(own) == 1 for block, own in zip(blocks, names, strict=True)
        )
        if whole and 2 * sum(grid.columns[block[-1]].is_constant for block in blocks) > len(blocks):
            return {
                at: ColumnRole(role, f"Q{name}")
                for block, (name,) in zip(blocks, names, strict=True)
                for at, role in zip(block, roles, strict=True)
            }
    return {}


def _claims(grid: ArrangedGrid, _expected: Expected) -> Claims | None:
    claims = headed(grid, _OWN) | {
        at: column for at, heading in enumerate(grid.header) if (column := _column(heading))
    }
    known = {column.role for column in claims.values()}
    if Role.SCORE not in known and not {Role.ANSWER, Role.KEY} <= known:
        claims |= _by_place(grid, claims)
    roles = {column.role for column in claims.values()} | {column.role for column in grid.columns}
    graded = any(column.role is Role.TOTAL and column.maximum for column in claims.values())
    reported = graded or {Role.STATE, Role.DATE} <= roles or Role.KEY in roles
    return claims if reported and roles & {Role.SCORE, Role.ANSWER} else None


LAYOUT = Layout(
    "Moodle",
    _claims,
    skips=frozenset({"-"}),
    has_penalties=True,
    has_averages=True,
    words_await_marking=True,
    better_export="Moodle's Grades report instead",
)
