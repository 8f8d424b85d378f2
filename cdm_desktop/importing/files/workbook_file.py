"""Excel and OpenDocument workbooks."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from io import BytesIO
from itertools import chain, islice, repeat
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.task import Cancelled, Task
from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.files.limits import check_workbook_cells
from cdm_desktop.importing.files.workbooks import ods, xls, xlsx
from cdm_desktop.importing.files.workbooks.cell_text import cell_text
from cdm_desktop.importing.files.workbooks.merges import Merge
from cdm_desktop.importing.files.workbooks.survey import Survey

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")

# No library reads the formats of .xlsb.
_SURVEYS: dict[str, Callable[[str, ZipFile, Task], Iterable[Survey]]] = {
    "xl/workbook.xml": xlsx.surveys,
    "xl/workbook.bin": lambda name, archive, task: (),
    "content.xml": ods.surveys,
}
_MANIFEST = "META-INF/manifest.xml"
_CELL_LIMIT = "Cell limit exceeded"
"""calamine's message; it has no exception of its own for this."""
# An encrypted .xlsx is a compound file, like an .xls, with a stream of this name.
_ENCRYPTED = "EncryptedPackage".encode("utf_16_le")


def is_workbook(archive: ZipFile) -> bool:
    return not _SURVEYS.keys().isdisjoint(archive.namelist())


def read_zipped_workbook(name: str, data: bytes, archive: ZipFile, task: Task) -> list[Grid]:
    with _refusing_damage(name):
        if _MANIFEST in archive.namelist() and b"encryption-data" in archive.read(_MANIFEST):
            raise _protected(name)
        # First, because calamine makes room for every cell up to the furthest, to 100 million of them.
        part = next(part for part in _SURVEYS if part in archive.namelist())
        surveys = {survey.sheet: survey for survey in _SURVEYS[part](name, archive, task)}
        for survey in surveys.values():
            survey.check()
        check_workbook_cells(name, sum(max(s.filled, s.rows * s.columns) for s in surveys.values()))
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        visible = [
            surveys.get(sheet.name) or Survey(name, sheet.name, may_have_merges=part != "content.xml")
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        ]
        grids: list[Grid] = []
        for survey in visible:
            sheet = book.get_sheet_by_name(survey.sheet, load_merged_cells=survey.may_have_merges)
            _complete(survey, sheet)
            check_workbook_cells(name, sum(each.rows * each.columns for each in visible))
            grids.append(survey.grid(_rows(sheet, survey), task.nth(len(grids), len(visible))))
        return grids


def read_old_workbook(name: str, data: bytes, task: Task) -> list[Grid]:
    if _ENCRYPTED in data:
        raise _protected(name)
    with _refusing_damage(name):
        return xls.grids(name, data, task)


def _complete(survey: Survey, sheet: CalamineSheet) -> None:
    if sheet.end:
        survey.reach(*sheet.end)
    if not survey.filled:
        survey.filled = sum(len(row) - row.count("") for row in sheet.iter_rows())
    if survey.may_have_merges:
        survey.merges = [Merge(*first, *last) for first, last in sheet.merged_cell_ranges]
    survey.check()


def _rows(sheet: CalamineSheet, survey: Survey) -> Iterator[list[str]]:
    """Yield the sheet's rows as text, from A1 to the survey's last row and column."""
    number_text = lru_cache(maxsize=1024)(cell_text)
    # iter_rows gives the empty rows above the table, but not the empty columns to its left.
    margin = [""] * (sheet.start[1] if sheet.start else 0)
    rows: Iterable[Iterable[object]] = sheet.iter_rows(preserve_errors=True) if sheet.start else ()
    for values in islice(chain(rows, repeat(())), survey.rows):
        row = margin + [number_text(v) if type(v) is float else cell_text(v) for v in values]
        yield row + [""] * (survey.columns - len(row))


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
        if _CELL_LIMIT in str(error):
            raise InputError(
                f"{name} has a cell far from its table. Delete it (Ctrl+End goes there), or copy the table "
                "alone into a new file."
            ) from error
        raise InputError(
            f"{name} is damaged, cut short or not a workbook. Open it in Excel and save it again as .xlsx."
        ) from error
