"""Excel and OpenDocument workbooks."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from io import BytesIO
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.task import Cancelled, Task
from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.files.limits import MOST_WORKBOOK_CELLS
from cdm_desktop.importing.files.workbooks import ods, xls, xlsb, xlsx
from cdm_desktop.importing.files.workbooks.cell_text import cell_text
from cdm_desktop.importing.files.workbooks.survey import Survey

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")

_SURVEYS = {"xl/workbook.xml": xlsx.surveys, "xl/workbook.bin": xlsb.surveys, "content.xml": ods.surveys}
# An encrypted .xlsx is a compound file, like an .xls, with a stream of this name.
_ENCRYPTED = "EncryptedPackage".encode("utf_16_le")


def is_workbook(archive: ZipFile) -> bool:
    return not _SURVEYS.keys().isdisjoint(archive.namelist())


def read_zipped_workbook(name: str, data: bytes, archive: ZipFile, task: Task) -> list[Grid]:
    with _refusing_damage(name):
        if ods.is_encrypted(archive):
            raise _protected(name)
        # First, because calamine ends the whole process when a sheet does not fit in memory.
        survey_sheets = next(survey for part, survey in _SURVEYS.items() if part in archive.namelist())
        surveys = {survey.sheet: survey for survey in survey_sheets(name, archive, task)}
        if sum(survey.rows * survey.columns for survey in surveys.values()) > MOST_WORKBOOK_CELLS:
            raise InputError(
                f"{name} is past the limit of {MOST_WORKBOOK_CELLS:,} cells in a workbook. "
                "Save it as CSV, which may be larger."
            )
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        visible = [
            surveys[sheet.name]
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        ]
        return [
            survey.grid(
                _rows(book.get_sheet_by_name(survey.sheet, load_merged_cells=False), survey),
                task.nth(done, len(visible)),
            )
            for done, survey in enumerate(visible)
        ]


def read_old_workbook(name: str, data: bytes, task: Task) -> list[Grid]:
    if _ENCRYPTED in data:
        raise _protected(name)
    with _refusing_damage(name):
        return xls.grids(name, data, task)


def _rows(sheet: CalamineSheet, survey: Survey) -> Iterator[list[str]]:
    """Yield the sheet's rows as text, from A1 to the survey's last row and column."""
    number_text = lru_cache(maxsize=1024)(cell_text)
    count = 0
    if sheet.start:
        # iter_rows gives the empty rows above the table, but not the empty columns to its left.
        margin = [""] * sheet.start[1]
        for values in sheet.iter_rows(preserve_errors=True):
            count += 1
            row = margin + [number_text(v) if type(v) is float else cell_text(v) for v in values]
            yield row + [""] * (survey.columns - len(row))
    for _ in range(count, survey.rows):
        yield [""] * survey.columns


def _protected(name: str) -> InputError:
    return InputError(f"{name} is protected by a password. Save a copy without one.")


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    """Turn whatever a parser raises into a refusal. calamine's panics are not even an Exception."""
    try:
        yield
    except InputError, Cancelled, ImportError, MemoryError, KeyboardInterrupt, SystemExit:
        raise
    except BaseException as error:
        if str(error) == xls.ENCRYPTED:
            raise _protected(name) from error
        raise InputError(
            f"{name} is damaged, cut short or not a workbook. Open it in Excel and save it again as .xlsx."
        ) from error
