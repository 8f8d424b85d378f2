"""Which skills come before which."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from types import ModuleType
from typing import Any

import numpy as np

from cdm_desktop.domain.arrays import Flags
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.notices import Notice

Arrow = tuple[str, str]
"""The name of the prerequisite, and that of the skill that needs it."""


@dataclass(frozen=True)
class Prerequisites:
    """Arrows between skills, by name. A value with a cycle cannot be made."""

    arrows: tuple[Arrow, ...] = ()
    notices: tuple[Notice, ...] = field(default=(), compare=False)
    """What was assumed in reading them from a file."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "arrows", tuple(dict.fromkeys(self.arrows)))
        try:
            self.in_order()
        except CycleError as error:
            raise InputError(
                f"These prerequisites form a cycle: {' → '.join(error.args[1])}. "
                "A skill cannot come before itself, so remove or reverse one of these arrows."
            ) from None

    def in_order(self) -> list[str]:
        """Return the skills that have arrows, each after all of its prerequisites."""
        sorter: TopologicalSorter[str] = TopologicalSorter()
        for before, after in self.arrows:
            sorter.add(after, before)
        return list(sorter.static_order())

    def adding(self, arrow: Arrow) -> Prerequisites:
        return Prerequisites((*self.arrows, arrow))

    def without(self, arrows: Collection[Arrow]) -> Prerequisites:
        return Prerequisites(tuple(arrow for arrow in self.arrows if arrow not in arrows))

    def replacing(self, changes: dict[Arrow, Arrow]) -> Prerequisites:
        return Prerequisites(tuple(changes.get(arrow, arrow) for arrow in self.arrows))

    def before(self, skills: Collection[str]) -> set[str]:
        """Return all that these skills build on, however far back."""
        graph = self._graph
        return {far for skill in skills if skill in graph for far in _networkx().ancestors(graph, skill)}

    def after(self, skills: Collection[str]) -> set[str]:
        """Return all that builds on these skills, however far on."""
        graph = self._graph
        return {far for skill in skills if skill in graph for far in _networkx().descendants(graph, skill)}

    def loop(self, arrow: Arrow) -> list[Arrow]:
        """Return the fewest arrows that would form a loop with this one, in order, if any would."""
        end, start = arrow
        if end not in self.after([start]):
            return []
        return list(pairwise(_networkx().shortest_path(self._graph, start, end)))

    @cached_property
    def implied(self) -> frozenset[Arrow]:
        """The arrows that a chain of others already gives."""
        if len(self.arrows) < 3:
            return frozenset()
        return frozenset(self.arrows).difference(_networkx().transitive_reduction(self._graph).edges)

    def among(self, skills: Collection[str]) -> Prerequisites:
        kept = set(skills)
        return Prerequisites(tuple(arrow for arrow in self.arrows if kept.issuperset(arrow)))

    def parents(self, skills: Sequence[str]) -> Flags:
        """(skills, skills): row k marks the direct prerequisites of skill k."""
        place = {name: number for number, name in enumerate(skills)}
        matrix = np.zeros((len(skills), len(skills)), dtype=bool)
        for before, after in self.arrows:
            matrix[place[after], place[before]] = True
        return matrix

    @cached_property
    def _graph(self) -> Any:
        return _networkx().DiGraph(list(self.arrows))


def _networkx() -> ModuleType:
    """Load networkx on first use. It takes longer than a class's fit, which needs none of its walks."""
    import networkx

    return networkx
