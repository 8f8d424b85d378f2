"""The ways in which people tick a cell, or leave it unticked."""

import numpy as np
import pandas as pd

from cdm_desktop.domain.arrays import Floats
from cdm_desktop.domain.assessments.options import NO, YES
from cdm_desktop.importing.files.grid import Texts
from cdm_desktop.importing.vocabulary.cell_values import CHECKS, CROSSES, EMOJI_STYLE, number

# "ü" and "þ" are the ticks of the Wingdings font.
_TICKED = {*"☒●•■*+üþ", *YES, *CROSSES}
_UNTICKED = {*"-–—.☐□", "", *NO}


def ticks_in(cells: Texts) -> Floats:
    """Return 1 for a tick, 0 for none and NaN for anything else, in the shape of the cells."""
    codes, texts = pd.factorize(cells.ravel())
    codes, marks = codes.reshape(cells.shape), [text.casefold().replace(EMOJI_STYLE, "") for text in texts]
    ticks = np.array([_tick(mark) for mark in marks], float)[codes]
    checked, crossed = (np.array([mark in kind for mark in marks], bool)[codes] for kind in (CHECKS, CROSSES))
    # Where every cell has a check or a cross, the cross says no.
    among = (checked | crossed).any(axis=1, keepdims=True) & (checked | crossed).any(axis=0)
    if checked.any() and not (ticks[among] == 0).any():
        ticks[crossed] = 0
    return ticks


def not_a_tick(text: str) -> str:
    return f'"{text[:60]}" is not 0 or 1, or a tick. Put 1 or x for yes, and 0 or nothing for no.'


def _tick(mark: str) -> float:
    if (value := number(mark)) in (0, 1):
        return value
    return 1 if mark in _TICKED else 0 if mark in _UNTICKED else np.nan
