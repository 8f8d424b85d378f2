"""Surveys of OpenDocument sheets, hidden ones included: calamine loads them all."""

import re
from collections.abc import Iterator
from itertools import product
from typing import Any
from zipfile import ZipFile

from lxml import etree

from cdm_desktop.domain.task import Task
from cdm_desktop.importing.files.grid import UNSAVED_FORMULA
from cdm_desktop.importing.files.limits import MOST_WORKBOOK_CELLS, check_count
from cdm_desktop.importing.files.workbooks.cell_text import PERCENT
from cdm_desktop.importing.files.workbooks.merges import Merge
from cdm_desktop.importing.files.workbooks.survey import Survey

_TABLE, _OFFICE = (f"{{urn:oasis:names:tc:opendocument:xmlns:{space}:1.0}}" for space in ("table", "office"))
_MANIFEST = "META-INF/manifest.xml"
_ID = re.compile(r"\w[\w/-]*\d")


def is_encrypted(archive: ZipFile) -> bool:
    return _MANIFEST in archive.namelist() and b"encryption-data" in archive.read(_MANIFEST)


def surveys(name: str, archive: ZipFile, task: Task) -> Iterator[Survey]:
    survey, row = Survey(name, ""), 0
    with archive.open("content.xml") as file:
        tags = (f"{_TABLE}table", f"{_TABLE}table-row")
        for _, element in etree.iterparse(file, tag=tags, resolve_entities=False):
            task.check()
            if element.tag == tags[0]:
                survey.sheet = element.get(f"{_TABLE}name")
                yield survey.checked()
                survey, row = Survey(name, ""), 0
            else:
                rows = range(row, row := row + _count(element, "rows-repeated"))
                _note_row(survey, element, rows)
            element.clear()


def _count(element: Any, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))


def _note_row(survey: Survey, cells: Any, rows: range) -> None:
    column = 0
    for cell in cells:
        columns = range(column, column := column + _count(cell, "columns-repeated"))
        kind = cell.get(f"{_OFFICE}value-type")
        if not (kind or len(cell) or cell.get(f"{_TABLE}formula")):
            continue
        survey.reach(rows[-1], columns[-1], len(rows) * len(columns))
        check_count(survey.file, survey.filled, MOST_WORKBOOK_CELLS, "cells in a workbook")
        if kind == "percentage":
            for place in product(rows, columns):
                survey.formats[PERCENT].extend(place)
        elif text := _id_shown(cell) if kind or len(cell) else UNSAVED_FORMULA:
            survey.texts.update(dict.fromkeys(product(rows, columns), text))
        if cell.get(f"{_TABLE}number-rows-spanned") or cell.get(f"{_TABLE}number-columns-spanned"):
            bottom, right = (
                rows[0] + _count(cell, "rows-spanned"),
                columns[0] + _count(cell, "columns-spanned"),
            )
            survey.merges.append(Merge(rows[0], columns[0], bottom - 1, right - 1))


def _id_shown(cell: Any) -> str:
    """Return the text of a whole number that is shown with zeros or letters before it, or else ""."""
    value, shown = cell.get(f"{_OFFICE}value", ""), (cell[-1].text if len(cell) else None) or ""
    padded = shown != value and value.isdecimal() and re.sub(r"\D", "", shown).endswith(value)
    return shown if padded and _ID.fullmatch(shown) else ""
