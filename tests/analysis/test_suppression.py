from itertools import combinations

import numpy as np
import pytest
from scipy.linalg import null_space

from cdm_desktop.analysis.suppression import safe_to_show


def fewest_singled_out(member, school, classroom, shown):
    """The fewest students, if under ten, of whom the figures tell more than the classes' totals do."""
    seats, sizes = np.unique(np.column_stack([school, classroom, member]), axis=0, return_counts=True)
    classes = seats[:, 1] == np.unique(classroom)[:, None]
    places = np.vstack([seats[:, 0] == np.arange(len(shown) - 1)[:, None], np.ones(len(seats))])
    figures = [places[place] * seats[:, 2 + group] for place, group in np.argwhere(shown)]
    unknown, unknown_before = null_space(np.vstack([classes, *figures]) * 1.0), null_space(classes * 1.0)
    found = [
        sizes[chosen].sum()
        for many in range(1, 5)
        for chosen in map(list, combinations(np.flatnonzero(sizes < 10), many))
        if sizes[chosen].sum() < 10 and rank(unknown[chosen]) < rank(unknown_before[chosen])
    ]
    return min(found, default=None)


def rank(matrix):
    return np.linalg.matrix_rank(matrix, 1e-8) if matrix.size else 0


def seated(seats, sizes):
    """Each seat is a school, a class and a group in each roster column."""
    school, classroom, *columns = np.repeat(seats, sizes, axis=0).T
    return np.hstack([column[:, None] == np.unique(column) for column in columns]), school, classroom


def of_ten(member, school, _):
    places = [*(school == at for at in range(school.max() + 1)), slice(None)]
    return np.array([member[rows].sum(axis=0) >= 10 for rows in places])


def test_no_algebra_over_columns_classes_and_schools_singles_out_a_small_group():
    random, leaks, shown, large = np.random.default_rng(0), 0, 0, 0
    for _ in range(200):
        classes = random.integers(random.integers(1, 6), size=12)
        seats = np.column_stack([classes // 2, classes, *random.integers([[2], [3], [2]], size=(3, 12))])
        cohort = seated(seats, random.choice([1, 1, 2, 4, 9, 10, 15, 40], 12))
        wanted = of_ten(*cohort)
        safe = safe_to_show(*cohort, wanted)
        assert fewest_singled_out(*cohort, safe) is None, seats
        leaks += fewest_singled_out(*cohort, wanted) is not None
        shown, large = shown + safe.sum(), large + wanted.sum()
    assert leaks > 100, "the search must find that withholding only groups under ten usually leaks"
    assert shown > large / 3


@pytest.mark.parametrize("sizes", [(10, 10, 10, 10), (10, 25, 300, 11)])
def test_groups_of_ten_are_all_shown(sizes):
    cohort = seated([(0, 0, 0), (0, 0, 1), (1, 1, 0), (1, 1, 1)], sizes)
    assert safe_to_show(*cohort, np.ones((3, 2), bool)).all()


def test_an_ordinary_district_keeps_its_own_figures_and_most_of_its_schools():
    random, classroom = np.random.default_rng(0), np.arange(3000) // 25
    shares = ([0.5, 0.5], [0.7, 0.18, 0.07, 0.03, 0.02], [0.85, 0.1, 0.05])
    cohort = seated(
        np.column_stack([classroom // 12, classroom, *(random.choice(len(p), 3000, p=p) for p in shares)]), 1
    )
    safe = safe_to_show(*cohort, of_ten(*cohort))
    assert safe[-1].all()
    assert safe.sum() > 0.9 * of_ten(*cohort).sum()
