"""Which skills come before which."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

import numpy as np

from cdm_desktop.domain.arrays import Flags
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.notices import Notice

Arrow = tuple[str, str]
"""(the prerequisite, the skill that needs it)"""


@dataclass(frozen=True)
class Prerequisites:
    """Arrows between skills. A value with a cycle cannot be made."""

    arrows: tuple[Arrow, ...] = ()
    notices: tuple[Notice, ...] = field(default=(), compare=False)
    """What was assumed in reading them from a file."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "arrows", tuple(dict.fromkeys(self.arrows)))
        sorter: TopologicalSorter[str] = TopologicalSorter()
        for before, after in self.arrows:
            sorter.add(after, before)
        try:
            sorter.prepare()
        except CycleError as error:
            raise InputError(
                f"These prerequisites form a cycle: {' → '.join(error.args[1])}. "
                "A skill cannot come before itself, so remove or reverse one of these arrows."
            ) from None

    def adding(self, arrow: Arrow) -> "Prerequisites":
        return Prerequisites((*self.arrows, arrow))

    def without(self, arrows: Collection[Arrow]) -> "Prerequisites":
        return Prerequisites(tuple(arrow for arrow in self.arrows if arrow not in arrows))

    def replacing(self, changes: dict[Arrow, Arrow]) -> "Prerequisites":
        return Prerequisites(tuple(changes.get(arrow, arrow) for arrow in self.arrows))

    def before(self, skills: Collection[str]) -> set[str]:
        """All that these skills build on, however far back."""
        return set(_walk(((after, before) for before, after in self.arrows), skills))

    def after(self, skills: Collection[str]) -> set[str]:
        """All that builds on these skills, however far on."""
        return set(_walk(self.arrows, skills))

    def loop(self, arrow: Arrow) -> list[Arrow]:
        """The fewest arrows that would form a loop with this one, in order; empty if there are none."""
        skill, start = arrow
        reached_from, chain = _walk(self.arrows, [start]), []
        while skill in reached_from:
            chain.append((reached_from[skill], skill))
            skill = reached_from[skill]
        return chain[::-1]

    @cached_property
    def implied(self) -> frozenset[Arrow]:
        """The arrows that a chain of others already gives."""
        parents = _neighbours((after, before) for before, after in self.arrows)
        distant: dict[str, set[str]] = {}
        for skill in TopologicalSorter(parents).static_order():
            distant[skill] = {far for near in parents[skill] for far in (*parents[near], *distant[near])}
        return frozenset(arrow for arrow in self.arrows if arrow[0] in distant[arrow[1]])

    def among(self, skills: Collection[str]) -> "Prerequisites":
        kept = set(skills)
        return Prerequisites(tuple(arrow for arrow in self.arrows if kept.issuperset(arrow)))

    def parents(self, skills: Sequence[str]) -> Flags:
        """(skills, skills): row k marks the direct prerequisites of skill k."""
        place = {name: number for number, name in enumerate(skills)}
        matrix = np.zeros((len(skills), len(skills)), dtype=bool)
        for before, after in self.arrows:
            matrix[place[after], place[before]] = True
        return matrix


def _neighbours(arrows: Iterable[Arrow]) -> dict[str, list[str]]:
    onward = defaultdict(list)
    for start, end in arrows:
        onward[start].append(end)
    return onward


def _walk(arrows: Iterable[Arrow], starts: Collection[str]) -> dict[str, str]:
    """Each skill that the arrows lead to, with the one before it on a shortest way there."""
    onward, waiting = _neighbours(arrows), deque(starts)
    reached_from: dict[str, str] = {}
    while waiting:
        skill = waiting.popleft()
        for following in onward[skill]:
            if following not in reached_from:
                reached_from[following] = skill
                waiting.append(following)
    return reached_from
