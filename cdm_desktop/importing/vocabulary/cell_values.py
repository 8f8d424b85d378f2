"""What the text of one cell stands for: a score, an answer, or nothing."""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence

import numpy as np

from cdm_desktop.domain.assessments.options import FALSE, NO, TRUE, YES

DASHES = frozenset({"-", "--", "–", "—"})
NOT_GIVEN = frozenset(
    {*DASHES, ".", "na", "n/a", "nan", "null", "abs", "abs.", "absent", "excused"}
    | {"requires grading", "not yet graded", "ausente", "absente", "abwesend", "fehlt", "缺考"}
)
BLANK = frozenset({"blank", "omit", "omitted", "_"})
"""What scanners write for a question with no mark."""

CHECKS, CROSSES = frozenset("✓✔✅☑√"), frozenset("x×✕✖")
_WORDS = dict.fromkeys(TRUE | CHECKS, 1.0) | dict.fromkeys((*FALSE, *"✗✘❌"), 0.0)
_INITIALS = {"true": "t", "false": "f", "yes": "y", "no": "n"}
EMOJI_STYLE = "\ufe0f"
_NUMBER = re.compile(r"[-+]?(\d{1,30}[.,]?\d*|[.,]\d+)(e[-+]\d{1,2})?")
_WITH_FRACTION = re.compile(r"(\d{0,9}) ?([¼½¾])")
_LETTERS = re.compile(r"[(\[]?[a-z](\s*[,;+&\s]\s*[a-z])*[)\].]?|a?b?c?d?e?f?g?h?|[a-e]{2}", re.IGNORECASE)


def number(text: str) -> float:
    """Return the value of a number (with a point or comma) or of a word for right or wrong, or else NaN."""
    if mixed := _WITH_FRACTION.fullmatch(text):
        return float(mixed[1] or 0) + unicodedata.numeric(mixed[2])
    text = unicodedata.normalize("NFKC", text).lower().replace("−", "-").rstrip(EMOJI_STYLE)
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else _WORDS.get(text, np.nan)


def mark(text: str) -> float:
    """Return `number`, but 1 for yes and 0 for no or a cross. It is only for a table that `is_marked`."""
    word = text.casefold().rstrip(EMOJI_STYLE)
    return 1.0 if word in YES else 0.0 if word in NO or word in CROSSES else number(text)


def is_marked(texts: Collection[str]) -> bool:
    """Return whether these distinct cells say right and wrong by ticks and crosses, or by yes and no."""
    marks = [mark(text) for text in texts if not any(map(str.isdigit, text)) and not holds_nothing(text)]
    figures = any(is_score(text) for text in texts if any(map(str.isdigit, text)))
    return not figures and 1 in marks and 2 * int(np.isnan(marks).sum()) < len(marks)


def out_of(text: str) -> tuple[str, float | None]:
    """Return the points and the maximum of "1.00 / 2". Without its spaces it is a fraction or a date."""
    if text.endswith("%") and number(percent := text[:-1].strip()) >= 0:
        return percent, 100
    points, _, maximum = text.partition(" / ")
    return (points.strip(), most) if (most := number(maximum.strip())) >= 0 else (text, None)


def is_score(text: str) -> bool:
    return not np.isnan(number(out_of(text)[0]))


def holds_nothing(text: str) -> bool:
    return not text or text.lower() in NOT_GIVEN or text.lower() in BLANK


def is_letters(text: str) -> bool:
    """Return whether the text is one option's letter or several: "b", "AC", "(A,C)"."""
    return bool(text and _LETTERS.fullmatch(unicodedata.normalize("NFKC", text)))


def answer_label(text: str) -> str:
    """Return an answer as it is kept: letters as sorted capitals, and words with single spaces."""
    if is_letters(text):
        return "".join(sorted(filter(str.isalpha, unicodedata.normalize("NFKC", text).upper())))
    return " ".join(text.split())


def compared(label: str) -> str:
    """Return a key that is equal for "0.50" and ".5", for "True" and "T", and whatever the case."""
    if re.fullmatch(r"-?\d{0,9}\.\d{1,6}", label):
        return f"{float(label):.15g}"
    return _INITIALS.get(label.casefold(), label.casefold())


def is_yes_or_no(text: str) -> bool:
    """Return whether the text is yes, no, true or false, which may be either an answer or its score."""
    return compared(text) in _INITIALS.values()


def mostly(test: Callable[[str], object], texts: Sequence[str]) -> bool:
    """Return whether there are texts, and half or more of them pass the test."""
    passes = {text: bool(test(text)) for text in set(texts)}
    return bool(texts) and 2 * sum(passes[text] for text in texts) >= len(texts)
