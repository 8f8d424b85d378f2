"""Names as files spell them: headings, question numbers and near misses."""

import difflib
import re
from collections.abc import Iterable

from cdm_desktop.domain.names import plain
from cdm_desktop.importing.vocabulary.glossary import in_english

__all__ = ["keyword", "plain", "question_number", "suggestion", "without_point_zero"]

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
