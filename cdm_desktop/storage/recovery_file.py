"""A copy of one window's unsaved work. The window claims it, so a free one was left behind."""

import json
import secrets
import shutil
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import msgspec

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.task import Task
from cdm_desktop.storage.claims import Claim, Stamp
from cdm_desktop.storage.drafts import replacing
from cdm_desktop.storage.project_file import write_project

_ORIGIN, _PREFIX = "origin.json", "window-"


@dataclass(frozen=True)
class RecoverySource:
    name: str
    path: str | None
    stamp: Stamp | None
    """Of the project's own file, so that a colleague's later save is not overwritten unasked."""


class RecoveryFile:
    def __init__(self, folder: Path) -> None:
        """Refuses a folder that a living window holds."""
        self._claim = Claim(folder)
        self.path = folder / "unsaved.cdm"

    @classmethod
    def new(cls, parent: Path) -> RecoveryFile:
        parent.mkdir(0o700, parents=True, exist_ok=True)
        return cls(parent / f"{_PREFIX}{secrets.token_hex(8)}")

    def write(self, test: AssessmentView, origin: RecoverySource, task: Task) -> None:
        self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with replacing(self.path) as (draft,):
            draft.chmod(0o600)
            write_project(test, draft, task)
            with ZipFile(draft, "a") as archive:
                # As ASCII escapes, a path survives even where it is not valid Unicode.
                archive.writestr(_ORIGIN, json.dumps(asdict(origin)))

    def origin(self) -> RecoverySource:
        with ZipFile(self.path) as archive:
            return msgspec.convert(json.loads(archive.read(_ORIGIN)), RecoverySource)

    def release(self) -> None:
        self._claim.release()

    def remove(self) -> None:
        shutil.rmtree(self.path.parent, ignore_errors=True)
        self.release()


def left_behind(parent: Path) -> Iterator[tuple[RecoveryFile, RecoverySource, datetime]]:
    """Each is claimed for the caller. Those that were never finished, or are past reading, are cleared."""
    for folder in parent.glob(f"{_PREFIX}*"):
        with suppress(InputError):
            file = RecoveryFile(folder)
            try:
                yield file, file.origin(), datetime.fromtimestamp(file.path.stat().st_mtime)
            except FileNotFoundError, BadZipFile, KeyError, ValueError, EOFError, RuntimeError, zlib.error:
                file.remove()
            except OSError:
                file.release()  # it may be readable next time
