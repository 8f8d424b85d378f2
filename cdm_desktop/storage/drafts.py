"""Writing files so that a failure or a cancel leaves what was there before."""

import hashlib
import os
import secrets
import shutil
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from cdm_desktop.storage.refusals import unwritable

DATED = "%Y-%m-%d %H.%M.%S"
_ABANDONED_SECONDS = 24 * 3600
_EIGHT_DIGITS = "[0-9a-f]" * 8
_HELD_OPEN = (5, 32)
"""Windows' errors for renaming over, and for renaming, a file that another program has open."""
_PAUSES = (0.02, 0.08, 0.3, 0.6)


@contextmanager
def replacing(*paths: Path) -> Iterator[list[Path]]:
    """Gives a draft beside each path. The drafts take the paths' places once all are written."""
    targets = [path.resolve() for path in paths]
    drafts = [target.with_name(f".{_mark(target)}{secrets.token_hex(4)}.part") for target in targets]
    for folder in {target.parent for target in targets}:
        _clear(folder, _EIGHT_DIGITS, time.time() - _ABANDONED_SECONDS)
    try:
        for target, draft in zip(targets, drafts, strict=True):
            draft.touch()
            if target.exists():
                # A file that Excel holds open must stop the work before any other is replaced.
                target.open("r+b").close()
                shutil.copymode(target, draft)
        yield drafts
        for draft in drafts:
            flush(draft)
        for target, draft in zip(targets, drafts, strict=True):
            patiently(draft.replace, target)
        for folder in {target.parent for target in targets}:
            flush_names(folder)
    except OSError as error:
        at_fault = (path for path in targets if str(path) in (error.filename, error.filename2))
        raise unwritable(next(at_fault, paths[0]), error) from error
    finally:
        for draft in drafts:
            with suppress(OSError):
                draft.unlink()


def patiently(rename: Callable[[Path], object], target: Path) -> None:
    """Rename a file. On Windows, virus scanners and cloud drives hold a new file open for a moment."""
    for pause in _PAUSES:
        try:
            rename(target)
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _HELD_OPEN:
                raise
            time.sleep(pause)
        else:
            return
    rename(target)


@contextmanager
def making(folder: Path) -> Iterator[None]:
    """Makes the folder, and takes away what it made if nothing gets written there."""
    made = [path for path in (folder, *folder.parents) if not os.path.lexists(path)]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise unwritable(folder, error) from error
    finally:
        for path in made:
            with suppress(OSError):
                path.rmdir()


def numbered(path: Path, suffix: str) -> Iterator[Path]:
    """Yield the path, and then the same with 2, 3 and so on in brackets before the suffix."""
    yield path
    yield from (path.with_name(f"{path.name.removesuffix(suffix)} ({n}){suffix}") for n in count(2))


def unused(path: Path, *, is_folder: bool = False) -> Path:
    """Return this path or, if a file has it already, the first free one with a number after its name."""
    return next(
        each for each in numbered(path, "" if is_folder else path.suffix) if not os.path.lexists(each)
    )


def dated(path: Path, when: datetime) -> Path:
    """Return the path with this date and time in brackets after its name."""
    return path.with_stem(f"{path.stem} ({when:{DATED}})")


def when_written(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime)


def keep_copy(path: Path, copy: Path) -> None:
    """Copy a file to this name or the next free one, unless one of them holds the same already."""
    for each in numbered(copy, copy.suffix):
        if not os.path.lexists(each):
            clear_drafts_of(each)
            with replacing(each) as (draft,):
                shutil.copyfile(path, draft)
                shutil.copystat(path, draft)
            return
        if each.is_file() and digest(each) == digest(path):
            return


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def clear_drafts_of(target: Path) -> None:
    """Those that a killed writer left. The caller must know that nobody is writing the file now."""
    _clear(target.parent, _mark(target), float("inf"))


def _mark(target: Path) -> str:
    """Not the name itself, which may be as long as a name can be."""
    return f"{zlib.crc32(os.fsencode(target.name)):08x}"


def _clear(folder: Path, mark: str, written_before: float) -> None:
    with suppress(OSError):
        for draft in folder.glob(f".{mark}{_EIGHT_DIGITS}.part"):
            if draft.stat().st_mtime < written_before:
                draft.unlink()


def flush(path: Path) -> None:
    """Have the file's contents reach the disk, so that a power cut cannot leave it empty."""
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def flush_names(folder: Path) -> None:
    """Keep a power cut from undoing a renaming. Windows and some shared drives do not offer it."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
