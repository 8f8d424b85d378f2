"""What becomes of a job's result when the project has been edited meanwhile."""

from dataclasses import replace

import pytest

from cdm_desktop.domain.assessments.adjustments import Absence
from cdm_desktop.domain.assessments.sent import SentPage
from cdm_desktop.domain.edits.assessment_edits import add_retest, emptied, new_project, remove_assessment
from cdm_desktop.domain.edits.question_edits import leave_out
from cdm_desktop.domain.edits.skill_edits import rename_skill, with_prerequisites
from cdm_desktop.domain.edits.student_edits import set_status
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.task import Task
from cdm_desktop.jobs.changes import Lineage, Revision, fitting, sending
from cdm_desktop.jobs.diagnose import diagnose
from cdm_desktop.jobs.load import sample_project
from cdm_desktop.jobs.refit import may_refit_unasked
from cdm_desktop.jobs.report import export_of
from cdm_desktop.jobs.students import keeping_models
from cdm_desktop.jobs.workers import Workers
from cdm_desktop.reports.order import Order
from tests.views import key_of, without_row


@pytest.fixture(scope="module")
def before():
    return sample_project()


@pytest.fixture(scope="module")
def after(before):
    return diagnose(before, Workers(1))


def test_a_result_goes_in_whole_if_nothing_changed_and_is_otherwise_worked_out_again(before, after):
    revision = Revision(before, after)
    assert revision.applied_to(before.within(before.project)) is after
    assert revision.applied_to(before.changed(title="Edited")) is None


def test_a_fit_and_an_edit_that_leaves_its_inputs_alone_are_both_kept(before, after):
    edited = add_retest(rename_skill(before, before.skill_names[0], "Renamed")).at(before.key)
    both = fitting(before, after).applied_to(edited)
    assert both.assessment.fit is after.assessment.fit and both.current_diagnosis().skills[0] == "Renamed"
    assert [each.fit is None for each in both.project.assessments.values()] == [False, True]


@pytest.mark.parametrize(
    "edit",
    [lambda test: leave_out(test, ["Q1"]), lambda test: without_row(test, 0), emptied],
    ids=["question left out", "student removed", "another test in its place"],
)
def test_a_fit_is_made_again_after_an_edit_of_its_inputs(before, after, edit):
    assert fitting(before, after).applied_to(edit(before)) is None


def test_a_fit_does_not_replace_results_that_went_home_while_it_ran(after):
    again = diagnose(after, Workers(1))
    assert fitting(after, again).applied_to(after.changed(frozen=True)) is None


def test_what_went_out_is_recorded_after_any_edit_except_for_a_child_who_was_removed(after):
    pages = (SentPage(key_of(after, row), 0, b"", 0, 0, False) for row in (0, 1))
    revision = sending(after, export_of(after, Order()), pages)
    now = revision.applied_to(without_row(leave_out(after, ["Q1"]), 0))
    assert [page.student for page in now.assessment.sent] == [key_of(after, 1)]
    assert now.assessment.frozen and "Q1" not in now.qmatrix.questions


def test_a_test_is_found_in_later_and_earlier_states_until_it_is_removed(before):
    lineage, retest = Lineage(before.project), add_retest(before)
    removed = remove_assessment(retest.at(before.key))
    lineage.add(retest.project, before.project)
    lineage.add(removed.project, retest.project)
    assert lineage.find(before, retest.project).assessment is before.assessment
    assert lineage.find(retest.at(before.key), before.project).assessment is before.assessment
    assert lineage.find(before, removed.project) is None


def test_a_test_is_not_taken_for_another_that_has_its_key(before):
    lineage, undone, second = Lineage(before.project), add_retest(before), add_retest(before)
    for each in (undone, second):
        lineage.add(each.project, before.project)
    assert undone.key == second.key and lineage.find(undone, second.project) is None

    other = new_project()
    assert other.key == before.key and Lineage(other.project).find(before, other.project) is None


def test_only_a_change_of_arrows_in_a_test_that_nobody_relies_on_is_fitted_unasked(after):
    arrows, redrawn = after.assessment.arrows, with_prerequisites(after, Prerequisites())
    assert may_refit_unasked(redrawn, arrows)
    method = replace(after.assessment.method, seed=9)
    for other in (after, redrawn.changed(frozen=True), redrawn.changed(method=method)):
        assert not may_refit_unasked(other, arrows)


def test_a_change_of_one_student_keeps_the_model_of_whichever_test_it_touches(after):
    def void(test):
        return set_status(test.at(after.key), key_of(after, 0), Absence.VOID)

    retest = add_retest(after)
    changed = keeping_models(void)(retest, Task())
    assert changed.key == retest.key
    assert changed.at(after.key).current_diagnosis().model is after.current_diagnosis().model
