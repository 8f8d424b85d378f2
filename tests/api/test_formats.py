import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import cdm_desktop
from cdm_desktop.cli import cdm
from cdm_desktop.engine import fitting
from cdm_desktop.jobs.files import open_project
from tests.cohorts import cohort

TEST = cohort(40)
FIRST, SECOND, *OTHERS = TEST.responses.columns


@pytest.fixture
def fitted_with(monkeypatch):
    """The formats that each fit was given."""
    given, fit = [], fitting.fit
    monkeypatch.setattr(fitting, "fit", lambda *arguments: given.append(arguments[-1]) or fit(*arguments))
    return given


@pytest.fixture
def files(tmp_path):
    """A sheet whose first question has letters, and whose others have only scores."""
    sheet = TEST.responses.astype(int).astype(object)
    sheet[FIRST] = np.where(sheet[FIRST] == 1, "A", np.resize(["B", "C"], len(sheet)))
    sheet.loc["Key"] = ["A", *[""] * (sheet.shape[1] - 1)]
    sheet.to_csv(tmp_path / "answers.csv", index_label="Student ID")
    TEST.qmatrix.to_csv(tmp_path / "qmatrix.csv", index_label="Question")
    return tmp_path / "answers.csv", tmp_path / "qmatrix.csv"


def test_marks_and_options_are_matched_by_name(fitted_with):
    options = pd.Series({SECOND: 5, FIRST: np.nan})
    cdm_desktop.diagnose(TEST.responses, TEST.qmatrix.iloc[::-1], points={SECOND: 2.5}, options=options)
    cdm_desktop.diagnose(TEST.responses, TEST.qmatrix, points=4, options=2)
    named, one = fitted_with
    assert named.points.tolist() == [1, 2.5, *[1] * len(OTHERS)]
    assert named.options.tolist() == [0, 5, *[0] * len(OTHERS)]
    assert (set(one.points), set(one.options)) == ({4}, {2})


def test_the_comparison_of_methods_fits_with_the_same_marks_and_options(fitted_with):
    cdm_desktop.diagnose(TEST.responses, TEST.qmatrix, points=4, options=2).compare()
    assert {(each.points[0], each.options[0]) for each in fitted_with} == {(4, 2)}


@pytest.mark.parametrize(
    ("stated", "message"),
    [
        ({"points": 0}, "points cannot be 0"),
        ({"points": {FIRST: np.nan}}, f'points for "{FIRST}" cannot be nan'),
        ({"points": [1, 2]}, "points cannot be a list"),
        ({"points": "4"}, "points cannot be a str"),
        ({"options": 1}, "options cannot be 1"),
        ({"options": 2.5}, "options cannot be 2.5"),
        ({"options": True}, "options cannot be a bool"),
        ({"options": {"Essay": 4}}, 'no question "Essay"'),
    ],
)
def test_a_bad_number_of_marks_or_options_is_refused(stated, message):
    with pytest.raises(cdm_desktop.InputError, match=message):
        cdm_desktop.diagnose(TEST.responses, TEST.qmatrix, **stated)


def test_a_file_gives_its_own_marks(files):
    with pytest.raises(cdm_desktop.InputError, match="Max marks"):
        cdm_desktop.diagnose(*files, points=4)


def test_a_saved_model_scores_a_frame_by_its_own_marks(tmp_path):
    result = cdm_desktop.diagnose(TEST.responses, TEST.qmatrix, points={SECOND: 6}, options=4)
    result.save_model(tmp_path / "test.cdmmodel")
    again = cdm_desktop.load_model(tmp_path / "test.cdmmodel").score(TEST.responses.iloc[:, ::-1])
    pd.testing.assert_frame_equal(again.mastery, result.mastery, atol=1e-6)
    assert again._answers.formats.points.tolist() == [1, 6, *[1] * len(OTHERS)]


def test_one_number_of_options_is_for_the_questions_that_have_no_letters(files, fitted_with, tmp_path):
    cdm_desktop.diagnose(*files, options=5)
    arguments = ["diagnose", files[0], "--qmatrix", files[1], "--out", tmp_path / "out", "--options", 5]
    assert CliRunner().invoke(cdm, [*map(str, arguments), "--no-checks"]).exit_code == 0
    saved = open_project(tmp_path / "out" / "project.cdm")
    assert saved.diagnosed
    assert [each.options.tolist() for each in (*fitted_with, saved.formats)] == [
        [3, 5, *[5] * len(OTHERS)]
    ] * 3


@pytest.mark.parametrize("in_part", [True, False])
def test_whether_one_question_of_six_marks_settles_a_skill_does_not_depend_on_who_else_is_scored(in_part):
    rng = np.random.default_rng(1)
    chance = np.where(rng.random(30) < 0.5, 0.9, 0.15)
    essay = rng.binomial(6, chance) / 6 if in_part else rng.binomial(1, chance)
    answers = pd.DataFrame(
        np.c_[rng.random((30, 3)) < chance[:, None], essay], columns=[*"bcda"], dtype=float
    )
    qmatrix = pd.DataFrame([[1, 0], [1, 0], [1, 0], [0, 1]], answers.columns, ["Spelling", "Writing"])
    result = cdm_desktop.diagnose(answers, qmatrix, points={"a": 6})
    best = answers.index[(answers == 1).all(axis=1)][0]
    assert result.states.loc[best, "Writing"] == ("secure" if in_part else "not_sure")
    answers.loc[30] = [1, 1, 1, 0.5]
    for scored in (answers.loc[[best]], answers):
        assert result.score(scored).states.loc[best].equals(result.states.loc[best])


def test_a_saved_model_keeps_its_options_and_so_gives_the_same_states(files, tmp_path):
    result = cdm_desktop.diagnose(*files, options=2)
    result.save_model(model := tmp_path / "test.cdmmodel")
    again = cdm_desktop.load_model(model).score(files[0])
    pd.testing.assert_frame_equal(again.states, result.states)
    arguments = ["score", model, files[0], "--out", tmp_path / "out", "--no-checks"]
    assert CliRunner().invoke(cdm, [*map(str, arguments)]).exit_code == 0
    for formats in (again._answers.formats, open_project(tmp_path / "out" / "project.cdm").formats):
        assert formats.options.tolist() == [3, 2, *[2] * len(OTHERS)]
