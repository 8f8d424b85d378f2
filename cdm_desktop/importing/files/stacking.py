"""From rows of text to a grid's cells, in steps short enough for the window to stay alive."""

import unicodedata
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

import numpy as np
import pandas as pd

from cdm_desktop.importing.files.grid import Texts
from cdm_desktop.importing.files.limits import check_shape

_BLOCK_CELLS = 50_000
# Text copied from web pages carries these, and nobody can see them.
_INVISIBLE = "\ufeff\u200b\u200e\u200f"


def _tidy(text: str) -> str:
    """Return the text trimmed and in one Unicode form, since macOS keeps accents apart from letters."""
    if text.isascii():
        return text.strip()
    return unicodedata.normalize("NFC", text).replace("\xa0", " ").strip().strip(_INVISIBLE).strip()


def stacked(
    title: str,
    rows: Iterable[list[str]],
    on_rows: Callable[[int], object],
    tidy: Callable[[str], str] = _tidy,
) -> Texts:
    """Return the cells (rows, longest row), with short rows padded. `on_rows` gets the count read so far."""
    blocks: deque[tuple[np.ndarray, np.ndarray, Texts]] = deque()
    height = width = count = 0
    for block in _blocks(rows):
        lengths = np.fromiter(map(len, block), np.int32)
        height, width, count = height + len(block), max(width, int(lengths.max())), count + int(lengths.sum())
        check_shape(title, height, width, count)
        # Equal texts are held once, and until the shape is known each cell is only a small code.
        codes, texts = pd.factorize(np.fromiter(chain.from_iterable(block), object, lengths.sum()))
        texts = np.array([tidy(text) for text in texts], object)
        blocks.append((lengths, codes.astype(np.min_scalar_type(len(texts))), texts))
        on_rows(height)

    def filled_out() -> Iterator[list[str]]:
        while blocks:
            lengths, codes, texts = blocks.popleft()
            part = np.full((len(lengths), width), "", object)
            part[np.arange(width) < lengths[:, None]] = texts[codes]
            yield part.ravel().tolist()

    # np.empty would first fill every cell with None, and hold the window meanwhile.
    return np.fromiter(chain.from_iterable(filled_out()), object, height * width).reshape(height, width)


def _blocks(rows: Iterable[list[str]]) -> Iterator[list[list[str]]]:
    block, size = [], 0
    for row in rows:
        block.append(row)
        size += len(row) + 1
        if size > _BLOCK_CELLS:
            yield block
            block, size = [], 0
    if block:
        yield block
