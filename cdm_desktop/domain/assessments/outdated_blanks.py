"""The empty scores of a test that version 0.1.0 read, and what today's rule makes of them."""

from dataclasses import replace

import numpy as np

from cdm_desktop.domain.arrays import Flags
from cdm_desktop.domain.assessments.blanks import after_last_answer, blank_gaps, group_numbers, read_blanks
from cdm_desktop.domain.assessments.design import Sheet
from cdm_desktop.domain.assessments.responses import BlankRule, Gap, Responses
from cdm_desktop.domain.caches import remember
from cdm_desktop.domain.notices import Notice, NoticeKind


def outdated_rule(responses: Responses) -> BlankRule | None:
    """Return the rule of a test that 0.1.0 read. It is None if its blanks need no decision."""
    if responses.gaps is None or (responses.gaps[:, _scored(responses)] == Gap.SKIPPED).any():
        return None
    return BlankRule.OUTDATED if _empty_scores(responses).any() else None


def outdated_notices(responses: Responses) -> tuple[Notice, ...]:
    """Return the notice, if one is due, of blanks that were left out and would now count as wrong."""
    if responses.blanks is not BlankRule.OUTDATED:
        return ()
    now = recounted(responses)
    stopped = (now.gaps == Gap.NOT_REACHED) & (responses.gaps == Gap.NOT_GIVEN)
    count = np.count_nonzero(stopped | (np.isnan(responses.scores) & (now.scores == 0)))
    return (Notice(NoticeKind.BLANKS_OUTDATED, count=int(count)),) if count else ()


@remember(latest=2)
def recounted(responses: Responses) -> Responses:
    """Return the responses with their empty scores read by today's rule."""
    assert responses.gaps is not None
    sat, scores, gaps = ~responses.absent, responses.scores.copy(), responses.gaps.copy()
    empty, at_end = _empty_scores(responses)[sat], after_last_answer(gaps[sat] == Gap.NONE)
    sheet = Sheet(scores[sat], empty, at_end, responses.chosen is not None)
    reading = read_blanks(sheet, group_numbers(responses.students, np.zeros(len(sat), int))[sat])
    if reading.doubtful and reading.rule is not BlankRule.SCATTERED:
        return replace(responses, blanks=BlankRule.IRREGULAR)
    blank = empty & ~reading.not_given
    # Letters that were not reached are part of the same run of blanks at the end.
    own_gaps, own_scores = blank_gaps(blank | (~empty & (gaps[sat] == Gap.NOT_REACHED)), at_end, reading.rule)
    gaps[sat] = np.select([blank, empty], [own_gaps, np.int8(Gap.NOT_GIVEN)], gaps[sat])
    scores[sat] = np.where(blank, own_scores, scores[sat])
    return replace(responses, scores=scores, gaps=gaps, blanks=reading.rule)


def _scored(responses: Responses) -> Flags:
    """Return (questions,): whether the file has just its scores. An empty letter was always wrong."""
    if responses.chosen is None:
        return np.ones(len(responses.questions), bool)
    return np.asarray((responses.chosen < 0).all(axis=0))


def _empty_scores(responses: Responses) -> Flags:
    """Return (students, questions): where a student who sat the test has no score."""
    return np.asarray(np.isnan(responses.scores) & _scored(responses) & ~responses.absent[:, None])
