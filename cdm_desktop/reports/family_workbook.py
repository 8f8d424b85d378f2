"""A family's report as a workbook of one printable sheet."""

import math
import textwrap
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.drawing.image import Image
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.page import PageMargins

from cdm_desktop.reports.excel import PAPER_CODES, footer_text, is_wide, put_text
from cdm_desktop.reports.family import FamilyReport
from cdm_desktop.reports.sheet_files import private_sheet_files

_WIDTHS = (44, 24, 28)
"""The columns' widths, in characters of 11 points."""
_INK, _GREY, _ACCENT, _TINT = "FF1A1A1A", "FF555555", "FF2F4B6E", "FFE1E7EF"
_RULE = Border(bottom=Side("thin", color="FFB8BEC6"))
_WRAPPED = Alignment(vertical="center", wrap_text=True)
_LOGO_PIXELS = (160, 54)
_TALLEST_ROW = 400
"""Excel's limit is 409 points."""
_ONE_PAGE_SKILLS = 15


def write_family_workbook(report: FamilyReport, path: Path) -> None:
    book = Workbook()
    book.properties.creator = "CDM Desktop"
    sheet = _SheetWriter(book.active)
    beside_logo = 2 if report.letterhead.logo else 3
    sheet.paragraph(report.school, 14, True, _ACCENT, columns=beside_logo)
    sheet.paragraph(report.title, columns=beside_logo)
    sheet.paragraph(report.child, 16, True, columns=beside_logo)
    sheet.paragraph(report.details, colour=_GREY)
    sheet.space()
    for note in report.notes:
        sheet.paragraph(note, bold=True)
    sheet.paragraph(report.opening, 12, fill=_TINT)
    sheet.space()
    sheet.table_row(report.labels.columns, bold=True)
    for line in report.skills:
        skill = f"{line.title}\n{line.description}".strip()
        sheet.table_row((skill, f"{line.state.symbol} {line.verdict}", line.evidence), fill=line.state.colour)
    sheet.heading(report.labels.next_steps)
    for step in report.steps:
        sheet.paragraph(step.title, bold=True)
        sheet.paragraph(step.advice)
    sheet.heading(report.labels.comment)
    sheet.paragraph(report.comment)
    sheet.space(10 if report.comment else 45)
    for words in report.closing:
        sheet.paragraph(words, 9, colour=_GREY)
    _set_up(sheet.page, report)
    content = BytesIO()
    with private_sheet_files():
        book.save(content)
    path.write_bytes(content.getvalue())


class _SheetWriter:
    def __init__(self, page: Any) -> None:
        self.page, self.row = page, 1

    def space(self, points: float = 8) -> None:
        self._end_row(points)

    def heading(self, words: str) -> None:
        self.space()
        self.paragraph(words, 11, True, _ACCENT)

    def paragraph(
        self,
        words: str,
        size: int = 10,
        bold: bool = False,
        colour: str = _INK,
        fill: str = "",
        columns: int = 3,
    ) -> None:
        if not words:
            return
        self._cell(1, words, _font(size, bold, colour), fill)
        height = _height(words, sum(_WIDTHS[:columns]), size)
        rows = math.ceil(height / _TALLEST_ROW)
        self.page.merged_cells.ranges.add(CellRange(None, 1, self.row, columns, self.row + rows - 1))
        for _ in range(rows):
            self._end_row(height / rows)

    def table_row(self, texts: tuple[str, str, str], bold: bool = False, fill: str = "") -> None:
        font = _font(10, bold, _ACCENT if bold else _INK)
        for column, words in enumerate(texts, 1):
            self._cell(column, words, font, fill if column == 2 else "").border = _RULE
        heights = (_height(words, width, 10) for words, width in zip(texts, _WIDTHS, strict=True))
        self._end_row(min(max(heights), _TALLEST_ROW))

    def _cell(self, column: int, words: str, font: Font, fill: str) -> Any:
        cell = self.page.cell(self.row, column)
        put_text(cell, words)
        cell.font, cell.alignment = font, _WRAPPED
        if fill:
            cell.fill = _fill(fill)
        return cell

    def _end_row(self, points: float) -> None:
        self.page.row_dimensions[self.row].height = points
        self.row += 1


@cache
def _font(size: int, bold: bool, colour: str) -> Font:
    return Font(name="Calibri", size=size, bold=bold, color=colour)


@cache
def _fill(colour: str) -> PatternFill:
    """Return the colour paled half way to white, since whole cells of it are loud and use much ink."""
    pale = bytes((part + 255) // 2 for part in bytes.fromhex(colour[-6:]))
    return PatternFill("solid", fgColor=f"FF{pale.hex()}")


def _height(words: str, width: float, size: int) -> float:
    """Return the height in points that the words need, since Excel fits no row to a merged cell."""
    if not words.isascii():
        words = "".join("x " if is_wide(each) else each for each in words)
    letters = int(width * 10.5 / size)
    return sum(len(textwrap.wrap(line, letters)) or 1 for line in words.splitlines()) * size * 1.35 + 4


def _set_up(page: Any, report: FamilyReport) -> None:
    page.title = "Report"
    for letter, width in zip("ABC", _WIDTHS, strict=True):
        page.column_dimensions[letter].width = width
    page.sheet_view.showGridLines, page.sheet_view.rightToLeft = False, report.right_to_left
    page.sheet_properties.pageSetUpPr.fitToPage = True
    page.page_setup.paperSize = PAPER_CODES[report.letterhead.paper]
    page.page_setup.fitToHeight = int(len(report.skills) <= _ONE_PAGE_SKILLS)
    page.page_margins = PageMargins(left=0.6, right=0.6, top=0.6, bottom=0.75, footer=0.35)
    page.oddFooter.left.text = footer_text(report.child)
    if len(report.skills) > _ONE_PAGE_SKILLS:
        page.oddFooter.right.text = report.labels.page.replace("&", "&&").format(page="&P", pages="&N")
    if report.letterhead.logo:
        logo = Image(BytesIO(report.letterhead.logo))
        scale = min(_LOGO_PIXELS[0] / logo.width, _LOGO_PIXELS[1] / logo.height)
        logo.width, logo.height = logo.width * scale, logo.height * scale
        page.add_image(logo, "C1")
