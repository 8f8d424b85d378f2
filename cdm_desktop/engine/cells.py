"""Finding a profile's cell in tables that lie end to end."""

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.domain.model import table_offsets


def all_profiles(skills: int) -> Flags:
    """(2^skills, skills), numbered in binary with the first skill as the lowest bit."""
    return (np.arange(1 << skills)[:, None] >> np.arange(skills) & 1).astype(bool)


class Cells:
    """The cells of one table per row of `scopes`, which is (tables, skills) and marks each table's skills."""

    def __init__(self, scopes: Flags) -> None:
        self.scopes = scopes
        self.offsets = table_offsets(scopes)
        self.count = int(self.offsets[-1])
        self.table: Integers = np.repeat(np.arange(len(scopes)), np.diff(self.offsets))
        """(cells,): the table that each cell is in."""
        self.pattern: Integers = np.arange(self.count) - self.offsets[self.table]
        """(cells,): each cell's number within its table."""
        self.needed: Integers = scopes.sum(axis=1)[self.table]
        self.held: Integers = np.bitwise_count(self.pattern).astype(int)

    @property
    def share_held(self) -> Floats:
        """(cells,)"""
        return self.held / np.maximum(self.needed, 1)

    @property
    def bits(self) -> Flags:
        """(cells, most skills in a table): which of its table's skills each cell holds."""
        return all_profiles(int(self.needed.max()))[self.pattern]

    @property
    def place_values(self) -> Integers:
        """(tables, skills): what holding a skill adds to the cell's number."""
        return self.scopes * (1 << self.scopes.cumsum(axis=1)) >> 1

    def of(self, profiles: Flags) -> Integers:
        """(tables, profiles): the cell that each of these (profiles, skills) falls in."""
        return self.offsets[:-1, None] + (self.place_values @ profiles.T.astype(float)).astype(int)

    def sum_by_table(self, values: Floats) -> Floats:
        """(cells, ...) to (tables, ...)."""
        return np.add.reduceat(values, self.offsets[:-1], axis=0)
