"""These optimisers use gradients, which come from the same expected counts as EM's steps."""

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
STEP_SCALE = 2
"""The preconditioned step is lengthened by this, since missing information makes EM's steps too short."""


class Iterate(NamedTuple):
    parameters: Floats
    log_likelihood: float
    objective: float
    gradient: Floats
    preconditioner: Floats
    """(parameters,): the inverse complete-data curvature. Times `gradient`, it is about one EM step."""

    @property
    def squared_length(self) -> float:
        return float(self.gradient @ (self.preconditioner * self.gradient))


class LbfgsMemory:
    """This holds L-BFGS's recent steps and the changes of gradient over them, in compact form."""

    def __init__(self, size: int) -> None:
        self.steps, self.changes = np.zeros((2, MEMORY, size))
        self.curvatures = np.zeros(MEMORY)
        self.inverse = np.zeros((MEMORY, MEMORY))
        """(MEMORY, MEMORY): the inverse of the triangular matrix of each step times each change since."""
        self.updates = 0

    def update(self, step: Floats, change: Floats) -> None:
        if (curvature := float(step @ change)) > 1e-14:
            oldest = self.updates % MEMORY
            self.inverse[oldest] = self.inverse[:, oldest] = 0
            self.inverse[:, oldest] = self.inverse @ (self.steps @ change) / -curvature
            self.inverse[oldest, oldest] = 1 / curvature
            self.steps[oldest], self.changes[oldest], self.curvatures[oldest] = (step, change, curvature)
            self.updates += 1

    def direction(self, current: Iterate) -> Floats:
        weights = self.inverse @ (self.steps @ current.gradient)
        scaled = STEP_SCALE * current.preconditioner * (current.gradient - weights @ self.changes)
        return scaled + (self.curvatures * weights - self.changes @ scaled) @ self.inverse @ self.steps


def evaluate(network: Network, blocks: Blocks, parameters: Floats) -> Iterate:
    log_likelihood, counts = blocks.full_pass(network.tables(parameters))
    objective = log_likelihood + network.log_prior(parameters)
    return Iterate(parameters, log_likelihood, objective, *network.gradient(parameters, counts))


def quasi_newton(network: Network, blocks: Blocks, parameters: Floats, convergence: Convergence) -> Floats:
    """Return the parameters at convergence, by L-BFGS.

    scipy's is not used, since it cannot take a new preconditioner at each step.
    """
    for _ in range(EM_STEPS_FIRST):
        parameters = em_step(network, blocks, parameters).parameters
    current = evaluate(network, blocks, parameters)
    memory = LbfgsMemory(len(parameters))
    while not convergence.should_stop(current.log_likelihood, current.squared_length):
        direction = memory.direction(current)
        for size in (1, 0.3, 0.1, 0.02, 0.002):
            candidate = evaluate(network, blocks, current.parameters + size * direction)
            if _gain(current, candidate) > 0:
                break
        else:
            memory = LbfgsMemory(len(parameters))
            candidate = evaluate(network, blocks, em_step(network, blocks, current.parameters).parameters)
        memory.update(candidate.parameters - current.parameters, current.gradient - candidate.gradient)
        current = candidate
    return current.parameters


def conjugate_gradients(
    network: Network, blocks: Blocks, parameters: Floats, convergence: Convergence
) -> Floats:
    # Loading the optimisers takes longer than most fits, so only this method waits for it.
    from scipy.optimize import minimize

    current = evaluate(network, blocks, parameters)
    # The line search starts with a step of length one, which these units make about one EM step.
    scale = np.sqrt(current.preconditioner * current.squared_length)

    def loss(scaled: Floats) -> tuple[float, Floats]:
        nonlocal current
        current = evaluate(network, blocks, parameters + scale * scaled)
        return -current.objective, -scale * current.gradient

    def stop_if_converged(_: Floats) -> None:
        if convergence.should_stop(current.log_likelihood, current.squared_length):
            raise StopIteration

    options = {"gtol": 0, "maxiter": convergence.most_passes}
    found = minimize(loss, 0 * parameters, jac=True, method="CG", callback=stop_if_converged, options=options)
    current = evaluate(network, blocks, parameters + scale * found.x)
    convergence.should_stop(current.log_likelihood, current.squared_length)
    return current.parameters


def _gain(current: Iterate, candidate: Iterate) -> float:
    """Return the rise in the objective, estimated from the gradients where rounding could hide it."""
    gain = candidate.objective - current.objective
    if abs(gain) > ROUNDING * abs(current.objective):
        return gain
    return float((current.gradient + candidate.gradient) @ (candidate.parameters - current.parameters)) / 2
