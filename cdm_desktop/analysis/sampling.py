"""A sample of a large cohort, for checks that more students would only slow down."""

import numpy as np

from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.assessments.responses import Responses

MOST_ANSWERS = 4_000_000


def sampled_rows(responses: Responses, most: int | None = None) -> Integers:
    """Return the rows of the students who answered, or of a fixed random choice of `most` of them.

    By default, `most` is as many students as give `MOST_ANSWERS` answers.
    """
    most = MOST_ANSWERS // len(responses.questions) if most is None else most
    rows = np.flatnonzero(~responses.absent)
    return rows if len(rows) <= most else np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
