"""A Q-matrix of ones: a row per question and a column per skill."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from cdm_desktop.domain.arrays import Flags, Integers
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.progress import Task
from cdm_desktop.domain.qmatrix import QMatrix
from cdm_desktop.importing.files import read_grids
from cdm_desktop.importing.grid import Grid
from cdm_desktop.importing.names import keyword
from cdm_desktop.importing.scores import number

_QUESTION_HEADING = re.compile("(question|item)s?(id|name|no|number)?")
_MARKS = {"": 0, "-": 0, "no": 0, "x": 1, "✓": 1, "✔": 1, "yes": 1}


def read_qmatrix(path: Path, task: Task | None = None) -> QMatrix:
    grids = read_grids(path, task)
    grid = next((grid for grid in grids if _question_columns(grid)), grids[0])
    label = (_question_columns(grid) or grid.filled_columns)[0]
    rows, columns = grid.body_rows, [column for column in grid.filled_columns if column != label]
    if not len(rows) or not columns:
        raise InputError(
            f"{grid.title} is not a Q-matrix. Give it a row per question and a column per skill, "
            "with 1 where the question needs the skill."
        )
    needs = _ticks(grid, rows, columns)
    questions = grid.names(((row, label) for row in rows), "question")
    skills = grid.names(((grid.header_row, column) for column in columns), "skill")
    if len(untagged := np.flatnonzero(~needs.any(axis=1))):
        problem = f'the question "{questions[untagged[0]]}" has no skill. Put 1 under each that it needs.'
        raise grid.refusal(rows[untagged[0]], label, problem)
    return QMatrix(questions, skills, needs, grid.file)


def _question_columns(grid: Grid) -> list[int]:
    return [at for at, heading in enumerate(grid.header) if _QUESTION_HEADING.fullmatch(keyword(heading))]


def _ticks(grid: Grid, rows: Integers, columns: list[int]) -> Flags:
    """(rows, columns)"""
    codes, texts = pd.factorize(grid.cells[rows][:, columns].ravel())
    values = np.array([_MARKS.get(text.lower(), number(text)) for text in texts])[codes]
    if len(faults := np.flatnonzero(~np.isin(values, (0, 1)))):
        row, column = divmod(int(faults[0]), len(columns))
        raise grid.refusal(
            rows[row],
            columns[column],
            f'"{texts[codes[faults[0]]][:60]}" is not 0 or 1. A Q-matrix has a column per skill, '
            "with 1 where the question needs the skill and 0 or nothing where it does not.",
        )
    return values.reshape(len(rows), len(columns)) == 1
