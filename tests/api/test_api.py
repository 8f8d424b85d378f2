import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import cdm_desktop
from cdm_desktop.domain.resources import resource
from tests.cohorts import cohort


def test_rows_and_columns_are_matched_by_name():
    test = cohort(80, missing=0.1)
    first = cdm_desktop.diagnose(test.responses, test.qmatrix, [("S01", "S02")])
    responses = test.responses.sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=2)
    qmatrix = test.qmatrix.sample(frac=1, random_state=3).iloc[:, ::-1]
    second = cdm_desktop.diagnose(responses, qmatrix, [("S01", "S02")])
    assert list(second.mastery.index) == list(responses.index)
    assert list(second.mastery) == list(qmatrix)
    assert list(second.predict()) == list(responses)
    pd.testing.assert_frame_equal(first.mastery, second.mastery, check_like=True, atol=1e-12)
    pd.testing.assert_frame_equal(first.predict(), second.predict(), check_like=True, atol=1e-12)


def test_files_and_frames_give_the_same_result():
    responses, qmatrix, arrows = (
        resource("sample", f"{n}.csv") for n in ("responses", "qmatrix", "prerequisites")
    )
    from_files = cdm_desktop.diagnose(str(responses), qmatrix, arrows)
    from_frames = cdm_desktop.diagnose(
        pd.read_csv(responses, dtype={"Student ID": str})
        .set_index("Student ID")
        .iloc[:, 2:]
        .convert_dtypes(),
        pd.read_csv(qmatrix, index_col=0),
        pd.read_csv(arrows),
    )
    assert from_files.mastery.index[0] == "05001"
    np.testing.assert_allclose(from_files.mastery, from_frames.mastery)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda t: {"responses": t.responses * 2}, "from 0 to 1"),
        (lambda t: {"responses": t.responses.assign(Q03="yes")}, 'column "Q03" holds "yes"'),
        (lambda t: {"responses": t.responses * np.nan}, "No student"),
        (lambda t: {"responses": t.responses[:0]}, "empty"),
        (lambda t: {"responses": t.responses.set_axis([7] * 30)}, '"7"'),
        (lambda t: {"responses": t.responses.to_numpy()}, "DataFrame"),
        (lambda t: {"responses": t.responses.rename(columns={"Q02": "Q01"})}, "twice"),
        (lambda t: {"qmatrix": t.qmatrix.drop("Q05")}, "Q05"),
        (lambda t: {"qmatrix": t.qmatrix * 2}, "Put 1"),
        (lambda t: {"qmatrix": t.qmatrix.assign(S01=0)}, "Q01"),
        (lambda t: {"prerequisites": [("S01", "S02"), ("S02", "S01")]}, "cycle"),
        (lambda t: {"prerequisites": [("S01", "algebra")]}, "algebra"),
        (lambda t: {"prerequisites": ["S01", "S02"]}, "pairs"),
        (lambda t: {"method": "magic"}, "bnmi-dina"),
        (lambda t: {"workers": 0}, "1 or more"),
    ],
)
def test_bad_input_is_refused_with_its_cause(spoil, words):
    test = cohort(30)
    with pytest.raises(cdm_desktop.InputError, match=words):
        cdm_desktop.diagnose(**{"responses": test.responses, "qmatrix": test.qmatrix} | spoil(test))


def test_a_script_with_no_guard_starts_no_process_and_loads_nothing_that_draws(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        f"import sys; sys.path[:0] = {sys.path!r}\n"
        "import multiprocessing, cdm_desktop\n"
        "from tests.cohorts import cohort\n"
        "test = cohort(20_000, 30, 6)\n"
        "print(len(cdm_desktop.diagnose(test.responses, test.qmatrix).mastery))\n"
        "print(multiprocessing.active_children(), {'PySide6', 'matplotlib'} & set(sys.modules))\n"
    )
    finished = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    assert (finished.stdout.split(), finished.stderr) == (["20000", "[]", "set()"], "")


def test_a_misspelt_option_is_named_and_not_ignored():
    test = cohort(40)
    with pytest.raises(TypeError, match='"blank"'):
        cdm_desktop.diagnose(test.responses, test.qmatrix, blank="wrong")
