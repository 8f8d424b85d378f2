"""The columns that describe students: known by their headings, or else by what their cells look like."""

import re
from collections.abc import Callable, Mapping, Sequence

from cdm_desktop.importing.mapping.column import Column
from cdm_desktop.importing.mapping.roles import IDENTIFYING, Role
from cdm_desktop.importing.vocabulary.headings import keyword, without_point_zero

_OF_ANOTHER = re.compile("parent|teacher|guardian|family|mother|father")
_CLASS = re.compile(r"\d\d?\s*[^\W\d]\d?")
_SHORTEST_CODE = 3


def student_roles(
    columns: Sequence[Column], settled: Mapping[int, Role], *, repeating: bool = False
) -> list[Role]:
    """Return a role for each column, given those that are `settled`. In a log, students are `repeating`."""
    roles = {at: settled.get(at) or _by_heading(column, columns) for at, column in enumerate(columns)}

    def has(*wanted: Role) -> list[Column]:
        filled = (columns[at] for at, role in roles.items() if role in wanted)
        return [column for column in filled if column.counts.keys() - {"anonymous"}]

    def unknown(test: Callable[[Column], object]) -> list[int]:
        return [
            at for at, column in enumerate(columns) if roles[at] is None and column.is_filled and test(column)
        ]

    def take(role: Role, found: list[int]) -> None:
        if found and not has(role):
            roles[found[0]] = role

    def differs(column: Column) -> bool:
        return column.is_distinct or (repeating and len(column.counts) > 1)

    take(
        Role.EMAIL,
        unknown(lambda column: column.has_addresses and not _OF_ANOTHER.search(keyword(column.heading))),
    )
    take(Role.DATE, unknown(lambda column: column.has_dates))
    if not has(Role.ID, Role.EMAIL) and not any(column.has_codes for column in has(Role.STUDENT)):
        coded = unknown(lambda column: differs(column) and column.has_codes and _is_long(column))
        # Students' codes differ more than any others that repeat, and a retake may repeat a few.
        most = max((len(columns[at].counts) for at in coded), default=0)
        take(Role.ID, [at for at in coded if len(columns[at].counts) > 0.7 * most])
    if not has(Role.NAME, Role.FIRST_NAME, Role.LAST_NAME, Role.STUDENT):
        named = unknown(lambda column: differs(column) and column.has_names)
        if len(named) > 1 and named[1] == named[0] + 1:
            roles[named[0]], roles[named[1]] = Role.FIRST_NAME, Role.LAST_NAME
        else:
            take(Role.NAME, named)
    # A running number tells students apart only where nothing else does.
    if not has(*IDENTIFYING):
        first = next((column for column in columns if column.is_filled), None)
        take(Role.STUDENT, unknown(lambda column: column is first and differs(column)))
    take(Role.CLASS, unknown(lambda column: column.mostly(_CLASS.fullmatch) and not column.is_distinct))
    return [role or Role.OTHER for role in roles.values()]


def _by_heading(column: Column, columns: Sequence[Column]) -> Role | None:
    """Return the heading's role. A few words mean different things in different files."""
    word = keyword(column.heading)
    if word == "id" and sum(other.role is Role.ID for other in columns) > 1:
        return Role.OTHER
    if word == "form" and column.mostly(re.compile(r"\d+\s*[^\W\d]+").fullmatch):
        return Role.CLASS
    if word in ("username", "nombredeusuario") or (word == "time" and column.has_dates):
        return None
    if word == "state" and not any(other.role is Role.DATE for other in columns):
        return Role.OTHER
    # R fills the empty cells of an unused column with NA.
    if column.role in (*IDENTIFYING, Role.SCHOOL, Role.CLASS, Role.FORM) and {*column.cells} == {"NA"}:
        return Role.OTHER
    return column.role


def _is_long(column: Column) -> bool:
    """Return whether the codes are too long for running numbers, and too even in length for times."""
    lengths = sorted(len(without_point_zero(text)) for text in column.counts)
    usual = lengths[len(lengths) // 2]
    lettered = column.mostly(lambda text: text[0].isalpha())
    return lettered or (usual >= _SHORTEST_CODE and (usual > 4 or lengths.count(usual) >= 0.9 * len(lengths)))
