"""A model is a Bayesian network of two submodels: the measurement model and the structural model."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats

ONE_LEVEL = np.ones(1)


class Tables(NamedTuple):
    """These are both submodels' probabilities or, in the same shapes, their expected counts of students."""

    items: Floats
    """(2, cells) or (2, levels, cells): wrong, then right, for each configuration of a question's skills."""
    structure: Floats
    """(levels × profiles,) or, for belief propagation, each skill's table, in the shapes of `items`."""


class Counts(NamedTuple):
    """This is the result of an E-step."""

    log_likelihood: float
    expected: Tables


class Submodel:
    """A submodel maps a vector of parameters to probability tables. Any real vector is valid."""

    start: Floats
    level_weights: Floats = ONE_LEVEL
    """(levels,): the share of students at each level of general ability, in a structural model."""

    def table(self, parameters: Floats) -> Floats:
        raise NotImplementedError

    def maximise(self, parameters: Floats, counts: Floats) -> Floats:
        """Return the M-step's parameters for the expected `counts`, which have the table's shape."""
        raise NotImplementedError

    def gradient(self, parameters: Floats, counts: Floats) -> tuple[Floats, Floats]:
        """Return the log posterior's gradient and the inverse complete-data curvature, both (parameters,).

        Only the gradient optimisers call this.
        """
        raise NotImplementedError

    def log_prior(self, parameters: Floats) -> float:
        return 0.0


class StandardModel(Submodel):
    """This is a measurement model of the G-DINA family, for which standard errors and M2 are defined."""

    def jacobian(self, chances: Floats) -> Floats:
        """Return (cells, parameters): the derivative of each chance by each parameter."""
        raise NotImplementedError

    def count_parameters(self, reachable: Flags) -> int:
        """Return how many parameters are determined by the cells that the (cells,) `reachable` marks."""
        raise NotImplementedError


@dataclass(frozen=True)
class Network:
    """This joins the two submodels over one vector of parameters, the measurement model's first."""

    measurement: Submodel
    structure: Submodel

    @property
    def start(self) -> Floats:
        return np.concatenate([self.measurement.start, self.structure.start])

    def split(self, parameters: Floats) -> tuple[Floats, Floats]:
        return parameters[: len(self.measurement.start)], parameters[len(self.measurement.start) :]

    def tables(self, parameters: Floats) -> Tables:
        measurement, structure = self.split(parameters)
        return Tables(self.measurement.table(measurement), self.structure.table(structure))

    def maximise(self, parameters: Floats, counts: Tables) -> Floats:
        measurement, structure = self.split(parameters)
        return np.concatenate(
            [
                self.measurement.maximise(measurement, counts.items),
                self.structure.maximise(structure, counts.structure),
            ]
        )

    def gradient(self, parameters: Floats, counts: Tables) -> tuple[Floats, Floats]:
        measurement, structure = self.split(parameters)
        first = self.measurement.gradient(measurement, counts.items)
        second = self.structure.gradient(structure, counts.structure)
        return np.concatenate([first[0], second[0]]), np.concatenate([first[1], second[1]])

    def log_prior(self, parameters: Floats) -> float:
        measurement, structure = self.split(parameters)
        return self.measurement.log_prior(measurement) + self.structure.log_prior(structure)
