"""Cells with no answer, from a table's codes to a `Gap` and a score."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cdm_desktop.domain.arrays import Flags
from cdm_desktop.domain.assessments.blanks import after_last_answer, blank_gaps, group_numbers, read_blanks
from cdm_desktop.domain.assessments.design import Block, Sheet
from cdm_desktop.domain.assessments.paper import Paper
from cdm_desktop.domain.assessments.responses import BlankRule, Gap
from cdm_desktop.domain.errors import briefly, counted
from cdm_desktop.domain.notices import Remedy
from cdm_desktop.importing.mapping.table import Table
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.known_paper import paper_places
from cdm_desktop.importing.responses.reading import Query, ReadingLog
from cdm_desktop.importing.responses.response_rows import ResponseRows
from cdm_desktop.importing.responses.tables.cell_parsing import EMPTY

_AT_END = 8
"""This bit joins a blank's code until it is settled, as a map of forms may put the questions in any order."""
_CHOSEN = {"missing": BlankRule.MISSING, "wrong": BlankRule.WRONG}
_OPTIONS = (
    ("missing", "Not given: the students were not asked these questions"),
    ("scattered", "Wrong, unless they follow a clear design or end the paper"),
    ("wrong", "Wrong, every one"),
)


def with_ends_marked(responses: ResponseRows) -> ResponseRows:
    """Return the rows with the blanks after each one's last answer marked. Questions must be as sat."""
    gaps = responses.gaps
    rows = np.flatnonzero(gaps.any(axis=1))
    some = gaps[rows]
    answered = some == Gap.NONE
    some[np.isin(some, (Gap.SKIPPED, EMPTY)) & after_last_answer(answered)] |= _AT_END
    absent = ~answered.any(axis=1)
    some[absent] = Gap.NOT_GIVEN
    responses.scores[rows] = np.where(answered, responses.scores[rows], np.float32(np.nan))
    gaps[rows] = some
    return responses


def with_blanks_settled(
    responses: ResponseRows, tables: Sequence[Table], choices: Choices, log: ReadingLog
) -> ResponseRows:
    """Return all the marked rows of one paper, with each blank's `Gap` and score."""
    scores, gaps = responses.scores, responses.gaps
    at_end, empty = gaps >= _AT_END, gaps % _AT_END == EMPTY
    blank, rule = empty | (gaps % _AT_END == Gap.SKIPPED), _stated_rule(choices)
    if rule is None and empty.any():
        sat = np.flatnonzero((gaps == Gap.NONE).any(axis=1))
        sheet = Sheet(scores[sat], empty[sat], at_end[sat], responses.chosen is not None)
        classes = group_numbers(responses.students, responses.tables)[sat]
        reading = read_blanks(sheet, classes, _known_blocks(responses, choices.paper))
        rule, blank[sat] = reading.rule, blank[sat] & ~reading.not_given
        if reading.doubtful and choices.blanks is None:
            if rule is BlankRule.SCATTERED:
                _ask(responses, empty, tables, log)
            else:
                rule = BlankRule.IRREGULAR
        gaps[empty & ~blank] = Gap.NOT_GIVEN
    rule = rule or BlankRule.SCATTERED
    rows = np.flatnonzero(blank.any(axis=1))
    for matrix, settled in zip((gaps, scores), blank_gaps(blank[rows], at_end[rows], rule), strict=True):
        matrix[rows] = np.where(blank[rows], settled, matrix[rows])
    return replace(responses, blanks=rule)


def _stated_rule(choices: Choices) -> BlankRule | None:
    """Return the user's rule for every blank, or else that of the test which these students join."""
    if choices.blanks:
        return _CHOSEN.get(choices.blanks)
    return choices.paper.blanks if choices.paper else None


def _known_blocks(responses: ResponseRows, paper: Paper | None) -> list[Block] | None:
    if paper is None:
        return None
    column = {at: own for own, at in enumerate(paper_places(responses.questions, paper))}
    blocks = (tuple(column[at] for at in block if at in column) for block in paper.blocks)
    return [block for block in blocks if block]


def _ask(responses: ResponseRows, empty: Flags, tables: Sequence[Table], log: ReadingLog) -> None:
    if any(query.id == "blanks" for query in log.queries):
        return
    titles = briefly(dict.fromkeys(tables[at].grid.file for at in np.unique(responses.tables).tolist()))
    most = responses.questions[empty.sum(axis=0).argmax()].name
    log.queries.append(
        Query(
            "blanks",
            f'{titles} has {counted(int(empty.sum()), "empty cell")}, most often under "{most}". They look '
            "neither like skipped questions nor like booklets or a draw from a bank. What do they count as?",
            _OPTIONS,
            "scattered",
            None,
            "Say whether they are wrong or were not given.",
            (Remedy.BLANKS_WRONG, Remedy.BLANKS_MISSING),
        )
    )
