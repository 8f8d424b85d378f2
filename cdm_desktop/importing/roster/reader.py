"""From a school's list of students to a `Roster`."""

import re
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
from cdm_desktop.importing.files.headed_grid import HeadedGrid, Problem, below_headings, refuse
from cdm_desktop.importing.files.reader import grids_of
from cdm_desktop.importing.mapping.known_headings import role_of
from cdm_desktop.importing.mapping.roles import IDENTIFYING, Role
from cdm_desktop.importing.responses.tables.student_details import whole_names
from cdm_desktop.importing.shared_addresses import shared_addresses
from cdm_desktop.importing.vocabulary.cell_values import mostly
from cdm_desktop.importing.vocabulary.headings import keyword
from cdm_desktop.importing.vocabulary.row_labels import is_remark

_LANGUAGE = "(home|family|preferred|report|first|primary)?(language|lang)(code|spoken|athome)?"
_OWN = ["id", "name", "school", "class", "email", "language"]
_MOST_FAULTS = 1_000


def read_roster(file: Path | Sequence[Grid], task: Task | None = None) -> Roster:
    tables = [
        below_headings(grid, lambda text: role_of(text) in IDENTIFYING) for grid in grids_of(file, task)
    ]
    lists = [table for table in tables if len(table.rows) and IDENTIFYING & set(map(role_of, table.headings))]
    if not lists:
        raise InputError(
            f"{tables[0].grid.title} lists no students. Give it a row per student, "
            'under headings such as "Student ID", "Name" and "Class".'
        )
    notices = [
        Notice(NoticeKind.LIST_SHEET_LEFT_OUT, sources=(t.grid.title,)) for t in tables if t not in lists
    ]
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
                _id_column(table) or 0,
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


def _columns(table: HeadedGrid, role: Role) -> list[int]:
    return [at for at in table.columns if role_of(table.headings[at]) is role and any(table.under(at))]


def _id_column(table: HeadedGrid) -> int | None:
    """Return the column of IDs: "Student ID" before a bare "ID", and then a "Student" that holds digits."""
    named = sorted(_columns(table, Role.ID), key=lambda at: keyword(table.headings[at]) == "id")
    numeric = [at for at in _columns(table, Role.STUDENT) if re.search(r"\d", "".join(table.under(at)[:20]))]
    return next(iter(named + numeric), None)


def _holds_codes(table: HeadedGrid, column: int) -> bool:
    return mostly(re.compile(r"\S*\d\S*").fullmatch, table.under(column)[:20].tolist())


def _frame(table: HeadedGrid, sheet_class: str) -> pd.DataFrame:
    """Return one sheet's students, indexed by the grid's rows. A further column is "+" and its heading."""
    used = set()

    def take(*columns: int | None, otherwise: str = "") -> np.ndarray:
        for column in columns:
            if column is not None and column not in used:
                used.add(column)
                return table.under(column)
        return np.full(len(table.rows), otherwise, object)

    def headed(*roles: Role) -> list[int]:
        """Return the columns with these roles, those of names before those of codes."""
        found = [at for role in roles for at in _columns(table, role)]
        return sorted(found, key=lambda at: keyword(table.headings[at]).endswith(("id", "code")))

    ids = np.array([*map(whole_id, take(_id_column(table)))], object)
    first, last = take(*headed(Role.FIRST_NAME)), take(*headed(Role.LAST_NAME))
    whole = take(*headed(Role.NAME), *(at for at in headed(Role.STUDENT) if not _holds_codes(table, at)))
    if any(first) or any(last):
        joined = whole_names(whole, first, last)
        whole = np.where((whole != "") & (first != "") & (last != ""), whole, joined)
    own = [
        ids,
        whole,
        take(*headed(Role.SCHOOL)),
        take(*(headed(Role.CLASS) or headed(Role.FORM)), otherwise=sheet_class),
        take(*headed(Role.EMAIL)),
        take(*table.headed(_LANGUAGE)),
    ]
    columns = dict(zip(_OWN, own, strict=True))
    for at in table.columns:
        if at not in used and table.headings[at] and any(table.under(at)):
            key = f"+{table.headings[at]}"
            columns[f"{key} ({at + 1})" if key in columns else key] = table.under(at)
    frame = pd.DataFrame(columns, index=table.rows, dtype=object)
    # Lists that were printed repeat their headings on each page.
    identifying = [at for at in used if role_of(table.headings[at]) in IDENTIFYING]
    repeated = np.logical_and.reduce([table.under(at) == table.headings[at] for at in identifying])
    return frame[~(repeated | _remarks(table))]


def _remarks(table: HeadedGrid) -> Flags:
    """Return which rows hold only a subheading or a footnote: (rows,)."""
    cells = table.grid.cells[table.rows]
    remarks = (cells != "").sum(axis=1) == 1
    remarks[remarks] = [is_remark("".join(line)) for line in cells[remarks]]
    return remarks


def _faulty_cells(table: HeadedGrid, frame: pd.DataFrame) -> list[Problem]:
    problems = []
    identifying = [at for role in IDENTIFYING for at in _columns(table, role)]
    for column in identifying:
        for row, text in zip(table.rows.tolist(), table.under(column), strict=True):
            if text.startswith(("#", "Err")) and (problem := error_problem(text)):
                problems.append((row, column, problem))
    for row in frame.index[(frame[["id", "name", "email"]] == "").all(axis=1)]:
        problems.append((row, min(identifying, default=0), "this student has no ID or name. Type one in."))
    return problems[:_MOST_FAULTS]
