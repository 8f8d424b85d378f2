"""What a layout is, and the steps that layouts share."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from cdm_desktop.domain.arrays import Integers
from cdm_desktop.importing.mapping.arranged_grid import ArrangedGrid
from cdm_desktop.importing.mapping.expected import Expected
from cdm_desktop.importing.mapping.roles import ColumnRole, Role
from cdm_desktop.importing.mapping.table import Table
from cdm_desktop.importing.vocabulary.cell_values import number
from cdm_desktop.importing.vocabulary.headings import keyword

_WITH_MAXIMUM = re.compile(
    r"(.*?[^\W\d].*?)\s*(?:[(\[]?/\s*|[(\[ ](?:max\.?|out of)\s*|[(\[](?=[\d.,]+\s*(?:marks?|points?|pts?)))"
    r"(\d+(?:[.,]\d+)?)\s*(?:marks?|points?|pts?)?[)\]]?",
    re.IGNORECASE,
)

Claims = dict[int, ColumnRole]
"""The roles of the columns that a layout knows, by their places. General rules settle the others."""


class Unmarked(NamedTuple):
    """Answers whose score of 0 may only mean that nobody has marked them yet."""

    column: int
    rows: Integers
    is_likely: bool = True


@dataclass(frozen=True)
class Layout:
    name: str
    claims: Callable[[ArrangedGrid, Expected], Claims | None]
    """Returns None for a grid of another shape."""
    variants: Callable[[Table, Expected], Iterable[Table]] = lambda table, _: [table]
    """Returns each mapping that remains possible once the rows have their roles."""
    is_sure: Callable[[Table], bool] = lambda _: True
    """Returns whether its headings leave no doubt, so that no other mapping need be tried."""
    typed: bool = False
    """People may have typed it, so "abs" and "NA" are codes. In a platform's export, "Na" is sodium."""
    skips: frozenset[str] = frozenset()
    """What stands in place of a score where a question was skipped and the platform counts it as zero."""
    scores_skips: bool = False
    """A skipped question has 0, so an empty score was not drawn for the student or is not graded yet."""
    words_await_marking: bool = False
    """Words in place of a score say, in some language, that the answer is not marked yet."""
    unmarked: Callable[[Table], Iterable[Unmarked]] = lambda _: ()
    hides_maxima: bool = False
    """Questions may be worth several points, and the export does not say how many."""
    has_penalties: bool = False
    """A score below zero is a wrong answer, and no code."""
    has_averages: bool = False
    """A row with no date and no ID holds averages, whatever the language of its label."""
    has_polls: bool = False
    """In a log, a question with no right answer, which nobody got right, was no question."""
    question_name: Callable[[str], str] = str
    """In a log, returns the name for a question's cell, or "" for one that has no right answer."""
    better_export: str = ""
    """What to export instead, if marking the answers by their text gives other totals than the file's."""


def question_column(heading: str, role: Role = Role.SCORE) -> ColumnRole:
    """Return a question's column, with the maximum that its heading may give: "Q3 (2 marks)", "Q3 /2"."""
    heading = " ".join(heading.split())
    match = _WITH_MAXIMUM.fullmatch(heading) if len(heading) < 200 else None
    if match and number(match[2]) > 0 and not re.search(r"[\s(]\d+/\d+\)?$", heading):
        return ColumnRole(role, match[1], number(match[2]))
    return ColumnRole(role, heading)


def headed(grid: ArrangedGrid, roles: dict[str, Role]) -> Claims:
    """Return a claim on each column whose heading's keyword has a role here."""
    words = map(keyword, grid.header)
    return {at: ColumnRole(roles[word]) for at, word in enumerate(words) if word in roles}


def worded(text: str, claims: Claims) -> str:
    """Return a name for a question that has only its text, numbered if an earlier one has that text too."""
    earlier = sum(column.role is Role.SCORE and column.text == text for column in claims.values())
    return f"{text} ({earlier + 1})" if earlier else text
