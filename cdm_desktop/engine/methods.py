"""Each method: a choice of structure, item rule, start and optimiser."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.domain.method import Method
from cdm_desktop.domain.progress import Task
from cdm_desktop.engine.additive import LOG, Additive
from cdm_desktop.engine.blocks import Blocks
from cdm_desktop.engine.cells import Cells
from cdm_desktop.engine.convergence import Convergence
from cdm_desktop.engine.em import accelerated_em, sweep
from cdm_desktop.engine.enumeration import Enumeration
from cdm_desktop.engine.network import Network, Part, Tables
from cdm_desktop.engine.patterns import Patterns
from cdm_desktop.engine.structures import Factored
from cdm_desktop.engine.tied import Tied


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
    sweeps: int = 3


class Estimate(NamedTuple):
    tables: Tables
    converged: bool


def by_em(problem: Problem, network: Network[Part, Part], ties: Integers) -> Estimate:
    with Blocks(Enumeration(problem.items, ties), problem.patterns, problem.executor, problem.task) as blocks:
        convergence = Convergence(problem.task, 1e-7 * max(1, blocks.students / 3000) ** 2)
        parameters = sweep(network, blocks, network.start, problem.sweeps)
        parameters = accelerated_em(network, blocks, parameters, convergence)
    return Estimate(network.tables(parameters), convergence.reached)


def share_succeeding(patterns: Patterns, needs: Flags) -> Floats:
    """(skills,): equation 6, with a student's score on a skill taken from the questions that need it."""
    earned = patterns.students.astype(np.float32) @ np.maximum(patterns.scores, 0)
    asked = patterns.students.astype(np.float32) @ patterns.given
    return (earned @ needs + 1.0) / (asked @ needs + 2.0)


def bnmi_dina(problem: Problem) -> Estimate:
    items, families = problem.items, problem.families
    ready = items.held == items.needed
    ties = 2 * items.table + ready
    # Equation 10's geometric mean of m⁺ and m⁻ is an additive table under the log link.
    skills = Additive(families, LOG, share_succeeding(problem.patterns, items.scopes)[families.table])
    return by_em(problem, Network(Tied(ties, 0.2 + 0.6 * ready), Factored(families, skills)), ties)


ESTIMATORS: dict[str, Callable[[Problem], Estimate]] = {"bnmi-dina": bnmi_dina}
