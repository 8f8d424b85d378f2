"""A Q-matrix's rows, sheet and way round are those that the responses' questions point to."""

import numpy as np
import pytest

from cdm_desktop import InputError
from cdm_desktop.domain.notices import Remedy
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.importing.files.reader import read_grids
from cdm_desktop.importing.qmatrix.pairing import pair_questions
from cdm_desktop.importing.qmatrix.reader import SeveralSheetsError, possible_qmatrices, read_blueprint
from cdm_desktop.importing.vocabulary.headings import series_numbers

CANVAS = ("104: What is 0.2 x 3?", "101: What is 1/4 + 1/4?")
TWO = [["LO", "Adding", "Time"], ["i1", 1, 0], ["i2", 0, 1]]
THREE = [*TWO, ["i3", 1, 1]]


def rows_of(names, labels, texts=()):
    qmatrix = QMatrix(labels, labels, np.eye(len(labels), dtype=bool), texts=texts)
    return pair_questions(qmatrix, names).needs.argmax(axis=1).tolist()


@pytest.mark.parametrize(
    "spelling",
    ["P{}", "MA 0{}", "Câu {}", "ข้อ {}", "प्रश्न {}", "第{}問", "{}. kérdés", "T1_Q{}", "V{} (2 marks)"],
)
def test_a_stem_that_most_names_share_is_numbered_in_any_language(spelling):
    assert series_numbers(["id", *map(spelling.format, (3, 1, 2))]) == ["", "3", "1", "2"]


@pytest.mark.parametrize(
    ("names", "numbers"),
    [
        (["س١", "س٢"], ["1", "2"]),
        (["4 (2)", "5(1)", "5(2)"], ["4", "5.1", "5.2"]),
        (["A1", "A2", "B1", "B2"], [""] * 4),
        (["7 x 2", "7 x 1"], ["", ""]),
        (["What is half of 2?", "What is half of 4?"], ["", ""]),
    ],
)
def test_parts_have_their_own_numbers_and_wordings_have_none(names, numbers):
    assert series_numbers(names) == numbers


@pytest.mark.parametrize(
    ("names", "labels", "texts"),
    [
        (("P2", "P1"), ("1", "2"), ()),
        (("Q2", "Q1"), ("MA 01", "MA 02"), ()),
        (("MA2", "MA1"), ("MA 01", "MA 02"), ()),
        (("Q5(2)", "Q5(1)"), ("5.1", "5.2"), ()),
        (CANVAS, ("101", "104"), ()),
        (CANVAS, ("What is 1/4 + 1/4?", "What is 0.2 x 3?"), ()),
        (CANVAS, ("Q1", "Q2"), ("What is 1/4 + 1/4?", "What is 0.2 x 3?")),
        (("12 - 5 = ?", "14 - 6 = ?"), ("Q2", "Q1"), ()),
    ],
)
def test_questions_pair_across_spellings(names, labels, texts):
    assert rows_of(names, labels, texts) == [1, 0]


@pytest.mark.parametrize(
    ("names", "labels"),
    [(("A1", "A2"), ("B1", "B2")), (("Pre1", "Pre2"), ("Post1", "Post2")), (CANVAS, ("Q1", "Q2"))],
)
def test_other_stems_and_other_numbers_are_not_paired(names, labels):
    with pytest.raises(InputError, match="does not pair"):
        rows_of(names, labels)


def test_the_sheet_that_pairs_exactly_is_taken(xlsx_file):
    book = xlsx_file(A=THREE, B=TWO, Copy=TWO, Notes=[["Made in May"]])
    assert read_blueprint(book, None, ["1", "2"]).qmatrix.questions == ("i1", "i2")
    assert ("i1", "i2", "i3") in [each.questions for each in possible_qmatrices(read_grids(book))]


@pytest.mark.parametrize("last", [["i2", 1, 1], ["i2", 0, 7]])
def test_sheets_that_pair_equally_are_offered_even_if_one_is_faulty(xlsx_file, last):
    book = xlsx_file(A=[*TWO[:2], last], B=TWO, C=THREE)
    with pytest.raises(SeveralSheetsError) as refusal:
        read_blueprint(book, None, ["i1", "i2"])
    assert (refusal.value.sheets, refusal.value.remedies) == (("A", "B"), (Remedy.QMATRIX_SHEET,))
    assert read_blueprint(book, None, ["i1", "i2"], "b").qmatrix.needs.tolist() == [[1, 0], [0, 1]]
    with pytest.raises(InputError, match=r'no sheet "D"\. Choose "A", "B" or "C"'):
        read_blueprint(book, sheet="D")


def test_a_sheet_of_scores_does_not_stand_in_for_a_qmatrix_that_lacks_a_question(xlsx_file):
    scores = [["Kód", "Q1", "Q2", "Q3"], *([f"S{n}", 1, n % 2, 1] for n in range(9))]
    book = xlsx_file(Scores=scores, Skills=TWO)
    assert read_blueprint(book, None, scores[0][1:]).qmatrix.skills == ("Adding", "Time")


def test_the_questions_say_which_way_round_it_lies_where_its_cells_do_not(csv_file):
    path = csv_file(",P1,P2\nA1,1,0\nA2,1,1\n")
    assert [each.questions for each in possible_qmatrices(read_grids(path))] == [("A1", "A2"), ("P1", "P2")]
    assert read_blueprint(path, None, ["P1", "P2"]).qmatrix.skills == ("A1", "A2")
    assert len(possible_qmatrices(read_grids(csv_file("item,A,B\nx,1,0\ny,0,1\n")))) == 1
    assert possible_qmatrices(read_grids(csv_file("only a title\n"))) == ()


@pytest.mark.parametrize(
    "text", ["A,B\nQ1,1,0\nQ2,0,1\nQ3,0,1\n", "item,A,B\n1,Q1,1,0\n2,Q2,0,1\n3,Q3,0,1\n"]
)
def test_a_header_one_cell_short_is_read_as_r_wrote_it(csv_file, text):
    read = read_blueprint(csv_file(text)).qmatrix
    assert (read.questions, read.skills) == (("Q1", "Q2", "Q3"), ("A", "B"))
    assert read.needs.tolist() == [[1, 0], [0, 1], [0, 1]]


def test_a_last_skill_with_no_name_is_still_refused(csv_file):
    with pytest.raises(InputError, match="C1: this skill has no name"):
        read_blueprint(csv_file("item,A,\nQ1,1,0\nQ2,0,1\n"))
