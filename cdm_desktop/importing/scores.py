"""What the text of one cell stands for: a score, an answer, or nothing."""

import re
import unicodedata
from collections.abc import Callable, Sequence

import numpy as np

NOT_GIVEN = frozenset(
    {"-", "--", "–", "—", ".", "na", "n/a", "nan", "null", "abs", "abs.", "absent", "excused"}
    | {"requires grading", "not yet graded"}
)
BLANK = frozenset({"blank", "omit", "omitted", "_"})
"""What scanners write for a question with no mark."""

_WORDS = dict.fromkeys(("true", "correct", "right", "✓", "✔"), 1.0)
_WORDS |= dict.fromkeys(("false", "incorrect", "wrong", "✗", "✘"), 0.0)
_NUMBER = re.compile(r"[-+]?(\d{1,30}[.,]?\d*|[.,]\d+)(e[-+]\d{1,2})?")
_WITH_FRACTION = re.compile(r"(\d{0,9}) ?([¼½¾])")
_LETTERS = re.compile(r"[(\[]?[a-z](\s*[,;+&\s]\s*[a-z])*[)\]]?|a?b?c?d?e?f?g?h?|[a-e]{2}", re.IGNORECASE)


def number(text: str) -> float:
    """With a decimal point or comma; NaN for anything that is no number."""
    if mixed := _WITH_FRACTION.fullmatch(text):
        return float(mixed[1] or 0) + unicodedata.numeric(mixed[2])
    text = unicodedata.normalize("NFKC", text).lower().replace("−", "-")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else _WORDS.get(text, np.nan)


def out_of(text: str) -> tuple[str, float | None]:
    """The points and the maximum of "1.00 / 2". Without its spaces it would be a fraction or a date."""
    if text.endswith("%") and number(percent := text[:-1].strip()) >= 0:
        return percent, 100
    points, _, maximum = text.partition(" / ")
    return (points.strip(), most) if (most := number(maximum.strip())) >= 0 else (text, None)


def is_score(text: str) -> bool:
    return not np.isnan(number(out_of(text)[0]))


def holds_nothing(text: str) -> bool:
    return not text or text.lower() in NOT_GIVEN or text.lower() in BLANK


def is_letters(text: str) -> bool:
    """One mark, or several: "b", "AC", "(A,C)"."""
    return bool(text and _LETTERS.fullmatch(text))


def answer_label(text: str) -> str:
    """An answer as it is kept and compared."""
    if is_letters(text):
        return "".join(sorted(filter(str.isalpha, text.upper())))
    return " ".join(text.split())


def mostly(test: Callable[[str], object], texts: Sequence[str]) -> bool:
    """Whether there are texts, and half or more pass."""
    passes = {text: bool(test(text)) for text in set(texts)}
    return bool(texts) and 2 * sum(passes[text] for text in texts) >= len(texts)
