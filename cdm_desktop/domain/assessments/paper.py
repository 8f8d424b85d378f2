"""A test without its students: what further answers must agree with."""

from dataclasses import dataclass, field

import numpy as np

from cdm_desktop.domain.assessments.design import Block, Sheet, drawn_questions, shared_blocks
from cdm_desktop.domain.assessments.responses import AnswerKey, BlankRule, Gap, Question, Responses

_BY_PATTERN = (BlankRule.SCATTERED, BlankRule.BLOCKS, BlankRule.DRAW, BlankRule.OUTDATED)


@dataclass(frozen=True)
class Paper:
    questions: tuple[Question, ...]
    keys: tuple[AnswerKey, ...] = ()
    """The answer keys as they were read, before any change by the office."""
    blanks: BlankRule | None = field(default=None, compare=False)
    """The rule for every blank, where one holds whatever their pattern."""
    blocks: tuple[Block, ...] = field(default=(), compare=False)
    """The sets of questions that a student may not have been given, such as another booklet's."""

    @classmethod
    def of(cls, responses: Responses) -> Paper:
        rule = None if responses.blanks in _BY_PATTERN else responses.blanks
        return cls(responses.questions, responses.keys, rule, _blocks(responses))


def _blocks(responses: Responses) -> tuple[Block, ...]:
    sat = ~responses.absent
    scores = responses.scores[sat]
    empty = np.isnan(scores) if responses.gaps is None else responses.gaps[sat] == Gap.NOT_GIVEN
    if not empty.any():
        return ()
    if responses.from_log:
        # A log's students need share no questions, so any that many of them lack may not have been given.
        return tuple((at,) for at in np.flatnonzero(empty.mean(axis=0) >= 0.25).tolist())
    sheet = Sheet(scores, empty, np.zeros_like(empty))
    blocks = shared_blocks(sheet)
    return (*blocks, *drawn_questions(sheet, blocks))
