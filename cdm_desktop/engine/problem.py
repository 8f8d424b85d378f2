"""What a method is given, and what it gives back."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cdm_desktop.domain.arrays import Floats
from cdm_desktop.domain.method import Method
from cdm_desktop.domain.progress import Task
from cdm_desktop.engine.blocks import Blocks
from cdm_desktop.engine.cells import Cells
from cdm_desktop.engine.convergence import Convergence
from cdm_desktop.engine.em import sweep
from cdm_desktop.engine.enumeration import Enumeration
from cdm_desktop.engine.network import Network, Tables
from cdm_desktop.engine.patterns import Patterns
from cdm_desktop.engine.tied import Tied

Optimiser = Callable[[Network, Blocks, Floats, Convergence], Floats]


class Estimate(NamedTuple):
    tables: Tables
    converged: bool
    objective: float = 0.0
    """The log-likelihood plus the log prior."""
    parameters: int | None = None
    """How many are free, where no prior holds them."""
    trust: float = 1.0


@dataclass(frozen=True, eq=False)
class Problem:
    patterns: Patterns
    items: Cells
    """Each question's table, over its skills."""
    families: Cells
    """Each skill's table, over its prerequisites."""
    method: Method
    executor: Executor | None
    task: Task

    @property
    def share_right(self) -> Floats:
        """(skills,): over the questions that need each, with one added to each outcome."""
        earned, asked = self.patterns.totals @ self.items.scopes
        return (earned + 1) / (asked + 2)

    def solve(self, network: Network, optimiser: Optimiser, tolerance: float = 1e-7) -> Estimate:
        ties = network.items.ties if isinstance(network.items, Tied) else np.arange(self.items.count)
        with Blocks(Enumeration(self.items, ties), self.patterns, self.executor, self.task) as blocks:
            convergence = Convergence(self.task, blocks.students, tolerance)
            parameters = optimiser(network, blocks, sweep(network, blocks, network.start), convergence)
        objective = convergence.log_likelihood + network.log_prior(parameters)
        return Estimate(network.tables(parameters), convergence.reached, objective)
