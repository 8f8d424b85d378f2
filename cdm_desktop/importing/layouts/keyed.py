"""What a key makes of a plain table's figures: they may be answers, or marks under their maxima."""

from collections.abc import Iterator
from dataclasses import replace

from cdm_desktop.importing.mapping.column import Column
from cdm_desktop.importing.mapping.expected import Expected
from cdm_desktop.importing.mapping.line import Line
from cdm_desktop.importing.mapping.roles import Role, RowRole
from cdm_desktop.importing.mapping.table import Table
from cdm_desktop.importing.vocabulary.cell_values import is_score, is_yes_or_no, number
from cdm_desktop.importing.vocabulary.headings import keyword

_SLIP_SHARE = 0.1
_FEW_MARKS = 5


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
    # A mark that is mistyped must be refused, and not make its question's marks into answers.
    over = {at: _share_above(columns[at], number(rights[at])) for at in answers}
    marks = {at for at in answers if over[at] <= _SLIP_SHARE and is_score(rights[at])}
    # Options that are digits count from 1, and marks from 0.
    from_zero, lettered = any(0 in columns[at].numbers for at in answers), bool(table.having(Role.ANSWER))
    small = all(number(rights[at]) <= _FEW_MARKS and not over[at] for at in answers)
    # Among letters, several questions whose figures run from 0 to a small key, and no further, are written.
    if not (lettered and from_zero and small and len(marks) > 1):
        yield _as_answers(table, answers).guessing("answers")
    if marks and (lettered or (marks == answers and from_zero)):
        yield _as_answers(table, answers - marks).guessing("marks")
    if from_zero and len(keys) == 1 and not lettered and _may_be_a_child(Line(table, keys[0])):
        rows = {row: role for row, role in table.rows.items() if row != keys[0]}
        yield replace(table, rows=rows).guessing("student")


def _share_above(column: Column, figure: float) -> float:
    return sum(count for text, count in column.counts.items() if number(text) > figure) / max(
        column.counts.total(), 1
    )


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
    # Zeros and ones under a key of letters, or of 3s and 4s, have been marked already.
    figures = {value for column in columns.values() for value in column.numbers}
    unlike = any(right and not (is_yes_or_no(right) or number(right) in (0, 1)) for right in rights.values())
    if 0 in figures and figures <= {0, 1} and unlike and not table.having(Role.ANSWER):
        return table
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
