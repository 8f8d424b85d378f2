"""The only ways in which something passes from one student's key to another's."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.assessments.adjustments import Adjustments
from cdm_desktop.domain.assessments.assessment import Assessment
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.assessment_edits import without_papers
from cdm_desktop.domain.edits.pruning import without_unused_students
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.keys import StudentKey
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.students.details import Register, taken
from cdm_desktop.domain.students.enrolment import amended, class_list_of, enrolled
from cdm_desktop.domain.students.roster import ClassList, Conflict

_NewKeys = Mapping[StudentKey, StudentKey]

_TWO_CHILDREN = "Two students cannot have one history. Match each with a student of their own."


def merge_students(project: Project, into: _NewKeys) -> Project:
    """Join each of these records to another of the same child, in every test and on every list."""
    if len(set(into.values())) < len(into) or not into.keys().isdisjoint(into.values()):
        raise InputError(_TWO_CHILDREN)
    lists = tuple(
        replace(each, keys=_rekeyed(each.keys, into), conflicts=_rekeyed_conflicts(each.conflicts, into))
        for each in project.class_lists
    )
    if any(len(each.register.distinct()) < len(each.keys) for each in lists):
        raise InputError(_TWO_CHILDREN)
    listed = {key for key in into if any(key in each.register for each in project.class_lists)}
    amendments = {into[key]: each for key, each in project.amendments.items() if key in listed}
    touched = [
        key
        for key, each in project.assessments.items()
        if np.isin([*into], np.append(each.enrolment.keys, each.departed.keys)).any()
    ]
    for key in touched:
        test = _with_one_paper_each(AssessmentView(project, key), into)
        project = test.project.with_assessments(_moved(test.assessment, into))
    project = project.with_assessments(
        *(
            replace(each, conflicts=_rekeyed_conflicts(each.conflicts, into))
            for each in project.assessments.values()
            if each.conflicts
        )
    )
    project = replace(project, class_lists=lists, amendments={**amendments, **project.amendments})
    return without_unused_students(enrolled(project, touched))


def detach_papers(test: AssessmentView, students: Collection[StudentKey]) -> tuple[AssessmentView, _NewKeys]:
    """Part these students' papers in this test from their other records. Return the papers' new keys too.

    What teachers wrote and sent stays with the child whom they had in mind: one who is on the class list,
    or whose name was shown on a paper that has none.
    """
    project, old, listed = test.project, test.assessment, class_list_of(test)
    elsewhere = [each.register for each in project.class_lists]
    elsewhere += [each for t in project.by_date if t is not old for each in (t.papers, t.departed)]
    papers = amended(old.papers.among(students), project.amendments)
    shown = taken(old.enrolment.students.names, old.enrolment.rows(papers.keys))
    staying = {
        key
        for row, name in enumerate(papers.students.names)
        if ((key := papers.key(row)) in (listed.register if listed else ())) or (shown[row] and not name)
    }
    shared = [
        key
        for key in map(papers.key, range(len(papers)))
        if key in staying or any(key in each for each in elsewhere)
    ]
    if not shared:
        return test, {}
    project, issued = project.issuing(len(shared))
    new = dict(zip(shared, map(StudentKey, issued), strict=True))
    moved = _moved(old, {key: new[key] for key in shared if key not in staying})
    adjustments = dict(moved.adjustments)
    for key in staying.intersection(adjustments):
        own = adjustments[key]
        adjustments[new[key]] = Adjustments(own.status, own.corrections)
        adjustments[key] = replace(own, status=None, corrections={})
    adjustments = {key: own for key, own in adjustments.items() if own}
    moved = replace(moved, paper_keys=_rekeyed(old.paper_keys, new), adjustments=adjustments)
    return test.within(enrolled(project.with_assessments(moved), [test.key])), new


def split_at_list(project: Project, listed: ClassList, student: StudentKey) -> tuple[Project, StudentKey]:
    """Give a student a new key from this class list on, so that their earlier tests are another child's."""
    project, (issued,) = project.issuing(1)
    new = {student: StudentKey(issued)}
    lists = tuple(
        replace(each, keys=_rekeyed(each.keys, new)) if each.since >= listed.since else each
        for each in project.class_lists
    )
    tests = [_moved(t, new) for t in project.by_date if t.moment >= listed.since and student in t.enrolment]
    project = replace(project.with_assessments(*tests), class_lists=lists)
    return enrolled(project, [each.key for each in tests]), new[student]


def _with_one_paper_each(test: AssessmentView, into: _NewKeys) -> AssessmentView:
    """Where both records have a row of the responses, one must be an absence, and that row goes."""
    papers, responses, empty = test.assessment.papers, test.assessment.responses, []
    for pair in into.items():
        if responses and all(key in papers for key in pair):
            rows = papers.rows(pair)
            if not responses.absent[rows].any():
                raise InputError(_TWO_CHILDREN)
            empty.append(rows[responses.absent[rows]][0])
    return without_papers(test, np.array(empty)) if empty else test


def _moved(assessment: Assessment, new: _NewKeys) -> Assessment:
    adjustments = {key: own for key, own in assessment.adjustments.items() if key not in new}
    for key in new.keys() & assessment.adjustments.keys():
        adjustments[new[key]] = assessment.adjustments[key].merged_over(
            adjustments.get(new[key], Adjustments())
        )
    return replace(
        assessment,
        paper_keys=_rekeyed(assessment.paper_keys, new),
        enrolment=assessment.enrolment.without(new),
        departed=Register(_rekeyed(assessment.departed.keys, new), assessment.departed.students),
        settled=frozenset(new.get(key, key) for key in assessment.settled),
        adjustments=adjustments,
        sent=tuple(replace(page, student=new.get(page.student, page.student)) for page in assessment.sent),
    )


def _rekeyed(keys: Integers, new: _NewKeys) -> Integers:
    keys, rows = keys.copy(), np.flatnonzero(np.isin(keys, list(new)))
    keys[rows] = [new[key] for key in keys[rows].tolist()]
    return keys


def _rekeyed_conflicts(conflicts: Mapping[StudentKey, Conflict], new: _NewKeys) -> dict[StudentKey, Conflict]:
    return {
        key: replace(
            each, candidates=tuple(dict.fromkeys(new.get(other, other) for other in each.candidates))
        )
        for key, each in conflicts.items()
        if key not in new
    }
