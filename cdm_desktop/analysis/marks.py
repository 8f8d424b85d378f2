"""Which questions count against a student, and for how much evidence each stands."""

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats, Integers, blocks
from cdm_desktop.domain.assessments.responses import Gap, Responses
from cdm_desktop.domain.results.model import FittedModel
from cdm_desktop.engine.fitting import places

Rows = int | slice | Integers


def question_marks(responses: Responses) -> Floats:
    """Return (questions,): the marks that each is worth."""
    return np.array([question.points for question in responses.questions], float)


def not_reached(responses: Responses, rows: Rows) -> Flags:
    """Mark the questions that these students were given and never got to. Shaped as their scores."""
    if responses.gaps is None:
        return np.zeros(responses.scores[rows].shape, bool)
    unscored = np.isnan(responses.scores[rows]) & ~responses.absent[rows, None]
    return np.asarray(unscored & (responses.gaps[rows] == Gap.NOT_REACHED.value))


def left_blank(responses: Responses, rows: Rows) -> Flags:
    """Mark the questions that these students left blank, and that count as wrong. Shaped as their scores."""
    if responses.gaps is None:
        return np.zeros(responses.scores[rows].shape, bool)
    return np.asarray((responses.scores[rows] == 0) & (responses.gaps[rows] != Gap.NONE.value))


def counted_scores(responses: Responses, rows: Rows) -> Floats:
    """Return these students' scores with 0 for a question not reached, so that NaN means not given."""
    return np.where(not_reached(responses, rows), np.float32(0), responses.scores[rows])


def evidence_weights(responses: Responses, model: FittedModel | None) -> Floats:
    """Return (questions,): how many right-or-wrong questions each stands for.

    That is its marks if anyone earned a part of them, and one if it was marked all or nothing. A model that
    weighs marks has the say, so that a verdict does not depend on who else it scores.
    """
    marks = question_marks(responses)
    if model is None or model.weights is None:
        in_part = _earned_in_part(responses, marks)
    else:
        in_part = model.weights[places(responses.question_names, model.qmatrix.questions)] > 1
    return np.where(in_part, np.ceil(marks), marks > 0)


def _earned_in_part(responses: Responses, marks: Floats) -> Flags:
    several, in_part = np.flatnonzero(marks > 1), np.zeros(len(marks), bool)
    for rows in blocks(len(responses.scores), len(several)):
        scores = responses.scores[rows, several]
        in_part[several] |= ((scores > 0) & (scores < 1)).any(axis=0)
    return in_part
