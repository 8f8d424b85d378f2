"""Sheets written as an Excel workbook."""

import math
import textwrap
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.chart import BarChart, Reference
from openpyxl.drawing.colors import ColorChoice
from openpyxl.drawing.fill import PatternFillProperties
from openpyxl.styles import Alignment, Font, NamedStyle, PatternFill
from openpyxl.styles.fonts import DEFAULT_FONT
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.page import PageMargins
from openpyxl.worksheet.pagebreak import Break

from cdm_desktop.analysis.states import ByTeacher, State
from cdm_desktop.domain.results.criteria import Criteria
from cdm_desktop.domain.task import Task
from cdm_desktop.reports.excel import PAPER_CODES, footer_text, is_wide, put_text
from cdm_desktop.reports.sheet_files import private_sheet_files
from cdm_desktop.reports.sheets import Book, Column, Kind, Sheet, Value

_SAMPLE_ROWS = 200
_LINE_POINTS = 15
_CHARACTER_CM, _TALLEST_CHART_CM = 0.185, 24
_PAGE_CHARACTERS = 200
"""More across a page would print too small to read."""
_WIDEST, _WIDEST_NAME = 70, 36
_TITLE_SCALE = 1.6
_TALLEST = 405
"""Excel allows a row 409 points."""
_MOST_BARS, _SHARE_A_PAGE = 60, 10
_REPORT_ROWS = 50


def write_book(content: Book, path: Path, task: Task | None = None) -> None:
    sheets, task = content.sheets, task or Task()
    book = Workbook(write_only=True)
    book.properties.creator = "CDM Desktop"
    for style in _styles():
        book.add_named_style(style)
    total = sum(len(sheet.rows) * len(sheet.columns) for sheet in sheets)
    done = 0

    def advance(cells: int) -> None:
        nonlocal done
        done += cells
        task.report("Writing the workbook", min(done / total, 1))

    with private_sheet_files():
        try:
            for sheet in sheets:
                page = book.create_sheet(sheet.title)
                _set_paper(page, content)
                _write_sheet(page, sheet, advance)
            book.save(path)
        except BaseException:
            # Windows cannot delete an open file, and a sheet left open complains when it is collected.
            for page in book.worksheets:
                with suppress(Exception):
                    page.close()
            raise


def _set_paper(page: Any, content: Book) -> None:
    page.page_setup.paperSize = PAPER_CODES[content.paper]
    page.page_margins = PageMargins(left=0.5, right=0.5, top=0.6, bottom=0.75, footer=0.35)
    page.oddFooter.left.text = footer_text(content.footer)
    page.oddFooter.right.text = "&A, page &P"


def _styles() -> list[NamedStyle]:
    def style(name: str, **looks: Any) -> NamedStyle:
        return NamedStyle(name, **{"font": copy(DEFAULT_FONT), **looks})

    def fill(colour: str) -> PatternFill:
        return PatternFill("solid", fgColor=colour.replace("#", "FF"))

    wrapped = Alignment(horizontal="left", vertical="top", wrap_text=True)
    centred = Alignment(horizontal="center", vertical="top", wrap_text=True)
    right = Alignment(horizontal="right", vertical="top", wrap_text=True)
    bold = Font(name=DEFAULT_FONT.name, size=11, bold=True, color="FFFFFFFF")
    return [
        style("Report title", font=Font(name=DEFAULT_FONT.name, size=16, bold=True), alignment=wrapped),
        style("Text heading", font=bold, fill=fill("#2F4B6E"), alignment=wrapped),
        style("Number heading", font=bold, fill=fill("#2F4B6E"), alignment=centred),
        style("Score heading", font=bold, fill=fill("#2F4B6E"), alignment=right),
        style(Kind.NUMBER.value, alignment=centred),
        style(Kind.TEXT.value, number_format="@", alignment=wrapped),
        style(Kind.PROSE.value, alignment=wrapped),
        style(Kind.SHARE.value, number_format="0%", alignment=centred),
        style(Kind.PROBABILITY.value, number_format="0.00", alignment=centred),
        style(Kind.ERROR.value, number_format="0.0%", alignment=centred),
        *(style(state.word, fill=fill(state.colour), alignment=Alignment(vertical="top")) for state in State),
    ]


def _write_sheet(page: Any, sheet: Sheet, advance: Callable[[int], None]) -> None:
    rows = iter(sheet.rows)
    sample = list(islice(rows, _SAMPLE_ROWS))
    header = len(sheet.sentences) + 2 if sheet.sentences else 1
    widths = [_width(column, [row[at] for row in sample]) for at, column in enumerate(sheet.columns)]
    _lay_out(page, sheet, widths, header)
    for at, sentence in enumerate(sheet.sentences):
        page.append([_cell(page, sentence, Kind.PROSE.value if at else "Report title")])
    if sheet.sentences:
        page.append([])
    page.append([_heading(page, column) for column in sheet.columns])
    makers = [_cell_maker(page, column.kind, sheet.criteria) for column in sheet.columns]
    worded = [at for at, column in enumerate(sheet.columns) if column.kind in (Kind.TEXT, Kind.PROSE)]
    for number, row in enumerate(chain(sample, rows), header + 1):
        if (height := max((_height(str(row[at]), widths[at]) for at in worded), default=0)) > _LINE_POINTS:
            page.row_dimensions[number].height = height
        page.append([make(value) for make, value in zip(makers, row, strict=True)])
        if number % _REPORT_ROWS == 0:
            advance(_REPORT_ROWS * len(makers))
    if sheet.chart:
        page.add_chart(_chart(page, sheet, header, sum(widths)), f"A{header + len(sheet.rows) + 2}")


def _cell_maker(page: Any, kind: Kind, criteria: Criteria) -> Callable[[Value], Any]:
    """Return a function that makes a column's cells. Rows are written at once, so it reuses its cells."""
    if kind is Kind.SCORE:
        return lambda value: value if value == value else None
    if kind is Kind.STATE:
        states: dict[Value, Any] = {s: _cell(page, s.caption(criteria), s.word) for s in State}
        states |= {ByTeacher(s): _cell(page, ByTeacher(s).caption(criteria), s.word) for s in State}
        return states.get
    return partial(_filled, _cell(page, 0, kind.value))


def _heading(page: Any, column: Column) -> Any:
    words = column.kind in (Kind.TEXT, Kind.PROSE, Kind.STATE)
    style = "Text heading" if words else "Score heading" if column.kind is Kind.SCORE else "Number heading"
    return _cell(page, column.heading, style)


def _cell(page: Any, value: Value, style: str) -> Any:
    cell = WriteOnlyCell(page)
    cell.style = style
    return _filled(cell, value)


def _filled(cell: Any, value: Value) -> Any:
    if value is None or value == "" or value != value:
        return None
    if isinstance(value, str):
        put_text(cell, value)
    else:
        cell.value = value
    return cell


def _width(column: Column, sample: Sequence[Value]) -> int:
    """Return a column's width in characters, with room for the filter's button. Headings and prose wrap."""
    longest_word = max(map(len, column.heading.split()), default=0)
    heading = max(longest_word, min(len(column.heading), 14), len(column.heading) // 5) + 4
    content = max((len(_spaced(value)) + 2 for value in sample if isinstance(value, str)), default=0)
    content = max(content, 28 * any(isinstance(value, ByTeacher) for value in sample))
    widest = _WIDEST if column.kind is Kind.PROSE else _WIDEST_NAME
    return min(max(heading, content, 18 if column.kind is Kind.STATE else 0), widest)


def _spaced(text: str) -> str:
    """Return the text with each wide character doubled, so that its length gives its width."""
    return text if text.isascii() else "".join(c * (1 + is_wide(c)) for c in text)


def _height(text: str, width: float) -> int:
    """Return the height in points of text that is wrapped in a cell."""
    text = _spaced(text)
    lines = 1 if len(text) <= width - 2 else len(textwrap.wrap(text, int(width) - 2))
    return min(_LINE_POINTS * max(lines, 1), _TALLEST)


def _lay_out(page: Any, sheet: Sheet, widths: Sequence[int], header: int) -> None:
    last = get_column_letter(len(widths))
    for at, width in enumerate(widths, 1):
        dimensions = page.column_dimensions[get_column_letter(at)]
        dimensions.width = width
        if sheet.columns[at - 1].kind is Kind.TEXT:
            dimensions.number_format = "@"  # so that an ID typed in later keeps its leading zeros
    tallest = max(_height(column.heading, w) for column, w in zip(sheet.columns, widths, strict=True))
    page.row_dimensions[header].height = tallest + 4
    # Excel does not fit a row's height to a merged cell.
    for row, sentence in enumerate(sheet.sentences, 1):
        scale = _TITLE_SCALE if row == 1 else 1
        page.merged_cells.add(f"A{row}:{last}{row}")
        page.row_dimensions[row].height = min(_height(sentence, sum(widths) / scale) * scale, _TALLEST) + 4
    if sheet.sentences:
        page.sheet_view.showGridLines = False
    if not sheet.chart:
        page.freeze_panes = f"{get_column_letter(sheet.frozen_columns + 1)}{header + 1}"
        page.auto_filter.ref = f"A{header}:{last}{header + len(sheet.rows)}"
        page.print_title_rows = f"{header}:{header}"
        page.print_title_cols = f"A:{get_column_letter(sheet.frozen_columns)}"
    page.page_setup.orientation = "portrait" if sheet.chart else "landscape"
    page.sheet_properties.pageSetUpPr.fitToPage = True
    repeated = sum(widths[: sheet.frozen_columns])
    across = math.ceil((sum(widths) - repeated) / max(_PAGE_CHARACTERS - repeated, _WIDEST))
    page.page_setup.fitToWidth, page.page_setup.fitToHeight = max(across, 1), 0
    # Or else the end of a page would cut the chart in two.
    if sheet.chart and len(sheet.rows) > _SHARE_A_PAGE:
        page.row_breaks.append(Break(header + len(sheet.rows)))
    elif sheet.chart:
        page.page_setup.fitToHeight = 1


def _chart(page: Any, sheet: Sheet, header: int, characters: int) -> BarChart:
    bars = min(len(sheet.rows), _MOST_BARS)
    chart = BarChart(barDir="bar", grouping="stacked", overlap=100, gapWidth=50)
    chart.title = sheet.chart if bars == len(sheet.rows) else f"{sheet.chart} (the first {bars})"
    chart.title.overlay = False
    chart.add_data(Reference(page, 2, header, 1 + len(sheet.charted), header + bars), titles_from_data=True)
    chart.set_categories(Reference(page, 1, header + 1, 1, header + bars))
    for series, state in zip(chart.series, sheet.charted, strict=True):
        looks, colour = series.graphicalProperties, state.colour.removeprefix("#")
        looks.line.solidFill = "000000"
        if state is State.NEEDS_PRACTICE:  # hatched, since in black and white it is the grey of Secure
            stripes = ColorChoice(srgbClr="000000")
            looks.pattFill = PatternFillProperties("ltUpDiag", stripes, ColorChoice(srgbClr=colour))
        else:
            looks.solidFill = colour
    chart.x_axis.tickLblSkip = 1
    chart.x_axis.scaling.orientation = "maxMin"
    chart.y_axis.scaling.min, chart.y_axis.scaling.max = 0, 1
    chart.y_axis.number_format = "0%"
    # Excel hides the axes that openpyxl leaves unmarked.
    chart.x_axis.delete = chart.y_axis.delete = False
    chart.y_axis.majorUnit = 0.25
    chart.legend.position = "b"
    chart.width, chart.height = characters * _CHARACTER_CM, min(5 + bars, _TALLEST_CHART_CM)
    return chart
