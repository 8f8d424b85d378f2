"""A folder of results: which of its files are ours to replace, and which hold work that must be kept."""

import json
import shutil
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import msgspec

from cdm_desktop.storage.drafts import dated, digest, flush, unused
from cdm_desktop.storage.output_folder import OutputFolder
from cdm_desktop.storage.refusals import unwritable

SUMMARY, PROJECT, WORKBOOK = "summary.json", "project.cdm", "report.xlsx"
EXPORTED = ".exported.json"
"""It lists the tables that were written with no summary."""
_FIRST_RELEASE = dict.fromkeys(("scores.csv", "mastery.csv", "items.csv", WORKBOOK))
_MOST_LIST_BYTES = 50_000_000


class _Summary(msgspec.Struct):
    """The keys by which our summary is told from another program's."""

    method: str
    students: int
    items: int
    skills: int
    log_likelihood: float
    converged: bool
    notices: list[str]
    not_checked: list[str]
    files: dict[str, str | None] = msgspec.field(default_factory=_FIRST_RELEASE.copy)
    """A checksum of each of the other files but the project. The first release kept none."""


def require_room(folder: OutputFolder, names: Collection[str]) -> None:
    """Refuse unless files of these names could be put in the folder."""
    ours = _ours(folder.path)
    leaving = [name for name in names if name in ours]
    folder.require_room(names, leaving)
    for name in leaving:
        try:
            (folder.path / name).open("r+b").close()  # A file that was made read-only is meant to stay.
        except OSError as error:
            raise unwritable(folder.path / name, error) from error


def publish(folder: OutputFolder, names: Collection[str]) -> list[Path]:
    """Put these drafts in place, and return the dated names of the files that are kept as changed."""
    drafts, ours = folder.drafts, _ours(folder.path)
    listed = {name: _checksum(drafts / name) for name in names if name not in (SUMMARY, PROJECT)}
    if SUMMARY in names:
        marker, summary = SUMMARY, json.loads((drafts / SUMMARY).read_bytes())
        (drafts / SUMMARY).write_text(json.dumps(summary | {"files": listed}, indent=2) + "\n", "utf-8")
        with ZipFile(drafts / PROJECT, "a") as project:
            # Saving writes a new zip, so a project that still has this comment holds no later work.
            project.comment = digest(drafts / SUMMARY).encode()
    else:
        marker = EXPORTED
        (drafts / EXPORTED).write_bytes(msgspec.json.encode(_exported(folder.path) | listed))
    # The marker is the first to go and the last to come, so a folder that has one is complete.
    names = [*(name for name in names if name != marker), marker]
    require_room(folder, names)
    leaving = [name for name in reversed(names) if name in ours]
    changed = (name for name in leaving if not _is_as_written(folder.path / name, ours[name]))
    kept = {name: unused(dated(folder.path / name, datetime.now())) for name in changed}
    for name in names:
        flush(drafts / name)
    for name in leaving:
        with suppress(OSError):  # Some drives keep no permissions.
            shutil.copymode(folder.path / name, drafts / name)
    folder.put_in_place(
        {name: digest(drafts / name) for name in names},
        {name: kept[name].name if name in kept else None for name in leaving},
    )
    return list(kept.values())


def _ours(folder: Path) -> dict[str, set[str | None]]:
    """Return the checksums that each of our files had when it was written. None stands for any."""
    listed: list[tuple[str, str | None]] = [*_exported(folder).items()]
    listed += [(EXPORTED, None)] * bool(listed)
    with suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        listed += msgspec.json.decode(_read(folder / SUMMARY), type=_Summary).files.items()
        listed += [(SUMMARY, None), (PROJECT, digest(folder / SUMMARY))]
    present = _plain_files(folder, (name for name, _ in listed))
    return {each: {checksum for name, checksum in listed if name == each} for each in present}


def _exported(folder: Path) -> dict[str, str]:
    with suppress(msgspec.DecodeError, UnicodeDecodeError):
        return msgspec.json.decode(_read(folder / EXPORTED), type=dict[str, str])
    return {}


def _read(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() and path.stat().st_size < _MOST_LIST_BYTES else b""


def _plain_files(folder: Path, names: Iterable[str]) -> set[str]:
    """Return the names that a file still has. A link under one of them is the user's."""
    return {name for name in names if (folder / name).is_file() and not (folder / name).is_symlink()}


def _is_as_written(path: Path, checksums: set[str | None]) -> bool:
    try:
        return None in checksums or _checksum(path) in checksums
    except BadZipFile:
        return False


def _checksum(path: Path) -> str:
    """Return a text that changes when the file is edited, but not from one run to the next."""
    if path.name not in (PROJECT, WORKBOOK):
        return digest(path)
    with ZipFile(path) as archive:
        if path.name == PROJECT:
            return archive.comment.decode("ascii", "replace")
        untimed = (each for each in archive.infolist() if each.filename != "docProps/core.xml")
        return f"{sum(each.CRC for each in untimed):x}"
