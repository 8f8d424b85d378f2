import numpy as np
import pytest

from cdm_desktop import InputError
from cdm_desktop.domain.edits.assessment_edits import new_project
from cdm_desktop.domain.skills.skill import SkillWording
from cdm_desktop.importing.qmatrix.prerequisites import read_prerequisites
from cdm_desktop.importing.qmatrix.reader import read_blueprint
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.jobs.load import load_qmatrix, load_responses
from cdm_desktop.reports.notices import sentence, sentences_of

SKILLS = ("Adding", "Ratio, rate and scale", "Time")
TAGS = [{SKILLS[0]}, {SKILLS[1]}, {SKILLS[0], SKILLS[1]}, {SKILLS[2], SKILLS[0]}]
RATIO = f'"{SKILLS[1]}"'


def tags(qmatrix):
    return [set(qmatrix.skills_of(row)) for row in range(len(qmatrix.questions))]


@pytest.mark.parametrize(
    "text",
    [
        f"Blueprint\nClass:,5A\n\nNo.,Question,Points,Answer,Adding,{RATIO},Time,Total\n"
        "1,What is 1 + 1?,1,B,✔️,,,1\n2,How far is it?,1,C,,Y,,1\n3,How many are left?,1,A,TRUE,●,FALSE,2\n"
        "4,When does it end?,1,A,1.0,-,X,2\nTotal,,4,,3,2,1,6\n",
        f",Adding,{RATIO},Time,Format\nQ1,1,0,0,MC\nQ2,0,1,0,open\nQ3,1,1,0,MC\nQ4,1,0,1,MC\n,3,2,1,\n",
        f"Skill,Description,1,2,3,4,Total\nAdding,Sums,x,,x,x,3\n{RATIO},,,x,x,,2\nTime,,,,,x,1\nPoints,,1,1,2,2,6\n",
        f"Question,Q1,Q2,Q3,Q4\nAdding,x,,x,x\n{RATIO},,x,x,\nTime,,,,x\n",
        f'Item,Marks,Skills\n1,1,Adding\n2,1,{RATIO}\n3,2,"adding; {SKILLS[1]}"\n4,2,Time; Adding\n',
        f'Item,Skills\n1,Adding\n2,{RATIO}\n3,"Adding, {SKILLS[1]}"\n4,"Time, Adding"\n',
        f"Item,Skill 1,Skill 2\n1,Adding,\n2,{RATIO},\n3,Adding,{RATIO}\n4,Time,Adding\n",
        f"Item,Skills\n1,Adding\n2,{RATIO}\n3,Adding,{RATIO}\n4,Time,Adding\n",
        f"Standard,Item\nAdding,q1\n{RATIO},q2\nAdding,q3\n{RATIO},Q3\nTime,q4\nAdding,q4\n",
        f"Item,Skill\nq1,Adding\nq2,{RATIO}\nq3,Adding\n,{RATIO}\nq4,Time\n,Adding\n",
        f"Q1,Adding\nQ2,{RATIO}\nQ3,Adding\nQ3,{RATIO}\nQ4,Time\nQ4,Adding\n",
    ],
)
def test_every_layout_gives_the_same_qmatrix(csv_file, text):
    read = read_blueprint(csv_file(text)).qmatrix
    assert (read.skills, tags(read)) == (SKILLS, TAGS)


def test_skills_are_described_on_a_second_sheet(xlsx_file):
    path = xlsx_file(
        Notes=[["Ask the office"]],
        Skills=[
            ["Skill", "Description", "Try at home", "Description (es)"],
            ["a", "Sums", "Shop", "Sumas"],
            ["C"],
        ],
        Tags=[["Question", "A", "B"], ["Q1", 1, None], ["Q2", None, 1], ["Description", None, "Halves"]],
    )
    a, b, c = load_qmatrix(new_project(), path).skills
    assert (a.description, a.at_home, a.translations) == ("Sums", "Shop", (SkillWording("es", "Sumas"),))
    assert (b.description, c.name) == ("Halves", "C")


def test_all_of_a_qmatrixs_faults_are_given_at_once(csv_file):
    with pytest.raises(InputError, match=r"(?s)C2.*A3.*no skill.*A4.*twice.*B4.*#REF!"):
        read_blueprint(csv_file("Item,A,B\nQ1,1,l\nQ2,0,0\nq1,#REF!,1\n"))


@pytest.mark.parametrize(
    "text",
    [
        f'Skill,Prerequisites\nAdding,\nTime,"Adding, {SKILLS[1]}"\n{RATIO},none\n',
        f"Skill,Leads to\nAdding,Time\n{RATIO},time\n",
        f"to,from\nTime,Adding,{RATIO}\n",
        f"Adding,Time\n{RATIO},Time\n",
        f",Adding,{RATIO},Time\nAdding,1,0,1\n{RATIO},0,1,1\nTime,0,0,1\n",
        f"Skill \\ Prerequisite,Adding,{RATIO},Time\nAdding,,,\n{RATIO},,,\nTime,x,x,\n",
    ],
)
def test_every_layout_gives_the_same_arrows(csv_file, text):
    assert set(read_prerequisites(csv_file(text), SKILLS).arrows) == {("Adding", "Time"), (SKILLS[1], "Time")}


def test_a_square_of_prerequisites_says_which_way_it_was_read(csv_file):
    (notice,) = read_prerequisites(csv_file(",Adding,Time\nAdding,0,1\nTime,0,0\n"), SKILLS).notices
    assert '"Adding" comes before "Time"' in sentence(notice)


def test_every_shared_qmatrix_pairs_with_every_export(shared):
    folder = shared / "exports"
    expected = tags(read_blueprint(folder / "qmatrix/ones.csv").qmatrix)
    special = {
        "letters": Choices(key=folder / "responses/key.csv"),
        "zipgrade-web": Choices(forms="same"),
        "zipgrade-reordered": Choices(forms=folder / "responses/forms.csv"),
    }
    names = [path.stem for path in (folder / "expected").iterdir()]
    assert names
    for name in names:
        test = load_responses(
            new_project(), list(folder.glob(f"responses/{name}.*")), choices=special.get(name)
        )
        for path in (folder / "qmatrix").iterdir():
            assert tags(load_qmatrix(test, path).inputs()[1]) == expected, (name, path.name)


def test_worded_questions_pair_in_order_and_the_qmatrix_still_pairs_with_numbered_ones(csv_file):
    worded = csv_file("ID,What is 1 + 1?,How far is it?\n1,1,0\n2,0,1\n", "worded.csv")
    test = load_qmatrix(load_responses(new_project(), [worded]), csv_file("Item,Skill\n2,B\n1,A\n"))
    assert tags(test.qmatrix) == [{"A"}, {"B"}]
    assert any("in order" in notice for notice in sentences_of(test))
    test = load_responses(test, [csv_file("ID,Q2,Q1\n1,1,0\n2,0,1\n", "numbered.csv")])
    assert tags(test.qmatrix) == [{"B"}, {"A"}]
    assert not any("in order" in notice for notice in sentences_of(test))


def test_wording_in_the_qmatrix_outweighs_the_order_of_columns(csv_file):
    worded = csv_file("ID,How far is it?,What is 1 + 1?\n1,1,0\n2,0,1\n", "worded.csv")
    blueprint = csv_file("Item,Text,Skill\n1,What is 1 + 1?,A\n2,How far is it?,B\n")
    assert tags(load_qmatrix(load_responses(new_project(), [worded]), blueprint).qmatrix) == [{"B"}, {"A"}]


def test_a_question_that_nobody_in_a_log_answered_is_kept_as_not_given(csv_file):
    log = csv_file("student,item,score\n1,E1,1\n1,E3,0\n2,E1,0\n", "log.csv")
    test = load_qmatrix(load_responses(new_project(), [log]), csv_file("item,skill\nE1,A\nE2,B\nE3,A\n"))
    assert test.responses.question_names == ("E1", "E3", "E2")
    assert np.isnan(test.responses.scores[:, 2]).all()
    assert any('not given: "E2"' in notice for notice in sentences_of(test))
    assert load_qmatrix(test, csv_file("item,skill\nE1,A\nE3,A\n")).qmatrix.questions == ("E1", "E3")
    with pytest.raises(InputError, match='no row for "E3"'):
        load_qmatrix(test, csv_file("item,skill\nE1,A\nE2,A\n"))
