"""The two parts of every model, and what estimation asks of them."""

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from cdm_desktop.domain.arrays import Floats


class Tables(NamedTuple):
    """Probabilities or, in the same shape, the expected number of students behind each of them."""

    items: Floats
    """(2, cells): wrong, then right."""
    structure: Floats
    """(profiles,)"""


class Counts(NamedTuple):
    log_likelihood: float
    expected: Tables


class Part:
    """A family of probability tables. Any real vector is valid as its parameters."""

    start: Floats

    def table(self, parameters: Floats) -> Floats:
        raise NotImplementedError

    def maximise(self, parameters: Floats, counts: Floats) -> Floats:
        """The M-step: the parameters that suit `counts`, which has the table's shape."""
        raise NotImplementedError


Items = TypeVar("Items", bound=Part, covariant=True)
Structure = TypeVar("Structure", bound=Part, covariant=True)


@dataclass(frozen=True)
class Network(Generic[Items, Structure]):
    """Both parts, over one vector of parameters."""

    items: Items
    structure: Structure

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
