"""Surveys of .xlsx and .xlsm sheets, by patterns: an XML parser would take longer than calamine's reading."""

import posixpath
import re
from collections.abc import Iterator
from typing import IO
from xml.etree import ElementTree
from zipfile import ZipFile

from openpyxl.utils.cell import column_index_from_string, get_column_letter

from cdm_desktop.domain.task import Task
from cdm_desktop.importing.files.grid import UNSAVED_FORMULA
from cdm_desktop.importing.files.workbooks.cell_text import BUILT_IN_FORMATS, significant_format
from cdm_desktop.importing.files.workbooks.merges import Merge
from cdm_desktop.importing.files.workbooks.survey import Survey

_CHUNK_BYTES = 1 << 19
_PREFIX = re.compile(r"(</?)\w+:")
_UNADDRESSED = re.compile(r'<c(?! r=")[\s/>]')
_ROW_OR_CELL = re.compile(r"<(row|c)(?=[\s/>])([^>]*)>")
_ADDRESS = re.compile(r'\sr="([A-Za-z]*)(\d+)"')
_CELL = r'<c r="([A-Z]+)(\d+)"'
_FILLED = re.compile(_CELL + r"[^>/]*>(?!</c>)")
_FORMULA = re.compile(_CELL + r"([^>/]*)>\s*<f\b[^>]*?(?:/>|>[^<]*</f>)\s*(<v\b[^>]*>[^<]*)?")
_MERGE = re.compile(r'<mergeCell ref="([A-Z]+)(\d+):([A-Z]+)(\d+)"')


def surveys(name: str, archive: ZipFile, task: Task) -> Iterator[Survey]:
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    parts, formats = related_parts(archive, "workbook.xml"), _formats(archive)
    # Programs that cannot calculate save 0 for every formula, and ask Excel to work them out on opening.
    uncalculated = any(calc.get("fullCalcOnLoad") in ("1", "true") for calc in book.iterfind("{*}calcPr"))
    for sheet in book.iterfind("{*}sheets/{*}sheet"):
        if sheet.get("state", "visible") != "visible":
            continue
        survey = Survey(name, sheet.attrib["name"])
        link = next(value for key, value in sheet.items() if key.endswith("}id"))
        with archive.open(parts[link]) as file:
            for xml in _addressed(_chunks(file)):
                task.check()
                _note_cells(survey, xml, formats)
                _note_formulas(survey, xml, uncalculated)
        yield survey.checked()


def related_parts(archive: ZipFile, book: str) -> dict[str, str]:
    """Return the archive's member for each of the workbook's links."""
    members = {member.lower(): member for member in archive.namelist()}
    links = ElementTree.fromstring(archive.read(f"xl/_rels/{book}.rels"))
    paths = {link.attrib["Id"]: posixpath.join("/xl", link.attrib["Target"]) for link in links}
    return {link: members.get(posixpath.normpath(path)[1:].lower(), "") for link, path in paths.items()}


def _formats(archive: ZipFile) -> dict[str, str]:
    """Return the significant format of each style that has one, by the style's number."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    codes = BUILT_IN_FORMATS | {
        int(code.attrib["numFmtId"]): significant_format(code.get("formatCode", ""))
        for code in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    used = (codes.get(int(style.get("numFmtId", 0))) for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(number): code for number, code in enumerate(used) if code}


def _chunks(file: IO[bytes]) -> Iterator[str]:
    """Yield the XML in whole rows, without prefixes. Only its markup matters here, and that is ASCII."""
    held: list[str] = []
    while data := file.read(_CHUNK_BYTES):
        rows, end, rest = data.decode("latin_1").replace("'", '"').rpartition("row>")
        if end:
            yield _PREFIX.sub(r"\1", "".join([*held, rows, end]))
            held.clear()
        held.append(rest)
    yield _PREFIX.sub(r"\1", "".join(held))


def _addressed(chunks: Iterator[str]) -> Iterator[str]:
    """Yield the XML with each cell's address as its first attribute. A file may put it later, or omit it."""
    row = column = 0

    def address(tag: re.Match[str]) -> str:
        nonlocal row, column
        given = _ADDRESS.search(tag[2])
        if tag[1] == "row":
            row, column = int(given[2]) if given else row + 1, 0
            return tag[0]
        column = column_index_from_string(given[1]) if given else column + 1
        return f'<c r="{get_column_letter(column)}{given[2] if given else row}"{tag[2]}>'

    for xml in chunks:
        yield _ROW_OR_CELL.sub(address, xml) if _UNADDRESSED.search(xml) else xml


def _place(letters: str, number: str) -> tuple[int, int]:
    return int(number) - 1, column_index_from_string(letters) - 1


def _note_cells(survey: Survey, xml: str, formats: dict[str, str]) -> None:
    if filled := _FILLED.findall(xml):
        columns, rows = map(set, zip(*filled, strict=True))
        survey.reach(max(map(int, rows)) - 1, max(map(column_index_from_string, columns)) - 1, len(filled))
    if formats:
        styled = rf'{_CELL}[^>]*?\ss="({"|".join(formats)})"[^>/]*>(?!</c>)'
        for letters, number, style in re.findall(styled, xml):
            survey.formats[formats[style]].extend(_place(letters, number))
    survey.merges += [Merge(*_place(*ends[:2]), *_place(*ends[2:])) for ends in _MERGE.findall(xml)]


def _note_formulas(survey: Survey, xml: str, uncalculated: bool) -> None:
    """Note each formula with no saved value, which calamine reads as a blank. Empty text is a value."""
    for letters, number, attributes, saved in _FORMULA.findall(xml) if "<f" in xml else ():
        value = saved.partition(">")[2].strip()
        if not (value or (saved and 't="str"' in attributes)) or (uncalculated and value == "0"):
            survey.texts[_place(letters, number)] = UNSAVED_FORMULA
