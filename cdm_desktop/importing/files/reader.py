"""From a file, or from pasted cells, to grids. A file's kind is told by its content, since names mislead."""

import lzma
import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from io import BytesIO
from itertools import chain, islice
from pathlib import Path, PurePosixPath
from typing import IO, cast
from zipfile import BadZipFile, ZipFile, ZipInfo

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.task import Task
from cdm_desktop.importing.files.code_pages import Decoded, codec_named, current_decoding
from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.files.limits import MOST_CELLS, check_bytes, check_count, check_swelling
from cdm_desktop.importing.files.text_file import TEXT_SUFFIXES, read_pasted_text, read_text_file
from cdm_desktop.importing.files.workbook_file import (
    WORKBOOK_SUFFIXES,
    is_workbook,
    read_old_workbook,
    read_zipped_workbook,
)

_TABLE_SUFFIXES = (*TEXT_SUFFIXES, *WORKBOOK_SUFFIXES)

_ZIP, _COMPOUND_FILE = (b"PK\x03\x04", b"PK\x05\x06"), b"\xd0\xcf\x11\xe0"
_EXPORT = "Export the table as .xlsx or .csv."
_EXAMPLES = 4
_PHRASE = re.compile(r"\S{1,20}(?: \S{1,20}){0,3}")
_OTHER_KINDS = {
    rb"%PDF-": f"a PDF, not a table. {_EXPORT}",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": f"a picture, not a table. {_EXPORT}",
    rb"\{\\rtf": f"a text document, not a table. {_EXPORT}",
    rb"Rar!\x1a|7z\xbc\xaf|\x1f\x8b": "an archive other than a zip. Unpack it, and choose the table inside.",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|table|meta|head|\?xml)": (
        "a web page or XML, whatever its name says. If Excel shows a table in it, save that as .xlsx."
    ),
}


def read_grids(path: Path, task: Task | None = None, encoding: str | None = None) -> list[Grid]:
    """Return a grid for each visible sheet that holds anything, or each table in a zip: at least one.

    `encoding` is the code page of text that is not Unicode, if it is not left to `decoding`.
    """
    path, task = Path(path), task or Task()
    run = current_decoding()
    encoding = codec_named(encoding) if encoding else run.encoding
    task.report(f"Reading {path.name}", 0)
    try:
        check_bytes(path.name, path.stat().st_size)
        with path.open("rb") as file:
            grids = _read(path.name, file if file.seekable() else BytesIO(file.read()), task, encoding)
    except OSError as error:
        raise InputError(
            f"{path} could not be opened ({error.strerror}). Check the name, and close it in other programs."
        ) from error
    if not grids:
        raise InputError(
            f"{path.name} is empty. Save or export it again, and unhide any sheet that you need."
        )
    for each in decoded(grids):
        run.tell(each)
    return grids


def decoded(grids: Iterable[Grid]) -> list[Decoded]:
    """Return how each grid that was not Unicode was decoded."""
    return [Decoded(grid.title, grid.encoding, _examples(grid)) for grid in grids if grid.encoding]


def grids_of(
    file: Path | Sequence[Grid], task: Task | None = None, encoding: str | None = None
) -> Sequence[Grid]:
    """Return a file's grids. Grids that were read already, and perhaps corrected, are passed through."""
    return file if isinstance(file, list | tuple) else read_grids(cast(Path, file), task, encoding)


def pasted_grid(text: str, name: str = "Pasted cells", task: Task | None = None) -> Grid:
    """Return the grid of cells that a spreadsheet put on the clipboard, or of a CSV file's text."""
    check_bytes(name, len(text))
    grid = read_pasted_text(name, text, task or Task())
    if not len(grid.filled_rows):
        raise InputError("The clipboard holds no cells. Select the table with its headings, and copy it.")
    return grid


def _examples(grid: Grid) -> tuple[str, ...]:
    """Return a few phrases that show the code page, from different rows. Names come before headings."""
    found: list[str] = []
    for row in chain(grid.cells[1:], grid.cells[:1]):
        if not "".join(row).isascii():
            phrases = (phrase for text in row for phrase in _PHRASE.findall(text) if not phrase.isascii())
            found += islice((phrase for phrase in phrases if phrase not in found), 1)
            if len(found) == _EXAMPLES:
                break
    return tuple(found)


def _read(name: str, file: IO[bytes], task: Task, encoding: str | None, in_zip: bool = False) -> list[Grid]:
    start = file.read(512)
    file.seek(0)
    for signature, kind in _OTHER_KINDS.items():
        if re.match(signature, start):
            raise InputError(f"{name} is {kind}")
    if start.startswith(_ZIP):
        grids = _read_zip(name, file.read(), task, encoding, in_zip)
    elif start.startswith(_COMPOUND_FILE):
        grids = read_old_workbook(name, file.read(), task)
    else:
        grids = [read_text_file(name, file, task, encoding)] if start else []
    return [grid for grid in grids if len(grid.filled_rows)]


def _read_zip(name: str, data: bytes, task: Task, encoding: str | None, in_zip: bool) -> list[Grid]:
    try:
        with ZipFile(BytesIO(data)) as archive:
            # Some programs write Windows paths, which zipfile puts right only on Windows.
            for member in archive.infolist():
                member.filename = member.filename.replace("\\", "/")
                archive.NameToInfo[member.filename] = member
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise InputError(
                    f"{name} is protected by a password. Unpack it, and choose the table inside."
                )
            if is_workbook(archive):
                check_swelling(name, archive.infolist())
                return read_zipped_workbook(name, data, archive, task)
            members = [] if in_zip else [member for member in archive.infolist() if _is_table(member)]
            if not members:
                raise InputError(f"{name} is not a workbook, nor a zip with a table in it. {_EXPORT}")
            check_swelling(name, members)
            return _read_members(name, archive, members, task, encoding)
    except InputError:
        raise
    except (BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError, RuntimeError) as error:
        raise InputError(f"{name} is damaged or cut short. Download, copy or save it again.") from error


def _is_table(member: ZipInfo) -> bool:
    """Return whether a member is a table, which macOS's shadow files and Excel's lock files are not."""
    path = PurePosixPath(member.filename)
    return path.suffix.lower() in _TABLE_SUFFIXES and not path.name.startswith((".", "~$"))


def _read_members(
    name: str, archive: ZipFile, members: list[ZipInfo], task: Task, encoding: str | None
) -> list[Grid]:
    """Return the grids of a zip's tables. Several are named as the sheets of one workbook."""
    paths = [PurePosixPath(member.filename) for member in members]
    stems_differ = len({path.stem for path in paths}) == len(paths)
    grids: list[Grid] = []
    for done, (member, path) in enumerate(zip(members, paths, strict=True)):
        with archive.open(member) as file:
            stage = task.nth(done, len(members))
            sheets = _read(f"{name} ({path})", file, stage, encoding, in_zip=True)
        stem = path.stem if stems_differ else str(path)
        for grid in sheets:
            sheet = f"{stem} {grid.sheet}" if len(sheets) > 1 else stem
            grids.append(replace(grid, file=name, sheet=sheet if len(members) > 1 else grid.sheet))
        check_count(name, sum(grid.cells.size for grid in grids), MOST_CELLS, "cells")
    return grids
