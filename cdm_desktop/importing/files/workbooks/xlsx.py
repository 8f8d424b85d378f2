"""What calamine does not tell of .xlsx and .xlsm sheets, by openpyxl: number formats and unsaved formulas.

openpyxl is many times slower, so it reads only the top of a large sheet that gives no cause for doubt.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any
from zipfile import ZipFile

from openpyxl.packaging.relationship import get_dependents
from openpyxl.styles.numbers import BUILTIN_FORMATS, BUILTIN_FORMATS_MAX_SIZE
from openpyxl.styles.stylesheet import Stylesheet
from openpyxl.utils import range_boundaries
from openpyxl.worksheet._reader import DIMENSION_TAG, FORMULA_TAG, ROW_TAG, VALUE_TAG, WorkSheetParser
from openpyxl.xml.constants import ARC_STYLE, ARC_WORKBOOK, ARC_WORKBOOK_RELS
from openpyxl.xml.functions import fromstring, iterparse

from cdm_desktop.domain.task import Task
from cdm_desktop.importing.files.grid import UNSAVED_FORMULA
from cdm_desktop.importing.files.limits import check_workbook_cells, is_almost_empty
from cdm_desktop.importing.files.workbooks.cell_text import significant_format
from cdm_desktop.importing.files.workbooks.survey import Survey

_TOP_CELLS = 20_000
_CHUNK_BYTES, _OVERLAP = 1 << 20, 16
# They end cells and formulas, start saved and empty values, and list merges.
_TAGS = b"c>", b"/f>", b":f>", b"</f><v>", b"</f><v><", b"mergeCell"


def surveys(name: str, archive: ZipFile, task: Task) -> Iterator[Survey]:
    book = fromstring(archive.read(ARC_WORKBOOK))
    # Programs that cannot calculate save 0 for every formula, and ask Excel to work them out on opening.
    settings = book.iterfind("{*}calcPr")
    uncalculated = any(each.get("fullCalcOnLoad") in ("1", "true") for each in settings)
    formats = _formats(archive)
    for sheet, part in _visible_sheets(book, archive):
        with archive.open(part) as file:
            cells, formulas, prefixed, saved, empty, merges = _count_tags(file, task)
            check_workbook_cells(name, cells)
            survey = Survey(name, sheet, filled=cells, may_have_merges=merges > 0)
            file.seek(0)
            doubtful = formulas + prefixed > (0 if uncalculated else saved - empty)
            _note_rows(survey, file, formats, task, uncalculated, whole=doubtful)
        yield survey


def _visible_sheets(book: Any, archive: ZipFile) -> Iterator[tuple[str, str]]:
    """Yield each one's name and part. `load_workbook` would first parse all shared text."""
    links = {link.Id: link.target.lower() for link in get_dependents(archive, ARC_WORKBOOK_RELS)}
    parts = {part.lower(): part for part in archive.namelist()}
    for element in book.iterfind("{*}sheets/{*}sheet"):
        link = next(value for key, value in element.items() if key.endswith("}id"))
        if element.get("state", "visible") == "visible" and links[link] in parts:
            yield element.get("name"), parts[links[link]]


def _count_tags(file: IO[bytes], task: Task) -> list[int]:
    """Return how often each of `_TAGS` comes, which says how much of the sheet is worth parsing."""
    counts, tail = [0] * len(_TAGS), b""
    while chunk := file.read(_CHUNK_BYTES):
        task.check()
        chunk = tail + chunk
        counts = [
            count + chunk.count(tag) - tail.count(tag) for count, tag in zip(counts, _TAGS, strict=True)
        ]
        tail = chunk[-_OVERLAP:]
    return counts


def _note_rows(
    survey: Survey, file: IO[bytes], formats: dict[int, str], task: Task, uncalculated: bool, whole: bool
) -> None:
    parser, seen = WorkSheetParser(file, defaultdict(lambda: "text"), data_only=True), 0
    last_formats: dict[int, str] = {}
    for _, element in iterparse(file):
        if element.tag == DIMENSION_TAG:
            # A far-away cell must be found before calamine makes room for all the cells up to it.
            with suppress(TypeError, ValueError):
                *_, columns, rows = range_boundaries(element.get("ref"))
                whole |= is_almost_empty(rows, columns, survey.filled)
        elif element.tag == ROW_TAG:
            task.check()
            try:
                number, cells = parser.parse_row(element)
            except TypeError, ValueError:  # openpyxl rejects some fonts, which calamine does not read.
                continue
            for cell, xml in zip(cells, element, strict=True):
                formula = xml.find(FORMULA_TAG) is not None
                if cell["value"] is None and not formula:
                    continue
                seen += 1
                survey.reach(*(place := (cell["row"] - 1, cell["column"] - 1)))
                if formula and _is_unsaved(xml, uncalculated):
                    survey.texts[place] = UNSAVED_FORMULA
                elif cell["data_type"] == "n":
                    last_formats[place[1]] = code = formats.get(cell["style_id"], "")
                    if code:
                        survey.formats[code].extend(place)
            element.clear()
            if seen > _TOP_CELLS and not whole:
                survey.formats_below = number, last_formats
                return
            if seen >= survey.filled:  # The rest is empty, though it may be formatted to the last row.
                return
        elif element.tag.endswith("}row"):  # openpyxl does not know Strict Open XML.
            return


def _is_unsaved(formula: Any, uncalculated: bool) -> bool:
    """Return whether a formula's cell has no value, which calamine reads as a blank. Empty text is one."""
    saved = formula.findtext(VALUE_TAG)
    return saved is None or (saved == "" and formula.get("t") != "str") or (saved == "0" and uncalculated)


def _formats(archive: ZipFile) -> dict[int, str]:
    """Return the significant format of each style. There are none if openpyxl rejects a font or a colour."""
    with suppress(LookupError, TypeError, ValueError):
        styles = Stylesheet.from_tree(fromstring(archive.read(ARC_STYLE)))
        codes = BUILTIN_FORMATS | dict(enumerate(styles.number_formats, BUILTIN_FORMATS_MAX_SIZE))
        return dict(
            enumerate(significant_format(codes.get(each.numFmtId, "")) for each in styles.cell_styles)
        )
    return {}
