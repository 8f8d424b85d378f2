"""The temporary files in which openpyxl assembles a workbook's sheets.

openpyxl has no setting for them, so two names in its writer are wrapped. Outside `private_sheet_files` the
wrappers change nothing, which leaves a host program's workbooks and temporary folder as they were.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Any

from openpyxl.worksheet import _writer
from openpyxl.xml.functions import xmlfile

from cdm_desktop.reports.temporary_folder import no_room, temporary_folder


@dataclass
class _Workspace:
    folder: Path
    failure: OSError | None = None

    @contextmanager
    def noting_failure(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.failure = self.failure or error


@dataclass
class _SheetFile:
    """It notes a failure itself, since lxml passes over one in a file's last block, which cuts the sheet."""

    file: IO[bytes]
    workspace: _Workspace

    def write(self, data: bytes) -> None:
        if not self.workspace.failure:
            with self.workspace.noting_failure():
                self.file.write(data)


_workspace: ContextVar[_Workspace | None] = ContextVar("workspace", default=None)


@contextmanager
def private_sheet_files() -> Iterator[None]:
    """Keep the sheets that this thread writes in a private folder, and refuse if its drive is full."""
    with temporary_folder() as folder:
        token = _workspace.set(workspace := _Workspace(folder))
        try:
            yield
        except OSError as error:
            if not (workspace.failure or str(error.filename).startswith(str(folder))):
                raise
            workspace.failure = workspace.failure or error
        finally:
            _workspace.reset(token)
        if workspace.failure:
            raise no_room(workspace.failure) from workspace.failure


def _new_file(**options: Any) -> Any:
    workspace = _workspace.get()
    return NamedTemporaryFile(dir=workspace.folder if workspace else None, **options)


def _xml_file(path: Any) -> Any:
    workspace = _workspace.get()
    return _watched_xml_file(Path(path), workspace) if workspace else xmlfile(path)


@contextmanager
def _watched_xml_file(path: Path, workspace: _Workspace) -> Iterator[Any]:
    file = path.open("wb")
    try:
        with xmlfile(_SheetFile(file, workspace)) as stream:
            yield stream
    finally:
        with workspace.noting_failure():
            file.close()


_writer.NamedTemporaryFile, _writer.xmlfile = _new_file, _xml_file
