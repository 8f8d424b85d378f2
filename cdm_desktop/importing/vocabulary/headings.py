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
    """A heading in English and without punctuation, to look up: "Student_ID" and "学号" are "studentid"."""
    return in_english("".join(filter(str.isalnum, plain(heading))))


def suggestion(name: str, known: Iterable[str]) -> str:
    """' Did you mean "X"?', or nothing when no known name is near."""
    spellings = {plain(other): other for other in known}
    near = difflib.get_close_matches(plain(name), spellings, n=1)
    return f' Did you mean "{spellings[near[0]]}"?' if near else ""


def question_number(name: str) -> str:
    """ "3" for "Q3", "Question 03" and "Q. 3 /1.00"; empty for a name that is more than a number."""
    match = _NUMBERED.fullmatch(plain(name))
    if not match or not _BEFORE_A_NUMBER.fullmatch(in_english(match["word"] + match["after"])):
        return ""
    return without_point_zero(re.sub(r"[()]|\.(?=[a-z])", "", match["number"]))


def without_point_zero(text: str) -> str:
    """Programs that hold whole numbers as decimals write 1 as "1.0"."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", text)
