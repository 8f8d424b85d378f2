"""Adding, dating and removing tests, and giving a test its answers and its diagnosis."""

import datetime
from dataclasses import replace

import numpy as np

from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.assessments.assessment import Assessment, Fit
from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.pruning import without_unused_skills, without_unused_students
from cdm_desktop.domain.edits.question_edits import with_qmatrix, with_questions
from cdm_desktop.domain.edits.skill_edits import change_skills
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.keys import AssessmentKey
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.results.diagnosis import Diagnosis
from cdm_desktop.domain.students.enrolment import enrolled
from cdm_desktop.domain.students.identification import identify_papers


def add_assessment(
    project: Project, title: str = "", date: datetime.date | None = None, subject: str = ""
) -> AssessmentView:
    """Return a new, empty test. With no date it is today's, or else follows the project's last."""
    project, (key,) = project.issuing(1)
    date = date or max([datetime.date.today(), *(each.date for each in project.assessments.values())])
    new = Assessment(AssessmentKey(key), title.strip(), date, subject.strip())
    return AssessmentView(project.with_assessments(new), new.key)


def new_project() -> AssessmentView:
    """Return the one empty test of a new project."""
    return add_assessment(Project())


def add_retest(
    test: AssessmentView,
    title: str = "Retest",
    date: datetime.date | None = None,
    *,
    same_qmatrix: bool = False,
) -> AssessmentView:
    """Return a new test that begins with this one's subject, skills, arrows and method."""
    was = test.assessment
    new = add_assessment(test.project, title, date, was.subject)
    new = new.changed(skills=was.skills, arrows=was.arrows, method=was.method)
    return with_qmatrix(new, test.ticks) if same_qmatrix and was.qmatrix_source else new


def emptied(test: AssessmentView) -> AssessmentView:
    """Return the test without its questions, answers, results and changes, for another to take its place."""
    was = test.assessment
    empty = Assessment(
        was.key, was.title, was.date, was.subject, skills=was.skills, arrows=was.arrows, method=was.method
    )
    return test.within(_pruned(test.project.with_assessments(empty)))


def remove_assessment(test: AssessmentView) -> AssessmentView:
    """Remove the test and whatever the others say of it, and return its neighbour."""
    keys = list(test.project.assessments)
    if len(keys) == 1:
        raise InputError("This is the project's only test. Start a new project instead.")

    def released(other: Assessment) -> Assessment:
        anchored = {
            key: item
            for key, item in other.items.items()
            if item.anchor and item.anchor.assessment == test.key
        }
        freed = {key: replace(item, anchor=None) for key, item in anchored.items()}
        return replace(other, items={**other.items, **freed}) if freed else other

    kept = {key: released(each) for key, each in test.project.assessments.items() if key != test.key}
    place = keys.index(test.key)
    return AssessmentView(_pruned(replace(test.project, assessments=kept)), keys[place - 1 if place else 1])


def describe_assessment(test: AssessmentView, title: str, subject: str) -> AssessmentView:
    """Give the test a title and a subject. Its skills that have no subject take this one."""
    test = test.changed(title=title.strip(), subject=subject.strip())
    return change_skills(
        test, {each.name: {"subject": subject.strip()} for each in test.skills if not each.subject}
    )


def with_answers(test: AssessmentView, responses: Responses, kept: Integers | None = None) -> AssessmentView:
    """Return the test with these responses, their students matched. `kept` gives any keys known already."""
    before = test.project
    if test.question_names != responses.question_names:
        test = with_questions(test, responses.question_names)
    test = identify_papers(test, responses, kept)
    return test.within(without_unused_students(enrolled(test.project, [test.key], before)))


def without_papers(test: AssessmentView, rows: Integers) -> AssessmentView:
    """Return the test without these rows of its responses. Every other student keeps their result."""
    old = test.assessment
    assert old.responses
    after = test.changed(
        responses=old.responses.without_rows(rows),
        paper_keys=np.delete(old.paper_keys, rows),
        enrolment=old.enrolment.without(old.paper_keys[rows]),
    )
    if old.fit is None:
        return after
    # Results that are out of date may be in another order, so none of them is kept.
    diagnosis, gone = old.fit.diagnosis, slice(None) if test.stale else rows
    mastery, profiles = np.delete(diagnosis.mastery, gone, 0), np.delete(diagnosis.profiles, gone, 0)
    diagnosis = replace(diagnosis, mastery=mastery, profiles=profiles)
    return after.changed(
        fit=replace(old.fit, diagnosis=diagnosis, fingerprint="" if test.stale else after.fingerprint)
    )


def with_diagnosis(test: AssessmentView, diagnosis: Diagnosis) -> AssessmentView:
    """Return the test with a diagnosis that was made from its present inputs."""
    skills, questions = (
        test.skill_keys(diagnosis.skills),
        test.question_keys(diagnosis.model.qmatrix.questions),
    )
    return test.changed(fit=Fit(diagnosis, tuple(skills), tuple(questions), test.fingerprint))


def _pruned(project: Project) -> Project:
    return without_unused_skills(without_unused_students(project))
