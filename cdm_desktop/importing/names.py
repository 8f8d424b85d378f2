"""Names as files spell them: headings, question numbers and near misses."""

import difflib
import re
from collections.abc import Iterable

from cdm_desktop.domain.names import plain

__all__ = ["keyword", "plain", "question_number", "suggestion", "without_point_zero"]

_NUMBERED = re.compile(
    r"(?:\d+:(?=q))?(?:q|qn|qu|question|item|problem|task|no|stu|response|pregunta|frage)?[._#-]*"
    r"0*(\d+(?:\.\d+)*(?:[a-z]|\([a-z]\))?)[.):]?(?:/[\d.,]+|\([\d.,]+(?:pts?|points?|marks?)?\))?"
)


def keyword(heading: str) -> str:
    """A heading without its punctuation too, to look up among known ones: "Student_ID" is "studentid"."""
    return "".join(filter(str.isalnum, plain(heading)))


def suggestion(name: str, known: Iterable[str]) -> str:
    """' Did you mean "X"?', or nothing when no known name is near."""
    spellings = {plain(other): other for other in known}
    near = difflib.get_close_matches(plain(name), spellings, n=1)
    return f' Did you mean "{spellings[near[0]]}"?' if near else ""


def question_number(name: str) -> str:
    """ "3" for "Q3", "Question 03" and "Q. 3 /1.00"; empty for a name that is more than a number."""
    match = _NUMBERED.fullmatch(plain(name))
    return without_point_zero(re.sub("[()]", "", match[1])) if match else ""


def without_point_zero(text: str) -> str:
    """Programs that hold whole numbers as decimals write 1 as "1.0"."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", text)
