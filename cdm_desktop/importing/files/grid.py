"""A sheet as text cells that know their addresses. Every layout is read from this."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.errors import InputError
from cdm_desktop.importing.vocabulary.headings import plain

Texts = NDArray[np.object_]

UNSAVED_FORMULA = "#FORMULA WITH NO SAVED VALUE"

# Excel's errors, also as German, French and Spanish Excel write them to CSV, and LibreOffice's.
_ERROR = re.compile(r"#(N/[AD]|NV|ERROR!?|GETTING_DATA|[¡¿]?[A-ZÉ/0]{3,}[!?])|Err:\d{3}", re.IGNORECASE)
_TOP_ROWS = 50


@dataclass(frozen=True, eq=False)
class Grid:
    file: str
    sheet: str
    """The sheet's name, which is empty for a text file."""
    cells: Texts
    """The texts (rows, columns) from cell A1 on, without spaces at either end."""
    fixed_width: bool = field(default=False, kw_only=True)
    """True if its one column holds the lines of a fixed-width file, with all their spaces."""
    encoding: str = field(default="", kw_only=True)
    """The code page that it was decoded by. It is empty for Unicode and for a workbook."""

    @property
    def title(self) -> str:
        return sheet_title(self.file, self.sheet)

    def in_file(self, row: int, column: int) -> tuple[int, int]:
        """Return a cell's row and column in the file, which differ if the grid has been rearranged."""
        return row, column

    def corrected(self, typed: Sequence[tuple[int, int, str]]) -> Grid:
        """Return a copy with each (row, column, text) typed in."""
        if not typed:
            return self
        cells = self.cells.copy()
        for row, column, text in typed:
            if row < cells.shape[0] and column < cells.shape[1]:
                cells[row, column] = text.strip()
        return replace(self, cells=cells)

    def address(self, row: int, column: int) -> str:
        """Return the cell's address in the file, such as "C7"."""
        row, column = self.in_file(row, column)
        return f"{_letters(column)}{row + 1}"

    def place(self, row: int, column: int) -> str:
        return f"{self.title}, cell {self.address(row, column)}"

    def refusal(self, row: int, column: int, problem: str) -> InputError:
        return InputError(f"{self.place(row, column)}: {problem}")

    @cached_property
    def filled_rows(self) -> Integers:
        return np.flatnonzero([any(row) for row in self.cells])

    @cached_property
    def header_row(self) -> int:
        """Return the first row that is about as full as the table, which a title above it is not."""
        top = self.filled_rows[:_TOP_ROWS]
        filled = (self.cells[top] != "").sum(axis=1)
        filled[[_is_filled_in(row) for row in self.cells[top]]] = 1
        return (
            int(top[np.argmax(filled >= max(filled.max() * 2 / 3, min(2, filled.max())))]) if len(top) else 0
        )

    @property
    def header(self) -> list[str]:
        return self.cells[self.header_row].tolist()

    @property
    def body_rows(self) -> Integers:
        return self.filled_rows[self.filled_rows > self.header_row]

    @cached_property
    def filled_columns(self) -> list[int]:
        """Return the columns that hold anything in the header or below it."""
        return [at for at, column in enumerate(self.cells[self.header_row :].T) if any(column)]

    def names(self, places: Iterable[tuple[int, int]], noun: str) -> tuple[str, ...]:
        """Return the names in these (row, column) places. A missing or repeated one is refused."""
        names: dict[str, str] = {}
        for row, column in places:
            name = self.cells[row, column]
            if not name:
                raise self.refusal(row, column, f"this {noun} has no name. Type one in.")
            if plain(name) in names:
                raise self.refusal(row, column, f'the {noun} "{name}" comes twice. Rename or remove one.')
            names[plain(name)] = name
        return tuple(names.values())


def sheet_title(file: str, sheet: str) -> str:
    return f'{file}, sheet "{sheet}"' if sheet else file


def error_problem(text: str) -> str:
    """Return what to tell the user if a cell holds an error or an unsaved formula, or else ""."""
    if text == UNSAVED_FORMULA:
        return "this formula has no saved value. Open the file in Excel and save it, or type the value in."
    if _ERROR.fullmatch(text):
        return f"this cell holds the error {text}. Put its formula right, or type the value in."
    return ""


def _is_filled_in(row: Texts) -> bool:
    """Return whether a row is like the head of a form: "Teacher:", "Lee", "Class:", "5A"."""
    labels = [text.endswith(":") for text in row if text]
    return all(labels[::2]) and not any(labels[1::2])


def _letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)
