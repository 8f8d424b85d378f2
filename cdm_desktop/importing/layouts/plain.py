"""A row per student, and a column of scores or of letters per question."""

import re

from cdm_desktop.importing.files.grid import Grid, error_problem
from cdm_desktop.importing.layouts.layout import Layout, sample
from cdm_desktop.importing.mapping.known_headings import role_of
from cdm_desktop.importing.mapping.roles import IDENTIFYING, ColumnRole, Role
from cdm_desktop.importing.vocabulary.cell_values import (
    holds_nothing,
    is_letters,
    is_marked,
    is_score,
    mark,
    mostly,
    number,
)
from cdm_desktop.importing.vocabulary.headings import QUESTION_WORD, keyword, question_number

_WITH_MAXIMUM = re.compile(
    r"(.*?[^\W\d].*?)\s*(?:[(\[]?/\s*|[(\[](?:max\.?|out of)\s*|[(\[](?=[\d.,]+\s*(?:marks?|points?|pts?)))"
    r"(\d+(?:[.,]\d+)?)\s*(?:marks?|points?|pts?)?[)\]]?",
    re.IGNORECASE,
)
_BRACKETED = re.compile(r"(.+?) ?[(\[（]([1-9]\d?)分?[)\]）]")
_TOPICS = ("time", "number", "mean", "average", "percent", "percentage")


def question_column(heading: str, role: Role = Role.SCORE) -> ColumnRole:
    """Return a question's column, with the maximum that its heading may give: "Q3 (2 marks)", "Q3 /2"."""
    match = _WITH_MAXIMUM.fullmatch(heading) if len(heading) < 200 else None
    if match and number(match[2]) > 0 and not re.search(r"[\s(]\d+/\d+\)?$", heading):
        return ColumnRole(role, match[1], number(match[2]))
    return ColumnRole(role, heading)


def _columns(grid: Grid) -> list[ColumnRole]:
    header = grid.header
    columns = [ColumnRole(role_of(heading)) for heading in header]
    open_to_doubt = [at for at, column in enumerate(columns) if column.role is Role.SCORE]
    if not mostly(re.compile(r"\d").search, [header[at] for at in open_to_doubt]):
        open_to_doubt = sorted(open_to_doubt + _named_for_topics(grid))
    texts = {at: [text for text in sample(grid, at) if not holds_nothing(text)] for at in open_to_doubt}
    filled = [at for at in open_to_doubt if header[at] or texts[at]]
    numbered = {at for at in filled if re.search(r"\d", header[at])}
    lettered = {at for at in filled if mostly(is_letters, texts[at])}
    scored = {at for at in filled if mostly(_is_meant_for_a_score, texts[at])}
    marks = {at for at in numbered or filled if mostly(lambda text: mark(text) >= 0, texts[at])}
    if is_marked({text for at in numbered or marks for text in texts[at]}) and 2 * len(marks) >= len(filled):
        scored |= marks
    identified = any(column.role in IDENTIFYING for column in columns)
    # What stands between the names and a run of numbered questions describes the student: "Period", "SEN".
    run = [at for at in filled if question_number(header[at])]
    start = run[0] if len(run) >= max(2, len(filled) / 2) else 0
    for at in open_to_doubt:
        # Among numbered questions, a column with no number has to look like one of them.
        stands_out = at not in numbered and len(numbered) > len(filled) / 2
        if at not in filled:
            columns[at] = ColumnRole(Role.OTHER)
        elif not identified and at == filled[0] and _tells_students_apart(header[at], texts[at]):
            columns[at] = ColumnRole(Role.STUDENT)
        elif at < start and at not in numbered:
            columns[at] = ColumnRole(Role.OTHER)
        elif not texts[at]:
            role = Role.ANSWER if len(lettered) > len(scored) else Role.SCORE
            columns[at] = ColumnRole(Role.OTHER) if stands_out else question_column(header[at], role)
        elif at in scored:
            columns[at] = question_column(header[at])
        elif at in numbered or (at in lettered and not stands_out and len(lettered) > len(scored)):
            asked = at in lettered or re.match(rf"(q|{QUESTION_WORD})?\d", keyword(header[at]))
            columns[at] = question_column(header[at], Role.ANSWER) if asked else ColumnRole(Role.OTHER)
        else:
            columns[at] = ColumnRole(Role.OTHER)
    return _with_bracketed_maxima(columns, texts)


def _named_for_topics(grid: Grid) -> list[int]:
    """Return the columns such as "Time" or "Mean" that hold zeros and ones, and so are questions."""
    topics = [at for at, heading in enumerate(grid.header) if keyword(heading) in _TOPICS]
    return [at for at in topics if {*sample(grid, at)} == {"0", "1"}]


def _with_bracketed_maxima(columns: list[ColumnRole], texts: dict[int, list[str]]) -> list[ColumnRole]:
    """Return the columns with "Q1 (2)" read as a maximum of 2.

    That needs every question to be so headed, no two to share a name, and some score to pass 1.
    """
    scored = [at for at, column in enumerate(columns) if column.role is Role.SCORE]
    found = {at: match for at in scored if (match := _BRACKETED.fullmatch(columns[at].question))}
    all_differ = len({match[1] for match in found.values()}) == len(scored)
    if all_differ and any(1 < number(text) <= int(found[at][2]) for at in scored for text in set(texts[at])):
        for at, match in found.items():
            columns[at] = ColumnRole(Role.SCORE, match[1], float(match[2]))
    return columns


def _is_meant_for_a_score(text: str) -> bool:
    return is_score(text) or bool(error_problem(text))


def _tells_students_apart(heading: str, texts: list[str]) -> bool:
    """Return whether a first column with an unknown heading holds the students' IDs or names."""
    if not keyword(heading) or re.fullmatch(QUESTION_WORD + r"(s|no|number|id)?", keyword(heading)):
        return True
    if re.match(rf"(q|{QUESTION_WORD})?\d", keyword(heading)) or mostly(is_letters, texts):
        return False
    return not mostly(lambda text: 0 <= number(text) <= 1, texts) and len(set(texts)) > len(texts) / 2


LAYOUT = Layout("Table", _columns)
