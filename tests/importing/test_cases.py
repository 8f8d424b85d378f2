"""The shared files that the first release misread or refused."""

import csv

import numpy as np
import openpyxl
import pytest

from cdm_desktop import InputError
from cdm_desktop.domain.edits.assessment_edits import new_project, with_answers
from cdm_desktop.domain.notices import Remedy
from cdm_desktop.importing.files.reader import read_grids
from cdm_desktop.importing.mapping.roles import Field, Role
from cdm_desktop.importing.qmatrix.pairing import pair
from cdm_desktop.importing.qmatrix.reader import possible_qmatrices, read_blueprint
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.reader import read_responses

UNAIDED = """
    answer-score-pairs blackboard-results brightspace-attempts brightspace-retakes canvas-new-quizzes
    chinese-letters-and-points key-above-headings key-one-line log-score-and-is-correct moodle-saved-by-r
    moodle-vietnamese openmcr-stray-mark plickers q-sheet-per-test question-rows-with-key r-rownames-scores
    sheet-per-student
"""
SCANTRON = (Field(Role.ID, 51, 60), Field(Role.ANSWERS, 72, 78))
FIRST_ROWS = [[1, 0, 1, 0, 1, 1], [0, 1, 1, 1, 0, 1], [1, 0, 1, 1, 1, 1]]


def read(responses, qmatrix, **choices):
    grids = read_grids(qmatrix)
    found = read_responses([responses], choices=Choices(qmatrices=possible_qmatrices(grids), **choices))
    return pair(found, read_blueprint(grids, None, found.questions).qmatrix)


def read_folder(folder, **choices):
    responses, qmatrix, key = (
        next(folder.glob(f"{name}.*"), None) for name in ("responses", "qmatrix", "key")
    )
    return read(responses, qmatrix, key=key, **choices)


def assert_as_expected(paired, folder):
    with (folder / "expected.csv").open(encoding="utf-8") as file:
        (_, *questions), *rows = csv.reader(file)
    assert paired.responses.students.ids == tuple(row[0] for row in rows)
    assert paired.qmatrix.labels == tuple(questions)
    expected = [[float(text or "nan") for text in row[1:]] for row in rows]
    np.testing.assert_allclose(paired.responses.scores, expected, atol=1e-5)


@pytest.fixture
def typed(shared):
    return lambda name: read(shared / f"cases/typed/{name}.csv", shared / "cases/qmatrix.csv").responses


@pytest.mark.parametrize("name", UNAIDED.split())
def test_a_file_is_read_right_with_no_option(shared, name):
    folder = shared / "cases/reading" / name
    assert_as_expected(read_folder(folder), folder)


@pytest.mark.parametrize(
    ("name", "remedy", "answer"),
    [
        ("points-no-maxima", Remedy.MAXIMA, {"maxima": "highest"}),
        ("scantron-fixed-width", Remedy.FIELDS, {"fields": SCANTRON}),
    ],
)
def test_a_file_that_leaves_something_open_is_read_after_one_question(shared, name, remedy, answer):
    folder = shared / "cases/reading" / name
    with pytest.raises(InputError) as refusal:
        read_folder(folder)
    assert remedy in refusal.value.remedies
    assert "\n" not in str(refusal.value)
    assert_as_expected(read_folder(folder, **answer), folder)


@pytest.mark.parametrize(
    "name", ["ones-and-blanks", "ones-and-dashes", "crosses-and-blanks", "circles-and-crosses"]
)
def test_typed_marks_say_right_and_wrong(typed, name):
    scores = typed(name).scores
    assert scores[:3].tolist() == FIRST_ROWS
    assert not np.isnan(scores).any()


def test_a_child_named_key_is_asked_about(typed):
    with pytest.raises(InputError, match="might be the key"):
        typed("child-named-key")


def test_a_name_that_looks_like_a_formula_is_read_as_it_was_typed(typed):
    assert typed("name-with-formula").students.names[0] == "Ann;=1+1;"


def test_a_class_spelt_three_ways_is_one_class(typed):
    test = with_answers(new_project(), typed("class-spelt-three-ways"))
    assert set(test.assessment.enrolment.students.classes) == {"5A", "5B"}


@pytest.mark.parametrize(
    "name",
    [
        "Unit 1 test",
        "Unit 2 test",
        "Science test",
        "End of term",
        "Exit quiz 1",
        "Exit quiz 2",
        "Exit quiz 3",
    ],
)
def test_each_childs_points_add_up_to_the_teachers_total(shared, name):
    path = shared / f"term/{name}.xlsx"
    responses = read(path, path.with_stem(f"{name.removesuffix(' test')} skills")).responses
    points = [question.points for question in responses.questions]
    earned = dict(zip(responses.students.ids, np.nan_to_num(responses.scores) @ points, strict=True))
    earned = {own.lstrip("0"): total for own, total in earned.items()}
    rows = [row for sheet in openpyxl.load_workbook(path) for row in sheet.values if row[0]]
    rows = [row for row in rows if isinstance(row[-1], int | float)]
    assert len(rows) > 100
    for own, _, *cells, total in rows:
        # Some of the teachers' totals count an answer that they then left out of its cell.
        unseen = sum(most for most, cell in zip(points, cells, strict=True) if cell is None)
        assert total - unseen <= round(earned[str(own).lstrip("0")], 3) <= total
