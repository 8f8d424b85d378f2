"""From the text of cells to shares of a question's points."""

import re
import unicodedata

import numpy as np
import pandas as pd

from cdm_desktop.domain.arrays import Floats, Integers
from cdm_desktop.domain.responses import Question
from cdm_desktop.importing.grid import Grid

NOT_GIVEN = frozenset({"", "-", "–", "—", ".", "na", "n/a", "nan", "null", "abs", "absent"})
_TRUTH = {"true": 1.0, "false": 0.0}
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]\d{1,2})?")


def number(text: str) -> float:
    """With a decimal point or comma; NaN for anything that is no number."""
    text = unicodedata.normalize("NFKC", text).lower()
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else _TRUTH.get(text, np.nan)


def read_scores(grid: Grid, rows: Integers, column: int, question: Question) -> tuple[Floats, set[str]]:
    """(rows,): the shares, NaN where not given; and the codes that were taken for "not given"."""
    codes, texts = pd.factorize(grid.cells[rows, column])
    points = np.array([number(text) for text in texts])
    for code, (text, value) in enumerate(zip(texts, points, strict=True)):
        if not 0 <= value <= question.points and text.lower() not in NOT_GIVEN:
            raise grid.refusal(rows[np.argmax(codes == code)], column, _problem(text, value, question))
    shares = (np.abs(points) / question.points).astype(np.float32)  # abs, since "-0" is 0
    return shares[codes], set(texts[np.isnan(points)]) - {""}


def _problem(text: str, value: float, question: Question) -> str:
    remedy = f"Type a score from 0 to {question.points:g}, or leave the cell empty if there is none."
    if value > question.points:
        return (
            f'{text} is above the maximum for "{question.name}". {remedy} '
            'If the question is worth more, give every maximum in a row named "Max marks".'
        )
    return f'"{text[:60]}" is not a score for "{question.name}". {remedy}'
