import numpy as np
import pytest

from cdm_desktop.domain.edits import question_edits, skill_edits
from cdm_desktop.domain.edits.assessment_edits import add_retest, new_project, with_answers, with_diagnosis
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.jobs.blueprint import export_qmatrix
from cdm_desktop.jobs.diagnose import diagnose
from cdm_desktop.jobs.load import load_qmatrix, load_responses, sample_project
from cdm_desktop.jobs.workers import Workers
from cdm_desktop.reports.notices import sentences_of

EQUIVALENT, COMPARING, ADDING = "Equivalent fractions", "Comparing fractions", "Adding fractions"


@pytest.fixture(scope="module")
def diagnosed():
    test, workers = sample_project(), Workers()
    yield diagnose(test, workers)
    workers.close()


@pytest.fixture
def read(tmp_path):
    def read(text, test=None):
        (tmp_path / "answers.csv").write_text(text)
        return load_responses(
            test or new_project(), [tmp_path / "answers.csv"], choices=Choices(forms="same")
        )

    return read


def test_a_rename_reaches_every_test_and_keeps_the_results(diagnosed):
    again = with_answers(add_retest(diagnosed, same_qmatrix=True), diagnosed.assessment.responses)
    again = with_diagnosis(again, diagnosed.current_diagnosis())
    test = skill_edits.rename_skill(again.at(diagnosed.key), EQUIVALENT, " Zebra ")
    assert ("Zebra", COMPARING) in test.prerequisites.arrows
    for each in (test, test.at(again.key)):
        diagnosis = each.current_diagnosis()
        assert diagnosis.skills[0] == "Zebra"
        model = diagnosis.model.qmatrix.select(each.question_names, each.skill_names)
        assert (model.needs == diagnosed.qmatrix.needs).all()
        assert (each.qmatrix.needs == diagnosed.qmatrix.needs).all()


@pytest.mark.parametrize(
    "edit",
    [
        lambda p: skill_edits.add_skills(p, ["New"]),
        lambda p: skill_edits.delete_skills(p, [ADDING]),
        lambda p: skill_edits.merge_skills(p, [ADDING], COMPARING),
        lambda p: skill_edits.tick(p, ["Q1"], [ADDING]),
        lambda p: question_edits.leave_out(p, ["Q1"]),
        lambda p: question_edits.flip(p, "Q1"),
    ],
)
def test_an_edit_of_an_input_makes_the_results_stale(diagnosed, edit):
    with pytest.raises(InputError, match="Diagnose again"):
        edit(diagnosed).current_diagnosis()


def test_another_skill_in_the_same_place_does_not_inherit_results(diagnosed):
    test = skill_edits.with_prerequisites(diagnosed, Prerequisites())
    test = with_diagnosis(test, diagnosed.current_diagnosis())
    other = skill_edits.add_skills(skill_edits.delete_skills(test, test.skill_names[-1:]), ["Other"])
    other = skill_edits.tick(other, other.question_names, other.skill_names, test.ticks.needs)
    assert other.fingerprint == test.fingerprint
    assert other.stale


def test_a_merge_pools_questions_arrows_and_words_and_refuses_a_cycle(diagnosed):
    test = skill_edits.with_prerequisites(
        diagnosed, Prerequisites(((EQUIVALENT, COMPARING), (COMPARING, ADDING)))
    )
    test = skill_edits.describe_skill(test, COMPARING, "¿Cuál es mayor?", "", "es")
    with pytest.raises(InputError, match="another skill lies between"):
        skill_edits.merge_skills(test, [ADDING], EQUIVALENT)
    merged = skill_edits.merge_skills(test, [COMPARING], EQUIVALENT)
    assert merged.prerequisites.arrows == ((EQUIVALENT, ADDING),)
    assert (merged.ticks.needs[:, 0] == test.ticks.needs[:, :2].any(axis=1)).all()
    assert merged.skills[0].wording("es").description == "¿Cuál es mayor?"


@pytest.mark.parametrize("name", [" ", "adding  FRACTIONS"])
def test_a_skill_needs_a_name_of_its_own(diagnosed, name):
    with pytest.raises(InputError):
        skill_edits.rename_skill(diagnosed, EQUIVALENT, name)


def test_a_question_left_out_needs_no_skill_and_can_be_put_back(diagnosed):
    test = question_edits.leave_out(skill_edits.tick(diagnosed, ["Q1"], [EQUIVALENT], False), ["Q1"])
    responses, qmatrix = test.inputs()
    assert responses.question_names == qmatrix.questions == diagnosed.question_names[1:]
    assert 'Left out by choice: "Q1".' in sentences_of(test)
    assert not skill_edits.tick(question_edits.put_back(test, ["Q1"]), ["Q1"], [EQUIVALENT]).stale


def test_a_key_changes_on_one_form_and_outlasts_a_second_reading(read):
    text = "ID,Form,Q1,Q2\nKEY,A,A,B\nKEY,B,C,B\n1,A,A,B\n2,A,D,B\n3,B,C,A\n4,B,D,B\n"
    test = question_edits.leave_out(question_edits.change_key(read(text), "Q1", ["A", "d"], "A"), ["Q2"])
    assert test.responses.scores.tolist() == [[1], [1], [1], [0]]
    assert read(text + "5,A,D,A\n", test).responses.scores.tolist() == [[1], [1], [1], [0], [1]]
    assert question_edits.change_key(test, "Q1", ["D"], "B").responses.scores.tolist() == [
        [1],
        [1],
        [0],
        [1],
    ]
    with pytest.raises(InputError, match="which form"):
        question_edits.change_key(test, "Q1", ["D"])


def test_swapping_right_and_wrong_gives_a_blank_no_points(read):
    test = read("ID,Q1,Q2,Q3\n1,1,1,1\n2,1,0,0.5\n3,1,,1\n")
    before = test.responses.scores[2, 1]
    np.testing.assert_equal(question_edits.flip(test, "Q2").responses.scores[:, 1], [0, 1, before])
    with pytest.raises(InputError, match="not scored as just right or wrong"):
        question_edits.flip(test, "Q3")


def test_an_exported_qmatrix_reads_back_with_its_words(diagnosed, tmp_path):
    test = skill_edits.describe_skill(diagnosed, ADDING, "=1/2 + 1/4", "Share a pizza.\nCount.")
    test = skill_edits.describe_skill(
        skill_edits.add_skills(test, ["Not asked"]), ADDING, "Sumar", "Una pizza", "es"
    )
    test = question_edits.leave_out(skill_edits.tick(test, ["Q1"], [EQUIVALENT], False), ["Q1", "Q2"])
    export_qmatrix(test, tmp_path / "q.xlsx")
    back = load_qmatrix(skill_edits.delete_skills(test, test.skill_names), tmp_path / "q.xlsx")
    assert back.skills == test.skills
    assert (back.ticks.needs == test.ticks.needs).all()


def test_a_file_that_has_been_corrected_is_not_corrected_again(read):
    reversed_key = "ID,Q1,Q2\nKEY,A,\n1,A,0\n2,B,0\n3,C,1\n"
    test = question_edits.flip(question_edits.change_key(read(reversed_key), "Q1", ["B"]), "Q2")
    assert read(reversed_key + "4,B,0\n", test).responses.scores.tolist() == [
        [0, 1],
        [1, 1],
        [0, 0],
        [1, 1],
    ]
    corrected = read("ID,Q1,Q2\nKEY,C,\n1,A,1\n2,B,1\n3,C,0\n", test)
    assert corrected.responses.scores.tolist() == [[0, 1], [0, 1], [1, 0]]
    assert 'The change of key for "Q1" and "Q2" does not fit these answers: not used.' in sentences_of(
        corrected
    )
