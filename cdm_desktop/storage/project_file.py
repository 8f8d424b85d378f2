"""The project file: a zip of JSON and arrays, as docs/project-file.md describes it."""

import math
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tokenize import TokenError
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import msgspec
import numpy as np
import psutil

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.task import Task
from cdm_desktop.storage.consistency import Unsound, require_consistent
from cdm_desktop.storage.formats import project_2
from cdm_desktop.storage.refusals import unreadable

FORMAT_VERSION = 2
FORMAT, CONTENTS = "format.json", "project.json"
MOST_BYTES = 4_000_000_000
"""Of the file, and of all that it unpacks to."""
# Only for text: the arrays of a log are nearly all blanks, and may pack as tightly as deflate allows.
_MOST_SWELLING, _HARMLESS_BYTES = 200, 20_000_000
# zipfile raises RuntimeError for a member marked as encrypted, and OSError for a seek to a damaged offset.
_DAMAGE = (BadZipFile, zlib.error, EOFError, LookupError, ValueError, RuntimeError, OverflowError, OSError)


class _Format(msgspec.Struct):
    version: int


def write_project(test: AssessmentView, path: Path, task: Task) -> None:
    """Write the test's whole project."""
    arrays: dict[str, np.ndarray] = {}

    def store(array: np.ndarray) -> str:
        arrays[name := f"arrays/{len(arrays)}.npy"] = array
        return name

    try:
        contents = project_2.encode(test, store)
        _decoded(FORMAT_VERSION, contents, arrays.__getitem__)
        if len(contents) + sum(array.nbytes + 1024 for array in arrays.values()) > MOST_BYTES:
            raise Unsound(f"it is past the limit of {MOST_BYTES // 10**6:,} MB")
    except ValueError as error:
        raise InputError(
            f"The project was not saved, since it could not be opened again: {error}. "
            "Undo the last changes, and save again."
        ) from error
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(FORMAT, msgspec.json.encode(_Format(FORMAT_VERSION)))
        archive.writestr(CONTENTS, contents)
        for done, (name, array) in enumerate(arrays.items()):
            task.report("Saving the project", done / len(arrays))
            with archive.open(name, "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, version=(1, 0), allow_pickle=False)
    task.report("Saving the project", 1)


def earlier_format(path: Path) -> int | None:
    """Return the format of a project that an earlier release saved, or None for any other file."""
    try:
        with ZipFile(path) as archive:
            version = _version(archive)
    except _DAMAGE:
        return None
    return version if version < FORMAT_VERSION else None


def _version(archive: ZipFile) -> int:
    with archive.open(FORMAT) as member:
        return msgspec.json.decode(member.read(_HARMLESS_BYTES), type=_Format).version


def read_project(path: Path, task: Task) -> AssessmentView:
    try:
        with path.open("rb") as file:
            _check_size(path.name, path.stat().st_size)
            return _project_in(file, path.name, task)
    except OSError as error:
        raise unreadable(path, error) from error


def _project_in(file: IO[bytes], name: str, task: Task) -> AssessmentView:
    # A zip starts with its first member's name, so that is there even in a file that was cut.
    ours = file.read(30 + len(FORMAT)).endswith(FORMAT.encode())
    try:
        with ZipFile(file) as archive:
            ours = ours or FORMAT in archive.namelist()
            _check_members(archive, name)
            version = _version(archive)
            if version > FORMAT_VERSION:
                raise InputError(
                    f"{name} was saved by a newer version of this program. Update it to open the file."
                )
            return _decoded(
                version, archive.read(CONTENTS), cache(lambda member: _array(archive, member, task))
            )
    except InputError:
        raise
    except _DAMAGE as error:
        if not ours:
            raise InputError(
                f"{name} is not a project file. Open a .cdm file that this program saved."
            ) from error
        cause = error if isinstance(error, Unsound) else "it is cut short, or some of its bytes have changed"
        raise InputError(f"{name} is damaged: {cause}. Copy it again, or open a backup of it.") from error


def _check_size(name: str, size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"{name} holds {size // 10**6:,} MB, past the limit of {MOST_BYTES // 10**6:,} MB for a project. "
            "Open a .cdm file that this program saved."
        )


def _check_members(archive: ZipFile, name: str) -> None:
    """By the stated sizes, past which zipfile gives nothing."""
    members = archive.infolist()
    unpacked = sum(member.file_size for member in members)
    _check_size(name, unpacked)
    for member in members:
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise Unsound("it is packed in an unknown way")
        most = max(_HARMLESS_BYTES, _MOST_SWELLING * member.compress_size)
        if member.filename in (FORMAT, CONTENTS) and member.file_size > most:
            raise Unsound(f"its text unpacks to over {_MOST_SWELLING} times its size")
    if unpacked > (free := psutil.virtual_memory().available):
        raise InputError(
            f"{name} needs {unpacked // 10**6:,} MB of memory, and {free // 10**6:,} MB is free. "
            "Close other programs, and open it again."
        )


def _decoded(version: int, contents: bytes, array_named: Callable[[str], np.ndarray]) -> AssessmentView:
    try:
        if version == FORMAT_VERSION:
            test = project_2.decode(contents, array_named)
        else:
            # Loaded here, so that no other command waits for it.
            from cdm_desktop.storage.migration.project import migrate

            test = migrate(contents, array_named)
        require_consistent(test)
    except (msgspec.ValidationError, TypeError) as error:
        raise Unsound(str(error)) from error
    except InputError as error:
        raise Unsound(str(error).rstrip(".")) from error
    return test


def _array(archive: ZipFile, name: str, task: Task) -> np.ndarray:
    names = archive.namelist()
    task.report("Opening the project", names.index(name) / len(names))
    with archive.open(name) as member:
        # numpy sets aside whatever memory the header claims, so the claim is checked first.
        np.lib.format.read_magic(member)
        try:
            shape, _, dtype = np.lib.format.read_array_header_1_0(member)
        except (SyntaxError, TokenError) as error:
            raise Unsound("an array has no header") from error
        if dtype.kind not in "bif":
            raise Unsound("an array holds something other than numbers")
        if math.prod(shape) * dtype.itemsize != archive.getinfo(name).file_size - member.tell():
            raise Unsound("an array is not of the size that it claims")
        member.seek(0)
        array = np.lib.format.read_array(member, allow_pickle=False)
    return array.astype(dtype.newbyteorder("="), copy=False)
