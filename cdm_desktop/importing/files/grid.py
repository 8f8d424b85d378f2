"""A sheet as text cells that know their addresses. Every layout is read from this."""

import re
from collections.abc import Callable, Iterable, Sequence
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
_ROWS_ABOVE_HEADER = 3
"""Topics, maxima and a key may stand above the headings, and be as full as they are."""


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
        return f"{column_letters(column)}{row + 1}"

    def place(self, row: int, column: int) -> str:
        return f"{self.title}, cell {self.address(row, column)}"

    def refusal(self, row: int, column: int, problem: str) -> InputError:
        return InputError(f"{self.place(row, column)}: {problem}")

    @cached_property
    def filled_rows(self) -> Integers:
        return np.flatnonzero([any(row) for row in self.cells])

    @cached_property
    def header_row(self) -> int:
        return self.find_header(lambda _: 0)

    def find_header(self, known: Callable[[list[str]], int]) -> int:
        """Return the row of headings. `known` counts the headings that the reader knows among a row's texts.

        It is the row with the most of those, near or above the first row that is about as full as the table.
        With none it is that full row, which a title is not.
        """
        top = self.filled_rows[:_TOP_ROWS].tolist()
        lines = [[text for text in self.cells[row].tolist() if text] for row in top]
        sizes = [1 if _is_filled_in(line) else len(line) for line in lines]
        if not sizes:
            return 0
        full = next(
            at for at, size in enumerate(sizes) if size >= max(max(sizes) * 2 / 3, min(2, max(sizes)))
        )

        def rating(at: int) -> int:
            titled = at < full and sizes[at] == 2 and lines[at][1][0].isdigit()
            if sizes[at] < (sizes[full] / 2 if at > full else 2) or titled:
                return 0
            return known([text for text in lines[at] if text[-1] != ":"])

        ratings = [rating(at) for at in range(len(top))[: full + _ROWS_ABOVE_HEADER + 1]]
        return top[ratings.index(max(ratings)) if any(ratings) else full]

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

    def column_named(self, name: str) -> int | None:
        """Return the column with this heading, or else with this letter."""
        names = [*map(plain, self.header), *(plain(column_letters(at)) for at in range(len(self.header)))]
        return names.index(plain(name)) % len(self.header) if plain(name) in names else None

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


def _is_filled_in(texts: list[str]) -> bool:
    """Return whether a row is like the head of a form: "Teacher:", "Lee", "Class:", "5A"."""
    labels = [text.endswith(":") for text in texts]
    return all(labels[::2]) and not any(labels[1::2])


def column_letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)
