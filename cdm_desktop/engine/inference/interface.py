"""What estimation asks of a way to infer skills from answers."""

from typing import NamedTuple, Protocol, TypeVar

from cdm_desktop.domain.arrays import Flags, Floats
from cdm_desktop.engine.estimation.network import Counts, Tables

Block = TypeVar("Block")
TINY = 1e-300
"""Keeps a division or a logarithm finite."""


class Posterior(NamedTuple):
    log_likelihood: Floats
    """(rows,)"""
    mastery: Floats
    """(rows, skills)"""
    profiles: Flags
    """(rows, skills)"""


class Inference(Protocol[Block]):
    seconds_per_row: float
    """A rough cost from sizes alone, never from a clock: it decides the blocks, and so the arithmetic."""

    def block(self, scores: Floats, frequencies: Floats) -> Block:
        """Some rows of `ResponsePatterns`, arranged once for all the passes."""

    def e_step(self, block: Block, tables: Tables) -> Counts:
        """The E-step."""

    def posterior(self, block: Block, tables: Tables) -> Posterior: ...

    def predict(self, block: Block, tables: Tables, success: Floats) -> Floats:
        """(rows, questions): the (cells,) `success`, averaged over each row's posterior."""
