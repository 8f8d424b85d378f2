"""Checks the sums of the scores against the file's own column of totals."""

import numpy as np

from cdm_desktop.domain.assessments.responses import Gap
from cdm_desktop.domain.notices import Notice, NoticeKind
from cdm_desktop.importing.mapping.roles import Role
from cdm_desktop.importing.responses.reading import ReadingLog, Table
from cdm_desktop.importing.responses.response_rows import ResponseRows
from cdm_desktop.importing.responses.tables.row_roles import numbers_in

_ROUNDING = 0.005
"""The most by which a figure with two decimals has been rounded."""


def check_totals(responses: ResponseRows, table: Table, log: ReadingLog) -> None:
    if responses.from_log or not table.having(Role.TOTAL):
        return
    points = np.array([question.points for question in responses.questions])
    ours, sat = np.nan_to_num(responses.scores) @ points, (responses.gaps == Gap.NONE).any(axis=1)
    outcomes = []
    for column in table.having(Role.TOTAL):
        theirs = numbers_in(table, responses.rows, column)
        # A platform may scale the total to a grade of its own.
        scaled = ours * (table.columns[column].maximum or points.sum()) / points.sum()
        if (compared := sat & ~np.isnan(theirs)).any():
            differing = np.flatnonzero(compared & (np.abs(scaled - theirs) > _ROUNDING * (len(points) + 2)))
            outcomes.append((differing, column, scaled, theirs))
    if not outcomes:
        return
    differing, column, scaled, theirs = min(outcomes, key=lambda outcome: len(outcome[0]))
    heading = (table.grid.header[column],)
    if not len(differing):
        log.notice(table, NoticeKind.TOTALS_AGREE, names=heading)
        return
    at = differing[0]
    notice = Notice(
        NoticeKind.TOTALS_DIFFER,
        names=heading,
        sources=(table.grid.title,),
        cells=(table.grid.address(responses.rows[at], column),),
        count=len(differing),
        values=(f"{theirs[at]:g}", f"{round(scaled[at], 2):g}"),
    )
    log.add(notice, responses.origins[differing])
