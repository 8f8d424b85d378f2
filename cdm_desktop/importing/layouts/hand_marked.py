"""Which of Canvas's zeros are essays', going by a count of right answers that includes every essay."""

from collections.abc import Iterator

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.importing.mapping.arranged_grid import ArrangedGrid
from cdm_desktop.importing.mapping.table import numbers_in
from cdm_desktop.importing.vocabulary.cell_values import number

_AGAINST = 3
"""How much a zero that was not counted outweighs one that may have been."""


def hand_marked_zeros(
    grid: ArrangedGrid, rows: Integers, columns: list[int], count: Floats
) -> Iterator[tuple[int, Flags]]:
    """Yield each column of points with its answers (rows,) that earned nothing and yet are in the count.

    The count says how many such answers a student has, and not which. So the zeros that account for the
    most students are taken first, and among equals those with the longest answers.
    """
    points = np.column_stack([numbers_in(grid, rows, at) for at in columns])
    surplus = np.nan_to_num(count - (points > 0).sum(axis=1))
    if not (surplus > 0).any():
        return
    worthless = [at for at in columns if not number(grid.header[at])]
    # Text between the questions is always counted, and a survey question only for some of its answers.
    spacers = [at for at in worthless if not any(grid.columns[at - 1].cells)]
    candidates: list[tuple[int, Flags]] = []
    for at, own in zip(columns, points.T, strict=True):
        if at in spacers:
            surplus -= own == 0
        elif at in worthless or worthless == spacers or grid.columns[at - 1].is_distinct:
            cells = grid.cells[rows, at]
            candidates += [(at, cells == text) for text in sorted({*cells[own == 0]})]
    candidates.sort(key=lambda each: -sum(map(len, grid.columns[each[0] - 1].cells)))
    while candidates:
        votes = np.where(surplus > 0, 1, -_AGAINST)
        gains = [votes[zeros].sum() for _, zeros in candidates]
        if max(gains) <= 0:
            return
        at, zeros = candidates.pop(int(np.argmax(gains)))
        if at not in worthless:
            yield at, zeros & (surplus > 0) & (grid.cells[rows, at - 1] != "")
        surplus -= zeros
