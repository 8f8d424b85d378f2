"""Marks that blind guessing often earns, such as four of five true-or-false questions, need more proof."""

import numpy as np
from scipy.special import bdtrc

from cdm_desktop.domain.arrays import Flags, Floats

OFTEN = 1 / 6
DESPITE_LUCK = 0.96
"""Secure takes this probability where more than `OFTEN` of blind guessers would earn as much."""


def could_be_luck(cells: Flags, share: Floats, given: Floats, needs: Flags, floors: Floats) -> Flags:
    """Mark those of the (students, skills) `cells` whose `share` of the marks blind guessing often reaches.

    `given` is (students, questions), `needs` is (questions, skills) and the guessing `floors` (questions,).
    """
    lucky = np.zeros_like(cells)
    if floors.any():
        questions, guessed = (given @ needs)[cells], (given @ (needs * floors[:, None]))[cells]
        right = np.ceil(share[cells] * questions - 1e-3)
        lucky[cells] = bdtrc(right - 1, questions.astype(int), guessed / np.maximum(questions, 1)) > OFTEN
    return lucky
