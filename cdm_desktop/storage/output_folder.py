"""Changing many files of a folder at once: all of them, or none.

New files are drafted in a hidden folder, and a journal lists the moves before the first is made. While the
journal is there the moves can be undone, by the run that failed or by the next one after a kill.
"""

import os
import secrets
import shutil
import time
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.task import Task
from cdm_desktop.storage.claims import Claim, Claimed
from cdm_desktop.storage.drafts import digest, flush, flush_names, making, patiently
from cdm_desktop.storage.refusals import not_ours, require_no_input, unwritable

PATIENCE_SECONDS = 10
"""A run waits this long for another to finish with the folder."""
_JOURNAL = "journal.json"
_OWNER_FILES = ("~${}", ".~lock.{}#")


class Move(NamedTuple):
    """A renaming within the folder, to a name that is free."""

    source: str
    target: str
    digest: str = ""
    """That of a new file. Undoing the move leaves a file alone that somebody has changed since."""


@dataclass(frozen=True)
class OutputFolder:
    """A folder that this run has to itself. Files go by their paths inside it, with forward slashes."""

    path: Path
    inputs: Collection[Path]
    _staging: str

    @property
    def drafts(self) -> Path:
        return self.path / self._staging / "new"

    def require_room(self, new: Iterable[str], leaving: Collection[str]) -> None:
        """Refuse unless the files that are `leaving` may go, and no others have the `new` names."""
        taken = [name for name in new if name not in leaving and os.path.lexists(self.path / name)]
        require_no_input([self.path / name for name in (*taken, *leaving)], self.inputs)
        for path in (self.path / name for name in leaving):
            # Windows refuses to move a file that Excel holds. Elsewhere only the owner file beside it tells.
            for owner in (path.with_name(form.format(path.name)) for form in _OWNER_FILES):
                if os.path.lexists(owner):
                    raise InputError(
                        f"{path} is open in another program. Close it, or choose another folder. "
                        f"If nobody has it open, delete the hidden file {owner.name} beside it."
                    )
        spellings = {_folded(name): self.path / name for name in leaving}
        for name in taken:
            path, old = self.path / name, spellings.get(_folded(name))
            if not (old and os.path.samestat(old.lstat(), path.lstat())):
                raise not_ours(path)

    def put_in_place(self, new: Mapping[str, str], leaving: Mapping[str, str | None]) -> None:
        """Move the old files out and then the drafts in, each in the order given, so that the two never mix.

        `new` gives each draft's digest. `leaving` gives each old file's new name, or None to delete it.
        """
        self.require_room(new, leaving)
        moves = [Move(name, kept or f"{self._staging}/old/{name}") for name, kept in leaving.items()]
        moves += [Move(f"{self._staging}/new/{name}", name, own) for name, own in new.items()]
        journal = self.path / self._staging / _JOURNAL
        journal.write_bytes(msgspec.json.encode(moves))
        flush(journal)
        for source, target, is_new in moves:
            if os.path.lexists(self.path / target):
                raise not_ours(self.path / target)
            try:
                _rename(self.path / source, self.path / target)
            except OSError as error:
                raise unwritable(self.path / (target if is_new else source), error) from error
        _remove_empty_folders(self.path, leaving)
        flush_names(self.path)
        journal.unlink()


@contextmanager
def occupying(path: Path, task: Task, inputs: Collection[Path] = ()) -> Iterator[OutputFolder]:
    """Keep other runs out of the folder, and first undo what a stopped one left half done."""
    with making(path), _claim(path, task):
        for staging in path.glob(".writing-*.part"):
            _clear(staging)
        folder = OutputFolder(path, inputs, name := f".writing-{secrets.token_hex(4)}.part")
        try:
            folder.drafts.mkdir(parents=True)
            yield folder
        finally:
            _clear(path / name)


def undo(folder: Path, moves: Sequence[Move]) -> None:
    """Take back those of the moves that were made. It can be stopped and run again."""
    for move in reversed(moves):
        source, target = folder / move.source, folder / move.target
        made = os.path.lexists(target) and not os.path.lexists(source)
        if not (made and is_inside(folder, source) and is_inside(folder, target)):
            continue
        if not move.digest or (target.is_file() and digest(target) == move.digest):
            _rename(target, source)
    _remove_empty_folders(folder, (move.target for move in moves))


def is_inside(folder: Path, path: Path) -> bool:
    """Say whether a name that a list gives stays in the folder, as that of a damaged list may not."""
    return path.parent.resolve().is_relative_to(folder.resolve())


def _folded(name: str) -> str:
    """Return one form for the spellings that Windows or macOS takes for the same file."""
    return unicodedata.normalize("NFD", name.upper().casefold())


def _claim(folder: Path, task: Task) -> Claim:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        with suppress(Claimed):
            return Claim(folder / "writing")
        if time.monotonic() >= deadline:
            raise InputError(f"Another run is writing in {folder}. Let it finish, or choose another folder.")
        task.report("Waiting for another run", 0)
        time.sleep(0.05)


def _clear(staging: Path) -> None:
    try:
        moves = msgspec.json.decode((staging / _JOURNAL).read_bytes(), type=list[Move])
    except FileNotFoundError, NotADirectoryError, msgspec.DecodeError:
        pass  # No move is made until the journal is whole.
    else:
        undo(staging.parent, moves)
        (staging / _JOURNAL).unlink()
    shutil.rmtree(staging, ignore_errors=True)


def _rename(source: Path, target: Path) -> None:
    if not target.parent.is_dir():
        target.parent.mkdir(parents=True)
    patiently(source.rename, target)


def _remove_empty_folders(folder: Path, names: Iterable[str]) -> None:
    for parent in sorted({up for name in names for up in Path(name).parents[:-1]}, reverse=True):
        if is_inside(folder, folder / parent):
            with suppress(OSError):
                (folder / parent).rmdir()
