"""Canvas's shuffled groups and unmarked essays, in the shapes that its source writes."""

import numpy as np
import pytest

import cdm_desktop
from cdm_desktop.domain.edits.assessment_edits import new_project, with_answers
from cdm_desktop.domain.errors import InputError
from cdm_desktop.importing.qmatrix.pairing import UnpairedError, pair
from cdm_desktop.importing.qmatrix.reader import read_blueprint
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.reader import read_responses
from cdm_desktop.jobs.files import open_project, save_project
from tests.wording import said

NAN = np.nan
TEXTS = {
    101: "What is 1/4 + 1/4?",
    102: "What is 1/5 + 2/5?",
    103: "What is 1/7 + 3/7?",
    104: "What is 0.2 x 3?",
    105: "What is 0.4 x 2?",
    106: "What is 0.3 x 3?",
}
SHUFFLED = (104, 105, 106, 102, 103, 101)


def export(order, first=0):
    """Return twenty students' answers. The first of every four has only fractions, questions 101 to 103."""
    lines = ["name,id,sis_id," + "".join(f"{own}: {TEXTS[own]},1.0," for own in order) + "score"]
    for at in range(first, first + 20):
        right = [at % 4 in ((0, 1) if own < 104 else (1, 2)) for own in order]
        cells = "".join("right,1.0," if each else "other,0.0," for each in right)
        lines.append(f"Pupil {at},{at},S{at},{cells}{sum(right)}.0")
    return "\n".join(lines)


def qmatrix(names):
    rows = (f"{name},{int(at < 3)},{int(at >= 3)}\n" for at, name in enumerate(names))
    return "Question,Fractions,Decimals\n" + "".join(rows)


NUMBERED = qmatrix(f"Q{number}" for number in range(1, 7))


@pytest.mark.parametrize("order", [SHUFFLED, tuple(TEXTS)])
@pytest.mark.parametrize("names", [TEXTS.values(), TEXTS.keys()], ids=["text", "id"])
def test_questions_pair_by_their_text_or_canvas_s_id_in_any_order(csv_file, order, names):
    result = cdm_desktop.diagnose(csv_file(export(order)), csv_file(qmatrix(names), "q.csv"))
    assert result.profiles.loc["S0"].to_dict() == {"Fractions": 1, "Decimals": 0}


def test_a_shuffled_group_is_never_paired_by_place(csv_file):
    with pytest.raises(InputError, match="another order than the paper"):
        cdm_desktop.diagnose(csv_file(export(SHUFFLED)), csv_file(NUMBERED, "q.csv"))


def test_questions_drawn_from_a_bank_are_not_paired_by_place(csv_file):
    drawn = export(TEXTS).replace("S3,other,0.0", "S3,,")
    with pytest.raises(InputError, match="another order than the paper"):
        cdm_desktop.diagnose(csv_file(drawn), csv_file(NUMBERED, "q.csv"))


def test_the_teacher_s_own_numbers_pair_a_shuffled_group(csv_file):
    text = export(SHUFFLED)
    for number, own in enumerate(TEXTS, 1):
        text = text.replace(f"{own}: ", f"{own}: {number}. ")
    result = cdm_desktop.diagnose(csv_file(text), csv_file(NUMBERED, "q.csv"))
    assert result.profiles.loc["S0"].to_dict() == {"Fractions": 1, "Decimals": 0}


@pytest.mark.parametrize(("first", "late"), [(SHUFFLED, TEXTS), (TEXTS, SHUFFLED)])
def test_another_class_s_export_may_list_the_questions_in_another_order(csv_file, first, late):
    files = [csv_file(export(first)), csv_file(export(late, 20), "late.csv")]
    skills = csv_file(qmatrix(TEXTS.values()), "q.csv")
    for result in (
        cdm_desktop.diagnose(files[0], skills).score(files[1]),
        cdm_desktop.diagnose(files, skills),
    ):
        assert result.profiles.loc["S20"].to_dict() == {"Fractions": 1, "Decimals": 0}


def test_a_reopened_project_still_does_not_pair_by_place(csv_file, tmp_path):
    save_project(
        with_answers(new_project(), read_responses([csv_file(export(SHUFFLED))])), tmp_path / "a.cdm"
    )
    responses = open_project(tmp_path / "a.cdm").assessment.responses
    with pytest.raises(UnpairedError):
        pair(responses, read_blueprint(csv_file(NUMBERED, "q.csv")).qmatrix)
    paired = pair(responses, read_blueprint(csv_file(qmatrix(TEXTS), "q.csv")).qmatrix)
    assert paired.qmatrix.labels == tuple(map(str, SHUFFLED))


ESSAY = "name,sis_id,1: 2 + 2?,1.0,2: Explain.,2.0,n correct,n incorrect,score\n"


@pytest.mark.parametrize(
    ("rows", "scores", "told"),
    [
        (  # Boxes that the marker left empty, beside a mark of nothing
            "A,1,4,1.0,Both are half,0,2,0,1.0\nB,2,5,0.0,Double them,0,1,1,0.0\n"
            "C,3,5,0.0,Same area,2.0,1,1,2.0\nD,4,4,1.0,No idea,0.0,2,0,1.0\n",
            [[1, NAN], [0, NAN], [0, 1], [1, 0]],
            "2 answers not marked yet",
        ),
        (  # Nobody has begun marking, and one essay is blank
            "A,1,4,1.0,Both are half,0.0,2,0,1.0\nB,2,5,0.0,Double them,0.0,1,1,0.0\n"
            "C,3,4,1.0,,0.0,2,0,1.0\n",
            [[1, NAN], [0, NAN], [1, 0]],
            "2 answers not marked yet",
        ),
        (  # Saved by Excel, which drops the decimals
            "A,1,5,0,Both are half,0,1,1,0\nB,2,4,1,Double them,2,2,0,3\nC,3,5,0,Same area,1,1,1,1\n",
            [[0, NAN], [1, 1], [0, 0.5]],
            "1 answer not marked yet",
        ),
        (  # Marked, as far as anything shows
            "A,1,4,1.0,No idea,0.0,2,0,1.0\nB,2,4,1.0,Double them,2.0,2,0,3.0\nC,3,5,0.0,Same,1.0,1,1,1.0\n",
            [[1, 0], [1, 1], [0, 0.5]],
            "check that the marking is finished",
        ),
    ],
)
def test_an_unmarked_essay_is_not_given(csv_file, rows, scores, told):
    read = read_responses([csv_file(ESSAY + rows)])
    np.testing.assert_array_equal(read.scores, scores)
    assert any(told in notice and '"Explain."' in notice for notice in said(read))


def test_essays_that_earned_nothing_can_be_counted_as_wrong(csv_file):
    file = csv_file(ESSAY + "A,1,4,1.0,Both are half,0.0,2,0,1.0\nB,2,5,0.0,No idea,0.0,1,1,0.0\n")
    np.testing.assert_array_equal(
        read_responses([file], choices=Choices(blanks="wrong")).scores, [[1, 0], [0, 0]]
    )


@pytest.mark.parametrize("worthless", ["", "I agree"], ids=["text between questions", "survey question"])
def test_what_is_worth_nothing_and_counted_as_correct_makes_no_essay(csv_file, worthless):
    text = "name,sis_id,1: Read this.,0.0,2: 2 + 2?,1.0,3: 3 + 3?,1.0,n correct,n incorrect,score\n"
    text += f"A,1,{worthless},0,4,1.0,7,0.0,2,1,1.0\nB,2,{worthless},0,5,0.0,7,0.0,1,2,0.0\n"
    read = read_responses([csv_file(text)])
    np.testing.assert_array_equal(read.scores, [[1, 0], [0, 0]])


NEW_QUIZ = (
    "Name,ID,SISID,ItemID,ItemType,What is 2 + 2?,EarnedPoints,Status,"
    "ItemID,ItemType,Why is the sky blue?,EarnedPoints,Status,PointsPossible,OverallScore\n"
    "Ann,5,A1,71,choice,4,4.0,Graded,72,essay,Scattering,10.0,Graded,14.0,14.0\n"
    "Bo,6,A2,71,choice,5,0.0,Graded,72,essay,Light,5.0,Graded,14.0,5.0\n"
    "Cy,7,A3,71,choice,4,4.0,Graded,72,essay,Air,5.0,Graded,14.0,9.0\n"
    "Di,8,A4,71,choice,4,4.0,Graded,72,essay,Dust,0.0,Not Graded,14.0,4.0\n"
)


def test_new_quizzes_are_read_with_unequal_points_and_no_q_matrix(csv_file):
    read = read_responses([csv_file(NEW_QUIZ)])
    assert read.students.ids == ("A1", "A2", "A3", "A4")
    np.testing.assert_array_equal(read.scores, [[1, 1], [0, 0.5], [1, 0.5], [1, NAN]])


def test_a_new_quiz_s_questions_from_a_bank_are_named_by_their_ids(csv_file):
    read = read_responses(
        [csv_file(NEW_QUIZ.replace("71,choice,5,0.0,Graded", ",,,,"))], choices=Choices(blanks="missing")
    )
    assert read.question_names == ("71: What is 2 + 2?", "72: Why is the sky blue?")
