"""Who is who across tests and class lists."""

import datetime

import pytest

from cdm_desktop.analysis.notices import assessment_notices
from cdm_desktop.domain.edits.assessment_edits import add_assessment, new_project, remove_assessment
from cdm_desktop.domain.edits.class_list_edits import choose_classes, redated
from cdm_desktop.domain.edits.identity_edits import correct_details, match_afresh, settle_students
from cdm_desktop.domain.edits.student_edits import with_comments
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.notices import NoticeKind, Remedy, Weight
from cdm_desktop.domain.students.enrolment import conflicts_of, withheld
from cdm_desktop.domain.students.roster import Conflict
from cdm_desktop.jobs import load

SEPTEMBER, OCTOBER, NOVEMBER = (datetime.date(2026, month, 10) for month in (9, 10, 11))
MARIA, LOPEZ, BEN = "100,Maria Garcia,5A", "107,Maria Garcia Lopez,5B", "101,Ben Okafor,5A"
MISBUBBLED = "107,Maria Garcia,5A"


@pytest.fixture
def sit(tmp_path):
    def sit(test, *who, headings="ID,Name,Class", marks=("1,0,1", "0,1,0", "1,1,1")):
        lines = [f"{headings},Q1,Q2,Q3", *(f"{each},{marks[at % 3]}" for at, each in enumerate(who))]
        (tmp_path / "answers.csv").write_text("\n".join(line.lstrip(",") for line in lines))
        return load.load_responses(test, [tmp_path / "answers.csv"])

    return sit


@pytest.fixture
def enrol(tmp_path):
    def enrol(test, *who):
        (tmp_path / "list.csv").write_text("\n".join(["ID,Name,Class", *who]))
        return load.load_roster(test, tmp_path / "list.csv")

    return enrol


def on(date, before=None):
    return add_assessment(before.project, date=date) if before else new_project().changed(date=date)


def shown(test):
    who = test.responses.students
    return [",".join(row) for row in zip(who.ids, who.names, who.classes, strict=True)]


def keys(test):
    return test.assessment.enrolment.keys.tolist()


@pytest.mark.parametrize("list_first", [True, False])
def test_a_new_list_holds_from_its_test_on_and_leaves_earlier_ones_as_they_were(sit, enrol, list_first):
    first = enrol(sit(on(SEPTEMBER), MARIA, BEN), MARIA, BEN, LOPEZ)
    november = ["100,Maria E. Garcia,5C", BEN, "200,Nadia Newman,5B"]
    second = on(NOVEMBER, first)
    second = sit(enrol(second, *november) if list_first else second, "100", "101", headings="ID")
    second = second if list_first else enrol(second, *november)
    assert second.at(first.key).assessment is first.assessment
    assert (shown(second), keys(second)[:2]) == (november, keys(first)[:2])
    between = sit(on(OCTOBER, second), "100", headings="ID")
    assert shown(between) == [MARIA, BEN, LOPEZ]
    moved = between.within(redated(between.project, {between.key: NOVEMBER.replace(day=20)}))
    assert shown(moved) == november


def test_a_list_follows_its_test_to_another_date_and_outlasts_it(sit, enrol):
    first = enrol(sit(on(NOVEMBER), MARIA), MARIA, BEN)
    first = first.within(redated(first.project, {first.key: SEPTEMBER}))
    second = sit(on(OCTOBER, first), MARIA)
    assert shown(second) == shown(sit(remove_assessment(second.at(first.key)), MARIA)) == [MARIA, BEN]


def test_a_file_of_bare_ids_takes_names_and_classes_from_the_other_tests(sit):
    first = sit(on(SEPTEMBER), "007,Ann Lee,5A", BEN)
    second = sit(on(OCTOBER, first), "101", "7", headings="ID")
    assert (shown(second), keys(second)) == ([BEN, "007,Ann Lee,5A"], keys(first)[::-1])


def test_rows_that_are_only_numbered_are_nobody_on_a_list_or_in_another_test(sit, enrol):
    first = enrol(sit(on(SEPTEMBER), "1,Ann Lee,5A", "2,Bo Chan,5A"), "1,Ann Lee,5A", "2,Bo Chan,5A")
    second = sit(on(OCTOBER, first), "", "", headings="")
    assert shown(second) == ["1,,", "2,,", "1,Ann Lee,5A", "2,Bo Chan,5A"]
    second = with_comments(second, {keys(second)[0]: "Well done"})
    assert sit(second, "", "", headings="").comments == {0: "Well done"}
    assert sit(second, "", "", headings="", marks=("0,1,0", "1,0,1")).comments == {}


def test_the_user_is_asked_whose_classes_count(sit, enrol):
    test = enrol(sit(on(SEPTEMBER), "100,Maria Garcia,5C", "101,Ben Okafor,5 a"), MARIA, BEN)
    (notice,) = assessment_notices(test)
    assert (notice.students, notice.weight) == ((0,), Weight.QUESTION)
    assert notice.remedies == (Remedy.USE_LIST_CLASSES, Remedy.USE_SHEET_CLASSES)
    assert shown(test) == shown(choose_classes(test, "list")) == [MARIA, BEN]
    test = sit(choose_classes(test, "sheet"), "101,Ben Okafor,5 a", "100,Maria Garcia,5C")
    assert shown(test) == [BEN, "100,Maria Garcia,5C"]
    assert [each.kind for each in assessment_notices(test)] == [NoticeKind.SHEET_CLASSES_USED]


@pytest.mark.parametrize("order", ["list first", "answers first", "list twice", "rival listed later"])
def test_a_misbubbled_id_gets_no_page_until_it_is_settled_whichever_file_came_first(sit, enrol, order):
    test = on(SEPTEMBER)
    if order == "rival listed later":
        test = on(OCTOBER, sit(enrol(test, MARIA, BEN), MARIA, BEN))
    test = sit(enrol(test, MARIA, LOPEZ, BEN) if order.startswith("list") else test, MISBUBBLED, BEN)
    test = test if order == "list first" else enrol(test, MARIA, LOPEZ, BEN)
    paper, _, maria, lopez = keys(test)
    assert shown(test) == [MISBUBBLED, BEN, MARIA, LOPEZ]
    assert withheld(test).tolist() == [True, False, False, False]
    assert set(conflicts_of(test)[paper].candidates) == {maria, lopez}

    settled = sit(settle_students(test, {paper: maria}), BEN, MISBUBBLED)
    assert (shown(settled), withheld(settled).any()) == ([BEN, MARIA, LOPEZ], False)
    assert withheld(match_afresh(settled, settled.assessment.settled)).tolist() == [False, True, False, False]
    # The same mistake next time could be the other child's true paper.
    assert withheld(sit(on(NOVEMBER, settled), MISBUBBLED))[0]


def test_a_nickname_is_settled_once_for_the_year(sit, enrol):
    first = sit(enrol(on(SEPTEMBER), BEN), "101,Benji O,5A")
    second = sit(on(OCTOBER, first), "101,Benji O,5A")
    assert withheld(second)[0]
    second = settle_students(second, {keys(second)[0]: keys(second)[1]})
    third = sit(on(NOVEMBER, second), "101,Benji O,5A")
    for key in third.project.assessments:
        assert (shown(third.at(key)), conflicts_of(third.at(key))) == ([BEN], {})


def test_an_id_that_a_new_list_gives_to_another_child_brings_no_history(sit, enrol):
    first = sit(enrol(on(SEPTEMBER), MARIA, BEN), MARIA, BEN)
    second = sit(enrol(on(NOVEMBER, first), MARIA, "101,Di Fox,5A"), MARIA, "101,Di Fox,5A")
    ben, di = keys(first)[1], keys(second)[1]
    assert conflicts_of(second) == {di: Conflict((ben,), withholds_page=False)} and not conflicts_of(
        second.at(first.key)
    )
    assert not conflicts_of(settle_students(second, {di: None}))
    mistaken = settle_students(second, {di: ben})
    assert keys(mistaken) == keys(first)
    undone = match_afresh(mistaken, [ben])
    assert [each.candidates for each in conflicts_of(undone).values()] == [(ben,)] and ben not in keys(undone)


def test_the_right_list_replaces_a_wrong_one_but_inherits_no_comment(sit, enrol):
    test = enrol(sit(on(SEPTEMBER), "100", "101", headings="ID"), "100,Cy Roy,6A", "101,Di Fox,6A")
    test = enrol(with_comments(test, {keys(test)[1]: "Well done, Di"}), MARIA, BEN)
    assert (shown(test), test.comments) == ([MARIA, BEN], {})


def test_a_corrected_id_holds_for_the_year_and_the_old_one_still_finds_the_child(sit, enrol):
    first = sit(enrol(on(SEPTEMBER), MARIA, BEN), MARIA, BEN)
    second = sit(on(OCTOBER, first), MARIA, BEN)
    second = correct_details(second, keys(second)[1], "555", "Ben Okafor", "5B")
    assert (shown(second)[1], shown(second.at(first.key))[1]) == ("555,Ben Okafor,5B", "555,Ben Okafor,5A")
    for paper in (BEN, "555,Ben Okafor,5A"):
        third = sit(enrol(on(NOVEMBER, second), MARIA, BEN), MARIA, paper)
        assert (keys(third), conflicts_of(third)) == (keys(first), {})


def test_a_comment_stays_with_its_child_when_a_paper_turns_out_to_be_anothers(sit, enrol):
    test = sit(enrol(on(SEPTEMBER), MARIA, BEN), "100", headings="ID")
    test = correct_details(
        with_comments(test, {keys(test)[0]: "For Maria"}), keys(test)[0], "101", "Maria Garcia", "5A"
    )
    assert (shown(test), test.comments) == ([BEN, MARIA], {1: "For Maria"})


def test_a_paper_takes_the_place_of_its_childs_empty_row_but_never_of_their_answers(sit, enrol):
    test = enrol(sit(on(SEPTEMBER), "999,M G,5A", MARIA, BEN, marks=("1,0,1", ",,", "1,1,1")), MARIA, BEN)
    paper, maria, ben = keys(test)
    with pytest.raises(InputError, match="cannot have one history"):
        settle_students(test, {paper: ben})
    test = settle_students(test, {paper: maria})
    assert (shown(test), test.responses.scores[0].tolist()) == ([MARIA, BEN], [1, 0, 1])


def test_a_child_listed_under_a_new_id_and_name_can_be_given_their_history(sit, enrol):
    first = sit(enrol(on(SEPTEMBER), MARIA, BEN), MARIA, BEN)
    second = sit(enrol(on(NOVEMBER, first), MARIA, "300,Benjamin Adeyemi,5A"), "100", "300", headings="ID")
    second = settle_students(second, {keys(second)[1]: keys(first)[1]})
    assert (shown(second), keys(second)) == ([MARIA, "300,Benjamin Adeyemi,5A"], keys(first))
    assert shown(second.at(first.key)) == [MARIA, BEN]


@pytest.mark.parametrize("order", ["list first", "answers first", "date last"])
def test_a_bare_id_is_the_child_whom_the_list_of_that_day_gives_it_to(sit, enrol, order):
    first = sit(enrol(on(SEPTEMBER), MARIA, BEN), MARIA, BEN)
    november, second = (MARIA, "101,Di Fox,5A"), on(NOVEMBER, first)
    if order == "answers first":
        second = enrol(sit(second, "100", "101", headings="ID"), *november)
    elif order == "list first":
        second = sit(enrol(second, *november), "100", "101", headings="ID")
    else:
        second = sit(on(OCTOBER, enrol(second, *november)), "100", "101", headings="ID")
        assert keys(second) == keys(first)
        second = second.within(redated(second.project, {second.key: NOVEMBER.replace(day=20)}))
    assert (shown(second), withheld(second).any()) == (list(november), False)
    assert keys(second)[1] not in keys(first) and second.at(first.key).assessment is first.assessment


@pytest.mark.parametrize("list_first", [True, False])
def test_a_paper_that_the_new_list_bears_out_gets_its_page_despite_an_old_spelling(sit, enrol, list_first):
    first = sit(enrol(on(SEPTEMBER), "101,Ben Okafur,5A"), "101,Ben Okafur,5A")
    second = on(NOVEMBER, first)
    second = sit(enrol(second, BEN), BEN) if list_first else enrol(sit(second, BEN), BEN)
    assert (shown(second), withheld(second).any(), len(conflicts_of(second))) == ([BEN], False, 1)


@pytest.mark.parametrize("listed", [True, False])
def test_correcting_a_newcomers_misbubbled_id_renames_nobody(sit, enrol, listed):
    first = sit(enrol(on(SEPTEMBER), MARIA, BEN) if listed else on(SEPTEMBER), MARIA, BEN)
    second = sit(on(NOVEMBER, first), "100", "101", headings="ID")
    second = with_comments(second, {keys(second)[1]: "For Ben"})
    second = correct_details(second, keys(second)[1], "110", "Zoe New", "5A")
    assert shown(second)[1].startswith("110,Zoe New") and 1 not in second.comments
    assert second.at(first.key).assessment is first.assessment
    assert keys(sit(on(NOVEMBER, second), "100", "101", headings="ID")) == keys(first)


def test_a_bare_id_that_two_children_have_used_is_neither_of_theirs(sit):
    first = sit(on(SEPTEMBER), "101,Ann Lee,5A")
    third = sit(on(NOVEMBER, sit(on(OCTOBER, first), BEN)), "101", headings="ID")
    assert (shown(third), withheld(third).all()) == (["101,,"], True)


def test_a_class_that_numbers_its_own_students_borrows_no_names(sit):
    first = sit(on(SEPTEMBER), "1,Ann Lee,5A", "2,Bo Chan,5A")
    second = sit(on(OCTOBER, first), "1,5B", "2,5B", headings="ID,Class")
    assert (shown(second), withheld(second).any()) == (["1,,5B", "2,,5B"], False)


def test_reading_an_early_test_again_takes_nothing_from_a_later_one(sit):
    first = sit(on(SEPTEMBER), "100,Maria Garcia", headings="ID,Name")
    again = sit(sit(on(NOVEMBER, first), MARIA).at(first.key), "100,Maria Garcia", headings="ID,Name")
    assert shown(again) == ["100,Maria Garcia,"]


def test_filling_in_an_earlier_test_with_its_list_changes_no_test_that_was_there(sit, enrol):
    november = sit(on(NOVEMBER), "100,Maria Garcia,5C")
    september = sit(enrol(on(SEPTEMBER, november), MARIA, BEN), MARIA, BEN)
    assert september.at(november.key).assessment is november.assessment
    assert keys(september)[0] == keys(november)[0]
    assert shown(sit(on(OCTOBER, september), MARIA)) == [MARIA, BEN]


def test_a_comment_finds_a_child_by_a_nickname_that_was_matched(sit, enrol, tmp_path):
    test = sit(enrol(on(SEPTEMBER), BEN), "101,Benji O,5A")
    test = settle_students(test, {keys(test)[0]: keys(test)[1]})
    (tmp_path / "comments.csv").write_text("ID,Name,Comment\n101,Benji O,Well done")
    assert load.load_comments(test, tmp_path / "comments.csv").comments == {0: "Well done"}


def test_opening_the_same_list_again_undoes_nothing_that_the_user_said(sit, enrol):
    test = sit(enrol(on(SEPTEMBER), MARIA, BEN), "Maria Garcia,5A", "Ben Okafor,5A", headings="Name,Class")
    test = correct_details(test, keys(test)[0], "100", "Mia Ortega", "5A")
    test = settle_students(test, {keys(test)[1]: None})
    again = enrol(test, MARIA, BEN)
    assert shown(again) == shown(test) == ["100,Mia Ortega,5A", "Ben Okafor,Ben Okafor,5A", BEN]
    assert (keys(again), conflicts_of(again)) == (keys(test), {})
