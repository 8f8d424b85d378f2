"""Canvas New Quizzes' Student Analysis: ItemID, ItemType, the question's text, EarnedPoints and Status."""

import math
import re
from collections.abc import Iterator

import numpy as np

from cdm_desktop.importing.layouts.layout import Claims, Layout, Unmarked, headed, worded
from cdm_desktop.importing.mapping.arranged_grid import ArrangedGrid
from cdm_desktop.importing.mapping.expected import Expected
from cdm_desktop.importing.mapping.roles import ColumnRole, Role
from cdm_desktop.importing.mapping.table import Table, numbers_in
from cdm_desktop.importing.vocabulary.headings import keyword

_OWN = {"id": Role.STUDENT, "sectionids": Role.OTHER, "overallscore": Role.TOTAL}
_WAITING = re.compile("(not|un).?graded|pending|needs", re.IGNORECASE)


def _words(grid: ArrangedGrid) -> list[str]:
    # pandas numbers repeated headings, as in "ItemID.1".
    return [keyword(heading).rstrip("0123456789") for heading in grid.header]


def _scored(words: list[str]) -> list[int]:
    block = ["itemid", "itemtype", "earnedpoints", "status"]
    return [at for at in range(3, len(words) - 1) if [*words[at - 3 : at - 1], *words[at : at + 2]] == block]


def _claims(grid: ArrangedGrid, expected: Expected) -> Claims | None:
    words, columns = _words(grid), grid.columns
    if not (scored := _scored(words)):
        return None
    claims = headed(grid, _OWN) | dict.fromkeys(range(scored[0] - 3, scored[-1] + 2), ColumnRole(Role.OTHER))
    # Only the whole quiz's maximum is given. If the best scores add up to it, they are the maxima.
    best = {at: max(columns[at].numbers, default=0) for at in scored}
    whole = columns[words.index("pointspossible")].numbers if "pointspossible" in words else set()
    proven = all(best.values()) and any(math.isclose(sum(best.values()), most) for most in whole)
    # Questions drawn from a bank have no place on the paper, so their IDs keep them from pairing by it.
    drawn = any("" in columns[at - 3].cells for at in scored)
    by_id = drawn or {columns[at - 3].usual for at in scored} <= expected.names
    for at in scored:
        text = " ".join(grid.header[at - 1].split())
        name = f"{columns[at - 3].usual}: {text}".strip() if by_id or not text else worded(text, claims)
        claims[at - 1] = ColumnRole(Role.ANSWER, name)
        claims[at] = ColumnRole(Role.SCORE, name, best[at] if proven else None, text)
    return claims


def _unmarked(table: Table) -> Iterator[Unmarked]:
    grid, rows = table.grid, table.student_rows
    for at in _scored(_words(grid)):
        states = grid.cells[rows, at + 1]
        waiting = np.isin(states, [state for state in {*states} if _WAITING.match(state)])
        answered = grid.cells[rows, at - 1] != ""
        yield Unmarked(at, rows[waiting & answered & (numbers_in(grid, rows, at) == 0)])


LAYOUT = Layout("Canvas New Quizzes", _claims, has_penalties=True, unmarked=_unmarked)
