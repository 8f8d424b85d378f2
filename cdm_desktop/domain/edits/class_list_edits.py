"""Loading and removing class lists. A list holds from its test on, and changes no earlier one."""

from dataclasses import replace

from cdm_desktop.domain.assessments.assessment import Assessment, ClassSource
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.pruning import without_unused_students
from cdm_desktop.domain.keys import StudentKey
from cdm_desktop.domain.students.enrolment import class_list_of, enrolled
from cdm_desktop.domain.students.list_identification import identify_list
from cdm_desktop.domain.students.roster import Conflict, Roster


def with_class_list(test: AssessmentView, roster: Roster) -> AssessmentView:
    """Return the test with this list in force from it on, in place of any that was loaded with it before."""
    since, lists = test.assessment.moment, test.project.class_lists
    old = next((each for each in lists if each.since == since), None)
    project = replace(test.project, class_lists=tuple(each for each in lists if each is not old))
    later = [each.since for each in lists if each.since > since]
    tests = [t for t in project.by_date if t.moment >= since and all(t.moment < other for other in later)]
    project, new, conflicts = identify_list(project, roster, since, tests, old)
    project = replace(project, class_lists=(*project.class_lists, new))
    project = project.with_assessments(*(_with_conflicts(each, conflicts) for each in tests))
    return test.within(without_unused_students(enrolled(project, [each.key for each in tests])))


def without_class_list(test: AssessmentView) -> AssessmentView:
    """Remove the list that is in force at this test. The one before it, if any, holds in its place."""
    listed, project = class_list_of(test), test.project
    if listed is None:
        return test
    keys = [each.key for each in project.by_date if project.class_list_at(each.moment) is listed]
    project = replace(project, class_lists=tuple(each for each in project.class_lists if each is not listed))
    return test.within(without_unused_students(enrolled(project, keys)))


def choose_classes(test: AssessmentView, source: ClassSource) -> AssessmentView:
    """Say whose classes count where the test's sheet and the class list differ."""
    test = test.changed(class_source=source)
    return test.within(enrolled(test.project, [test.key]))


def _with_conflicts(assessment: Assessment, conflicts: dict[StudentKey, Conflict]) -> Assessment:
    own = {
        key: each.beside(assessment.conflicts.get(key))
        for key, each in conflicts.items()
        if key in assessment.papers
    }
    return replace(assessment, conflicts={**assessment.conflicts, **own})
