"""Edits of which class list a test goes by. A list holds from its test on, and changes no earlier one."""

import datetime
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from cdm_desktop.domain.assessments.assessment import ClassSource
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.merging import detach_papers, merge_students
from cdm_desktop.domain.edits.pruning import without_unused_students
from cdm_desktop.domain.keys import NOBODY, AssessmentKey
from cdm_desktop.domain.names import name_key
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.students.details import NO_STUDENTS, taken
from cdm_desktop.domain.students.enrolment import amended, class_list_of, enrolled, identifiable
from cdm_desktop.domain.students.list_identification import identify_list
from cdm_desktop.domain.students.matching import match_students
from cdm_desktop.domain.students.roster import ClassList, Roster


def with_class_list(test: AssessmentView, roster: Roster) -> AssessmentView:
    """Return the test with this list in force from it on, in place of any that was loaded with it before."""
    since, lists = test.assessment.moment, test.project.class_lists
    old = next((each for each in lists if each.since == since), None)
    project = replace(test.project, class_lists=tuple(each for each in lists if each is not old))
    unkeyed = ClassList(since, roster, NO_STUDENTS.keys)
    trial = replace(project, class_lists=(*project.class_lists, unkeyed))
    tests = [each for each in project.by_date if trial.class_list_at(each.moment) is unkeyed]
    project, new = identify_list(project, roster, since, tests, old)
    project = replace(project, class_lists=(*project.class_lists, new))
    return test.within(_under_new_lists(project, [each.key for each in tests]))


def without_class_list(test: AssessmentView) -> AssessmentView:
    """Remove the list that is in force at this test. The one before it, if any, holds in its place."""
    listed, project = class_list_of(test), test.project
    after = replace(project, class_lists=tuple(each for each in project.class_lists if each is not listed))
    return test.within(_under_new_lists(after, _relisted(project, after)))


def redated(project: Project, dates: Mapping[AssessmentKey, datetime.date]) -> Project:
    """Return the project with new dates for these tests. A class list moves with its first test."""
    tests = project.assessments
    moved = (
        replace(tests[key], date=date)
        for key, date in dates.items()
        if key in tests and date != tests[key].date
    )
    lists = tuple(
        replace(each, since=each.since._replace(date=dates.get(each.since.assessment, each.since.date)))
        for each in project.class_lists
    )
    after = replace(project.with_assessments(*moved), class_lists=lists)
    return _under_new_lists(after, _relisted(project, after))


def choose_classes(test: AssessmentView, source: ClassSource) -> AssessmentView:
    """Say whose classes count where the test's sheet and the class list differ."""
    test = test.changed(class_source=source)
    return test.within(enrolled(test.project, [test.key]))


def _relisted(before: Project, after: Project) -> list[AssessmentKey]:
    """Return the tests that go by another list than they did."""

    def roster(project: Project, key: AssessmentKey) -> Roster | None:
        listed = project.class_list_at(project.assessments[key].moment)
        return listed.roster if listed else None

    return [key for key in after.assessments if roster(before, key) is not roster(after, key)]


def _under_new_lists(project: Project, keys: list[AssessmentKey]) -> Project:
    for key in keys:
        project = _matched_with_list(AssessmentView(project, key)).project
    return without_unused_students(enrolled(project, keys, new_list=True))


def _matched_with_list(test: AssessmentView) -> AssessmentView:
    """Match the papers that came in under another list, so that it makes no difference which came first."""
    in_force, assessment, amendments = class_list_of(test), test.assessment, test.project.amendments
    if in_force is None or assessment.responses is None:
        return test
    papers, listed = amended(identifiable(assessment), amendments), amended(in_force.register, amendments)
    own_rows = listed.rows(papers.keys)
    same_id = np.array(papers.students.ids, object) == np.array(taken(listed.students.ids, own_rows), object)
    stays = np.isin(papers.keys, list(assessment.settled)) | (same_id & (own_rows != NOBODY))
    found = match_students(
        papers.students, listed.students, among=~stays, taken=np.isin(listed.keys, papers.keys[stays])
    )
    moving = np.flatnonzero((found.rows != NOBODY) & (found.rows != own_rows)).tolist()
    moves = {papers.key(row): listed.key(found.rows[row]) for row in moving}
    # A paper gives up its key if another paper is surely that child's, or if its own is now in doubt.
    doubted = [papers.key(row) for row in found.candidates if own_rows[row] != NOBODY]
    test, new = detach_papers(test, {*moves, *moves.values(), *doubted})

    conflicts = dict(test.assessment.conflicts)
    for key, conflict in conflicts.items():
        row = papers.row(key) if key in papers and key in listed else None
        if row is not None and name_key(papers.students.names[row]) == name_key(
            listed.students.names[own_rows[row]]
        ):
            conflicts[key] = replace(conflict, withholds_page=False)  # the list bears the paper out
    for row, conflict in found.conflicts(listed).items():
        key = new.get(papers.key(row), papers.key(row))
        conflicts[key] = conflict.joined(conflicts.get(key))
    test = test.changed(conflicts=conflicts)
    return (
        test.within(merge_students(test.project, {new.get(key, key): to for key, to in moves.items()}))
        if moves
        else test
    )
