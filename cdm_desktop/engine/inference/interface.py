"""Estimation reaches enumeration and belief propagation through this one protocol."""

from typing import NamedTuple, Protocol

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats
from cdm_desktop.engine.estimation.network import Counts, Tables

TINY = 1e-300
"""Adding this keeps a division or a logarithm finite."""
HOLDERS = np.arange(2.0)[:, None, None]
"""By these shares, a skill's masters are just those who hold it."""


class Posterior(NamedTuple):
    log_likelihood: Floats
    """(rows,)"""
    mastery: Floats
    """(rows, skills)"""
    profiles: Flags
    """(rows, skills)"""


class Inference[Block](Protocol):
    seconds_per_row: float
    """This cost is estimated from sizes, never timed, since it decides the blocks and so the rounding."""

    def block(self, scores: Floats, frequencies: Floats) -> Block:
        """Return these (rows, questions) scores and (rows,) frequencies, arranged once for all passes."""

    def e_step(self, block: Block, tables: Tables) -> Counts:
        """Return the block's log-likelihood and expected counts."""

    def posterior(self, block: Block, tables: Tables, mastered: Floats = HOLDERS) -> Posterior:
        """`mastered` is (2, levels, skills): the share of masters among lackers, then among holders."""

    def predict(self, block: Block, tables: Tables, success: Floats) -> Floats:
        """Return (rows, questions): the (levels, cells) `success`, averaged over each row's posterior."""
