"""The ways in which people tick a cell, or leave it unticked."""

import numpy as np
import pandas as pd

from cdm_desktop.domain.arrays import Floats
from cdm_desktop.importing.grid import Texts
from cdm_desktop.importing.scores import number

# "ü" and "þ" are the ticks of the Wingdings font.
_TICKED = {*"1x×✓✔☑✅☒✗✘✕✖√●•■*+yüþ是", "yes", "true", "ja", "oui", "sí", "si", "wahr", "vrai", "verdadero"}
_UNTICKED = {*"0-–—.☐□n否", "", "no", "false", "nein", "non", "falsch", "faux", "falso"}
_EMOJI_STYLE = "\ufe0f"


def ticks_in(cells: Texts) -> Floats:
    """Shaped as the cells: 1 for a tick, 0 for none, NaN for anything else."""
    codes, texts = pd.factorize(cells.ravel())
    return np.array([_tick(text) for text in texts], float)[codes].reshape(cells.shape)


def not_a_tick(text: str) -> str:
    return f'"{text[:60]}" is not 0 or 1, or a tick. Put 1 or x for yes, and 0 or nothing for no.'


def _tick(text: str) -> float:
    if (value := number(text)) in (0, 1):
        return value
    mark = text.casefold().replace(_EMOJI_STYLE, "")
    return 1 if mark in _TICKED else 0 if mark in _UNTICKED else np.nan
