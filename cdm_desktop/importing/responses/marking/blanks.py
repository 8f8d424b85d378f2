"""Questions with no answer: absent, not given, not reached or wrong."""

from dataclasses import replace

import numpy as np

from cdm_desktop.domain.assessments.responses import Gap
from cdm_desktop.importing.responses.choices import Blanks
from cdm_desktop.importing.responses.response_rows import ResponseRows
from cdm_desktop.importing.responses.tables.cell_parsing import EMPTY

_NOT_REACHED_FROM = 3


def with_gaps_settled(responses: ResponseRows, blanks: Blanks | None) -> ResponseRows:
    """Return the rows with each blank's `Gap` and score. Questions must be in the order as they were sat."""
    scores, gaps = responses.scores, responses.gaps
    rows = np.flatnonzero(gaps.any(axis=1))
    some = gaps[rows]
    answered = some == Gap.NONE
    absent = ~answered.any(axis=1)
    reached = gaps.shape[1] - np.argmax(answered[:, ::-1], axis=1)
    blank = ((some == Gap.SKIPPED) | (some == EMPTY)) & ~absent[:, None]
    at_end = blank & (np.arange(gaps.shape[1]) >= reached[:, None])
    # Where much of a cohort's scores end at one place, so does their booklet.
    sharing = np.bincount(reached[~absent], minlength=gaps.shape[1] + 1)[reached]
    booklet = (sharing >= max(10, len(gaps) / 5)) & ~(at_end & (some == Gap.SKIPPED)).any(axis=1)
    at_end &= ((at_end.sum(axis=1) >= _NOT_REACHED_FROM) & ~booklet)[:, None]

    wrong = blank if blanks == "wrong" else blank & (some == Gap.SKIPPED) & ~at_end & (blanks is None)
    some[some == EMPTY] = Gap.SKIPPED if blanks == "wrong" else Gap.NOT_GIVEN
    some[at_end], some[absent] = Gap.NOT_REACHED, Gap.NOT_GIVEN
    scores[rows] = np.where(answered, scores[rows], np.where(wrong, np.float32(0), np.float32(np.nan)))
    gaps[rows] = some
    return replace(responses, scores=scores, gaps=gaps)
