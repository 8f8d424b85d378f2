"""Excel 97 workbooks, by xlrd, which gives their number formats where calamine does not."""

from io import StringIO
from typing import Any

import xlrd

from cdm_desktop.domain.task import Task
from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.files.workbooks.cell_text import cell_text, significant_format
from cdm_desktop.importing.files.workbooks.merges import Merge
from cdm_desktop.importing.files.workbooks.survey import Survey

ENCRYPTED = "Workbook is encrypted"
"""xlrd's message; it has no exception of its own for this."""


def grids(name: str, data: bytes, task: Task) -> list[Grid]:
    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, ragged_rows=True, on_demand=True, logfile=StringIO()
    )
    formats = [
        significant_format(book.format_map[style.format_key].format_str or "") for style in book.xf_list
    ]
    return [
        _grid(name, sheet, formats, task.nth(at, book.nsheets))
        for at, sheet in enumerate(book.sheets())
        if not sheet.visibility
    ]


def _grid(name: str, sheet: Any, formats: list[str], task: Task) -> Grid:
    survey = Survey(name, sheet.name)
    survey.merges = [Merge(top, left, below - 1, past - 1) for top, below, left, past in sheet.merged_cells]
    rows = []
    for row in range(sheet.nrows):
        task.check()
        cells = sheet.row(row)
        while cells and cells[-1].value == "":
            cells.pop()
        if cells:
            survey.reach(row, len(cells) - 1)
            survey.filled += len(cells)
        for column, cell in enumerate(cells):
            if cell.ctype == xlrd.XL_CELL_NUMBER and (code := formats[cell.xf_index]):
                survey.formats[code].extend((row, column))
        rows.append([_text(cell, sheet.book.datemode) for cell in cells])
    survey.check()
    return survey.grid(rows[: survey.rows], task)


def _text(cell: Any, datemode: int) -> str:
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[cell.value]
    if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < 2_958_466 - 1_462:  # to the year 9999
        moment = xlrd.xldate_as_datetime(cell.value, datemode)
        return cell_text(moment.time() if cell.value < 1 else moment)
    return cell_text(bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value)
