"""One class, in random mixes of shapes, is read right or refused, and never misread.

`CDM_SEEDS=2000 pytest tests/importing/test_mixed_shapes.py` tries more mixes.
"""

import os
from collections import defaultdict

import pytest

from cdm_desktop import InputError
from cdm_desktop.importing.files.reader import read_grids
from cdm_desktop.importing.qmatrix.pairing import pair
from cdm_desktop.importing.qmatrix.reader import possible_qmatrices, read_blueprint
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.reader import read_responses
from tests.mixed_shapes import write_mix

SEEDS = int(os.environ.get("CDM_SEEDS", "180"))
LEAST_READ = 0.8


def shares_read(files):
    grids = read_grids(files.qmatrix)
    responses = read_responses(
        [files.responses], choices=Choices(key=files.key, qmatrices=possible_qmatrices(grids))
    )
    paired = pair(responses, read_blueprint(grids, None, responses.questions).qmatrix)
    rows = zip(paired.responses.students.ids, paired.responses.scores.tolist(), strict=True)
    return {own: dict(zip(paired.qmatrix.labels, row, strict=True)) for own, row in rows}


def outcome_of(files):
    try:
        read = shares_read(files)
    except InputError:
        return "rightly refused" if files.lacks_a_question else "refused"
    expected = {own: pytest.approx(shares, abs=1e-6) for own, shares in files.shares.items()}
    return "right" if read == expected else "misread"


def test_any_mix_is_read_right_or_refused_and_most_are_read(tmp_path):
    mixes = defaultdict(list)
    for seed in range(SEEDS):
        (folder := tmp_path / str(seed)).mkdir()
        files = write_mix(seed, folder)
        mixes[outcome_of(files)].append(f"{folder}: {', '.join(files.traits)}")
    assert not mixes["misread"], "\n".join(mixes["misread"])
    right, refused = len(mixes["right"]), len(mixes["refused"])
    assert right >= LEAST_READ * (right + refused), "\n".join(mixes["refused"])
