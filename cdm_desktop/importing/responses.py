"""From files of answers to `Responses`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from cdm_desktop.domain.errors import InputError, counted, listed
from cdm_desktop.domain.progress import Task
from cdm_desktop.domain.responses import Responses
from cdm_desktop.importing.files import read_grids
from cdm_desktop.importing.joining import Part, join_students
from cdm_desktop.importing.layouts import plain
from cdm_desktop.importing.choices import Choices, signature
from cdm_desktop.importing.grid import Grid
from cdm_desktop.importing.reading import Fault, Reading, Table
from cdm_desktop.importing.roles import Column, role_of


def read_responses(paths: Sequence[Path], task: Task | None = None, choices: Choices | None = None) -> Responses:
    if not paths:
        raise InputError("No file of responses was given. Choose at least one.")
    task = task or Task()
    parts: list[Part] = []
    notices: list[str] = []
    for done, path in enumerate(paths):
        stage = task.part(done / len(paths), (done + 1) / len(paths))
        grids = read_grids(path, stage.part(0, 0.6))
        tables = [grid for grid in grids if plain.recognises(grid)] or grids[:1]
        notices += [f"{g.title} was left out: it is no table of students." for g in grids if g not in tables]
        for at, grid in enumerate(tables):
            part = plain.read(grid, stage.part(0.6, 1).part(at / len(tables), (at + 1) / len(tables)))
            parts.append(_in_class(part, grid.sheet) if len(tables) > 1 else part)
    responses = join_students(parts)
    if responses.absent.all():
        raise InputError(f"{listed(responses.sources)}: no student has a score. Fill in the scores first.")
    return replace(responses, notices=(*responses.notices, *notices, *_gaps(responses)))


def _in_class(part: Part, name: str) -> Part:
    """A sheet among several is a class, unless it names its students' classes itself."""
    students = part.responses.students
    if any(students.classes):
        return part
    students = replace(students, classes=(name,) * len(students))
    return replace(part, responses=replace(part.responses, students=students))


def _gaps(responses: Responses) -> list[str]:
    absent = int(responses.absent.sum())
    empty = int(np.isnan(responses.scores).sum()) - absent * len(responses.questions)
    notices = [
        (absent, f"{counted(absent, 'student')} had no score at all and counted as absent."),
        (empty, f'{counted(empty, "cell")} had no score and counted as "not given", not as wrong.'),
    ]
    return [notice for count, notice in notices if count]


def read_tables(grids: Sequence[Grid], choices: Choices, task: Task) -> Reading:
    tables = tuple(
        Table(at, g, True, False, "Table", tuple(Column(role_of(h)) for h in g.header), signature(g.header))
        for at, g in enumerate(grids)
    )
    try:
        responses = join_students([plain.read(grid, task) for grid in grids])
    except InputError as error:
        return Reading(tables, (), (Fault(str(error)),), (), None)
    return Reading(tables, responses.notices, (), (), responses)
