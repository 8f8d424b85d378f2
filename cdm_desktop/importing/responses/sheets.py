"""Which of a workbook's sheets hold this test's responses."""

from collections.abc import Sequence
from enum import IntEnum

from cdm_desktop.importing.layouts.registry import PLATFORMS
from cdm_desktop.importing.mapping.expected import Expected, Pairing
from cdm_desktop.importing.mapping.roles import IDENTIFYING, Role
from cdm_desktop.importing.mapping.table import Table
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.evidence import first_students, has_students_and_questions
from cdm_desktop.importing.responses.reading import ReadingLog
from cdm_desktop.importing.vocabulary.cell_values import mostly
from cdm_desktop.importing.vocabulary.headings import plain


class SheetKind(IntEnum):
    """How surely a sheet holds responses, and not notes, a class list, a key or a Q-matrix."""

    OTHER = 0
    FIGURES = 1
    RESPONSES = 2
    EXPORT = 3


def sheets_to_read(book: Sequence[Table], choices: Choices, expected: Expected, log: ReadingLog) -> set[int]:
    """Return the indices of the sheets that are read, unless the user says otherwise of one."""
    if named := {table.index for table in book if plain(table.grid.sheet) in map(plain, choices.sheets)}:
        return named
    kinds = [_kind(table, expected) for table in book] if len(book) > 1 else [SheetKind.OTHER]
    if (surest := max(kinds)) is SheetKind.OTHER:
        return {book[0].index}
    likely = [table for table, kind in zip(book, kinds, strict=True) if kind is surest]
    further = [table for table, kind in zip(book, kinds, strict=True) if SheetKind.OTHER < kind < surest]
    if not further and len({tuple(table.questions) for table in likely}) == 1:
        return {table.index for table in likely}
    exact = {table for table in (*likely, *further) if expected.pairing(table.questions) is Pairing.EXACT}
    seen = {name for table in likely if table in exact for name in first_students(table)}

    def has_other_students(table: Table) -> bool:
        return not mostly(seen.__contains__, first_students(table))

    # Another test is left out, but never a sheet with further students, whatever is wrong with it.
    read = [table for table in likely if table in exact or has_other_students(table)]
    for table in further:
        if table in exact and has_other_students(table) and _has_cells_like(table, read[0]):
            if read[0].of_one_student and choices.table(table.index).use is None:
                problem = "has this test's questions, and other headings than the other students' sheets."
                log.refuse(table, f"{table.grid.title} {problem} Give it theirs, or leave it out.")
            elif len(table.student_rows) > 2:
                read.append(table)
    return {table.index for table in read}


def _kind(table: Table, expected: Expected) -> SheetKind:
    if not has_students_and_questions(table, expected):
        return SheetKind.OTHER
    if table.layout in PLATFORMS:
        return SheetKind.EXPORT
    asked = [table.grid.header[at] for at in table.having(Role.SCORE, Role.ANSWER)]
    # A class list may have a figure or two of its own, such as a reading level.
    listing = not table.having(Role.QUESTION) and len(asked) < 3 and not any(map(str.isdigit, "".join(asked)))
    named = not table.turned or any(column.role in IDENTIFYING for column in table.grid.columns)
    return SheetKind.RESPONSES if table.having(*IDENTIFYING) and named and not listing else SheetKind.FIGURES


def _has_cells_like(table: Table, other: Table) -> bool:
    """Return whether its scores or answers are such as the other's, which a sheet of statistics' are not."""
    own, usual = (
        [
            text
            for at in each.having(Role.SCORE, Role.ANSWER)
            for text in each.students_cells(at).cells
            if text
        ]
        for each in (table, other)
    )
    return other.of_one_student or mostly({*usual}.__contains__, own)
