"""Climbing the likelihood by gradients, which come from the same expected counts as EM's steps."""

from typing import NamedTuple

import numpy as np

from cdm_desktop.domain.arrays import Floats
from cdm_desktop.engine.estimation.convergence import Convergence
from cdm_desktop.engine.estimation.em import em_step
from cdm_desktop.engine.estimation.network import Network
from cdm_desktop.engine.parallel.blocks import Blocks

EM_STEPS_FIRST = 3
"""Far from the optimum EM gains faster, and it keeps to the optimum that plain EM would find."""
MEMORY = 24
ROUNDING = 2e-6
"""A change in the likelihood this small, relative to its size, may be the error of single precision."""
STRIDE = 2
"""EM steps fall short, since part of the information is missing."""


class Point(NamedTuple):
    parameters: Floats
    log_likelihood: float
    objective: float
    gradient: Floats
    reach: Floats
    """The inverse of EM's own curvature: `reach * gradient` is about one EM step."""

    @property
    def length(self) -> float:
        return float(self.gradient @ (self.reach * self.gradient))


class Curvature:
    """L-BFGS's memory of recent steps and of how the gradient turned, in compact form."""

    def __init__(self, size: int) -> None:
        self.steps, self.turns = np.zeros((2, MEMORY, size))
        self.bends = np.zeros(MEMORY)
        self.inverse = np.zeros((MEMORY, MEMORY))
        """Of the triangle of products of each step with the turns since."""
        self.learnt = 0

    def learn(self, step: Floats, turn: Floats) -> None:
        if (bend := float(step @ turn)) > 1e-14:
            oldest = self.learnt % MEMORY
            self.inverse[oldest] = self.inverse[:, oldest] = 0
            self.inverse[:, oldest] = self.inverse @ (self.steps @ turn) / -bend
            self.inverse[oldest, oldest] = 1 / bend
            self.steps[oldest], self.turns[oldest], self.bends[oldest] = step, turn, bend
            self.learnt += 1

    def direction(self, here: Point) -> Floats:
        weights = self.inverse @ (self.steps @ here.gradient)
        scaled = STRIDE * here.reach * (here.gradient - weights @ self.turns)
        return scaled + (self.bends * weights - self.turns @ scaled) @ self.inverse @ self.steps


def evaluate(network: Network, blocks: Blocks, parameters: Floats) -> Point:
    log_likelihood, counts = blocks.full_pass(network.tables(parameters))
    objective = log_likelihood + network.log_prior(parameters)
    return Point(parameters, log_likelihood, objective, *network.gradient(parameters, counts))


def quasi_newton(network: Network, blocks: Blocks, parameters: Floats, convergence: Convergence) -> Floats:
    """L-BFGS. It is scaled afresh by EM's curvature at each step, which scipy's cannot be."""
    for _ in range(EM_STEPS_FIRST):
        parameters = em_step(network, blocks, parameters).parameters
    here = evaluate(network, blocks, parameters)
    curvature = Curvature(len(parameters))
    while not convergence.ends(here.log_likelihood, here.length):
        direction = curvature.direction(here)
        for size in (1, 0.3, 0.1, 0.02, 0.002):
            there = evaluate(network, blocks, here.parameters + size * direction)
            if _gain(here, there) > 0:
                break
        else:
            curvature = Curvature(len(parameters))
            there = evaluate(network, blocks, em_step(network, blocks, here.parameters).parameters)
        curvature.learn(there.parameters - here.parameters, here.gradient - there.gradient)
        here = there
    return here.parameters


def conjugate_gradients(
    network: Network, blocks: Blocks, parameters: Floats, convergence: Convergence
) -> Floats:
    # Loading the optimisers takes longer than most fits, so only this method waits for it.
    from scipy.optimize import minimize

    here = evaluate(network, blocks, parameters)
    # The line search starts with a step of length one, which these units make about one EM step.
    scale = np.sqrt(here.reach * here.length)

    def downhill(scaled: Floats) -> tuple[float, Floats]:
        nonlocal here
        here = evaluate(network, blocks, parameters + scale * scaled)
        return -here.objective, -scale * here.gradient

    def stop_at_the_top(_: Floats) -> None:
        if convergence.ends(here.log_likelihood, here.length):
            raise StopIteration

    options = {"gtol": 0, "maxiter": convergence.most_passes}
    found = minimize(
        downhill, 0 * parameters, jac=True, method="CG", callback=stop_at_the_top, options=options
    )
    here = evaluate(network, blocks, parameters + scale * found.x)
    convergence.ends(here.log_likelihood, here.length)
    return here.parameters


def _gain(here: Point, there: Point) -> float:
    gain = there.objective - here.objective
    if abs(gain) > ROUNDING * abs(here.objective):
        return gain
    return float((here.gradient + there.gradient) @ (there.parameters - here.parameters)) / 2
