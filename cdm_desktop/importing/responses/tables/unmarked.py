"""Answers that a platform scores as 0 until somebody marks them."""

import numpy as np

from cdm_desktop.domain.assessments.responses import Gap
from cdm_desktop.domain.notices import NoticeKind
from cdm_desktop.importing.mapping.table import Table
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.reading import ReadingLog
from cdm_desktop.importing.responses.response_rows import ResponseRows


def settle_unmarked(table: Table, responses: ResponseRows, choices: Choices, log: ReadingLog) -> None:
    """Make the answers that are likely to be unmarked "not given", in place, and tell of the doubtful."""
    if choices.blanks == "wrong" or responses.from_log:
        return
    names = [question.name for question in responses.questions]
    likely, doubtful = np.zeros((2, *responses.gaps.shape), bool)
    for column, rows, is_likely in table.layout.unmarked(table):
        if (name := table.columns[column].question) in names:
            (likely if is_likely else doubtful)[np.isin(responses.rows, rows), names.index(name)] = True
    responses.scores[likely], responses.gaps[likely] = np.nan, Gap.NOT_GIVEN
    for kind, cells in ((NoticeKind.NOT_MARKED_YET, likely), (NoticeKind.PERHAPS_NOT_MARKED, doubtful)):
        if cells.any():
            asked = tuple(names[at] for at in np.flatnonzero(cells.any(axis=0)))
            log.notice(table, kind, names=asked, count=int(cells.sum()))
