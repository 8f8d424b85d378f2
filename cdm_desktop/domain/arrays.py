"""Short names for array types, and a way through a long array."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


def blocks(rows: int, width: int, cells: int = 1_000_000) -> Iterator[slice]:
    """Return slices of rows so short that a working copy of this width has at most so many cells."""
    step = max(1, cells // max(width, 1))
    return (slice(start, start + step) for start in range(0, rows, step))
