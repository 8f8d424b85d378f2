"""The two parts of every model, and what estimation asks of them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats

ONE_LEVEL = np.ones(1)


class Tables(NamedTuple):
    """Probabilities or, in the same shape, the expected number of students behind each of them."""

    items: Floats
    """(2, cells): wrong, then right."""
    structure: Floats
    """(profiles,), or for message passing the skills' own tables: (2, levels, cells) or (2, cells)."""


class Counts(NamedTuple):
    log_likelihood: float
    expected: Tables


class Submodel:
    """A family of probability tables. Any real vector is valid as its parameters."""

    start: Floats
    level_weights: Floats = ONE_LEVEL
    """For skills' tables: the share of students at each level of general ability."""

    def table(self, parameters: Floats) -> Floats:
        raise NotImplementedError

    def maximise(self, parameters: Floats, counts: Floats) -> Floats:
        """The M-step: the parameters that suit `counts`, which has the table's shape."""
        raise NotImplementedError

    def gradient(self, parameters: Floats, counts: Floats) -> tuple[Floats, Floats]:
        """The slope of the log-likelihood and prior, and the inverse of EM's curvature. EM needs neither."""
        raise NotImplementedError

    def log_prior(self, parameters: Floats) -> float:
        return 0.0


class StandardModel(Submodel):
    """Questions' tables under a standard model."""

    def jacobian(self, chances: Floats) -> Floats:
        """(cells, parameters): how each chance moves with each parameter."""
        raise NotImplementedError

    def count_parameters(self, reachable: Flags) -> int:
        """How many parameters the cells marked in `reachable` determine."""
        raise NotImplementedError


@dataclass(frozen=True)
class Network:
    """Both parts, over one vector of parameters."""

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
