"""The earlier copies of a project: its dated backups, and those that were set aside next to it."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from cdm_desktop.domain.errors import InputError
from cdm_desktop.storage.drafts import DATED, dated, keep_copy, making, when_written
from cdm_desktop.storage.project_file import earlier_format

_WHEN = r"\d{4}-\d\d-\d\d \d\d\.\d\d\.\d\d"
_BACKUP = re.compile(rf"(?P<stem>.*) \((?P<when>{_WHEN})\)( \((?P<number>\d+)\))?", re.DOTALL)
_NOTES = re.compile(rf"( \((format \d+|{_WHEN})\)( \(\d+\))?)+$")
_LATEST = 3
_PERIODS: Sequence[tuple[int, Callable[[datetime], object]]] = (
    (3, datetime.date),
    (3, lambda when: when.isocalendar()[:2]),
    (5, lambda when: (when.year, (when.month - 1) // 3)),
)
"""The first backup stays of each of the last few days, weeks and quarters in which there was one."""


class Backup(NamedTuple):
    saved: datetime
    number: int
    """It orders the saves of one second."""
    path: Path


def backups(project: Path) -> list[Backup]:
    """Return the project's backups, the latest first."""
    found = (_as_backup(path) for path in _listing(_folder(project)) if path.suffix == project.suffix)
    return sorted(filter(None, found), reverse=True)


def is_backup(path: Path) -> bool:
    return _as_backup(path) is not None


def back_up(project: Path) -> None:
    """Keep a copy of a project's file that is about to be replaced, and thin out the older copies."""
    if not project.is_file():
        return
    if version := earlier_format(project):
        # An earlier release cannot open the new format, and a colleague may still be using one.
        keep_copy(project, project.with_stem(f"{project.stem} (format {version})"))
        return
    # The work in hand matters more, so a backup that cannot be made does not stop the save.
    with suppress(InputError, OSError), making(_folder(project)):
        copy = _folder(project) / dated(project, when_written(project)).name
        keep_copy(project, copy)
        found = backups(project)
        for spare in set(found) - _worth_keeping(found):
            if spare.path != copy:  # as it may be after the clock was put back
                spare.path.unlink()


def earlier_copies(project: Path) -> list[Path]:
    """Return the copies that were set aside under the project's name, and the backups of them all."""
    original = project.with_stem(_NOTES.sub("", project.stem) or project.stem)
    beside = (path for path in _listing(project.parent) if path.suffix == project.suffix)
    aside = [path for path in beside if path != original and _NOTES.sub("", path.stem) == original.stem]
    backed_up = (backup.path for each in (original, *aside) for backup in backups(each))
    return [path for path in (*aside, *backed_up) if path != project]


def _folder(project: Path) -> Path:
    return project.with_name(f"{project.stem} backups")


def _as_backup(path: Path) -> Backup | None:
    named = _BACKUP.fullmatch(path.stem)
    if named and path.parent.name.casefold() == f"{named['stem']} backups".casefold():
        with suppress(ValueError):
            return Backup(datetime.strptime(named["when"], DATED), int(named["number"] or 1), path)
    return None


def _worth_keeping(latest_first: list[Backup]) -> set[Backup]:
    kept = set(latest_first[:_LATEST])
    for most, period in _PERIODS:
        firsts = {period(backup.saved): backup for backup in latest_first}
        kept.update(list(firsts.values())[:most])
    return kept


def _listing(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []
