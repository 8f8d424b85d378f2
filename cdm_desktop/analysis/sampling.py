"""A sample of a large cohort, for checks that more students would only slow down."""

import numpy as np

from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.responses import Responses


def sampled_rows(responses: Responses, most: int) -> Integers:
    """The rows of the students who answered, or of a fixed random choice of `most` of them."""
    rows = np.flatnonzero(~responses.absent)
    return rows if len(rows) <= most else np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
