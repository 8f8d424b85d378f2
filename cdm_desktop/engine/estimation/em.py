"""Every method shares this EM loop: incremental sweeps, then accelerated full passes."""

from typing import NamedTuple

import numpy as np

from cdm_desktop.domain.arrays import Floats
from cdm_desktop.engine.estimation.convergence import Convergence
from cdm_desktop.engine.estimation.network import Counts, Network, Tables
from cdm_desktop.engine.parallel.blocks import Blocks, sum_counts

SWEEPS = 3
WAVES = 4
FEWEST_ROWS_IN_A_WAVE = 1000
"""A first update from fewer response patterns could rule out a profile that later students have."""


class EmStep(NamedTuple):
    """This holds the parameters after an EM step, and the log-likelihood and log posterior before it."""

    parameters: Floats
    log_likelihood: float
    objective: float
    squared_length: float


def incremental_em(network: Network, blocks: Blocks, parameters: Floats) -> Floats:
    """Return the parameters after a few sweeps of incremental EM (Algorithm 1 of the BNMI-DINA paper).

    Each update redoes the E-step for one wave of blocks, and reuses the latest counts of the others.
    """
    waves = min(WAVES, blocks.count // 2, blocks.rows // FEWEST_ROWS_IN_A_WAVE)
    latest: dict[int, Counts] = {}
    for step in range(SWEEPS * waves if waves > 1 else 0):
        wave = range(step % waves, blocks.count, waves)
        latest.update(zip(wave, blocks.e_steps(network.tables(parameters), wave), strict=True))
        counts = sum_counts(latest.values())
        parameters = network.maximise(parameters, counts.expected)
        blocks.task.report(
            Convergence.STAGE,
            Convergence.SWEEPS_SHARE * (step + 1) / (SWEEPS * waves),
            counts.log_likelihood * blocks.count / len(latest),
        )
    return parameters


def em_step(network: Network, blocks: Blocks, parameters: Floats) -> EmStep:
    before = network.tables(parameters)
    counts = blocks.full_pass(before)
    updated = network.maximise(parameters, counts.expected)
    objective = counts.log_likelihood + network.log_prior(parameters)
    squared_length = _squared_length(before, network.tables(updated), counts.expected)
    return EmStep(updated, counts.log_likelihood, objective, squared_length)


def accelerated_em(network: Network, blocks: Blocks, parameters: Floats, convergence: Convergence) -> Floats:
    """Return the parameters at convergence, by SQUAREM (Varadhan and Roland, 2008).

    Each cycle takes two EM steps, extrapolates along them, and stabilises the result with a third.
    """
    largest_alpha = 4.0
    while True:
        first = em_step(network, blocks, parameters)
        if convergence.should_stop(first.log_likelihood, first.squared_length):
            return first.parameters
        second = em_step(network, blocks, first.parameters)
        if convergence.should_stop(second.log_likelihood, second.squared_length):
            return second.parameters
        r = first.parameters - parameters
        v = second.parameters - first.parameters - r
        alpha = min(max(float(r @ r / (v @ v + 1e-200)) ** 0.5, 1.0), largest_alpha)
        stabilised = em_step(network, blocks, parameters + 2 * alpha * r + alpha**2 * v)
        if stabilised.objective >= second.objective - 1:
            parameters, largest_alpha = stabilised.parameters, max(largest_alpha, 4 * alpha)
        else:
            parameters, largest_alpha = second.parameters, max(alpha / 4, 1)


def _squared_length(before: Tables, after: Tables, counts: Tables) -> float:
    """Return the squared length of the step from `before` to `after`, in standard errors of the counts."""
    return sum(
        float(np.vdot(count, np.log((new + 1e-300) / (old + 1e-300)) ** 2))
        for old, new, count in zip(before, after, counts, strict=True)
    )
