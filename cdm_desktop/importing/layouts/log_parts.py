"""Which of a log's columns hold the score, the answer, the key and the maximum."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from cdm_desktop.importing.layouts.log_sample import LogSample
from cdm_desktop.importing.mapping.roles import Role
from cdm_desktop.importing.vocabulary.cell_values import marks_in, ticked

Parts = dict[Role, int]
"""The one column that has each role."""

_MOST_POINTS, _MOST_MARKS = 100, 21


def with_unheaded_parts(log: LogSample, parts: Parts, free: Sequence[int]) -> Parts:
    """Return the parts, with those that no heading gave taken by the `free` columns that look like them."""
    parts, columns, free = dict(parts), log.columns, [at for at in free if at not in parts.values()]
    marks = [at for at in free if not log.is_the_questions(at) and _are_marks(log, at)]
    if not parts.keys() & {Role.SCORE, Role.VERDICT}:
        verdicts = [at for at in marks if columns[at].numbers <= {0, 1}]
        points = [at for at in marks if at not in verdicts]
        # With two columns of either kind, nothing says which is meant.
        if len(points) < 2 and len({log.numbers(at).tobytes() for at in verdicts}) < 2:
            parts |= {
                role: found[0] for role, found in ((Role.SCORE, points), (Role.VERDICT, verdicts)) if found
            }
    for at in free:
        if at not in marks and columns[at].has_letters:
            parts.setdefault(Role.KEY if log.is_the_questions(at) else Role.ANSWER, at)
        elif Role.SCORE in parts and log.is_the_questions(at) and _bounds(log, parts[Role.SCORE], at):
            parts.setdefault(Role.MAXIMUM, at)
    return parts


def _are_marks(log: LogSample, at: int) -> bool:
    """Return whether a column holds marks, which start from 0 as options and seconds do not."""
    column = log.columns[at]
    few = len(column.numbers) <= _MOST_MARKS and max(column.numbers, default=0) <= _MOST_POINTS
    return bool(marks_in(column.counts)) or (column.has_scores and few and 0 in column.numbers)


def _bounds(log: LogSample, scores: int, maxima: int) -> bool:
    """Return whether the scores never pass these figures, and often reach them."""
    points, most = log.numbers(scores), log.numbers(maxima)
    bounded = log.columns[maxima].has_scores and not ((points > most) | (most > _MOST_POINTS)).any()
    return bounded and bool(np.count_nonzero(points == most) > len(most) / 10)


def with_options(log: LogSample, parts: Parts, free: Sequence[int], students: Sequence[int]) -> Parts:
    """Return the parts of a row per option, if every student has the same several rows for a question."""
    question, answers = log.question, log.distinct(log.question, *students)
    if len(log.rows) <= 1.5 * answers:
        return parts
    together = ~np.logical_or.reduce([log.changes(at) for at in (question, *students)])
    varying = [at for at in (*parts.values(), *free) if log.changes(at)[together].any()]
    scores = [parts[role] for role in (Role.SCORE, Role.VERDICT) if role in parts]

    def lists_options(at: int) -> bool:
        each = log.distinct(question, at) / log.distinct(question)
        for_everyone = log.distinct(question, at, *students) > 0.8 * each * answers
        return bool(
            for_everyone
            and log.changes(at)[together].mean() > 0.9
            and at not in (*scores, parts.get(Role.ATTEMPT))
        )

    if (option := next(filter(lists_options, varying), None)) is None:
        return parts
    own = [at for at in varying if not log.follows(at, [question, option])]
    ticks = [
        at for at in own if at not in scores and log.columns[at].mostly(lambda text: ticked(text) is not None)
    ]
    kept = {role: at for role, at in parts.items() if role not in (Role.ANSWER, Role.KEY)}
    return kept | {Role.OPTION: option} | ({Role.TICKED: ticks[0]} if ticks else {})


def with_best_score(log: LogSample, parts: Parts, *, has_key: bool) -> Parts:
    """Return the parts with one score: the points, unless they reward speed or are more often empty."""
    parts = dict(parts)
    # What an option is worth to whoever chooses it is nobody's score, unless the choice is known.
    for role in (Role.SCORE, Role.VERDICT) if Role.OPTION in parts and Role.TICKED not in parts else ():
        if role in parts and log.follows(parts[role], [log.question, parts[Role.OPTION]]):
            del parts[role]
    if parts.keys() >= {Role.SCORE, Role.VERDICT}:
        points, verdicts = log.numbers(parts[Role.SCORE]), log.numbers(parts[Role.VERDICT])
        right = pd.Series(points).where(verdicts == 1).groupby(log.codes[log.question])
        uneven = (right.nunique() > 1).any() and Role.MAXIMUM not in parts
        if uneven or np.isnan(points).sum() > np.isnan(verdicts).sum():
            del parts[Role.SCORE]
    if Role.SCORE not in parts and Role.VERDICT in parts:
        parts[Role.SCORE] = parts.pop(Role.VERDICT)
        parts.pop(Role.MAXIMUM, None)
    # With nothing to mark it by, a "response" of 0 or 1 is a score.
    unmarkable = Role.ANSWER in parts and not (has_key or parts.keys() & {Role.SCORE, Role.KEY})
    if unmarkable and {*log.columns[parts[Role.ANSWER]].counts} == {"0", "1"}:
        parts[Role.SCORE] = parts.pop(Role.ANSWER)
    return parts
