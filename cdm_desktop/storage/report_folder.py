"""A folder of reports, with a list of what was written there and what it is about."""

import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import msgspec

from cdm_desktop.domain.task import Task
from cdm_desktop.storage.drafts import DATED, digest, unused, when_written
from cdm_desktop.storage.output_folder import Move, OutputFolder, is_inside, occupying, undo

WRITTEN = ".reports.json"
EARLIER = "Earlier reports"
"""The reports on another subject go here, each set in a folder of its own."""
EDITED = "Earlier reports that were edited"
"""A report goes here if somebody changed it after it was written, since it is both stale and theirs."""


@dataclass(frozen=True)
class Subject:
    """What a set of reports is about, such as one test of one project."""

    name: str = ""
    """A name that a folder can have."""
    marks: frozenset[int] = frozenset()
    """Checksums by which the writer will know the reports again. The first release stored none."""


class _Entry(NamedTuple):
    digest: str
    """That of the file as it was written."""
    stamp: int
    """The writer's own number for what it says."""


@dataclass(frozen=True)
class Reports:
    """The reports that a folder holds."""

    subject: Subject = Subject()
    files: dict[str, _Entry] = field(default_factory=dict)

    @property
    def stamps(self) -> dict[str, int]:
        return {name: entry.stamp for name, entry in self.files.items()}


def reports_in(folder: Path) -> Reports:
    """Return those of the earlier reports that are still there."""
    try:
        listed = msgspec.json.decode((folder / WRITTEN).read_bytes())
        # The first release listed only the files.
        found = msgspec.convert(listed if "subject" in listed else {"files": listed}, Reports)
    except FileNotFoundError, NotADirectoryError, TypeError, ValueError, msgspec.DecodeError:
        return Reports()
    inside = {
        up for up in {Path(name).parent for name in found.files} if is_inside(folder, folder / up / "_")
    }
    present = (name for name in found.files if Path(name).parent in inside and (folder / name).is_file())
    return Reports(found.subject, {name: found.files[name] for name in present})


@contextmanager
def occupying_reports(path: Path, task: Task, inputs: Collection[Path] = ()) -> Iterator[OutputFolder]:
    """Occupy a folder of reports, and mend it if the first release was stopped while writing there."""
    with occupying(path, task, inputs) as folder:
        for staging in path.glob(".reports-*.part"):
            undo(path, _released_moves(staging))
            (staging / "new" / WRITTEN).unlink(missing_ok=True)
            shutil.rmtree(staging, ignore_errors=True)
        yield folder


def publish(
    folder: OutputFolder,
    subject: Subject,
    stamps: Mapping[str, int],
    kept: Collection[str] = (),
    *,
    keep_earlier: bool = False,
) -> Path | None:
    """Put the drafts in place of all the earlier reports but `kept`. Return where any were moved.

    With `keep_earlier`, all are moved aside with their list. Otherwise only those that somebody edited are.
    """
    path, earlier = folder.path, reports_in(folder.path)
    new = {name: _Entry(digest(folder.drafts / name), stamps.get(name, 0)) for name in _files(folder.drafts)}
    old = dict(earlier.files)
    staying = {name: old.pop(name) for name in kept if name in old}
    (folder.drafts / WRITTEN).write_bytes(msgspec.json.encode(Reports(subject, staying | new)))
    leaving: dict[str, str | None] = dict.fromkeys([WRITTEN] * (path / WRITTEN).is_file() + [*old])
    edited = (name for name in old if digest(path / name) != old[name].digest)
    aside = None
    if moved := list(leaving if keep_earlier and old else edited):
        written = f"{when_written(path / WRITTEN):{DATED}}"
        aside = (
            path / EARLIER / (earlier.subject.name or written) if keep_earlier else path / EDITED / written
        )
        aside = unused(aside, is_folder=True)
        leaving |= {name: (aside / name).relative_to(path).as_posix() for name in moved}
    digests = {name: entry.digest for name, entry in new.items()}
    folder.put_in_place(digests | {WRITTEN: digest(folder.drafts / WRITTEN)}, leaving)
    return aside


def _released_moves(staging: Path) -> list[Move]:
    """Return the moves that the first release began. It kept no journal, but its new list was moved last."""
    with suppress(FileNotFoundError, msgspec.DecodeError):
        new = msgspec.json.decode((staging / "new" / WRITTEN).read_bytes(), type=dict[str, _Entry])
        return [
            Move(WRITTEN, f"{staging.name}/{WRITTEN}"),
            *(Move(name, f"{staging.name}/old/{name}") for name in _files(staging / "old")),
            *(Move(f"{staging.name}/new/{name}", name, entry.digest) for name, entry in new.items()),
        ]
    return []


def _files(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
