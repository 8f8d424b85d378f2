"""The columns that describe students: known by their headings, or else by what their cells look like."""

import re
from collections.abc import Callable, Mapping, Sequence

from cdm_desktop.importing.mapping.column import Column
from cdm_desktop.importing.mapping.roles import IDENTIFYING, PER_QUESTION, Role
from cdm_desktop.importing.vocabulary.headings import keyword, without_point_zero

_NO_DETAIL = re.compile(
    "parent|teacher|guardian|family|mother|father|birth|score|second|zip|postc|postal"
    "|phone|tel[eé]f|mobile|电话|電話|телефон|submission|response|session|token"
)
"""Such a column may look like a student's own ID, name or address, and is not."""
_CLASS = re.compile(r"\d\d?\s*[^\W\d]\d?")
_SHORTEST_CODE = 3


def student_roles(
    columns: Sequence[Column], settled: Mapping[int, Role], *, repeating: bool = False
) -> list[Role]:
    """Return a role for each column, given those that are `settled`. In a log, students are `repeating`."""
    roles = {at: settled.get(at) or _by_heading(column, columns) for at, column in enumerate(columns)}

    open_to_doubt = {
        at for at, c in enumerate(columns) if c.is_filled and not _NO_DETAIL.search(keyword(c.heading))
    }

    first = next((column for column in columns if column.is_filled), None)

    def has(*wanted: Role) -> list[Column]:
        filled = (columns[at] for at, role in roles.items() if role in wanted)
        return [column for column in filled if column.counts.keys() - {"anonymous"}]

    def unknown(test: Callable[[Column], object]) -> list[int]:
        return [
            at
            for at, column in enumerate(columns)
            if at in open_to_doubt and roles[at] is None and test(column)
        ]

    def take(role: Role, found: list[int]) -> None:
        if found and not has(role):
            roles[found[0]] = role

    def differs(column: Column) -> bool:
        return column.is_distinct or (repeating and len(column.counts) > 1)

    take(
        Role.EMAIL,
        unknown(lambda column: column.has_addresses),
    )
    take(Role.DATE, unknown(lambda column: column.has_dates))
    if not has(Role.ID) and not any(column.has_codes for column in has(Role.STUDENT)):
        named = has(*IDENTIFYING) or unknown(lambda column: column.has_names)
        after = min((at for at, role in settled.items() if role in PER_QUESTION), default=len(columns))
        coded = unknown(lambda column: differs(column) and column.has_codes)
        coded = [at for at in coded if _are_ids(columns[at], likely=repeating or at < after or not named)]
        # Students' codes differ more than any others that repeat, and a retake may repeat a few.
        most = max((len(columns[at].counts) for at in coded), default=0)
        take(Role.ID, [at for at in coded if len(columns[at].counts) > 0.85 * most])
    if not has(Role.NAME, Role.FIRST_NAME, Role.LAST_NAME, Role.STUDENT):
        names = unknown(lambda column: differs(column) and column.has_names)
        if len(names) > 1 and names[1] == names[0] + 1 and " " not in columns[names[1]].usual:
            roles[names[0]], roles[names[1]] = Role.FIRST_NAME, Role.LAST_NAME
        else:
            take(Role.NAME, names)
    # A running number tells students apart only where nothing else does.
    if not has(*IDENTIFYING):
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


def _are_ids(column: Column, *, likely: bool) -> bool:
    """Return whether distinct codes are IDs, not running numbers, or scores or seconds after the answers."""
    lengths = sorted(len(without_point_zero(text)) for text in column.counts)
    usual = lengths[len(lengths) // 2]
    if usual > 4 or column.mostly(lambda text: text[0].isalpha() or (text[0] == "0" and usual > 2)):
        return True
    return likely and usual >= _SHORTEST_CODE and lengths.count(usual) >= 0.8 * len(lengths)
