"""What a method is given, and what it gives back."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from cdm_desktop.domain.arrays import Floats
from cdm_desktop.domain.results.method import Method
from cdm_desktop.domain.task import Task
from cdm_desktop.engine.cells import CptCells
from cdm_desktop.engine.estimation.convergence import Convergence
from cdm_desktop.engine.estimation.em import incremental_em
from cdm_desktop.engine.estimation.network import ONE_LEVEL, Network, Tables
from cdm_desktop.engine.estimation.response_patterns import ResponsePatterns
from cdm_desktop.engine.inference.enumeration import MOST_SKILLS, Enumeration
from cdm_desktop.engine.inference.interface import Inference
from cdm_desktop.engine.measurement.anchor_items import AnchorConstraint
from cdm_desktop.engine.measurement.tied import TiedModel
from cdm_desktop.engine.parallel.blocks import Blocks

if TYPE_CHECKING:
    from cdm_desktop.engine.inference.propagation import BeliefPropagation

FEW_SKILLS = 12
MOST_ENUMERATED = 1 << 27
"""Answer patterns times profiles."""
SINGLE_PRECISION_FROM_SECONDS = 0.008
"""Longer passes are made in single precision, which is twice as fast and allows a looser tolerance only."""
TOLERANCE_PER_STUDENT = 1e-6
TOLERANCE_PER_ANSWER = 1e-4
"""For many skills, whose thousands of chances each creep long after the predictions have settled.

It is for passes of a second or more. Shorter ones can afford to go further.
"""

Optimiser = Callable[[Network, Blocks, Floats, Convergence], Floats]


def belief_propagation(items: CptCells, families: CptCells, level_weights: Floats) -> "BeliefPropagation":
    # Loaded only here, since networkx takes longer to load than most fits take.
    from cdm_desktop.engine.inference.propagation import BeliefPropagation

    return BeliefPropagation(items, families, level_weights)


class Estimate(NamedTuple):
    tables: Tables
    converged: bool
    objective: float = 0.0
    """The log-likelihood plus the log prior."""
    free_parameters: int | None = None
    """How many are free, where no prior holds them."""
    tempering: float = 1.0
    level_weights: Floats = ONE_LEVEL


@dataclass(frozen=True, eq=False)
class Problem:
    patterns: ResponsePatterns
    items: CptCells
    """Each question's table, over its skills."""
    families: CptCells
    """Each skill's table, over its prerequisites."""
    method: Method
    executor: Executor | None
    task: Task
    anchor_chances: Floats | None = None
    """(cells,): the chances that are held fixed, and NaN for the rest."""

    @property
    def share_right(self) -> Floats:
        """(skills,): over the questions that need each, with one added to each outcome."""
        earned, asked = self.patterns.totals @ self.items.scopes
        return (earned + 1) / (asked + 2)

    @property
    def uses_propagation(self) -> bool:
        """Whether that serves better than listing the profiles."""
        skills = len(self.families.scopes)
        if skills <= FEW_SKILLS:
            return False
        enumerable = skills <= MOST_SKILLS and len(self.patterns.scores) << skills <= MOST_ENUMERATED
        return not enumerable or belief_propagation(self.items, self.families, ONE_LEVEL).exact

    def with_anchors(self, network: Network) -> Network:
        if self.anchor_chances is None:
            return network
        return Network(AnchorConstraint(network.measurement, self.anchor_chances), network.structure)

    def solve(
        self, network: Network, optimiser: Optimiser, tolerance: float = 1e-7, single_precision: bool = False
    ) -> Estimate:
        """`single_precision` allows single precision even in a short fit."""
        network = self.with_anchors(network)
        start = network.tables(network.start)
        inference: Inference[Any]
        if start.structure.ndim == 1:
            measurement = network.measurement
            ties = measurement.ties if isinstance(measurement, TiedModel) else np.arange(self.items.count)
            inference = Enumeration(self.items, ties)
            if inference.seconds_per_row * len(self.patterns.scores) > SINGLE_PRECISION_FROM_SECONDS:
                single_precision = True
                tolerance = max(tolerance, TOLERANCE_PER_STUDENT * self.patterns.frequencies.sum())
            inference.precision = np.float32 if single_precision else np.float64
        else:
            inference = belief_propagation(self.items, self.families, network.structure.level_weights)
            seconds = min(inference.seconds_per_row * len(self.patterns.scores), 1)
            tolerance = max(1e-3, TOLERANCE_PER_ANSWER * seconds * float(self.patterns.totals[1].sum()))
        with Blocks(inference, self.patterns, self.executor, self.task) as blocks:
            convergence = Convergence(self.task, tolerance)
            parameters = incremental_em(network, blocks, network.start)
            parameters = optimiser(network, blocks, parameters, convergence)
        objective = convergence.log_likelihood + network.log_prior(parameters)
        tables, level_weights = network.tables(parameters), network.structure.level_weights
        return Estimate(tables, convergence.converged, objective, level_weights=level_weights)
