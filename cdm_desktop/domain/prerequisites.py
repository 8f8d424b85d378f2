"""Which skills come before which."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

import numpy as np

from cdm_desktop.domain.arrays import Flags
from cdm_desktop.domain.errors import InputError

Arrow = tuple[str, str]
"""(the prerequisite, the skill that needs it)"""


@dataclass(frozen=True)
class Prerequisites:
    """Arrows between skills. A value with a cycle cannot be made."""

    arrows: tuple[Arrow, ...] = ()
    notices: tuple[str, ...] = field(default=(), compare=False)
    """Sentences on what was assumed in reading them from a file."""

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
