"""Notices of absent students and unanswered questions. They are worked out from the responses, not stored."""

import numpy as np

from cdm_desktop.domain.assessments.outdated_blanks import outdated_notices
from cdm_desktop.domain.assessments.responses import BlankRule, Gap, Responses
from cdm_desktop.domain.notices import Notice, NoticeKind

_RULES = {
    BlankRule.BLOCKS: NoticeKind.BLANKS_IN_BLOCKS,
    BlankRule.DRAW: NoticeKind.BLANKS_IN_DRAW,
    BlankRule.IRREGULAR: NoticeKind.BLANKS_IRREGULAR,
    BlankRule.UNMARKED: NoticeKind.BLANKS_UNMARKED,
}


def gap_notices(responses: Responses) -> tuple[Notice, ...]:
    """Return notices of who was absent or unfinished, and of how the cells with no answer counted.

    How a blank counted is taken from its score, since late students may have been read by another rule.
    """
    gaps, scores = responses.gaps, responses.scores
    if gaps is None or not gaps.any():
        return ()
    not_given = np.count_nonzero((gaps == Gap.NOT_GIVEN)[~responses.absent], axis=0)
    if responses.from_log:
        # Pairing adds a column for each question that a log never asked. The file had no such cells.
        not_given = not_given[not_given < np.count_nonzero(~responses.absent)]
    skipped = np.isnan(scores[gaps == Gap.SKIPPED])
    counts = {
        NoticeKind.CELLS_NOT_GIVEN: not_given.sum(),
        NoticeKind.BLANKS_WRONG: np.count_nonzero(~skipped),
        NoticeKind.BLANKS_NOT_GIVEN: np.count_nonzero(skipped),
    }
    stopped = np.flatnonzero(responses.unfinished)
    unscored = np.isnan(scores[stopped, (gaps[stopped] == Gap.NOT_REACHED).argmax(axis=1)])
    absent = NoticeKind.ABSENT_OR_NO_MARKS if responses.blanks is BlankRule.UNMARKED else NoticeKind.ABSENT
    rule = [Notice(_RULES[responses.blanks])] if responses.blanks in _RULES else []
    notices = (
        Notice(absent, tuple(np.flatnonzero(responses.absent).tolist())),
        *(Notice(kind, count=int(count)) for kind, count in counts.items()),
        Notice(NoticeKind.UNFINISHED_NOT_REACHED, tuple(stopped[unscored].tolist())),
        Notice(NoticeKind.UNFINISHED_WRONG, tuple(stopped[~unscored].tolist())),
    )
    return (
        *outdated_notices(responses),
        *rule,
        *(notice for notice in notices if notice.students or notice.count),
    )
