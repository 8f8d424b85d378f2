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


class Part:
    """A family of probability tables. Any real vector is valid as its parameters."""

    start: Floats
    levels: Floats = ONE_LEVEL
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


class Rule(Part):
    """Questions' tables under a standard model."""

    def jacobian(self, chances: Floats) -> Floats:
        """(cells, parameters): how each chance moves with each parameter."""
        raise NotImplementedError

    def freedom(self, reached: Flags) -> int:
        """How many parameters the cells marked in `reached` determine."""
        raise NotImplementedError


@dataclass(frozen=True)
class Network:
    """Both parts, over one vector of parameters."""

    items: Part
    structure: Part

    @property
    def start(self) -> Floats:
        return np.concatenate([self.items.start, self.structure.start])

    def split(self, parameters: Floats) -> tuple[Floats, Floats]:
        return parameters[: len(self.items.start)], parameters[len(self.items.start) :]

    def tables(self, parameters: Floats) -> Tables:
        items, structure = self.split(parameters)
        return Tables(self.items.table(items), self.structure.table(structure))

    def maximise(self, parameters: Floats, counts: Tables) -> Floats:
        items, structure = self.split(parameters)
        return np.concatenate(
            [self.items.maximise(items, counts.items), self.structure.maximise(structure, counts.structure)]
        )

    def gradient(self, parameters: Floats, counts: Tables) -> tuple[Floats, Floats]:
        items, structure = self.split(parameters)
        first = self.items.gradient(items, counts.items)
        second = self.structure.gradient(structure, counts.structure)
        return np.concatenate([first[0], second[0]]), np.concatenate([first[1], second[1]])

    def log_prior(self, parameters: Floats) -> float:
        items, structure = self.split(parameters)
        return self.items.log_prior(items) + self.structure.log_prior(structure)
