"""A folder of reports, replaced as a whole. A list of what was written keeps other people's files safe."""

import hashlib
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from cdm_desktop.domain.errors import InputError
from cdm_desktop.storage.drafts import making, unwritable

WRITTEN = ".reports.json"
EDITED = "Earlier reports that were edited"
"""Where a report goes that somebody changed after it was written, since it is both stale and theirs."""


@contextmanager
def publishing(folder: Path) -> Iterator[Path]:
    """Gives a folder to write in. Its files then replace the earlier reports: all of them, or none."""
    with making(folder):
        for abandoned in folder.glob(".reports-*.part"):
            shutil.rmtree(abandoned, ignore_errors=True)
        staging = folder / f".reports-{secrets.token_hex(4)}.part"
        try:
            (staging / "new").mkdir(parents=True)
            yield staging / "new"
            _swap(folder, staging)
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def _swap(folder: Path, staging: Path) -> None:
    drafts = staging / "new"
    new = {path.relative_to(drafts).as_posix(): _digest(path) for path in drafts.rglob("*") if path.is_file()}
    old = _written(folder)
    (drafts / WRITTEN).write_bytes(msgspec.json.encode(new))
    aside = folder / EDITED / secrets.token_hex(2)
    moves = [(folder / WRITTEN, staging / WRITTEN)] if (folder / WRITTEN).exists() else []
    for name, digest in old.items():
        moves.append((folder / name, (staging / "old" if _digest(folder / name) == digest else aside) / name))
    moves += [(drafts / name, folder / name) for name in (*new, WRITTEN)]

    done: list[tuple[Path, Path]] = []
    try:
        for source, target in moves:
            _move(source, target, at_fault=target if source.is_relative_to(drafts) else source)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            target.rename(source)
        raise
    finally:
        for parent in sorted({up for name in (*old, *new) for up in Path(name).parents[:-1]}, reverse=True):
            with suppress(OSError):
                (folder / parent).rmdir()


def _move(source: Path, target: Path, at_fault: Path) -> None:
    if os.path.lexists(target):
        raise InputError(
            f"{target} is in the way, and this program did not write it. Move it, or choose another folder."
        )
    # Windows refuses to move a file that Excel holds. Elsewhere only the owner file beside it tells.
    if any(at_fault.with_name(form.format(at_fault.name)).exists() for form in ("~${}", ".~lock.{}#")):
        raise InputError(f"{at_fault} is open in another program. Close it, or choose another folder.")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        source.rename(target)
    except OSError as error:
        raise unwritable(at_fault, error) from error


def _written(folder: Path) -> dict[str, str]:
    """The earlier reports that are still there, with their digests as written."""
    try:
        listed = msgspec.json.decode((folder / WRITTEN).read_bytes(), type=dict[str, str])
    except (FileNotFoundError, msgspec.DecodeError):
        return {}
    inside = folder.resolve()
    return {
        name: digest
        for name, digest in listed.items()
        if (folder / name).is_file() and (folder / name).resolve().is_relative_to(inside)
    }


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
