"""Which empty cells are wrong, not reached or not given."""

import numpy as np
import pandas as pd
import pytest

import cdm_desktop
from cdm_desktop.domain.assessments.gaps import gap_notices
from cdm_desktop.domain.assessments.responses import Gap
from cdm_desktop.domain.errors import InputError
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.reader import read_responses
from cdm_desktop.reports.notices import sentences
from tests.blank_sheets import UNCLEAR_BLANKS

STUDENTS, QUESTIONS = 30, 24
NAMES = [f"Q{n + 1}" for n in range(QUESTIONS)]
QMATRIX = pd.DataFrame(np.tile(np.eye(3, dtype=int), (8, 1)), NAMES, ["A", "B", "C"])
ROW, COLUMN = np.indices((STUDENTS, QUESTIONS))
DESIGNS = {
    "booklets": ROW % 3 == COLUMN // 8,
    "a short booklet": (ROW % 2 == 0) & (COLUMN >= 16),
    "a choice of sections": (COLUMN >= 12) & ((COLUMN >= 18) == (ROW % 3 == 0)),
    "a draw from a bank": np.random.default_rng(1).random(ROW.shape).argsort(axis=1) < 12,
}


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def answers(random):
    odds = random.normal(0.4, 1.2, (STUDENTS, 1)) + random.normal(0, 0.7, QUESTIONS)
    right = random.logistic(size=ROW.shape) < odds
    return pd.DataFrame(right * 1.0, pd.Index([f"s{n}" for n in range(STUDENTS)], name="ID"), NAMES)


@pytest.fixture
def sheet(csv_file):
    return lambda frame: csv_file(frame.to_csv(float_format="%g"))


@pytest.mark.parametrize("share", [0.1, 0.5, 0.8])
def test_skipped_questions_are_wrong_with_a_notice(answers, sheet, random, share):
    blank = (answers.to_numpy() == 0) & (random.random(ROW.shape) < share) & (COLUMN < QUESTIONS - 1)
    read = read_responses([sheet(answers.mask(blank))])
    np.testing.assert_array_equal(read.scores, answers)
    assert sentences(gap_notices(read)) == [f"{blank.sum()} blank answers counted as wrong."]


def test_a_sheet_of_ones_and_blanks_has_its_blanks_wrong_to_the_very_end(answers, sheet):
    answers.iloc[0, 10:] = 0
    np.testing.assert_array_equal(read_responses([sheet(answers.mask(answers == 0))]).scores, answers)


@pytest.mark.parametrize("design", DESIGNS)
def test_a_designs_blanks_are_not_given(answers, sheet, design):
    read = read_responses([sheet(answers.mask(DESIGNS[design]))])
    np.testing.assert_array_equal(read.scores, answers.mask(DESIGNS[design]))
    assert not read.unfinished.any()


def test_a_question_skipped_within_a_booklet_is_still_wrong(answers, sheet, random):
    skipped = (answers.to_numpy() == 0) & (random.random(ROW.shape) < 0.15)
    read = read_responses([sheet(answers.mask(DESIGNS["booklets"] | skipped))])
    np.testing.assert_array_equal(read.scores, answers.mask(DESIGNS["booklets"]))


def test_the_rows_that_a_log_lacks_are_not_given(answers, csv_file, random):
    kept = answers.mask((answers == 0) & (random.random(ROW.shape) < 0.3))
    log = kept.stack().dropna().astype(int).rename_axis(["student", "item"]).rename("score")
    read = read_responses([csv_file(log.to_csv())]).with_questions(tuple(NAMES))
    np.testing.assert_array_equal(read.scores, kept)


def test_three_blanks_at_the_end_were_not_reached_but_two_are_wrong(answers, sheet):
    answers.iloc[0, -3:] = answers.iloc[1, -2:] = np.nan
    read = read_responses([sheet(answers)])
    assert read.unfinished.nonzero()[0].tolist() == [0]
    assert np.isnan(read.scores[0, -3:]).all() and (read.gaps[0, -3:] == Gap.NOT_REACHED).all()
    assert (read.scores[1, -2:] == 0).all()


def test_a_file_between_skipping_and_a_design_is_refused_until_the_user_says(csv_file):
    path = csv_file(UNCLEAR_BLANKS)
    with pytest.raises(InputError, match='20 empty cells, most often under "Q2"'):
        read_responses([path])
    for rule, not_given in (("missing", 20), ("scattered", 0), ("wrong", 0)):
        assert np.isnan(read_responses([path], choices=Choices(blanks=rule)).scores).sum() == not_given


def test_leaving_misses_blank_changes_no_result_but_nan_in_a_data_frame_is_not_given(answers, sheet):
    hidden = answers.mask((answers == 0) & (answers.sum(axis=1).argmin() == ROW) & (COLUMN < QUESTIONS - 1))
    full, skipping = (cdm_desktop.diagnose(sheet(each), QMATRIX) for each in (answers, hidden))
    assert skipping.states.equals(full.states) and skipping.mastery.equals(full.mastery)
    weakest = answers.sum(axis=1).idxmin()
    assert (
        cdm_desktop.diagnose(hidden, QMATRIX).mastery.loc[weakest].mean() > full.mastery.loc[weakest].mean()
    )
