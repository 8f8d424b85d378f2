"""From a file, or from pasted cells, to grids."""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.progress import Task
from cdm_desktop.importing.grid import Grid
from cdm_desktop.importing.limits import check_bytes
from cdm_desktop.importing.text_file import TEXT_SUFFIXES, read_text, read_text_file
from cdm_desktop.importing.workbook_file import WORKBOOK_SUFFIXES, read_workbook_file

SUFFIXES = (*TEXT_SUFFIXES, *WORKBOOK_SUFFIXES, ".zip")


def read_grids(path: Path, task: Task | None = None) -> list[Grid]:
    """One for each sheet that is visible and holds anything; at least one."""
    path, task = Path(path), task or Task()
    task.report(f"Reading {path.name}", 0)
    try:
        check_bytes(path.name, path.stat().st_size)
        data = path.read_bytes()
    except OSError as error:
        raise InputError(
            f"{path} could not be opened ({error.strerror}). Check the name, and close it in other programs."
        ) from error
    read = _zipped if path.suffix.lower() == ".zip" else _single
    grids = [grid for grid in read(path.name, data, task) if len(grid.filled_rows)] if data else []
    if not grids:
        raise InputError(f"{path.name} is empty. Save or export it again.")
    return grids


def pasted_grid(text: str, name: str = "Pasted cells", task: Task | None = None) -> Grid:
    """Cells as a spreadsheet puts them on the clipboard, or the text of a CSV file."""
    grid = read_text(name, text, task or Task())
    if not len(grid.filled_rows):
        raise InputError("The clipboard holds no cells. Select the table with its headings, and copy it.")
    return grid


def _single(name: str, data: bytes, task: Task) -> list[Grid]:
    read = read_workbook_file if name.lower().endswith(WORKBOOK_SUFFIXES) else read_text_file
    return read(name, data, task)


def _zipped(name: str, data: bytes, task: Task) -> Iterator[Grid]:
    try:
        with ZipFile(BytesIO(data)) as archive:
            members = [
                member
                for member in archive.infolist()
                if member.filename.lower().endswith(SUFFIXES[:-1])
                and not PurePosixPath(member.filename).name.startswith((".", "~$"))
            ]
            check_bytes(name, sum(member.file_size for member in members))
            for member in members:
                for grid in _single(member.filename, archive.read(member), task):
                    stem = PurePosixPath(member.filename).stem
                    yield replace(grid, file=name, sheet=grid.sheet or (stem if len(members) > 1 else ""))
    except (BadZipFile, zlib.error) as error:
        raise InputError(f"{name} is damaged or cut short. Download it again.") from error
