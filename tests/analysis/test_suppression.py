from itertools import combinations

import numpy as np
import pytest
from scipy.linalg import null_space

from cdm_desktop.analysis.suppression import withheld


def recoverable(counts, hidden):
    """The sets of under ten students whose total follows from the published figures by any linear algebra."""
    cells = np.argwhere(counts > 0)
    school, group = cells.T
    known = [school == row for row in range(len(counts))]
    known += [group == column for column in np.flatnonzero(~hidden[-1])]
    known += list(np.eye(len(cells), dtype=bool)[~hidden[school, group]])
    free, sizes = null_space(np.array(known, float)), counts[school, group]
    found = []
    for many in range(1, 5):
        for chosen in map(list, combinations(np.flatnonzero(sizes < 10), many)):
            whole_schools = np.isin(school, school[chosen]).sum() == many
            if sizes[chosen].sum() < 10 and not whole_schools and np.allclose(free[chosen].sum(axis=0), 0):
                found.append(cells[chosen].tolist())
    return found


def hide(counts):
    return withheld(np.array(counts), np.zeros(len(counts[0]), bool))


@pytest.mark.parametrize("seed", range(20))
def test_no_small_group_can_be_worked_out_from_school_and_district_figures(seed):
    random = np.random.default_rng(seed)
    for _ in range(25):
        counts = random.choice([0, 0, 1, 2, 4, 7, 9, 10, 15, 60], random.integers(1, 6, 2))
        assert recoverable(counts, hide(counts)) == [], counts


def test_withholding_only_the_small_group_would_give_it_away():
    counts = np.array([[3, 40, 20], [12, 50, 30]])
    assert recoverable(counts, np.vstack([counts, counts.sum(axis=0)]) < 10) == [[[0, 0]]]
    assert hide(counts).tolist() == [[True, False, True], [True, False, True], [False, False, False]]


def test_groups_of_ten_are_all_shown():
    assert not hide([[10, 10], [10, 25]]).any()
