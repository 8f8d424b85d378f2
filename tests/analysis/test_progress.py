import datetime

import numpy as np
import pytest

from benchmarks.retests import diagnosed, retests
from cdm_desktop.analysis.progress import Change, history
from cdm_desktop.domain.assessments.assessment import Anchor
from cdm_desktop.domain.edits.assessment_edits import add_retest, new_project, remove_assessment
from cdm_desktop.domain.edits.identity_edits import correct_details, settle_students
from cdm_desktop.domain.edits.question_edits import with_anchors
from cdm_desktop.domain.edits.skill_edits import add_skills, delete_skills, rename_skill
from cdm_desktop.domain.edits.student_edits import set_judgement
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.students.enrolment import conflicts_of
from cdm_desktop.domain.task import Task
from cdm_desktop.jobs.load import load_qmatrix, load_responses, sample_project
from cdm_desktop.pages.class_page import write_class_pdf
from cdm_desktop.reports.family import family_reports
from cdm_desktop.reports.schools import school_reports
from cdm_desktop.storage.project_file import read_project, write_project
from tests.districts import class_reports, everything_in
from tests.views import dated, key_of, nth, rows_elsewhere

RIGHT, WRONG = ",1" * 6, ",0" * 6
OTHERS = [
    f"{n},Child {n},{'North' if n % 8 < 4 else 'South'},5A{[RIGHT, WRONG][n % 2]}{[RIGHT, WRONG][n // 2 % 2]}"
    for n in range(100, 132)
]


@pytest.fixture
def sit(tmp_path):
    def sit(test, month, skills, *lines):
        """Six questions for each of two skills."""
        test = add_retest(test) if test.assessment.responses else test
        head = "ID,Name,School,Class," + ",".join(f"Q{n + 1}" for n in range(12))
        (tmp_path / "r.csv").write_text("\n".join([head, *lines, *OTHERS]))
        ticks = (f"Q{n + 1},{int(n < 6)},{int(n >= 6)}" for n in range(12))
        (tmp_path / "q.csv").write_text("\n".join([f"Question,{skills}", *ticks]))
        test = load_qmatrix(load_responses(test, [tmp_path / "r.csv"]), tmp_path / "q.csv")
        return diagnosed(dated(test, datetime.date(2026, month, 5)))

    return sit


@pytest.fixture
def first(sit):
    lines = (
        f"007,Ana Diaz,North,5A{WRONG}{RIGHT}",
        f"8,Bo Li,North,5A{RIGHT}{WRONG}",
        f"9,Cy Roy,North,5A{WRONG}{WRONG}",
    )
    return sit(new_project(), 1, "Adding,Halving", *lines)


@pytest.fixture
def second(sit, first):
    lines = (
        f"8,Bo Li,North,5A{WRONG}{WRONG}",
        f"7,Ana Diaz,North,5A{RIGHT}{RIGHT}",
        f"9,Di Fox,North,5A{RIGHT}{RIGHT}",
    )
    return sit(first, 3, "Adding,Sharing", *lines, f"55,Cy Roy,North,5A{WRONG}{RIGHT}")


def matched_by_hand(retest, rows):
    """Say which row of the first test each of these rows is or, with None, that it is none of them."""
    first = nth(retest, 0)
    return settle_students(
        retest,
        {key_of(retest, row): None if was is None else key_of(first, was) for row, was in rows.items()},
    )


def test_each_child_is_compared_with_their_own_earlier_result(second):
    past = history(second)
    assert second.skill_names == ("Adding", "Halving", "Sharing")
    assert [past.caption(1, skill) for skill in range(3)] == [
        "Gained",
        "Secure on 2026-01-05",
        "No earlier result",
    ]
    assert past.changes[[0, 4, 5], 0].tolist() == [Change.LOST, Change.KEPT, Change.NOT_YET]


def test_a_reused_or_changed_id_brings_no_history_until_the_user_matches_it(second, tmp_path):
    assert set(conflicts_of(second)) == {key_of(second, 2), key_of(second, 3)}
    assert (history(second).changes[2:4] == Change.NO_HISTORY).all()
    write_project(matched_by_hand(second, {3: 2, 2: None}), tmp_path / "p.cdm", Task())
    matched = read_project(tmp_path / "p.cdm", Task())
    assert not conflicts_of(matched)
    assert history(matched).changes[2:4, 0].tolist() == [Change.NO_HISTORY, Change.NOT_YET]


def test_a_third_test_carries_each_skill_from_where_it_was_last_assessed(sit, second):
    third = sit(matched_by_hand(second, {3: 2}), 6, "Adding,Rounding", f"55,Cy Roy,North,5A{RIGHT}{RIGHT}")
    assert rows_elsewhere(third, 0)[0] == 2
    captions = [history(third).caption(0, skill) for skill in range(3)]
    assert captions == ["Gained", "Needs practice on 2026-01-05", "Secure on 2026-03-05"]
    assert rows_elsewhere(nth(remove_assessment(nth(third, 0)), 1), 0) == {0: 3}


def test_work_on_a_retest_leaves_the_earlier_results_current(first, second):
    edited = rename_skill(delete_skills(add_skills(second, ["New"]), ["Halving"]), "Adding", "Sums").at(
        first.key
    )
    assert edited.skill_names == ("Sums", "Halving")
    assert edited.current_diagnosis().mastery is first.current_diagnosis().mastery
    assert not remove_assessment(second).stale


def test_a_retests_qmatrix_keeps_the_other_skills_and_their_arrows(tmp_path):
    sample = sample_project()
    (tmp_path / "q.csv").write_text(f'Question,"{sample.skill_names[1]}",New\nQ1,1,0\nQ2,0,1\nQ3,1,1\n')
    retest = load_qmatrix(add_retest(sample), tmp_path / "q.csv")
    assert retest.skill_names == (*sample.skill_names, "New")
    assert retest.prerequisites.arrows == sample.prerequisites.arrows


def chances_of(test, question):
    model = test.current_diagnosis().model
    return model.table(model.qmatrix.questions.index(question)).tolist()


def test_only_a_question_said_to_recur_keeps_its_parameters(first, second):
    anchored = with_anchors(second, {"Q1": Anchor(first.key, *first.question_keys(["Q2"]))})
    assert anchored.stale
    anchored = diagnosed(anchored)
    assert chances_of(anchored, "Q1") == pytest.approx(chances_of(first, "Q2"))
    assert chances_of(anchored, "Q2") != pytest.approx(chances_of(first, "Q2"))
    undone = anchored.at(first.key).changed(fit=None).at(second.key)
    assert undone.stale
    with pytest.raises(InputError, match="recurs from"):
        diagnosed(undone)


@pytest.mark.parametrize(
    ("language", "words", "date"),
    [
        ("en", "has gained “Adding”", "5 January 2026"),
        ("es", "ha logrado «Adding»", "enero"),
        ("zh", "新掌握了“Adding”", "2026年"),
    ],
)
def test_a_family_reads_what_was_gained_and_the_date_of_a_carried_state(second, language, words, date):
    (page,) = family_reports(second, [1], language)
    assert words in page.opening
    assert date in page.skills[1].evidence
    assert page.skills[1].state == page.skills[0].state


def test_a_carried_need_is_the_next_step_of_a_child_who_has_no_other(second):
    (page,) = family_reports(second, [5], "en")
    assert page.steps[0].title == "Adding"
    (page,) = family_reports(matched_by_hand(second, {2: 2}), [2], "en")
    assert [step.title for step in page.steps] == ["Halving"]


def test_a_teachers_earlier_judgement_counts_and_is_marked(second):
    earlier = nth(second, 0)
    earlier = set_judgement(earlier, key_of(earlier, 0), "Halving", 2, "Seen in class")
    earlier = set_judgement(earlier, key_of(earlier, 1), "Adding", 2, "Copied")
    test = set_judgement(nth(earlier, 1), key_of(second, 0), "Adding", 0, "Seen in class")
    assert history(test).caption(0, 0) == "Gained (teacher)"
    (page,) = family_reports(test, [1], "en")
    assert page.skills[1].verdict == "Needs practice (teacher’s judgement)"


def test_a_match_made_by_hand_outlasts_a_corrected_id(second):
    matched = nth(matched_by_hand(second, {3: 2}), 0)
    corrected = correct_details(matched, key_of(matched, 2), "77", "Cyrus Roy", "5A")
    assert rows_elsewhere(nth(corrected, 1), 3) == {0: 2}


def test_schools_and_classes_see_only_their_own_progress(second):
    south = [sheet for sheet in [*school_reports(second)][1].book.sheets if "Progress" in sheet.title]
    for sheets in (south, class_reports(second)[1].sheets):
        assert [len(list(sheet.rows)) for sheet in sheets] == [2, 16]
        assert "North" not in str([sheet.rows for sheet in sheets])


def test_a_class_page_says_who_gained_who_lost_and_what_stands_from_before(first, second, tmp_path, qapp):
    def page(test):
        write_class_pdf(class_reports(test)[0], tmp_path / "class.pdf")
        return everything_in(tmp_path / "class.pdf")

    assert "Progress" not in page(first)
    text = page(second)
    assert "Adding No clear change 50% 50% 1 8 1 8 0" in text
    assert "Adding: Gained (1) Ana Diaz Adding: Lost (1) Bo Li" in text
    assert "Halving: Secure on 2026-01-05 (9) Ana Diaz;" in text


def test_the_teacher_is_told_of_the_open_skill_that_a_family_is_told_comes_next(sit, first):
    test = sit(first, 3, "Adding,Sharing", f"8,Bo Li,North,5A{RIGHT}{RIGHT}")
    (page,) = family_reports(test, [0])
    (moving_on,) = (each for each in class_reports(test)[0].advice if each.heading == "Ready to move on")
    assert (
        [skill for skill, names in moving_on.lists if "Bo Li" in names]
        == [page.steps[0].title]
        == ["Halving"]
    )


def test_a_class_that_improved_is_shown_so_and_one_that_did_not_is_not():
    (still, _), (better, _) = retests(30, False, "noisy", 0, 0, 0.9)
    assert [past.among(np.arange(30))[0].trend for past in (still, better)] == ["No clear change", "Improved"]
    assert np.isin(still.changes, [Change.GAINED, Change.LOST]).mean() <= 0.03
