"""A folder of reports, replaced as a whole. A list of what was written keeps other people's files safe."""

import hashlib
import os
import secrets
import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from cdm_desktop.domain.errors import InputError
from cdm_desktop.storage.drafts import making
from cdm_desktop.storage.refusals import unwritable

WRITTEN = ".reports.json"
EDITED = "Earlier reports that were edited"
"""Where a report goes that somebody changed after it was written, since it is both stale and theirs."""


class _Entry(NamedTuple):
    digest: str
    """Of the file as it was written."""
    stamp: int
    """The writer's own number for what it says."""


def earlier_stamps(folder: Path) -> dict[str, int]:
    """Of the reports that are still there."""
    try:
        return {name: entry.stamp for name, entry in _written(folder).items()}
    except OSError as error:
        raise unwritable(folder, error) from error


@contextmanager
def publishing(
    folder: Path, stamps: Mapping[str, int] | None = None, kept: Collection[str] = ()
) -> Iterator[Path]:
    """Gives a folder to write in. Its files then replace all the earlier reports but `kept`, or none."""
    with making(folder):
        for abandoned in folder.glob(".reports-*.part"):
            shutil.rmtree(abandoned, ignore_errors=True)
        staging = folder / f".reports-{secrets.token_hex(4)}.part"
        try:
            (staging / "new").mkdir(parents=True)
            yield staging / "new"
            _swap(folder, staging, stamps or {}, kept)
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def _swap(folder: Path, staging: Path, stamps: Mapping[str, int], kept: Collection[str]) -> None:
    drafts = staging / "new"
    names = (path.relative_to(drafts).as_posix() for path in drafts.rglob("*") if path.is_file())
    new = {name: _Entry(_digest(drafts / name), stamps.get(name, 0)) for name in names}
    old = _written(folder)
    staying = {name: old.pop(name) for name in kept if name in old}
    (drafts / WRITTEN).write_bytes(msgspec.json.encode(staying | new))
    aside = folder / EDITED / secrets.token_hex(2)
    moves = [(folder / WRITTEN, staging / WRITTEN)] if (folder / WRITTEN).exists() else []
    for name, (digest, _) in old.items():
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


def _written(folder: Path) -> dict[str, _Entry]:
    """The earlier reports that are still there."""
    try:
        listed = msgspec.json.decode((folder / WRITTEN).read_bytes(), type=dict[str, _Entry])
    except (FileNotFoundError, msgspec.DecodeError):
        return {}
    inside = folder.resolve()
    return {
        name: entry
        for name, entry in listed.items()
        if (folder / name).is_file() and (folder / name).resolve().is_relative_to(inside)
    }


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
