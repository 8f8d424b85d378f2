"""What a key makes of a plain table's figures: they may be answers, or marks under their maxima."""

from collections.abc import Iterator
from dataclasses import replace

from cdm_desktop.importing.mapping.arranged_grid import Guess
from cdm_desktop.importing.mapping.column import Column
from cdm_desktop.importing.mapping.expected import Expected
from cdm_desktop.importing.mapping.line import Line
from cdm_desktop.importing.mapping.roles import Role, RowRole
from cdm_desktop.importing.mapping.table import Table
from cdm_desktop.importing.vocabulary.cell_values import is_score, is_yes_or_no, number
from cdm_desktop.importing.vocabulary.headings import keyword

_ANSWERS = Guess("answers", "The figures in the key's row are right answers")
_MARKS = Guess("marks", "The figures in the key's row are maximum marks")
_STUDENT = Guess("student", 'The row named "Key" is a student\'s')


def keyed_variants(table: Table, expected: Expected) -> Iterator[Table]:
    """Yield each way of reading the columns of scores by the file's key row, or else by the key file."""
    if not (keys := table.rows_of(RowRole.KEY)):
        yield _by_key_file(table, expected)
        return
    columns = {at: table.students_cells(at) for at in table.having(Role.SCORE)}
    rights = {at: text for at in columns if (text := table.grid.cells[keys[0], at])}
    answers = {at for at, right in rights.items() if _are_answers(columns[at], right)}
    if not answers:
        yield table
        return
    marks = {at for at in answers if max(columns[at].numbers, default=0) <= number(rights[at])}
    # Options that are digits count from 1, and marks from 0.
    from_zero = any(0 in columns[at].numbers for at in answers)
    # Among letters, several questions whose figures run from 0 to the key's, and never past it, are written.
    if not (table.having(Role.ANSWER) and from_zero and marks == answers and len(marks) > 1):
        yield replace(_as_answers(table, answers), guesses=(*table.guesses, _ANSWERS))
    if marks and (table.having(Role.ANSWER) or (marks == answers and from_zero)):
        yield replace(_as_answers(table, answers - marks), guesses=(*table.guesses, _MARKS))
    line = Line(table, keys[0])
    if from_zero and len(keys) == 1 and not table.having(Role.ANSWER) and _may_be_a_child(line):
        rows = {row: role for row, role in table.rows.items() if row != keys[0]}
        yield replace(table, rows=rows, guesses=(*table.guesses, _STUDENT))


def _may_be_a_child(line: Line) -> bool:
    return keyword(line.label) == "key" and line.label.istitle() and not line.lacks_id


def _by_key_file(table: Table, expected: Expected) -> Table:
    if not (key := expected.key):
        return table
    columns = {at: table.students_cells(at) for at in table.having(Role.SCORE)}
    names = [question.name for question in table.questions]
    paired = dict(zip(names, key.paired(names), strict=True))
    keyed = {at: name for at in columns if (name := paired[table.columns[at].question])}
    rights = {at: key.first(name) for at, name in keyed.items()}
    answers = {at for at, right in rights.items() if right and _are_answers(columns[at], right)}
    # Zeros and ones under a key of 3s and 4s have been marked already.
    if (
        all(columns[at].numbers <= {0, 1} for at in answers)
        and sum(number(rights[at]) > 1 for at in answers) > 1
    ):
        answers.clear()
    roles = list(table.columns)
    for at, name in keyed.items():
        if not rights[at] or max(columns[at].numbers, default=0) > 1:
            roles[at] = replace(roles[at], maximum=roles[at].maximum or key.points.get(name))
    return _as_answers(replace(table, columns=tuple(roles)), answers)


def _are_answers(column: Column, right: str) -> bool:
    """Return whether the cells are answers. They may be digits, but scores under a key of letters stay so."""
    if is_yes_or_no(right) and column.mostly(is_score):
        return column.mostly(is_yes_or_no)
    return is_score(right) or not column.mostly(is_score)


def _as_answers(table: Table, answers: set[int]) -> Table:
    return table.with_roles(dict.fromkeys(answers, Role.ANSWER))
