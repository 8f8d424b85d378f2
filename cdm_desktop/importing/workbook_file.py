"""Excel and OpenDocument workbooks."""

import re
import zlib
from io import BytesIO
from zipfile import BadZipFile, ZipFile

import openpyxl
from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError, SheetVisibleEnum

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.progress import Task
from cdm_desktop.importing.grid import UNSAVED_FORMULA, Grid, as_cells

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")

_FORMULA_WITHOUT_VALUE = re.compile(rb"</f>(?:<v ?/>|<v></v>|</c>)")


def read_workbook_file(name: str, data: bytes, task: Task) -> list[Grid]:
    grids = []
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        formulas = _formulas(data) if name.lower().endswith((".xlsx", ".xlsm")) else {}
        for done, sheet in enumerate(visible):
            task.report(f"Reading {name}", done / len(visible))
            values = book.get_sheet_by_name(sheet, load_merged_cells=False).to_python(
                skip_empty_area=False, preserve_errors=True, empty_as_none=True
            )
            rows = [list(map(_text, row)) for row in values]
            for row, column in formulas.get(sheet, ()):
                if row < len(rows) and column < len(rows[row]) and values[row][column] is None:
                    rows[row][column] = UNSAVED_FORMULA
            grids.append(Grid(name, sheet, as_cells(rows)))
    except PasswordError as error:
        raise InputError(f"{name} is protected by a password. Save a copy without one.") from error
    except (CalamineError, BadZipFile, zlib.error, OSError) as error:
        raise InputError(
            f"{name} is damaged, or is not a workbook. Open it in Excel and save it again as .xlsx."
        ) from error
    return grids


def _text(value: object) -> str:
    if isinstance(value, float):
        # Excel shows 15 digits, and ID 1042 is not "1042.0".
        return f"{value:.0f}" if value.is_integer() else f"{value:.15g}"
    if isinstance(value, CellError):
        return value.value
    return "" if value is None else str(value)


def _formulas(data: bytes) -> dict[str, list[tuple[int, int]]]:
    """Each sheet's formula cells, if any lacks a saved value: calamine reads that as a blank.

    openpyxl is many times slower, so it is only asked when the XML shows such a cell.
    """
    with ZipFile(BytesIO(data)) as archive:
        sheets = (name for name in archive.namelist() if name.startswith("xl/worksheets/"))
        if not any(_FORMULA_WITHOUT_VALUE.search(archive.read(name)) for name in sheets):
            return {}
    return {
        sheet.title: [(c.row - 1, c.column - 1) for row in sheet.rows for c in row if c.data_type == "f"]
        for sheet in openpyxl.load_workbook(BytesIO(data), read_only=True).worksheets
    }
