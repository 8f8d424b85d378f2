"""Names as files spell them: headings, question numbers and near misses."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from cdm_desktop.domain.names import plain
from cdm_desktop.importing.vocabulary.glossary import in_english

__all__ = [
    "QUESTION_WORD",
    "form_name",
    "keyword",
    "plain",
    "question_key",
    "question_number",
    "series_numbers",
    "stems_and_numbers",
    "suggestion",
    "without_point_zero",
]

QUESTION_WORD = "(?:question|item|problem|task|exercise)"
_NUMBERED = re.compile(
    r"(?:\d+:(?=q))?(?P<word>(?:[^\W\d_]+\d+[._-]?(?=[^\W\d_]))?\D*?)[._#-]*"
    r"0*(?P<number>\d+(?:\.\d+)*(?:\.?[a-z](?=[\W_]|$|score|points|mark)|\([a-z]\))?)"
    r"[._-]?(?P<after>\D*?)[.):]?"
    r"(?:/[\d.,]+|\((?P<part>\d+)\)|[(\[][\d.,]+(?:pts?|points?|marks?)?[)\]]|[_-]?(?:score|points|marks?))?"
)
_LONGEST_NUMBERED = 60
_LONGEST_STEM = 12
_BEFORE_A_NUMBER = re.compile(
    "(q[nu]?|ques|question|item|problem|task|ex|exercise|stu|response|answer)?(no|number)?"
)


@lru_cache(maxsize=4096)
def keyword(heading: str) -> str:
    """Return a heading in English and without punctuation: "studentid" for "Student_ID" and "学号"."""
    return in_english("".join(filter(str.isalnum, plain(heading))))


def suggestion(name: str, known: Iterable[str]) -> str:
    """Return ' Did you mean "X"?', or "" when no known name is near."""
    spellings = {plain(other): other for other in known}
    near = difflib.get_close_matches(plain(name), spellings, n=1)
    return f' Did you mean "{spellings[near[0]]}"?' if near else ""


def question_number(name: str) -> str:
    """Return "3" for "Q3", "Question 03" and "Q. 3 /1.00", and "" for a name that is more than a number."""
    stem, number, _ = _parts(name)
    return "" if stem else number


def series_numbers(names: Sequence[str]) -> list[str]:
    """Return each name's question number, or "". Any stem that most of them share will do, as in "Câu 3"."""
    return [number for _, number in stems_and_numbers(names)]


def stems_and_numbers(names: Sequence[str]) -> list[tuple[str, str]]:
    """Return `series_numbers`, each after its stem. The stem of a `question_number` is ""."""
    parts = [_parts(name) for name in names]
    stems = Counter(stem for stem, number, _ in parts if number)
    half = max(sum(map(bool, names)) / 2, 1)
    # "5(2)" is worth two marks, unless there is a "5(1)" as well.
    divided = Counter((stem, number) for stem, number, part in set(parts) if part)
    return [
        (stem, f"{number}.{part}" if part and divided[stem, number] > 1 else number)
        if not stem or stems[stem] > half
        else ("", "")
        for stem, number, part in parts
    ]


@lru_cache(maxsize=4096)
def _parts(name: str) -> tuple[str, str, str]:
    """Return a name's stem, its number and any figure in brackets after that. All are "" for a wording."""
    text = re.sub(r"[^\D0-9]", lambda digit: str(int(digit[0])), plain(name))
    if len(text) > _LONGEST_NUMBERED or not (match := _NUMBERED.fullmatch(text)):
        return "", "", ""
    stem = re.sub("[._#°-]", "", match["word"] + match["after"])
    if _BEFORE_A_NUMBER.fullmatch(in_english(stem)) and (match["after"] in ("", "题") or not match["word"]):
        stem = ""
    # Vowels in Thai and Hindi are marks, which are not letters to a regular expression.
    elif len(stem) > _LONGEST_STEM or any(unicodedata.category(sign)[0] not in "LMN" for sign in stem):
        return "", "", ""
    return stem, without_point_zero(re.sub(r"[()]|\.(?=[a-z])", "", match["number"])), match["part"] or ""


def without_point_zero(text: str) -> str:
    """Return "1" for "1.0", as it is written by programs that hold whole numbers as decimals."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", text)


def question_key(name: str) -> str:
    """Return a key that is equal for "Q3" and "Question 03"."""
    return question_number(name) or plain(name)


def form_name(text: str) -> str:
    """Return "B" for "b", "Form B" and "Key version B"."""
    name = re.sub(r"^((test|key|answer|form|version|booklet)[\s_]*)+(?=\w)", "", text, flags=re.IGNORECASE)
    return without_point_zero(name).upper()
