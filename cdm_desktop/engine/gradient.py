"""Climbing the likelihood by gradients, which come from the same expected counts as EM's steps."""

from collections import deque
from typing import NamedTuple

import numpy as np

from cdm_desktop.domain.arrays import Floats
from cdm_desktop.engine.blocks import Blocks
from cdm_desktop.engine.convergence import Convergence
from cdm_desktop.engine.em import em_step
from cdm_desktop.engine.network import Network

EM_STEPS_FIRST = 4
"""Far from the optimum EM gains faster, and it keeps to the optimum that plain EM would find."""
MEMORY = 12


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


def evaluate(network: Network, blocks: Blocks, parameters: Floats) -> Point:
    log_likelihood, counts = blocks.full_pass(network.tables(parameters))
    objective = log_likelihood + network.log_prior(parameters)
    return Point(parameters, log_likelihood, objective, *network.gradient(parameters, counts))


def quasi_newton(network: Network, blocks: Blocks, parameters: Floats, convergence: Convergence) -> Floats:
    """L-BFGS. It is scaled afresh by EM's curvature at each step, which scipy's cannot be."""
    for _ in range(EM_STEPS_FIRST):
        parameters = em_step(network, blocks, parameters).parameters
    here = evaluate(network, blocks, parameters)
    history: deque[tuple[Floats, Floats, float]] = deque(maxlen=MEMORY)
    while not convergence.ends(here.log_likelihood, here.length):
        direction = _direction(here, history)
        promised = float(direction @ here.gradient)
        for size in (1, 0.3, 0.1, 0.02, 0.002):
            there = evaluate(network, blocks, here.parameters + size * direction)
            if there.objective >= here.objective + 1e-4 * size * promised:
                break
        else:
            history.clear()
            there = evaluate(network, blocks, em_step(network, blocks, here.parameters).parameters)
        step, turn = there.parameters - here.parameters, here.gradient - there.gradient
        if (bend := float(step @ turn)) > 1e-14:
            history.append((step, turn, bend))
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


def _direction(here: Point, history: deque[tuple[Floats, Floats, float]]) -> Floats:
    """The two-loop recursion."""
    direction, weights = here.gradient.copy(), []
    for step, turn, bend in reversed(history):
        weights.append(step @ direction / bend)
        direction -= weights[-1] * turn
    direction *= here.reach
    if history:
        _, turn, bend = history[-1]
        direction *= bend / (turn @ (here.reach * turn))
    for step, turn, bend in history:
        direction += (weights.pop() - turn @ direction / bend) * step
    return direction
