"""The one private place for temporary files, which hold students' names and results.

Each piece of work has a folder there, and holds a lock beside it. The system frees the lock when the process
dies, so a folder whose lock can be had is nobody's.
"""

import os
import secrets
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from cdm_desktop.domain.errors import InputError

_VARIABLE = "TMPDIR"
"""Python reads it first on every system. Windows' own TMP comes after TEMP, which is always set."""


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """Give an empty folder that only this account can read, and remove it afterwards."""
    with ExitStack() as stack:
        try:
            place = _place()
            place.mkdir(0o700, exist_ok=True)
            if not _is_private(place):
                raise InputError(
                    f"The temporary folder {place} is open to other accounts. "
                    f"Delete it, or set {_VARIABLE} to another folder."
                )
            clear_abandoned()
            folder = stack.enter_context(_holding(place / secrets.token_hex(8), seconds=10))
            folder.mkdir()
        except OSError as error:
            raise no_room(error) from error
        yield folder


def clear_abandoned() -> None:
    """Remove the files of runs that were killed. Those of living runs stay."""
    with suppress(OSError):
        if _is_private(place := _place()):
            for name in {path.stem for path in place.iterdir()}:
                with suppress(OSError), _holding(place / name, seconds=0):
                    pass


def no_room(error: OSError) -> InputError:
    """Return the refusal for a temporary file that could not be written."""
    where = f" {tempfile.tempdir}" if tempfile.tempdir else ""
    return InputError(
        f"The temporary folder{where} could not be written ({error.strerror or error}). "
        f"Make room on its drive, or set {_VARIABLE} to a folder on another."
    )


@contextmanager
def _holding(folder: Path, seconds: float) -> Iterator[Path]:
    """Hold a folder's lock, and remove both at the end. A lock that stays held raises `TimeoutError`."""
    from filelock import FileLock  # Loaded here, so that a start with nothing to clear does not wait for it.

    lock = folder.with_suffix(".lock")
    with FileLock(lock, timeout=seconds):
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            with suppress(OSError):  # Windows refuses, and there filelock removes it.
                lock.unlink()


def _place() -> Path:
    # On Windows each account has a temporary folder of its own.
    account = "" if sys.platform == "win32" else f"-{os.getuid()}"
    return Path(tempfile.gettempdir(), f"cdm-desktop{account}")


def _is_private(place: Path) -> bool:
    """Say whether the place is a real folder of this account's, which another could have made first."""
    status = place.lstat()
    if sys.platform == "win32":
        return stat.S_ISDIR(status.st_mode)
    return stat.S_ISDIR(status.st_mode) and status.st_uid == os.getuid() and not status.st_mode & 0o077
