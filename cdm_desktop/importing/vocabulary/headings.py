"""Names as files spell them: headings, question numbers and near misses."""

import difflib
import re
from collections.abc import Iterable

from cdm_desktop.domain.names import plain
from cdm_desktop.importing.vocabulary.glossary import in_english

__all__ = [
    "QUESTION_WORD",
    "form_name",
    "keyword",
    "plain",
    "question_key",
    "question_number",
    "suggestion",
    "without_point_zero",
]

QUESTION_WORD = "(?:question|item|problem|task|exercise)"
_NUMBERED = re.compile(
    r"(?:\d+:(?=q))?(?P<word>[^\W\d_]*)[._#-]*0*(?P<number>\d+(?:\.\d+)*(?:\.?[a-z]|\([a-z]\))?)(?P<after>题?)"
    r"[.):]?(?:/[\d.,]+|[(\[][\d.,]+(?:pts?|points?|marks?)?[)\]]|[_-]?(?:score|points|marks?))?"
)
_BEFORE_A_NUMBER = re.compile(
    "(q[nu]?|ques|question|item|problem|task|ex|exercise|stu|response|answer)?(no|number)?"
)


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
    match = _NUMBERED.fullmatch(plain(name))
    if not match or not _BEFORE_A_NUMBER.fullmatch(in_english(match["word"] + match["after"])):
        return ""
    return without_point_zero(re.sub(r"[()]|\.(?=[a-z])", "", match["number"]))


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
