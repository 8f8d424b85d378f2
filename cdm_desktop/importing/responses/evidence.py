"""What a trial reading of its first rows says for a mapping."""

from dataclasses import replace
from typing import NamedTuple

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.task import Task
from cdm_desktop.importing.layouts.registry import PLATFORMS
from cdm_desktop.importing.mapping.arranged_grid import SAMPLE_ROWS
from cdm_desktop.importing.mapping.expected import Expected, Pairing
from cdm_desktop.importing.mapping.known_headings import names_a_question
from cdm_desktop.importing.mapping.roles import IDENTIFYING, Role
from cdm_desktop.importing.mapping.table import Table
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.marking.answer_keys import marked, with_key_file
from cdm_desktop.importing.responses.marking.maxima import with_maxima
from cdm_desktop.importing.responses.marking.totals import Comparison, best_total
from cdm_desktop.importing.responses.reading import ReadingLog
from cdm_desktop.importing.responses.tables.table_reader import read_table
from cdm_desktop.importing.vocabulary.cell_values import mostly
from cdm_desktop.importing.vocabulary.headings import plain

_FAULTY_SHARE = 0.1
_UNHEADED_AGREEMENT = 0.75
"""The share of students whose scores a column must add up to, to pass for a total with no such heading."""


class Evidence(NamedTuple):
    """The weightiest comes first."""

    pairs: bool
    """It has most of the expected questions."""
    readable: bool
    totals: float = 0
    """The share of students who agree with the file's totals, if most do."""
    sound: bool = False
    """Few of its cells are faults, and it leaves nothing to ask."""
    exact: bool = False
    """It has the expected questions and no others."""


def weighed(table: Table, choices: Choices, expected: Expected) -> tuple[Table, Evidence]:
    """Return the mapping, with any column that proves to be its total, and the evidence for it."""
    trial, log = replace(table, most_rows=SAMPLE_ROWS), ReadingLog()
    labels: dict[str, int] = {}
    pairing, readable = expected.pairing(table.questions), has_students_and_questions(trial, expected)
    evidence = Evidence(pairing > Pairing.FEW, readable, exact=pairing is Pairing.EXACT)
    if not readable:
        return table, evidence
    try:
        (rows,) = with_maxima([read_table(trial, choices, labels, log, Task())], choices, log)
        rows = with_key_file(rows, expected.key, trial, log) if expected.key else rows
        rows = marked(rows, list(labels), trial, log)
    except InputError:
        return table, evidence
    if any(not fault.cell for fault in log.faults):
        return table, evidence
    asks = any(query.answer is None for query in log.queries)
    evidence = evidence._replace(sound=len(log.faults) <= _FAULTY_SHARE * rows.scores.size and not asks)
    headed = best_total(rows, trial, table.having(Role.TOTAL))
    unheaded = best_total(rows, trial, possible_totals(table), headed=False)
    # A total in an unknown language must also be able to say that a reading is wrong.
    if unheaded and (
        _support(unheaded) > max(_support(headed), _UNHEADED_AGREEMENT) or (unheaded.is_near and not headed)
    ):
        table, headed = table.with_roles({unheaded.column: Role.TOTAL}), unheaded
    return table, evidence._replace(totals=_support(headed))


def _support(total: Comparison | None) -> float:
    """Return the share that agrees, if most do. Agreeing on another scale counts for a little less."""
    return total.agreement - 0.01 * total.rescaled if total and total.agreement >= 0.5 else 0


def possible_totals(table: Table) -> list[int]:
    """Return the columns of figures that are left out and have no known heading."""
    columns, unused = table.grid.columns, [] if table.layout in PLATFORMS else table.having(Role.OTHER)
    return [
        at
        for at in unused
        if columns[at].role is None and columns[at].has_scores and at not in table.chosen.roles
    ]


def has_students_and_questions(table: Table, expected: Expected) -> bool:
    """Return whether it has both. Headings are never students: neither questions' names nor skills."""
    if not (table.having(Role.SCORE, Role.ANSWER) and len(table.student_rows)):
        return False
    if any(column.role in IDENTIFYING for column in table.grid.columns):
        return True
    return not mostly(lambda name: names_a_question(name) or name in expected.skills, first_students(table))


def first_students(table: Table) -> list[str]:
    who = table.having(Role.ID) + table.having(*IDENTIFYING)
    return [plain(name) for name in table.first_filled(table.student_rows[:SAMPLE_ROWS], who)]
