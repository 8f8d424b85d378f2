"""A list of arrows: a row for each prerequisite and the skill that needs it."""

import re
from collections.abc import Sequence
from pathlib import Path

from cdm_desktop.domain.errors import InputError, quoted
from cdm_desktop.domain.prerequisites import Prerequisites
from cdm_desktop.domain.progress import Task
from cdm_desktop.importing.files import read_grids
from cdm_desktop.importing.grid import Grid
from cdm_desktop.importing.names import keyword, plain, suggestion

_BEFORE = re.compile("from|before|first|source|parent|prereq(uisite)?s?(skill)?|requires|needs|dependson")
_AFTER = re.compile("to|after|then|target|child|(dependent|next)?skill|dependent")


def read_prerequisites(path: Path, skills: Sequence[str], task: Task | None = None) -> Prerequisites:
    if not skills:
        raise InputError(f"{Path(path).name} cannot be read without the skills. Open a Q-matrix first.")
    grids = read_grids(path, task)
    grid = next((grid for grid in grids if _headed_columns(grid)), grids[0])
    known = {plain(skill): skill for skill in skills}
    rows, columns = grid.body_rows.tolist(), _headed_columns(grid)
    if not columns:
        # Other headings could mean either direction, so only a bare list is read without them.
        columns = grid.filled_columns
        if len(columns) != 2 or not any(plain(heading) in known for heading in grid.header):
            raise InputError(
                f"{grid.title}, row {grid.header_row + 1}: the headings do not say which skill comes first. "
                'Head the column of prerequisites "from", and the column of skills that need them "to".'
            )
        rows.insert(0, grid.header_row)

    def skill_at(row: int, column: int) -> str:
        name = grid.cells[row, column]
        if not name:
            raise grid.refusal(row, column, "an arrow needs two skills. Type one in, or remove the row.")
        if plain(name) not in known:
            remedy = suggestion(name, skills) or f" Use one of {quoted(skills)}."
            raise grid.refusal(row, column, f'the Q-matrix has no skill "{name}".{remedy}')
        return known[plain(name)]

    arrows = tuple((skill_at(row, columns[0]), skill_at(row, columns[1])) for row in rows)
    try:
        return Prerequisites(arrows)
    except InputError as error:
        raise InputError(f"{grid.title}: {error}") from None


def _headed_columns(grid: Grid) -> list[int]:
    """The column of prerequisites and that of the skills that need them, if the headings name both."""
    before, after = (
        [at for at, heading in enumerate(grid.header) if pattern.fullmatch(keyword(heading))]
        for pattern in (_BEFORE, _AFTER)
    )
    return before + after if len(before) == len(after) == 1 else []
