"""What calamine does not tell of OpenDocument sheets, by odfdo: merges, formats and unsaved formulas."""

import re
from collections.abc import Iterator
from itertools import product
from typing import Any
from zipfile import ZipFile

from lxml import etree

from cdm_desktop.domain.task import Task
from cdm_desktop.importing.files.grid import UNSAVED_FORMULA
from cdm_desktop.importing.files.workbooks.cell_text import PERCENT
from cdm_desktop.importing.files.workbooks.merges import Merge
from cdm_desktop.importing.files.workbooks.survey import Survey

# odfdo holds a whole document, in some ten times its size.
_MOST_BYTES = 100_000_000
_FILLED = "[@office:value-type or text:p or @table:formula]"
_LAST_FILLED = f"*[last()]{_FILLED} | *[last()][not(self::*{_FILLED})]/preceding-sibling::*{_FILLED}[1]"
_LAST_NOTABLE = (
    "(*[@table:number-rows-spanned or @table:number-columns-spanned or @office:value != text:p"
    " or @office:value-type = 'percentage' or @table:formula and not(text:p)])[last()]"
)
_ID = re.compile(r"\w[\w/-]*\d")


def surveys(name: str, archive: ZipFile, task: Task) -> Iterator[Survey]:
    """Yield a survey of every sheet, since calamine loads the hidden ones too."""
    from odfdo import Element  # here, since it is slow to load and few files need it

    if archive.getinfo("content.xml").file_size > _MOST_BYTES:
        return
    with archive.open("content.xml") as file:
        document: Any = Element.from_tag(etree.parse(file, etree.XMLParser(resolve_entities=False)).getroot())
    for table in document.get_elements("office:body/office:spreadsheet/table:table"):
        survey, below = Survey(name, table.name, may_have_merges=False), 0
        for row in table.get_elements("descendant::table:table-row"):
            task.check()
            rows = range(below, below := below + (row.repeated or 1))
            if (last := row.get_element(_LAST_FILLED)) is not None:
                width = row.width - sum(
                    cell.repeated or 1 for cell in last.get_elements("following-sibling::*")
                )
                survey.reach(rows[-1], width - 1)
                survey.filled += len(rows) * width
                survey.check()
                _note_row(survey, row, rows)
        yield survey


def _note_row(survey: Survey, row: Any, rows: range) -> None:
    """Note the cells up to the last that may matter. In most rows that is none, or the first."""
    if (last := row.get_element(_LAST_NOTABLE)) is None:
        return
    past = 0
    for cell in [*last.get_elements("preceding-sibling::*"), last]:
        _note_cell(survey, cell, rows, range(past, past := past + (cell.repeated or 1)))


def _note_cell(survey: Survey, cell: Any, rows: range, columns: range) -> None:
    value, shown = cell.get_attribute_string("office:value") or "", cell.inner_text.strip()
    if cell.type == "percentage":
        for place in product(rows, columns):
            survey.formats[PERCENT].extend(place)
    elif not cell.type and cell.formula and not cell.children:
        survey.texts.update(dict.fromkeys(product(rows, columns), UNSAVED_FORMULA))
    elif (
        value != shown
        and value.isdecimal()
        and re.sub(r"\D", "", shown).endswith(value)
        and _ID.fullmatch(shown)
    ):
        survey.texts.update(dict.fromkeys(product(rows, columns), shown))
    if cell.is_spanned(covered=False):
        width, height = (max(each, 1) for each in cell.span_area())
        survey.merges.append(Merge(rows[0], columns[0], rows[0] + height - 1, columns[0] + width - 1))
