"""Finding a profile's cell in tables that lie end to end."""

from functools import cached_property

import numpy as np
from scipy import sparse

from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.domain.results.model import table_offsets


def all_profiles(skills: int) -> Flags:
    """(2^skills, skills), numbered in binary with the first skill as the lowest bit."""
    return (np.arange(1 << skills)[:, None] >> np.arange(skills) & 1).astype(bool)


class CptCells:
    """The cells of one table per row of `scopes`, which is (tables, skills) and marks each table's skills."""

    def __init__(self, scopes: Flags) -> None:
        self.scopes = scopes
        self.offsets = table_offsets(scopes)
        self.count = int(self.offsets[-1])
        self.table: Integers = np.repeat(np.arange(len(scopes)), np.diff(self.offsets))
        """(cells,): the table that each cell is in."""
        self.configuration: Integers = np.arange(self.count) - self.offsets[self.table]
        """(cells,): each cell's number within its table."""
        self.needed: Integers = scopes.sum(axis=1)[self.table]
        self.held: Integers = np.bitwise_count(self.configuration).astype(int)

    @property
    def share_held(self) -> Floats:
        """(cells,)"""
        return self.held / np.maximum(self.needed, 1)

    @property
    def bits(self) -> Flags:
        """(cells, most skills in a table): which of its table's skills each cell holds."""
        return all_profiles(int(self.needed.max()))[self.configuration]

    @property
    def strides(self) -> Integers:
        """(tables, skills): what holding a skill adds to the cell's number."""
        return self.scopes * (1 << self.scopes.cumsum(axis=1)) >> 1

    def of(self, profiles: Flags) -> Integers:
        """(tables, profiles): the cell that each of these (profiles, skills) falls in."""
        return self.offsets[:-1, None] + (self.strides @ profiles.T.astype(float)).astype(int)

    def sum_by_table(self, values: Floats) -> Floats:
        """(cells, ...) to (tables, ...)."""
        return np.add.reduceat(values, self.offsets[:-1], axis=0)

    def max_over_subsets(self, values: Floats) -> Floats:
        """(cells,): the largest of a cell's value and those of the cells with only some of its skills."""
        values = values.copy()
        for without, holding in self._adjacent_cells:
            values[holding] = np.maximum(values[holding], values[without])
        return values

    def monotone(self, values: Floats) -> Floats:
        """(cells,): `values`, evened out wherever one more skill would lower them."""
        ceiling = values.copy()
        for without, holding in self._adjacent_cells:
            ceiling[without] = np.minimum(ceiling[without], ceiling[holding])
        return (self.max_over_subsets(values) + ceiling) / 2

    def pool_violators(self, values: Floats, weights: Floats) -> Floats:
        """(cells,): nearly rising, by merging each pair that falls into its weighted mean, over and over."""
        values = values.copy()
        for without, holding in self._adjacent_cells * 10:
            violation = np.maximum(values[without] - values[holding], 0) / (
                weights[without] + weights[holding]
            )
            values[without] -= violation * weights[holding]
            values[holding] += violation * weights[without]
        return values

    @cached_property
    def table_skill_pairs(self) -> tuple[Integers, ...]:
        """Each table with each of its skills."""
        return np.nonzero(self.scopes)

    @cached_property
    def _adjacent_cells(self) -> list[tuple[Integers, Integers]]:
        """For each place in a table, the pairs of cells that differ only by that skill."""
        holding = [np.flatnonzero(column) for column in self.bits.T]
        return [(cells - (1 << bit), cells) for bit, cells in enumerate(holding)]


def sums_by(groups: Integers, values: Floats, count: int = 0) -> Floats:
    return np.asarray(np.bincount(groups.ravel(), values.ravel(), count), dtype=float)


def incidence(slots: Integers, width: int) -> sparse.csr_array:
    """(rows, width): ones in each row's `slots`, which is (rows, any number)."""
    starts = np.arange(0, slots.size + 1, slots.shape[1])
    return sparse.csr_array((np.ones(slots.size), slots.ravel(), starts), shape=(len(slots), width))
