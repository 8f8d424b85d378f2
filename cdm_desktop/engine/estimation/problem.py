"""A method is given a `Problem`, and returns an `Estimate`."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from cdm_desktop.domain.arrays import Floats
from cdm_desktop.domain.assessments.formats import QuestionFormats
from cdm_desktop.domain.results.method import Method
from cdm_desktop.domain.task import Task
from cdm_desktop.engine.cells import CptCells
from cdm_desktop.engine.estimation.convergence import Convergence
from cdm_desktop.engine.estimation.em import incremental_em
from cdm_desktop.engine.estimation.network import ONE_LEVEL, Network, Submodel, Tables
from cdm_desktop.engine.estimation.response_patterns import ResponsePatterns
from cdm_desktop.engine.inference.enumeration import MOST_SKILLS, Enumeration
from cdm_desktop.engine.inference.interface import Inference
from cdm_desktop.engine.measurement.anchor_items import AnchorConstraint
from cdm_desktop.engine.measurement.tied import TiedModel
from cdm_desktop.engine.parallel.blocks import Blocks

if TYPE_CHECKING:
    from cdm_desktop.engine.inference.propagation import BeliefPropagation

FEW_SKILLS = 12
"""Up to this many skills, the profiles are always enumerated."""
MOST_ENUMERATED = 1 << 27
"""Enumeration is affordable up to this many response patterns times profiles."""
SINGLE_PRECISION_FROM_SECONDS = 0.008
"""Longer passes use single precision, which is twice as fast but needs a wider tolerance."""
TOLERANCE_PER_STUDENT = 1e-6
TOLERANCE_PER_ANSWER = 1e-4
"""Belief propagation stops at this, as its thousands of chances move long after predictions have settled.

It applies in full to passes of a second or more. Shorter ones can afford a tighter tolerance.
"""

Optimiser = Callable[[Network, Blocks, Floats, Convergence], Floats]


def belief_propagation(items: CptCells, families: CptCells, level_weights: Floats) -> BeliefPropagation:
    # Loaded only here, since networkx takes longer to load than most fits take.
    from cdm_desktop.engine.inference.propagation import BeliefPropagation

    return BeliefPropagation(items, families, level_weights)


class Estimate(NamedTuple):
    tables: Tables
    parameters: Floats
    converged: bool
    objective: float = 0.0
    """This is the log-likelihood plus the log prior."""
    free_parameters: int | None = None
    """This is the count for AIC and BIC, or None where priors hold the parameters."""
    tempering: float = 1.0
    """The tables are raised to this power in classifying a student, to allow for their error."""
    level_weights: Floats = ONE_LEVEL
    weights: Floats | None = None
    """(questions,): how many right-or-wrong answers each question counts as."""
    mastered: Floats | None = None
    """(2, levels, skills): who counts as a master, where ability acts on the questions. See `mastery`."""


@dataclass(frozen=True, eq=False)
class Problem:
    patterns: ResponsePatterns
    items: CptCells
    """These are the questions' tables, each conditional on the skills that it needs."""
    families: CptCells
    """These are the skills' tables, each conditional on its prerequisites."""
    formats: QuestionFormats
    method: Method
    executor: Executor | None
    task: Task
    anchor_chances: Floats | None = None
    """(levels, cells): the fixed chances of the anchor items, and NaN for the rest."""

    @property
    def share_right(self) -> Floats:
        """Return (skills,): the share right on each skill's questions, with one added to each outcome."""
        earned, asked = self.patterns.totals @ self.items.scopes
        return (earned + 1) / (asked + 2)

    @property
    def uses_propagation(self) -> bool:
        """Return whether belief propagation serves better here than enumerating the profiles."""
        skills = len(self.families.scopes)
        if skills <= FEW_SKILLS:
            return False
        enumerable = skills <= MOST_SKILLS and len(self.patterns.scores) << skills <= MOST_ENUMERATED
        return not enumerable or belief_propagation(self.items, self.families, ONE_LEVEL).exact

    def anchored(self, measurement: Submodel) -> Submodel:
        if self.anchor_chances is None:
            return measurement
        return AnchorConstraint(measurement, self.anchor_chances)

    def with_anchors(self, network: Network) -> Network:
        return replace(network, measurement=self.anchored(network.measurement))

    def solve(
        self, network: Network, optimiser: Optimiser, tolerance: float = 1e-7, single_precision: bool = False
    ) -> Estimate:
        """Fit the network with this optimiser. `single_precision` asks for it even in a short fit."""
        network = self.with_anchors(network)
        start = network.tables(network.start)
        inference: Inference[Any]
        if start.structure.ndim == 1:
            measurement = network.measurement
            ties = measurement.ties if isinstance(measurement, TiedModel) else np.arange(self.items.count)
            inference = Enumeration(self.items, ties, len(network.structure.level_weights))
            if inference.seconds_per_row * len(self.patterns.scores) > SINGLE_PRECISION_FROM_SECONDS:
                single_precision = True
                tolerance = max(tolerance, TOLERANCE_PER_STUDENT * float(self.patterns.frequencies.sum()))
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
        return Estimate(tables, parameters, convergence.converged, objective, level_weights=level_weights)
