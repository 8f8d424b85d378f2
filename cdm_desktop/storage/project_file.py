"""The project file: a zip of `format.json`, `project.json` and the .npy arrays that the latter names.

The domain's dataclasses are the schema, so a new field with a default needs no code here.
"""

import zlib
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import msgspec
import numpy as np

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.progress import Task
from cdm_desktop.domain.project import Project

FORMAT_VERSION = 1


class _Format(msgspec.Struct):
    version: int


def write_project(project: Project, path: Path, task: Task) -> None:
    arrays: dict[str, np.ndarray] = {}

    def as_json(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray):
            raise NotImplementedError(f"A project file cannot hold a {type(value).__name__}.")
        name = f"arrays/{len(arrays)}.npy"
        arrays[name] = value
        return name

    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("format.json", msgspec.json.encode(_Format(FORMAT_VERSION)))
        archive.writestr("project.json", msgspec.json.encode(project, enc_hook=as_json))
        for done, (name, array) in enumerate(arrays.items()):
            task.report("Saving the project", done / len(arrays))
            with archive.open(name, "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)
    task.report("Saving the project", 1)


def read_project(path: Path, task: Task) -> Project:
    try:
        with path.open("rb") as file, ZipFile(file) as archive:
            version = msgspec.json.decode(archive.read("format.json"), type=_Format).version
            if version <= FORMAT_VERSION:
                return _project_in(archive, task)
    except OSError as error:
        raise InputError(
            f"{path.name} could not be opened ({error.strerror}). Check that it is there and may be read."
        ) from error
    # zipfile raises RuntimeError for a member that is marked as encrypted or packed in an unknown way.
    except (BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError) as error:
        raise InputError(
            f"{path.name} is not a project file, or is damaged. Open a .cdm file that this program saved, "
            "or a backup of it."
        ) from error
    raise InputError(f"{path.name} was saved by a newer version of this program. Update it to open the file.")


def _project_in(archive: ZipFile, task: Task) -> Project:
    arrays = {}
    names = [name for name in archive.namelist() if name.endswith(".npy")]
    for done, name in enumerate(names):
        task.report("Opening the project", done / len(names))
        with archive.open(name) as member:
            arrays[name] = np.lib.format.read_array(member, allow_pickle=False)
    return msgspec.json.decode(
        archive.read("project.json"), type=Project, dec_hook=lambda _, name: arrays[name]
    )
