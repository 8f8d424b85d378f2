"""The random blur on every figure about a class-list group, so that two exports do not give a child away.

Any exact rule, be it a threshold or a rounding, has a boundary that one child can cross. So each sum gets
normal noise that is large beside one child's part in it (the Gaussian mechanism of differential privacy), and
what to show is decided from the blurred sums.
"""

import hashlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.domain.names import plain

FEWEST = 10
"""No figure is given for fewer students than this."""
SIZE_BLUR = 3.0
"""The standard deviation of the noise on a number of students."""
FEWEST_BLURRED = 18
"""The blurred size that a group needs. One of `FEWEST` very seldom reaches it, so 9 and 10 look alike."""


class Groups(NamedTuple):
    """The groups of one column that are large enough to name, the largest first."""

    names: list[str]
    sizes: Floats
    """(groups,): blurred."""
    codes: Integers
    """(students,): a place in `names`, or one past the end for any other entry."""


def noise_for(columns: Mapping[str, Sequence[str]], *results: np.ndarray) -> np.random.Generator:
    """Return the source of noise for figures about these class-list columns and these results.

    The same data give the same noise, which exporting again therefore cannot average away. Any change gives
    new noise to every group, so the child's own does not stand out. Repeating the draw takes the class list.
    """
    digest = hashlib.blake2b(repr(dict(columns)).encode())
    for each in results:
        digest.update(np.nan_to_num(each, nan=-1).tobytes())
    return np.random.default_rng(int.from_bytes(digest.digest()))


def large_groups(values: Sequence[str], counted: Flags, most: int, noise: np.random.Generator) -> Groups:
    """Return at most so many groups of a column, by their `counted` students. A blank is a group too."""
    typed, spellings = pd.factorize(np.array(values, object))
    same, _ = pd.factorize(np.array([plain(spelling) for spelling in spellings], object))
    # The commonest spelling names the group, since the first may be one child's alone.
    by_use = np.argsort(-np.bincount(typed, minlength=len(spellings)), kind="stable")
    names = spellings[by_use[np.unique(same[by_use], return_index=True)[1]]]
    sizes = np.bincount(same[typed], counted, len(names)).astype(float)
    blurred = noise.normal(sizes, SIZE_BLUR)
    large = np.flatnonzero(large_enough(sizes, blurred))
    large = large[np.argsort(-blurred[large])][:most]
    place = np.full(len(names), len(large))
    place[large] = np.arange(len(large))
    return Groups(names[large].tolist(), blurred[large], place[same[typed]])


def large_enough(sizes: Floats, blurred: Floats) -> Flags:
    return (sizes >= FEWEST) & (blurred >= FEWEST_BLURRED)


def about(size: float) -> int:
    """Return a blurred size as it is shown: in tens, so that nobody takes it for a count."""
    return int(round(size, -1))
