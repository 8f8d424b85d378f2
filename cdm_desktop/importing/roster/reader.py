"""From a school's list of students to a `Roster`."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from cdm_desktop.domain.arrays import Flags
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.notices import Notice, NoticeKind
from cdm_desktop.domain.students.details import Students
from cdm_desktop.domain.students.matching import whole_id
from cdm_desktop.domain.students.roster import FurtherColumn, Roster
from cdm_desktop.domain.task import Task
from cdm_desktop.importing.files.grid import Grid, error_problem
from cdm_desktop.importing.files.headed_grid import Problem, refuse
from cdm_desktop.importing.files.reader import grids_of
from cdm_desktop.importing.mapping.roles import IDENTIFYING, Role
from cdm_desktop.importing.responses.tables.student_details import whole_names
from cdm_desktop.importing.roster.list_sheet import LANGUAGE, ListSheet
from cdm_desktop.importing.shared_addresses import shared_addresses
from cdm_desktop.importing.vocabulary.headings import keyword
from cdm_desktop.importing.vocabulary.row_labels import is_remark

_OWN = ["id", "name", "school", "class", "email", "language"]
_MOST_FAULTS = 1_000


def read_roster(file: Path | Sequence[Grid], task: Task | None = None) -> Roster:
    tables = [ListSheet.of(grid) for grid in grids_of(file, task)]
    lists = [t for t in tables if t.has_known_headings] or [t for t in tables if t.looks_like_a_list]
    if not lists:
        raise InputError(
            f"{tables[0].grid.title} lists no students. Give it a row per student, "
            'under headings such as "Student ID", "Name" and "Class".'
        )
    notices = [
        Notice(NoticeKind.LIST_SHEET_LEFT_OUT, sources=(t.grid.title,)) for t in tables if t not in lists
    ]
    if guessed := tuple(dict.fromkeys(t.headings[at] for t in lists for at in t.guessed if t.headings[at])):
        notices.append(Notice(NoticeKind.COLUMNS_GUESSED, names=guessed, sources=(tables[0].grid.file,)))
    frames = [_frame(table, table.grid.sheet if len(lists) > 1 else "") for table in lists]
    everyone = pd.concat(frames, keys=range(len(frames))).fillna("")
    frame = everyone[~(everyone.duplicated() & ((everyone["id"] != "") | (everyone["email"] != "")))]
    if repeats := len(everyone) - len(frame):
        notices.append(Notice(NoticeKind.LIST_ROWS_REPEATED, sources=(tables[0].grid.file,), count=repeats))
    twice = frame[(frame["id"] != "") & frame.duplicated(["id", "school"], keep=False)].head(_MOST_FAULTS)
    for sheet, table in enumerate(lists):
        problems = [
            (
                row,
                [*table.id_columns, 0][0],
                f'the ID "{own}" stands on rows that differ. Keep one, or correct the ID.',
            )
            for (at, row), own in twice["id"].items()
            if at == sheet
        ]
        refuse(table.grid, problems + _faulty_cells(table, frames[sheet]))

    names, schools, classes, emails, languages = (tuple(frame[key].tolist()) for key in _OWN[1:])
    ids, by_address = frame["id"].tolist(), np.flatnonzero((frame["id"] == "") & (frame["email"] != ""))
    for children, _ in shared_addresses(names, emails, by_address):
        for row in chain(*children):
            ids[row] = names[row]
    ids = [own or email or name for own, email, name in zip(ids, emails, names, strict=True)]
    return Roster(
        Students(tuple(ids), names, schools, classes, ("",) * len(frame), emails),
        languages,
        tuple(FurtherColumn(key[1:], tuple(frame[key].tolist())) for key in frame if key not in _OWN),
        tables[0].grid.file,
        tuple(notices),
    )


def _frame(table: ListSheet, sheet_class: str) -> pd.DataFrame:
    """Return one sheet's students, indexed by the grid's rows. A further column is "+" and its heading."""
    used = set()

    def take(*columns: int, otherwise: str = "") -> np.ndarray:
        for column in columns:
            if column not in used:
                used.add(column)
                return table.under(column)
        return np.full(len(table.rows), otherwise, object)

    def headed(*roles: Role) -> list[int]:
        """Return the columns with these roles, those of names before those of codes."""
        return sorted(
            table.having(*roles), key=lambda at: keyword(table.headings[at]).endswith(("id", "code"))
        )

    ids = np.array([*map(whole_id, take(*table.id_columns))], object)
    first, last = take(*headed(Role.FIRST_NAME)), take(*headed(Role.LAST_NAME))
    either = {at: table.filled[at] for at in headed(Role.STUDENT)}
    whole = take(
        *headed(Role.NAME), *(at for at, own in either.items() if not (own.has_codes or own.has_scores))
    )
    if any(first) or any(last):
        joined = whole_names(whole, first, last)
        whole = np.where((whole != "") & (first != "") & (last != ""), whole, joined)
    own = [
        ids,
        whole,
        take(*headed(Role.SCHOOL)),
        take(*(headed(Role.CLASS) or headed(Role.FORM)), otherwise=sheet_class),
        take(*headed(Role.EMAIL)),
        take(*table.headed(LANGUAGE)),
    ]
    columns = dict(zip(_OWN, own, strict=True))
    for at in table.columns:
        if at not in used and table.headings[at] and any(table.under(at)):
            key = f"+{table.headings[at]}"
            columns[f"{key} ({at + 1})" if key in columns else key] = table.under(at)
    frame = pd.DataFrame(columns, index=table.rows, dtype=object)
    # Lists that were printed repeat their headings on each page.
    identifying = [at for at in used if table.roles.get(at) in IDENTIFYING]
    repeated = np.logical_and.reduce([table.under(at) == table.headings[at] for at in identifying])
    return frame[~(repeated | _remarks(table))]


def _remarks(table: ListSheet) -> Flags:
    """Return which rows hold only a subheading or a footnote: (rows,)."""
    cells = table.grid.cells[table.rows]
    remarks = (cells != "").sum(axis=1) == 1
    remarks[remarks] = [is_remark("".join(line)) for line in cells[remarks]]
    return remarks


def _faulty_cells(table: ListSheet, frame: pd.DataFrame) -> list[Problem]:
    problems = []
    identifying = table.having(*IDENTIFYING)
    for column in identifying:
        for row, text in zip(table.rows.tolist(), table.under(column), strict=True):
            if text.startswith(("#", "Err")) and (problem := error_problem(text)):
                problems.append((row, column, problem))
    for row in frame.index[(frame[["id", "name", "email"]] == "").all(axis=1)]:
        problems.append((row, min(identifying, default=0), "this student has no ID or name. Type one in."))
    return problems[:_MOST_FAULTS]
