"""The one EM loop: incremental sweeps, then accelerated full passes."""

from typing import NamedTuple

import numpy as np

from cdm_desktop.domain.arrays import Floats
from cdm_desktop.engine.estimation.convergence import Convergence
from cdm_desktop.engine.estimation.network import Counts, Network, Tables
from cdm_desktop.engine.parallel.blocks import Blocks, total

SWEEPS = 3
WAVES = 4
FEWEST_ROWS_IN_A_WAVE = 1000
"""A first update from fewer could rule out a profile that later students have."""


class Step(NamedTuple):
    parameters: Floats
    log_likelihood: float
    """Before the step."""
    objective: float
    length: float


def sweep(network: Network, blocks: Blocks, parameters: Floats) -> Floats:
    """Algorithm 1: refresh one wave of blocks, keep the others' last counts, and update the parameters."""
    waves = min(WAVES, blocks.count // 2, blocks.rows // FEWEST_ROWS_IN_A_WAVE)
    latest: dict[int, Counts] = {}
    for step in range(SWEEPS * waves if waves > 1 else 0):
        wave = range(step % waves, blocks.count, waves)
        latest.update(zip(wave, blocks.counts(network.tables(parameters), wave), strict=True))
        counts = total(latest.values())
        parameters = network.maximise(parameters, counts.expected)
        blocks.task.report(
            Convergence.STEP,
            Convergence.SHARE_BEFORE * (step + 1) / (SWEEPS * waves),
            counts.log_likelihood * blocks.count / len(latest),
        )
    return parameters


def em_step(network: Network, blocks: Blocks, parameters: Floats) -> Step:
    before = network.tables(parameters)
    counts = blocks.full_pass(before)
    better = network.maximise(parameters, counts.expected)
    objective = counts.log_likelihood + network.log_prior(parameters)
    return Step(
        better, counts.log_likelihood, objective, _length(before, network.tables(better), counts.expected)
    )


def accelerated_em(network: Network, blocks: Blocks, parameters: Floats, convergence: Convergence) -> Floats:
    """SQUAREM (Varadhan and Roland, 2008): two steps, a leap along them, and a step to settle it."""
    longest = 4.0
    while True:
        first = em_step(network, blocks, parameters)
        if convergence.ends(first.log_likelihood, first.length):
            return first.parameters
        second = em_step(network, blocks, first.parameters)
        if convergence.ends(second.log_likelihood, second.length):
            return second.parameters
        stride = first.parameters - parameters
        bend = second.parameters - first.parameters - stride
        leap = min(max(float(stride @ stride / (bend @ bend + 1e-200)) ** 0.5, 1.0), longest)
        settled = em_step(network, blocks, parameters + 2 * leap * stride + leap**2 * bend)
        if settled.objective >= second.objective - 1:
            parameters, longest = settled.parameters, max(longest, 4 * leap)
        else:
            parameters, longest = second.parameters, max(leap / 4, 1)


def _length(before: Tables, after: Tables, counts: Tables) -> float:
    """A step's squared length, in standard errors of the counts."""
    return sum(
        float(np.vdot(count, np.log((new + 1e-300) / (old + 1e-300)) ** 2))
        for old, new, count in zip(before, after, counts, strict=True)
    )
