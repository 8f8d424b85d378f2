"""This module indexes conditional probability tables (CPTs) that lie end to end in one array."""

from functools import cached_property

import numpy as np
from scipy import sparse

from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.domain.results.model import table_offsets


def all_profiles(skills: int) -> Flags:
    """Return (2^skills, skills): every profile, in binary order with the first skill as the lowest bit."""
    return (np.arange(1 << skills)[:, None] >> np.arange(skills) & 1).astype(bool)


class CptCells:
    """This indexes the cells of several conditional probability tables, laid end to end.

    `scopes` is (tables, skills), and marks the skills that each table is conditional on. A table has a cell
    for each configuration of those skills, in binary order with the first skill as the lowest bit.
    """

    def __init__(self, scopes: Flags) -> None:
        self.scopes = scopes
        self.offsets = table_offsets(scopes)
        self.count = int(self.offsets[-1])
        self.table: Integers = np.repeat(np.arange(len(scopes)), np.diff(self.offsets))
        """(cells,): the table that each cell is in."""
        self.configuration: Integers = np.arange(self.count) - self.offsets[self.table]
        """(cells,): each cell's number within its table, whose bits are the skills that it holds."""
        self.needed: Integers = scopes.sum(axis=1)[self.table]
        self.held: Integers = np.bitwise_count(self.configuration).astype(int)

    @property
    def share_held(self) -> Floats:
        """Return (cells,): the share of its table's skills that each cell holds."""
        return self.held / np.maximum(self.needed, 1)

    @property
    def bits(self) -> Flags:
        """Return (cells, most skills in a table): which of its table's skills each cell holds."""
        return all_profiles(int(self.needed.max()))[self.configuration]

    @property
    def strides(self) -> Integers:
        """Return (tables, skills): what holding each skill adds to a cell's index in each table."""
        return self.scopes * (1 << self.scopes.cumsum(axis=1)) >> 1

    def of(self, profiles: Flags) -> Integers:
        """Return (tables, profiles): the cell that each of these (profiles, skills) falls in."""
        return self.offsets[:-1, None] + (self.strides @ profiles.T.astype(float)).astype(int)

    def sum_by_table(self, values: Floats) -> Floats:
        """Return (tables, ...): the sum of the (cells, ...) `values` over each table."""
        return np.add.reduceat(values, self.offsets[:-1], axis=0)

    def max_over_subsets(self, values: Floats) -> Floats:
        """Return (cells,): the largest value among the cells that hold a subset of each cell's skills."""
        values = values.copy()
        for without, holding in self._adjacent_cells:
            values[holding] = np.maximum(values[holding], values[without])
        return values

    def monotone(self, values: Floats) -> Floats:
        """Return (cells,): the mean of the closest monotone values above and below `values`."""
        ceiling = values.copy()
        for without, holding in self._adjacent_cells:
            ceiling[without] = np.minimum(ceiling[without], ceiling[holding])
        return (self.max_over_subsets(values) + ceiling) / 2

    def pool_violators(self, values: Floats, weights: Floats) -> Floats:
        """Return (cells,): nearly monotone values, by pooling adjacent violators at their weighted mean."""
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
        """Return two (pairs,) arrays: the table and the skill of each mark in `scopes`."""
        return np.nonzero(self.scopes)

    @cached_property
    def _adjacent_cells(self) -> list[tuple[Integers, Integers]]:
        """Return, for each bit, the cells that lack that skill and those that differ only by holding it."""
        holding = [np.flatnonzero(column) for column in self.bits.T]
        return [(cells - (1 << bit), cells) for bit, cells in enumerate(holding)]


def sums_by(groups: Integers, values: Floats, count: int = 0) -> Floats:
    return np.asarray(np.bincount(groups.ravel(), values.ravel(), count), dtype=float)


def incidence(slots: Integers, width: int) -> sparse.csr_array:
    """Return a sparse (rows, width) matrix with ones in the columns that the (rows, any) `slots` lists."""
    starts = np.arange(0, slots.size + 1, slots.shape[1])
    return sparse.csr_array((np.ones(slots.size), slots.ravel(), starts), shape=(len(slots), width))
