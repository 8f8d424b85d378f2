"""What the text of one cell stands for: a score, an answer, or nothing."""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache

import numpy as np

from cdm_desktop.domain.assessments.options import FALSE, NO, TRUE, YES

DASHES = frozenset({"-", "--", "–", "—"})
NOT_GIVEN = frozenset(
    {*DASHES, ".", "na", "n/a", "nan", "null", "abs", "abs.", "absent", "excused"}
    | {
        "requires grading",
        "not yet graded",
        "needs grading",
        "ausente",
        "absente",
        "abwesend",
        "fehlt",
        "缺考",
    }
)
BLANK = frozenset({"blank", "omit", "omitted", "_", "<unanswered>"})
"""What scanners write for a question with no mark."""

CHECKS, CROSSES = frozenset("✓✔✅☑√"), frozenset("x×✕✖")
_WORDS = dict.fromkeys(TRUE | CHECKS, 1.0) | dict.fromkeys((*FALSE, *"✗✘❌"), 0.0)
_MARKS = (
    _WORDS
    | dict.fromkeys((*YES, *"○◯〇⭕o+v", "sim", "да"), 1.0)
    | dict.fromkeys((*NO, *CROSSES, "não", "нет"), 0.0)
)
_TICKS = {"checked": 1.0, "selected": 1.0, "x": 1.0, "unchecked": 0.0, "unselected": 0.0, "": 0.0}
_FRACTION = re.compile(r"(\d{1,3}(?:[.,]\d+)?)/([1-9]\d{0,2}(?:[.,]\d+)?)")
_INITIALS = {"true": "t", "false": "f", "yes": "y", "no": "n"}
EMOJI_STYLE = "\ufe0f"
_NUMBER = re.compile(r"[-+]?(\d{1,30}[.,]?\d*|[.,]\d+)(e[-+]\d{1,2})?")
_WITH_FRACTION = re.compile(r"(\d{0,9}) ?([¼½¾])")
_LETTERS = re.compile(r"[(\[]?[a-z](\s*[,;+&|\s]\s*[a-z])*[)\].]?|a?b?c?d?e?f?g?h?|[a-e]{2}", re.IGNORECASE)


@lru_cache(maxsize=4096)
def number(text: str) -> float:
    """Return the value of a number (with a point or comma) or of a word for right or wrong, or else NaN."""
    if mixed := _WITH_FRACTION.fullmatch(text):
        return float(mixed[1] or 0) + unicodedata.numeric(mixed[2])
    text = unicodedata.normalize("NFKC", text).lower().replace("−", "-").rstrip(EMOJI_STYLE)
    text = text.removeprefix("'")  # exporters guard "-0.33" so that it cannot pass for a formula
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else _WORDS.get(text, np.nan)


def marks_in(texts: Collection[str]) -> dict[str, float]:
    """Return 1 or 0 for each of these distinct cells, if they are ticks and crosses, or yes and no."""
    words = {text: text.casefold().rstrip(EMOJI_STYLE) for text in texts if not holds_nothing(text)}
    if any(is_score(text) for text in words if any(map(str.isdigit, text))):
        return {}
    if {*words.values()} == {"x"}:
        return dict.fromkeys(words, 1.0)  # with nothing to contrast with, it ticks what was earned
    marks = {text: _MARKS[word] for text, word in words.items() if word in _MARKS}
    return marks if 1 in marks.values() and 2 * len(marks) > len(words) else {}


def ticked(text: str) -> bool | None:
    """Return whether a cell says that an option was chosen, or None if it says neither."""
    word = text.casefold()
    value = _TICKS.get(word, _MARKS.get(word, number(text)))
    return bool(value) if value in (0, 1) else None


def are_fractions(texts: Collection[str]) -> bool:
    """Return whether these distinct cells are scores such as "2/3", all out of one maximum."""
    figures = [text for text in texts if text[:1].isdigit() and text != "0"]
    parts = [match for text in figures if (match := _FRACTION.fullmatch(text))]
    whole = len(parts) == len(figures) and len({match[2] for match in parts}) == 1
    return whole and all(number(match[1]) <= number(match[2]) for match in parts)


def out_of(text: str) -> tuple[str, float | None]:
    """Return the points and the maximum of "1.00 / 2". Without its spaces it is a fraction or a date."""
    if text.endswith("%") and number(percent := text[:-1].strip()) >= 0:
        return percent, 100
    points, _, maximum = text.partition(" / ")
    return (points.strip(), most) if (most := number(maximum.strip())) >= 0 else (text, None)


@lru_cache(maxsize=4096)
def is_score(text: str) -> bool:
    return not np.isnan(number(out_of(text)[0]))


def holds_nothing(text: str) -> bool:
    return not text or text.lower() in NOT_GIVEN or text.lower() in BLANK


@lru_cache(maxsize=4096)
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
