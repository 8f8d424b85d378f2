"""Points and percent correct."""

from dataclasses import dataclass

import numpy as np

from cdm_desktop.analysis.marks import counted_scores, question_marks
from cdm_desktop.domain.arrays import Floats, blocks
from cdm_desktop.domain.assessments.responses import Responses


@dataclass(frozen=True, eq=False)
class Totals:
    """Each student's points. Every array is (students,), and NaN for an absent student."""

    points: Floats
    out_of: Floats
    """The points of the questions that the student was given, whether or not they reached them."""
    correct: Floats


def totals(responses: Responses) -> Totals:
    worth = question_marks(responses)
    points, out_of = np.empty((2, len(responses.students)))
    for rows in blocks(*responses.scores.shape):
        scores = counted_scores(responses, rows)
        points[rows], out_of[rows] = np.nan_to_num(scores) @ worth, ~np.isnan(scores) @ worth
    points[responses.absent] = out_of[responses.absent] = np.nan
    # Rounded, because a share in float32 times its points is not quite the number that was typed.
    points = points.round(4)
    return Totals(points, out_of, points / np.where(out_of > 0, out_of, np.nan))
