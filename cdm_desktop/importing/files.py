"""From a file to its grids."""

from pathlib import Path

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.progress import Task
from cdm_desktop.importing.grid import Grid
from cdm_desktop.importing.text_file import read_text_file
from cdm_desktop.importing.workbook_file import WORKBOOK_SUFFIXES, read_workbook_file


def read_grids(path: Path, task: Task | None = None) -> list[Grid]:
    """One for each sheet that is visible and holds anything; at least one."""
    path, task = Path(path), task or Task()
    task.report(f"Reading {path.name}", 0)
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(
            f"{path} could not be opened ({error.strerror}). Check the name, and close it in other programs."
        ) from error
    read = read_workbook_file if path.suffix.lower() in WORKBOOK_SUFFIXES else read_text_file
    grids = [grid for grid in read(path.name, data, task) if len(grid.filled_rows)] if data else []
    if not grids:
        raise InputError(f"{path.name} is empty. Save or export it again.")
    return grids
