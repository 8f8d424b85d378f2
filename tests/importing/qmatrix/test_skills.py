import numpy as np
import pytest

from cdm_desktop import InputError
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.importing.qmatrix.pairing import pair_questions
from cdm_desktop.importing.qmatrix.prerequisites import read_prerequisites
from cdm_desktop.importing.qmatrix.reader import read_blueprint

SKILLS = ("Adding", "Long division")


def test_a_qmatrix_takes_ones_or_ticks_and_keeps_a_skill_with_no_question(csv_file):
    read = read_blueprint(csv_file("Blueprint\nQuestion;A;B;C;\nQ1;1;0;;\nQ2;x;1,0;;\n")).qmatrix
    assert (read.questions, read.skills) == (("Q1", "Q2"), ("A", "B", "C"))
    assert read.needs.tolist() == [[1, 0, 0], [1, 1, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("item,A,B\nQ1,1,2\n", 'C2: "2" is not 0 or 1'),
        ("item,A,B\nQ1,1,0\nQ2,0,0\n", 'A3: the question "Q2" has no skill'),
        ("item,A,a\nQ1,1,0\n", "C1: .* twice"),
    ],
)
def test_a_faulty_qmatrix_is_refused_at_its_cell(csv_file, text, message):
    with pytest.raises(InputError, match=message):
        read_blueprint(csv_file(text))


@pytest.mark.parametrize("names", [("Q2", "Q1"), ("q 2", "q1"), ("Question 02", "1"), ("Q. 2 /1.00", "Stu1")])
def test_questions_pair_by_name_or_number_never_by_place(names):
    paired = pair_questions(QMatrix(("Q1", "Q2"), SKILLS, np.eye(2, dtype=bool)), names)
    assert (paired.questions, paired.needs.tolist()) == (names, [[0, 1], [1, 0]])


@pytest.mark.parametrize("names", [("E1", "F2"), ("Q1",), ("Q1", "Q2", "Q3"), ("Q1", "1")])
def test_another_tests_qmatrix_is_refused(names):
    with pytest.raises(InputError, match=r"q\.csv does not pair"):
        pair_questions(QMatrix(("Q1", "Q2"), SKILLS, np.eye(2, dtype=bool), "q.csv"), names)


@pytest.mark.parametrize(
    "text",
    ["from,to\nadding,LONG DIVISION\n", "Skill;Prerequisite\nLong division;Adding\n", "Adding,Long division"],
)
def test_arrows_point_the_way_that_the_headings_say(csv_file, text):
    assert read_prerequisites(csv_file(text), SKILLS).arrows == (SKILLS,)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("from,to\nAding,Long division\n", 'cell A2.*Did you mean "Adding"'),
        ("from,to\nAdding,Long division\nLong division,Adding\n", "cycle: .*Adding → Long division"),
        ("one,other\nAdding,Long division\n", "which skill comes first"),
    ],
)
def test_faulty_prerequisites_are_refused(csv_file, text, message):
    with pytest.raises(InputError, match=f"table.csv.*{message}"):
        read_prerequisites(csv_file(text), SKILLS)
