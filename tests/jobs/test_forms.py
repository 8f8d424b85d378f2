"""The map of forms stays with a test, so that further answers are read as the first were."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import cdm_desktop
from cdm_desktop import InputError
from cdm_desktop.domain.edits.assessment_edits import new_project
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.joining.stored_responses import review_join
from cdm_desktop.importing.responses.reader import read_responses
from cdm_desktop.jobs import borrow, load
from cdm_desktop.jobs.diagnose import diagnose
from cdm_desktop.jobs.files import open_project, save_project
from cdm_desktop.jobs.late import add_late_students
from cdm_desktop.jobs.workers import Workers
from tests.jobs.test_late import SAME, mastery, run

QUESTIONS, PLACES_ON_B = [f"Q{n}" for n in range(1, 13)], np.roll(np.arange(12), 1)
_random = np.random.default_rng(0)
RIGHT = 1 * (_random.random((60, 12)) < np.where(np.tile(_random.random((60, 3)) < 0.5, 4), 0.9, 0.1))


def write(path, forms, start="L", headings=QUESTIONS):
    """Scores only, so that no key gives a wrong order away. The columns are shuffled."""
    rows = [
        right[np.argsort(PLACES_ON_B)] if form == "B" else right
        for form, right in zip(forms, RIGHT, strict=False)
    ]
    table = pd.DataFrame(rows, columns=headings).sample(frac=1, axis=1, random_state=len(forms))
    table.assign(ID=[f"{start}{n}" for n in range(len(forms))], Form=list(forms)).to_csv(path, index=False)
    return path


def write_map(path, on_b=PLACES_ON_B):
    pd.DataFrame({"Question": QUESTIONS, "A": range(1, 13), "B": on_b + 1}).to_csv(path, index=False)
    return path


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """With a saved project whose map of forms is gone."""
    folder = tmp_path_factory.mktemp("forms")
    pd.DataFrame({"Question": QUESTIONS, "Skills": ["X", "Y", "Z"] * 4}).to_csv(folder / "q.csv", index=False)
    choices = Choices(forms=write_map(folder / "map.csv"))
    test = load.load_responses(new_project(), [write(folder / "first.csv", "AB" * 30, "S")], None, choices)
    test = load.load_qmatrix(test, folder / "q.csv")
    save_project(diagnose(test, Workers(1)), folder / "p.cdm")
    choices.forms.unlink()
    return folder


@pytest.fixture
def assessed(folder):
    return open_project(folder / "p.cdm")


@pytest.mark.parametrize("forms", ["BBBB", "BABA"])
def test_late_students_are_read_by_the_tests_own_map_at_every_door(assessed, folder, tmp_path, forms):
    late, model = write(tmp_path / "late.csv", forms), tmp_path / "m.cdmmodel"
    assert_array_equal(add_late_students(assessed, [late]).responses.scores[60:], RIGHT[:4])
    borrow.export_model(assessed, model)
    assert run("score", model, late, "--out", tmp_path / "out", "--no-checks").exit_code == 0
    assert_allclose(mastery(open_project(tmp_path / "out" / "project.cdm")), mastery(assessed)[:4], **SAME)
    first = cdm_desktop.diagnose(folder / "first.csv", folder / "q.csv", forms=write_map(tmp_path / "m.csv"))
    assert_allclose(first.score(late).mastery, first.mastery[:4], **SAME)


def test_another_order_for_a_known_form_is_refused(assessed, tmp_path):
    late = write(tmp_path / "late.csv", "AB")
    for forms in ("same", write_map(tmp_path / "other.csv", np.roll(PLACES_ON_B, 1))):
        with pytest.raises(InputError, match="map of forms"):
            add_late_students(assessed, [late], None, Choices(forms=forms))
        added = read_responses([late], None, Choices(forms=forms))
        with pytest.raises(InputError, match="order of questions"):
            review_join(assessed.assessment.responses, added, "students", Choices()).accepted()


def test_late_students_who_do_not_say_their_form_are_refused(assessed, tmp_path):
    pd.read_csv(late := write(tmp_path / "late.csv", "BB")).drop(columns="Form").to_csv(late, index=False)
    with pytest.raises(InputError, match="who sat which form"):
        add_late_students(assessed, [late])


def test_a_map_that_came_with_the_first_late_students_is_kept_for_the_next(folder, tmp_path):
    test = load.load_responses(new_project(), [write(tmp_path / "first.csv", "A" * 60, "S")])
    test = load.load_qmatrix(test, folder / "q.csv")
    test = diagnose(test, Workers(1))
    choices = Choices(forms=write_map(tmp_path / "map.csv"))
    test = add_late_students(test, [write(tmp_path / "late.csv", "B")], None, choices)
    test = add_late_students(test, [write(tmp_path / "later.csv", "BA", "M")])
    assert_array_equal(test.responses.with_questions(QUESTIONS).scores[60:], RIGHT[[0, 0, 1]])


def test_headings_that_count_the_questions_give_their_places_in_any_order(tmp_path):
    path = write(tmp_path / "a.csv", "AB", headings=[f"Fractions{n}" for n in range(1, 13)])
    assert_array_equal(
        read_responses([path], None, Choices(forms=write_map(tmp_path / "m.csv"))).scores, RIGHT[:2]
    )
