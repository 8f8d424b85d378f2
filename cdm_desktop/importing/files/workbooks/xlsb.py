"""Surveys of .xlsb sheets. Record numbers and layouts are those of [MS-XLSB]."""

from collections.abc import Iterator
from struct import unpack_from
from zipfile import ZipFile

from cdm_desktop.domain.task import Task
from cdm_desktop.importing.files.workbooks.cell_text import BUILT_IN_FORMATS, significant_format
from cdm_desktop.importing.files.workbooks.merges import Merge
from cdm_desktop.importing.files.workbooks.survey import Survey
from cdm_desktop.importing.files.workbooks.xlsx import related_parts

_ROW, _FORMAT, _STYLE, _SHEET, _MERGE, _CELL_STYLES = 0, 44, 47, 156, 176, 617
_FILLED_CELLS = range(2, 12)


def surveys(name: str, archive: ZipFile, task: Task) -> Iterator[Survey]:
    parts, formats = related_parts(archive, "workbook.bin"), _formats(archive)
    for kind, body in _records(archive.read("xl/workbook.bin")):
        if kind == _SHEET and unpack_from("<I", body) == (0,):  # visible
            link, end = _string(body, 8)
            survey = Survey(name, _string(body, end)[0])
            _note_cells(survey, archive.read(parts[link]), formats, task)
            yield survey.checked()


def _note_cells(survey: Survey, data: bytes, formats: dict[int, str], task: Task) -> None:
    row = 0
    for kind, body in _records(data):
        if kind in _FILLED_CELLS:
            column, style = unpack_from("<II", body)
            survey.reach(row, column)
            if code := formats.get(style & 0xFFFFFF):
                survey.formats[code].extend((row, column))
        elif kind == _ROW:
            task.check()
            (row,) = unpack_from("<I", body)
        elif kind == _MERGE:
            top, bottom, left, right = unpack_from("<4I", body)
            survey.merges.append(Merge(top, left, bottom, right))


def _formats(archive: ZipFile) -> dict[int, str]:
    """Return the significant format of each style, by the style's number."""
    codes, styles = dict(BUILT_IN_FORMATS), []
    for kind, body in _records(
        archive.read("xl/styles.bin") if "xl/styles.bin" in archive.namelist() else b""
    ):
        if kind == _FORMAT:
            codes[unpack_from("<H", body)[0]] = significant_format(_string(body, 2)[0])
        elif kind == _STYLE:
            styles.append(codes.get(unpack_from("<H", body, 2)[0], ""))
        elif kind == _CELL_STYLES:
            styles.clear()  # Those so far were the named styles, to which no cell refers.
    return dict(enumerate(styles))


def _records(data: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at < len(data):
        kind, at = _number(data, at)
        size, at = _number(data, at)
        yield kind, data[at : at + size]
        at += size


def _number(data: bytes, at: int) -> tuple[int, int]:
    """Return the number at this offset (seven bits to a byte, lowest first) and the offset after it."""
    if data[at] < 0x80:
        return data[at], at + 1
    higher, end = _number(data, at + 1)
    return higher << 7 | data[at] & 0x7F, end


def _string(body: bytes, at: int) -> tuple[str, int]:
    end = at + 4 + 2 * unpack_from("<I", body, at)[0]
    return body[at + 4 : end].decode("utf_16_le"), end
