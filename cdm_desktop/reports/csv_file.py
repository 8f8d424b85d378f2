"""Tables written as CSV that Excel and scripts both read rightly."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cdm_desktop.domain.arrays import Floats, Integers, blocks
from cdm_desktop.domain.task import Task

# A spreadsheet that splits at semicolons or tabs honours a quotation mark only at the start of one of its own
# cells. So ours protect nothing there, and a cell can begin after any such separator or line break.
_BEFORE_FORMULA = re.compile(r'(?:^|(?<=[;\t\r\n]))(?=[\s"\x00-\x1f]*[-=+@－＝＋＠])|^(?=[\t\r])')
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')
_BLOCK_CELLS = 200_000


def write_csv(
    path: Path,
    labels: Mapping[str, Sequence[str]],
    headings: Sequence[str],
    numbers: Floats | Integers,
    task: Task,
    spell: Callable[[Any], str] = "{:.7g}".format,
) -> None:
    """Write columns of text, then `numbers` (rows, headings). A block's distinct values are spelled once."""
    # Excel needs a byte-order mark to show accents; scripts are better off without one.
    accents = not all("".join(texts).isascii() for texts in (headings, *labels.values()))
    with path.open("w", encoding="utf-8-sig" if accents else "utf-8", newline="") as file:
        file.write(",".join(map(_field, [*labels, *headings])) + "\n")
        for rows in blocks(len(numbers), len(headings), _BLOCK_CELLS):
            task.report("Writing the tables", rows.start / len(numbers))
            block = numbers[rows]
            cells = np.empty((len(block), len(labels) + len(headings)), object)
            for column, texts in enumerate(labels.values()):
                codes, distinct = pd.factorize(np.array(texts[rows], object))
                cells[:, column] = np.array([_field(text) for text in distinct], object)[codes]
            codes, values = pd.factorize(block.ravel())
            # NaN has the code -1, which picks the empty text at the end.
            spelled = np.array([*map(spell, values.tolist()), ""], object)
            cells[:, len(labels) :] = spelled[codes].reshape(block.shape)
            file.write("\n".join(map(",".join, cells.tolist())) + "\n")


def write_texts(path: Path, columns: Mapping[str, Sequence[str]]) -> None:
    write_csv(path, columns, (), np.empty((max(map(len, columns.values())), 0)), Task())


def _field(text: str) -> str:
    """Return the text as one field, no part of which a spreadsheet will run, whatever its separator."""
    text = _BEFORE_FORMULA.sub("'", text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
