"""Children with no IDs who share a parent's e-mail address."""

import pytest

import cdm_desktop
from cdm_desktop import InputError
from cdm_desktop.domain.edits.assessment_edits import new_project
from cdm_desktop.domain.notices import NoticeKind
from cdm_desktop.domain.students.enrolment import family_languages
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.joining.stored_responses import review_join
from cdm_desktop.importing.responses.reader import read_responses
from cdm_desktop.importing.roster.reader import read_roster
from cdm_desktop.jobs import load

HEAD = "Name,Email,Class,Q1,Q2\n"
ANN, AMY, BO = "Ann Lee,lee@x.org,5A,1,0\n", "Amy Lee,Lee@x.org,5A,0,1\n", "Bo Roy,bo@x.org,5A,1,1\n"


@pytest.fixture
def read(csv_file):
    def read_texts(*texts, **choices):
        files = [csv_file(text, f"{at}.csv") for at, text in enumerate(texts)]
        return read_responses(files, choices=Choices(**choices))

    return read_texts


def test_twins_are_two_children_who_both_keep_the_address(read):
    twins = read(HEAD + ANN + BO + AMY)
    assert twins.students.ids == ("Ann Lee", "bo@x.org", "Amy Lee")
    assert twins.students.emails == ("lee@x.org", "bo@x.org", "Lee@x.org")
    assert twins.scores.tolist() == [[1, 0], [1, 1], [0, 1]]
    assert [(each.kind, each.students) for each in twins.notices] == [(NoticeKind.ADDRESS_SHARED, (0, 2))]


def test_twins_have_a_result_each(csv_file):
    qmatrix = csv_file("Question,Adding\nQ1,1\nQ2,1\n", "q.csv")
    result = cdm_desktop.diagnose(csv_file(HEAD + ANN + AMY + BO), qmatrix)
    assert result.mastery.index.tolist() == ["Ann Lee", "Amy Lee", "bo@x.org"]


def test_twins_in_two_files_or_in_a_log_are_two_children(read):
    others = "Cy Poe,cy@x.org,5B,0,0\n"
    assert read(HEAD + ANN + BO, HEAD + AMY + others).students.ids[::2] == ("Ann Lee", "Amy Lee")
    log = read("Name,Email,Question,Correct\nAnn Lee,lee@x.org,Q1,1\nAmy Lee,lee@x.org,Q1,0\n")
    assert (log.students.ids, log.scores.tolist()) == (("Ann Lee", "Amy Lee"), [[1], [0]])


def test_each_twins_second_paper_is_her_own(read):
    both = read(HEAD + ANN + AMY + BO, HEAD.replace("Q1,Q2", "Q3,Q4") + BO + AMY + ANN)
    assert both.scores.tolist() == [[1, 0, 1, 0], [0, 1, 0, 1], [1, 1, 1, 1]]


@pytest.mark.parametrize(("twin", "ids"), [("", ("lee@x.org",)), ("Amy Lee", ("Ann Lee", "Amy Lee"))])
def test_the_same_address_and_name_is_a_retake(read, twin, ids):
    text = "Name,Email,Class,Date,Q1\nAnn Lee,lee@x.org,5A,2026-01-05,0\nLEE Ann,lee@x.org,,2026-01-09,1\n"
    again = read(text + (twin and f"{twin},lee@x.org,5A,2026-01-05,0\n"), attempt="last")
    assert (again.students.ids, again.scores[0, 0]) == (ids, 1)


@pytest.mark.parametrize("name", ["", "Ann Lee"])
def test_a_row_that_could_be_either_twins_is_refused(read, name):
    rows = (f"{each},lee@x.org,5A,1,0\n" for each in (name, "Ann May Lee", "Ann Joy Lee"))
    with pytest.raises(InputError, match="cell A2: several children have this e-mail address"):
        read(HEAD + "".join(rows))


def test_a_whole_class_may_have_its_teachers_address(read):
    names = [f"Child {first}{last}" for first in "abcde" for last in "vwxyz"]
    assert read(HEAD + "".join(f"{name},t@x.org,5A,1,0\n" for name in names)).students.ids == tuple(names)


def test_one_school_id_under_two_names_is_still_refused(read):
    with pytest.raises(InputError, match="Correct one of the IDs"):
        read(f"ID,{HEAD}7,{ANN}7,{AMY}")


@pytest.mark.parametrize(
    ("stored", "ids"),
    [(ANN, ("lee@x.org", "Amy Lee")), (ANN + "Amy Lee,lee@x.org,5A,,\n", ("Ann Lee", "Amy Lee"))],
)
def test_a_late_twin_gets_her_own_row_and_changes_no_stored_id(read, stored, ids):
    joined = review_join(read(HEAD + stored), read(HEAD + AMY), "students", Choices()).accepted()
    assert (joined.students.ids, joined.scores.tolist()) == (ids, [[1, 0], [0, 1]])
    assert [each.students for each in joined.notices if each.kind is NoticeKind.ADDRESS_SHARED] == [(0, 1)]


def test_twins_on_a_class_list_have_an_id_each_and_match_themselves(csv_file, read):
    listing = csv_file(
        "Name,Email,Language\nAmy Lee,lee@x.org,es\nAnn Lee,lee@x.org,zh\nBo Roy,bo@x.org,en\n"
    )
    students = read_roster(listing).students
    assert students.ids == ("Amy Lee", "Ann Lee", "bo@x.org")
    assert students.emails == ("lee@x.org", "lee@x.org", "bo@x.org")
    test = load.load_roster(load.with_responses(new_project(), read(HEAD + ANN + AMY + BO)), listing)
    assert family_languages(test) == ("zh", "es", "en")
