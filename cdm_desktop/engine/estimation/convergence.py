"""This module decides when a fit has converged, and reports its progress."""

from math import log

from cdm_desktop.domain.task import Task

MOST_PASSES = 4000


class Convergence:
    """A fit has converged when the squared length of an EM step, in standard errors, is within tolerance.

    A rule on the parameters' own movement would stop on plateaus, where they move slowly but have far to go.
    """

    STAGE = "Fitting the model"
    SWEEPS_SHARE = 0.15
    """This share of the progress bar is for incremental EM, which comes before the full passes."""

    def __init__(self, task: Task, tolerance: float) -> None:
        self.task = task
        self.tolerance = tolerance
        self.most_passes = MOST_PASSES
        self.log_likelihood = 0.0
        self.passes = 0
        self.converged = False
        self._first_distance = 0.0
        self._progress = 0.0

    def should_stop(self, log_likelihood: float, squared_length: float) -> bool:
        """Record and report one pass, and return whether the fit has converged or run out of passes."""
        self.passes += 1
        self.log_likelihood = log_likelihood
        self.converged = squared_length < self.tolerance
        # Steps shrink geometrically, so the logarithm of their length falls evenly.
        distance = log(max(squared_length / self.tolerance, 1.001))
        self._first_distance = self._first_distance or distance
        self._progress = max(
            self._progress, 1 - distance / self._first_distance, self.passes / self.most_passes
        )
        self.task.report(
            self.STAGE, self.SWEEPS_SHARE + (1 - self.SWEEPS_SHARE) * self._progress, log_likelihood
        )
        return self.converged or self.passes >= self.most_passes
