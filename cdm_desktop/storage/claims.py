"""Keeps two writers from one project or folder. The system holds the lock, so a crash leaves none."""

from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from cdm_desktop.domain.errors import InputError
from cdm_desktop.storage.drafts import clear_drafts_of

Stamp = tuple[int, int]
"""A file's size and the time that it was written."""


class Claimed(InputError):
    """Somebody else holds the claim."""


class Claim:
    def __init__(self, path: Path) -> None:
        """Refuse a file that is claimed already, by this process or another."""
        target = path.resolve()
        self._file = target.with_name(f".{target.name}.lock")
        self._lock = FileLock(self._file, blocking=False, thread_local=False)
        try:
            if target.parent.is_dir():  # or filelock would make it
                self._lock.acquire()
                clear_drafts_of(target)
        except Timeout:
            raise Claimed(
                f"{path.name} is open in another window, so it cannot be saved over. "
                "Close it there, or save to another place."
            ) from None
        except OSError:
            pass  # A project in a read-only folder must still open, and a save there says why it fails.

    def __enter__(self) -> None:
        pass

    def __exit__(self, *raised: object) -> None:
        self.release()

    def release(self) -> None:
        if self._lock.is_locked:
            try:
                with suppress(OSError):  # Windows refuses, and there filelock removes it
                    self._file.unlink()
            finally:
                self._lock.release()


def stamp(path: Path) -> Stamp | None:
    """None if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
