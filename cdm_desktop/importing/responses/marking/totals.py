"""The sums of the scores against the file's own totals."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.domain.assessments.responses import Gap
from cdm_desktop.domain.errors import counted
from cdm_desktop.domain.notices import Notice, NoticeKind, Remedy
from cdm_desktop.importing.mapping.arranged_grid import SAMPLE_ROWS
from cdm_desktop.importing.mapping.roles import Role
from cdm_desktop.importing.mapping.table import Table, numbers_in
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.reading import Query, ReadingLog
from cdm_desktop.importing.responses.response_rows import ResponseRows
from cdm_desktop.importing.vocabulary.headings import keyword

_ROUNDING = 0.005
"""The most by which a figure with two decimals has been rounded."""
_CLOSE = 0.8
"""The share of students who must agree on a scale that the file does not state."""
_EXACT = 0.95
_FEWEST_TOTALS = 3
"""With fewer different totals, a scale or a column may fit by chance."""


@dataclass(frozen=True, eq=False)
class Comparison:
    column: int
    ours: Floats
    """Each student's sum (rows,), on the scale of the column."""
    theirs: Floats
    compared: int
    differing: Integers
    rescaled: bool = False

    @property
    def agreement(self) -> float:
        return 1 - len(self.differing) / self.compared

    @property
    def is_near(self) -> bool:
        """Return whether the figures are so like our sums that they must be meant for them."""
        both = ~np.isnan(self.theirs) & (self.ours > 0)
        ours, theirs = self.ours[both], self.theirs[both]
        if len(ours) < 8 or not (np.ptp(ours) and np.ptp(theirs)):
            return False
        return bool(np.corrcoef(ours, theirs)[0, 1] > 0.8 and 0.9 < theirs.mean() / ours.mean() < 1.5)


def best_total(
    responses: ResponseRows, table: Table, columns: list[int], *, headed: bool = True
) -> Comparison | None:
    """Return the closest of these columns to the scores' sums, or None if none can be compared."""
    if not columns:
        return None
    found = (_compare(responses, table, column, headed) for column in columns)
    return max(filter(None, found), key=lambda each: (each.agreement, each.is_near), default=None)


def _compare(responses: ResponseRows, table: Table, column: int, headed: bool) -> Comparison | None:
    """Return the comparison with a column, on whichever usual scale fits it."""
    points = np.array([question.points for question in responses.questions])
    sums, theirs = np.nan_to_num(responses.scores) @ points, numbers_in(table.grid, responses.rows, column)
    # A total counts a penalty, which our scores do not.
    rows = (responses.gaps == Gap.NONE).any(axis=1) & ~responses.penalised & ~np.isnan(theirs)
    spread = len(np.unique(theirs[rows][:SAMPLE_ROWS]))
    is_a_maximum = spread == 1 and rows.sum() > 4 and np.ptp(sums[rows])
    if spread < (1 if headed else _FEWEST_TOTALS) or is_a_maximum:
        return None

    def compared(ours: Floats, tolerance: float) -> Comparison:
        differing = np.flatnonzero(rows & ~(np.abs(ours - theirs) <= tolerance))
        return Comparison(column, ours, theirs, int(rows.sum()), differing)

    out_of = table.columns[column].maximum or points.sum()
    summed = compared(sums * out_of / points.sum(), _ROUNDING * (len(points) + 2))
    if summed.agreement > _CLOSE:
        return summed
    given = np.maximum((responses.gaps != Gap.NOT_GIVEN) @ points, 1e-9)
    scales = [compared(100 * sums / most, 0.51) for most in (points.sum(), given)]
    if "correct" in keyword(table.grid.header[column]):
        scales.append(compared((responses.scores == 1).sum(axis=1, dtype=float), 0))
    if spread >= _FEWEST_TOTALS and rows.sum() > 4:
        scales.append(compared(_as_grades(sums, theirs, rows), 1e-9))
    close = (replace(each, rescaled=True) for each in scales if each.agreement > _CLOSE)
    return max([summed, *close], key=lambda each: each.agreement)


def _as_grades(sums: Floats, theirs: Floats, rows: Flags) -> Floats:
    """Return the usual figure for each row's sum (rows,), if those rise with the sums as grades do."""
    usual = pd.Series(theirs[rows]).groupby(sums[rows].round(3)).median()
    grades = usual.reindex(sums.round(3)).to_numpy()
    # A question that is left out also leaves a figure that rises with the sum, but not one for each sum.
    fits = usual.is_monotonic_increasing and np.mean(grades[rows] == theirs[rows]) > _EXACT
    return grades if fits else np.full(len(sums), np.nan)


def check_totals(responses: ResponseRows, table: Table, choices: Choices, log: ReadingLog) -> None:
    """Tell how the totals compare. If most differ, the reading is wrong, and is held up."""
    if not (total := best_total(responses, table, table.having(Role.TOTAL))):
        return
    heading = table.grid.header[total.column]
    if not len(total.differing):
        log.notice(table, NoticeKind.TOTALS_AGREE, names=(heading,))
        return
    at = total.differing[0]
    figures = f"{total.theirs[at]:g}", f"{round(total.ours[at], 2):g}"
    found = (
        f"{table.grid.place(responses.rows[at], total.column)}: the file's total is {figures[0]}, but "
        f"the scores add up to {figures[1]}. They differ for "
        f"{len(total.differing):,} of {counted(total.compared, 'student')}."
    )
    if table.layout.better_export and not table.having(Role.SCORE):
        log.refuse(
            table,
            f"{found} These answers cannot be marked by their text. Export {table.layout.better_export}.",
        )
        return
    if total.agreement < 0.5 and all(query.id != "totals" for query in log.queries):
        log.queries.append(
            Query(
                "totals",
                f"{found} Check the key, the maxima, and that no question is left out.",
                (("ignore", f'"{heading}" is not the sum of these questions: ignore it'),),
                "ignore",
                choices.totals,
                f'If "{heading}" is not the sum of these questions, say so.',
                (Remedy.IGNORE_TOTALS,),
            )
        )
    notice = Notice(
        NoticeKind.TOTALS_DIFFER,
        names=(heading,),
        sources=(table.source,),
        cells=(table.grid.address(responses.rows[at], total.column),),
        count=len(total.differing),
        values=figures,
    )
    log.add(notice, responses.origins[total.differing])
