import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from numpy.testing import assert_allclose
from openpyxl import load_workbook

import cdm_desktop
from cdm_desktop import InputError
from cdm_desktop.cli import cdm
from cdm_desktop.domain.assessments.adjustments import Absence
from cdm_desktop.domain.edits.question_edits import change_key, flip, leave_out
from cdm_desktop.domain.edits.student_edits import correct_answer, set_status
from cdm_desktop.domain.resources import resource
from cdm_desktop.jobs import borrow, load
from cdm_desktop.jobs.diagnose import diagnose
from cdm_desktop.jobs.files import open_project, save_project
from cdm_desktop.jobs.late import add_late_students
from cdm_desktop.jobs.score import rescored
from cdm_desktop.jobs.workers import Workers
from tests.lettered_test import QUESTIONS, diagnosed, letters, twins, write
from tests.views import commented, key_of

SAME = {"rtol": 0, "atol": 1e-6}


@pytest.fixture(scope="module")
def assessed(tmp_path_factory):
    """With one key changed and one question left out."""
    return diagnosed(tmp_path_factory.mktemp("first"), lambda p: leave_out(change_key(p, "Q2", "B"), ["Q7"]))


def mastery(assessed):
    return assessed.current_diagnosis().mastery


def run(*arguments):
    return CliRunner().invoke(cdm, list(map(str, arguments)))


@pytest.mark.parametrize("key", [{}, {"keyed": False}, {"Q2": "B"}], ids=["old key", "no key", "new key"])
@pytest.mark.parametrize("count", [1, 6])
def test_the_same_answers_in_any_order_give_the_same_result_and_nobody_moves(assessed, tmp_path, key, count):
    shuffled = ["Student ID", "Name", "Class", *np.random.default_rng(count).permutation(QUESTIONS)]
    after = add_late_students(assessed, [write(tmp_path / "late.csv", twins(count)[shuffled], **key)])
    assert_allclose(mastery(after)[80:], mastery(assessed)[:count], **SAME)
    assert_allclose(mastery(after)[:80], mastery(assessed), **SAME)
    assert after.responses.students.ids[:80] == assessed.responses.students.ids


def test_a_late_student_with_no_answers_is_absent(assessed, tmp_path):
    blank = twins(1).assign(**dict.fromkeys(QUESTIONS, ""))
    after = add_late_students(assessed, [write(tmp_path / "late.csv", blank)])
    assert after.responses.absent[80] and np.isnan(mastery(after)[80]).all()


def test_a_make_up_replaces_an_absence_and_needs_no_question_that_was_left_out(assessed, tmp_path):
    make_up = letters().tail(1).assign(**letters().loc[3, QUESTIONS]).drop(columns="Q7")
    after = add_late_students(assessed, [write(tmp_path / "late.csv", make_up)])
    assert after.responses.students.ids == assessed.responses.students.ids
    assert_allclose(mastery(after)[79], mastery(assessed)[3], **SAME)


def test_a_swapped_question_is_swapped_for_late_students_and_under_a_borrowed_model(tmp_path):
    assessed = flip(load.sample_project(), "Q3")
    assessed = diagnose(assessed, Workers(1))
    late = tmp_path / "late.csv"
    twins(2).replace({"A": "1", "B": "0"}).to_csv(late, index=False)
    assert_allclose(mastery(add_late_students(assessed, [late]))[-2:], mastery(assessed)[:2], **SAME)
    borrow.export_model(assessed, model := tmp_path / "m.cdmmodel")
    assert_allclose(cdm_desktop.load_model(model).score(late).mastery, mastery(assessed)[:2], **SAME)
    assert '"05001"' not in model.read_text()


@pytest.mark.parametrize(
    ("make", "named"),
    [
        (lambda path: write(path, twins(3), Q5="C"), 'key differs for "Q5"'),
        (lambda path: write(path, twins(3), Q2="C"), 'key differs for "Q2"'),
        (lambda path: write(path, twins(3).drop(columns="Q9")), 'lacks "Q9"'),
        (lambda path: write(path, twins(3).assign(Q31="A"), Q31="A"), 'no "Q31"'),
        (lambda path: write(path, twins(3).replace({"A": "1", "B": "0"}), keyed=False), 'scores for "Q2"'),
        (lambda path: write(path, letters().head(1).assign(Q1="D")), "answers differ"),
    ],
)
def test_another_test_or_a_second_paper_is_refused(assessed, tmp_path, make, named):
    with pytest.raises(InputError, match=named):
        add_late_students(assessed, [make(tmp_path / "late.csv")])


def test_a_school_scores_one_class_with_a_model_that_holds_no_student(assessed, tmp_path):
    save_project(assessed, saved := tmp_path / "district.cdm")
    model = tmp_path / "district.cdmmodel"
    assert run("export-model", saved, "--out", model).exit_code == 0
    students, text = assessed.responses.students, model.read_text()
    assert not any(f'"{each}"' in text for each in (*students.ids, *students.names, "5A", "first.csv"))
    for source in (model, saved):
        out = tmp_path / source.suffix[1:]
        scoring = run("score", source, write(tmp_path / "class.csv", twins(4)), "--out", out)
        assert scoring.exit_code == 0, scoring.output
        assert "With only" not in scoring.output
        school = open_project(out / "project.cdm")
        assert_allclose(mastery(school), mastery(assessed)[:4], **SAME)
        assert (school.skills, school.prerequisites.arrows) == (
            assessed.skills,
            assessed.prerequisites.arrows,
        )
        assert len(pd.read_csv(out / "mastery.csv")) == 4
        made = str(list(load_workbook(out / "report.xlsx")["How it was made"].values))
        assert f"Borrowed from {source.name}, where it was fitted to 79 students" in made
    refused = run("score", model, write(tmp_path / "other.csv", twins(4), Q5="C"), "--out", tmp_path / "no")
    assert refused.exit_code == 2 and not (tmp_path / "no").exists()


def test_the_command_line_adds_late_students_and_a_refusal_changes_nothing(assessed, tmp_path):
    save_project(assessed, saved := tmp_path / "project.cdm")
    before = saved.read_bytes()
    assert run("add", saved, write(tmp_path / "other.csv", twins(2), Q5="C")).exit_code == 2
    assert run("score", saved, write(tmp_path / "late.csv", twins(2)), "--out", tmp_path).exit_code == 2
    assert saved.read_bytes() == before
    assert "Scored 2 late students" in run("add", saved, tmp_path / "late.csv").output
    assert_allclose(mastery(open_project(saved))[80:], mastery(assessed)[:2], **SAME)


def by_level(file, table):
    return file["model"]["fitted"]["ability"][table]["values"]


@pytest.mark.parametrize(
    ("spoil", "named"),
    [
        (lambda file: file.update(version=3), "newer version"),
        (lambda file: file.update(kind="other"), "not a model file"),
        (lambda file: file["model"]["fitted"]["success"]["values"].pop(), "damaged"),
        (lambda file: file["model"]["fitted"]["success"]["values"].__setitem__(0, 7), "damaged"),
        (lambda file: file["model"]["fitted"]["success"]["values"].__setitem__(0, {}), "damaged"),
        (lambda file: file["model"]["fitted"]["success"].update(type="object"), "damaged"),
        (lambda file: file["model"]["fitted"]["success"]["values"].__setitem__(0, 0), "chance of 0 or 1"),
        (lambda file: file["model"]["fitted"]["success"]["values"].__setitem__(0, 1), "chance of 0 or 1"),
        (lambda file: by_level(file, "success")[0].__setitem__(0, 0), "chance of 0 or 1"),
        (lambda file: by_level(file, "mastered").pop(), "damaged"),
        (lambda file: by_level(file, "given_profile")[0].__setitem__(0, 0.9), "do not add up"),
        (lambda file: file["model"]["fitted"]["weights"]["values"].__setitem__(0, 0), "damaged"),
        (lambda file: file["model"]["paper"]["questions"].pop(), "damaged"),
        (lambda file: file["model"]["skills"].pop(), "damaged"),
    ],
)
def test_a_spoilt_model_file_is_refused(assessed, tmp_path, spoil, named):
    borrow.export_model(assessed, path := tmp_path / "m.cdmmodel")
    spoil(contents := json.loads(path.read_text()))
    path.write_text(json.dumps(contents))
    with pytest.raises(InputError, match=named):
        cdm_desktop.load_model(path)


@pytest.mark.parametrize(("method", "skills"), [("recommended", 4), ("ml", 4), ("recommended", 24)])
def test_a_script_scores_further_students(tmp_path, method, skills):
    qmatrix = pd.DataFrame(np.tile(np.eye(skills, dtype=int), (3, 1)))
    answers = cdm_desktop.simulate(qmatrix, 150)[0].astype(float)
    d = cdm_desktop.diagnose(answers, qmatrix, method=method)
    late = answers.iloc[:5, ::-1].set_axis(list("abcde"))
    late.loc["e"] = np.nan
    d.save_model(tmp_path / "m.cdmmodel")
    for model in (d, d.score(late), cdm_desktop.load_model(tmp_path / "m.cdmmodel")):
        scored = model.score(late)
        assert_allclose(scored.mastery[:4], d.mastery[:4], **SAME)
        assert scored.mastery.loc["e"].isna().all()
        assert_allclose(scored.predict()[answers.columns][:4], d.predict()[:4], **SAME)
    assert d.score(late).mastery.columns.equals(d.mastery.columns)
    with pytest.raises(InputError, match="questions differ"):
        d.score(late.iloc[:, 1:])


def test_a_script_scores_files_by_the_first_file_s_key(tmp_path):
    d = cdm_desktop.diagnose(write(tmp_path / "first.csv", letters()), resource("sample", "qmatrix.csv"))
    scored = d.score(write(tmp_path / "late.csv", twins(3), keyed=False))
    assert list(scored.mastery.index) == list(twins(3)["Student ID"])
    assert_allclose(scored.mastery, d.mastery[:3], **SAME)


def test_a_student_who_was_only_on_the_roster_sits_late_and_comments_stay_in_place(assessed, tmp_path):
    roster = tmp_path / "roster.csv"
    pd.concat([letters(), twins(3)])[["Student ID", "Name", "Class"]].to_csv(roster, index=False)
    before = commented(load.load_roster(assessed, roster), {4: "Well done", 80: "Missed you"})
    after = add_late_students(before, [write(tmp_path / "late.csv", twins(3).tail(1))])
    ids = after.responses.students.ids
    assert len(ids) == 83 and after.responses.absent.sum() == 3
    assert_allclose(mastery(after)[ids.index(twins(3)["Student ID"][2])], mastery(assessed)[2], **SAME)
    comments = {ids[row]: text for row, text in after.comments.items()}
    assert comments == {ids[4]: "Well done", twins(1)["Student ID"][0]: "Missed you"}


def test_one_late_paper_is_out_of_the_test_s_maxima_where_the_export_states_none(tmp_path):
    def export(name, *rows):
        heads = [f"Stu{q},PriKey{q},Points{q},Mark{q}" for q in (1, 2)]
        lines = [f"QuizName,QuizClass,FirstName,LastName,StudentID,Earned Points,{','.join(heads)}"]
        for who, one, two in rows:
            lines.append(f"Quiz,5A,Kim,N{who},{who},{one + two},A,A,{one},C,B,B,{two},C")
        (tmp_path / name).write_text("\n".join(lines))
        return tmp_path / name

    qmatrix = pd.DataFrame({"Adding": [1, 1]}, index=["1", "2"])
    d = cdm_desktop.diagnose(export("first.csv", (11, 2, 2), (12, 1, 2), (13, 1, 1)), qmatrix)
    assert_allclose(d.score(export("late.csv", (14, 1, 1))).mastery, d.mastery[2:], **SAME)
    assert abs(d.mastery.iloc[0, 0] - d.mastery.iloc[2, 0]) > 0.01


def test_statuses_and_corrections_outlast_a_make_up_that_lifts_its_own_absence(assessed, tmp_path):
    edited = set_status(
        set_status(assessed, key_of(assessed, 79), Absence.ABSENT), key_of(assessed, 5), Absence.VOID
    )
    before = rescored(assessed, correct_answer(edited, key_of(assessed, 0), "Q1", "B"))
    make_up = letters().tail(1).assign(**letters().loc[3, QUESTIONS])
    after = add_late_students(before, [write(tmp_path / "late.csv", make_up)])
    assert_allclose(mastery(after), np.vstack([mastery(before)[:79], mastery(before)[3]]), **SAME)
    assert list(after.scored.statuses) == [5] and len(after.scored.corrections) == 1
