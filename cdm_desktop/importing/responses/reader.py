"""From files of answers to `Responses`: the steps, in order."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from cdm_desktop.domain.assessments.gaps import gap_notices
from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.errors import InputError, listed
from cdm_desktop.domain.notices import Notice, NoticeKind
from cdm_desktop.domain.students.details import Students
from cdm_desktop.domain.task import Task
from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.files.reader import read_grids
from cdm_desktop.importing.mapping.expected import Expected
from cdm_desktop.importing.mapping.table import Table
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.choosing import choose_tables
from cdm_desktop.importing.responses.joining.same_test import join
from cdm_desktop.importing.responses.known_paper import paper_key
from cdm_desktop.importing.responses.marking.answer_keys import marked, with_key_file
from cdm_desktop.importing.responses.marking.blanks import with_blanks_settled, with_ends_marked
from cdm_desktop.importing.responses.marking.forms import ask_about_forms, chosen_map, in_map_order
from cdm_desktop.importing.responses.marking.key_file import KeyFile, read_key_file
from cdm_desktop.importing.responses.marking.maxima import TableRows, with_maxima
from cdm_desktop.importing.responses.marking.totals import check_totals
from cdm_desktop.importing.responses.reading import Reading, ReadingLog
from cdm_desktop.importing.responses.response_rows import ResponseRows
from cdm_desktop.importing.responses.tables.student_details import Known
from cdm_desktop.importing.responses.tables.table_reader import read_table
from cdm_desktop.importing.vocabulary.headings import keyword


def read_responses(
    paths: Sequence[Path], task: Task | None = None, choices: Choices | None = None
) -> Responses:
    """Return the responses in these files. With nobody to ask, a fault or an open query is refused."""
    task = task or Task()
    loading = task.part(0, 0.6)
    grids = [
        grid for done, path in enumerate(paths) for grid in read_grids(path, loading.nth(done, len(paths)))
    ]
    return read_tables(grids, choices or Choices(), task.part(0.6, 1)).accepted()


def read_tables(grids: Sequence[Grid], choices: Choices, task: Task) -> Reading:
    # The key of a known paper marks the tables that have none of their own.
    known_key = paper_key(choices.paper) if choices.paper and choices.paper.keys and not choices.key else None
    log = ReadingLog()
    key = form_map = None
    with _noting(log):
        key = read_key_file(choices.key) if choices.key else None if known_key else _key_sheet(grids)
    with _noting(log):
        form_map = chosen_map(choices)
    tables = choose_tables(grids, choices, Expected.of(choices, key or known_key), log, task)
    used = [table for table in tables if table.used]
    for table in tables:
        if not table.used:
            log.add(Notice(NoticeKind.TABLE_LEFT_OUT, sources=(table.source,)))
    if not used:
        log.refuse(None, "No file or sheet of responses was chosen. Choose at least one.")

    labels: dict[str, int] = {}
    read: list[TableRows] = []
    for done, table in enumerate(used):
        with _noting(log, table):
            read.append(read_table(table, choices, labels, log, task.nth(done, len(used))))
    by_table: list[ResponseRows] = []
    for table, rows in zip((each.table for each in read), with_maxima(read, choices, log), strict=True):
        with _noting(log, table):
            rows = with_ends_marked(rows)
            rows = with_key_file(rows, key, table, log) if key else rows
            rows = in_map_order(rows, form_map, table, log) if form_map else rows
            if known_key and not any(any(own.answers) for own in rows.keys):
                rows = with_key_file(rows, known_key, table, log)
            rows = marked(rows, list(labels), table, log)
            # Whatever holds the reading up already would make the totals differ.
            if not log.blocked:
                check_totals(rows, table, choices, log)
            by_table.append(rows)

    joined = responses = None
    new_tests: tuple[int, ...] = ()
    if by_table:
        with _noting(log):
            ask_about_forms(by_table, tables, choices, log)
            joined, new_tests = join(by_table, tables, choices, log, with_blanks_settled)
            if not log.blocked:
                files = dict.fromkeys(table.grid.file for table in used if table.index not in new_tests)
                responses = _responses(joined, tuple(files), tuple(labels), choices)
    faults = sorted(
        log.faults, key=lambda fault: (-1 if fault.table is None else fault.table, fault.cell or ())
    )
    notices, students = log.notices(joined), joined.students if joined else Students.of_ids(())
    if responses:
        responses = replace(responses, notices=notices)
        notices += gap_notices(responses)
    return Reading(tables, notices, students, tuple(faults), tuple(log.queries), responses, new_tests)


def _key_sheet(grids: Sequence[Grid]) -> KeyFile | None:
    """Return the key on a sheet that is named for it. Such a sheet may also just explain the file's codes."""
    with suppress(InputError):
        if len(sheets := [grid for grid in grids if keyword(grid.sheet) in ("key", "answerkey")]) == 1:
            return read_key_file(sheets)
    return None


@contextmanager
def _noting(log: ReadingLog, table: Table | None = None) -> Iterator[None]:
    """Record a step's refusal as a fault, so that the reading goes on to find the others."""
    try:
        yield
    except InputError as error:
        log.refuse(table, str(error), error.remedies)


def as_responses(joined: ResponseRows, files: tuple[str, ...], labels: tuple[str, ...]) -> Responses:
    small = np.min_scalar_type(-len(labels) - 1)
    chosen = None if joined.chosen is None else joined.chosen.astype(small)
    return Responses(
        joined.students,
        joined.questions,
        joined.scores,
        files,
        (),
        joined.gaps,
        chosen,
        labels,
        joined.keys,
        joined.from_log,
        bool((joined.known == Known.PLACE).any()),
        joined.blanks,
    )


def _responses(
    joined: ResponseRows, files: tuple[str, ...], labels: tuple[str, ...], choices: Choices
) -> Responses:
    responses = as_responses(joined, files, labels)
    if responses.absent.all() and not choices.paper:
        raise InputError(f"{listed(files)}: no student has a score. Fill in the scores first.")
    return responses
