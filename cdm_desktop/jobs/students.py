"""Changing single students, and listing those of whom the user should say who they are."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cdm_desktop.domain.arrays import Flags, Integers
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.identity_edits import possible_matches, sure_namesakes
from cdm_desktop.domain.keys import NOBODY, StudentKey
from cdm_desktop.domain.students.details import Register
from cdm_desktop.domain.students.enrolment import class_list_of, conflicts_of, known_students, list_rows
from cdm_desktop.domain.students.roster import Conflict
from cdm_desktop.domain.task import Task
from cdm_desktop.jobs.changes import Verb
from cdm_desktop.jobs.score import rescored


def keeping_models(edit: Callable[[AssessmentView], AssessmentView]) -> Verb:
    """Return the verb that edits some students and moves nobody else's result.

    Each test whose current diagnosis the edit makes stale is scored again by the model that it has.
    """

    def verb(test: AssessmentView, task: Task) -> AssessmentView:
        project = edit(test).project
        for key, old in test.project.assessments.items():
            if project.assessments[key] is not old:
                project = rescored(test.at(key), AssessmentView(project, key), task).project
        return test.within(project)

    return verb


@dataclass(frozen=True, eq=False)
class MatchReview:
    """The students of a test whom the user may have to match, and the children that they may be."""

    test: AssessmentView
    students: Register
    """They have the details on their papers: those in conflict, then the unmatched, then the settled."""
    conflicts: dict[StudentKey, Conflict]
    withheld: int
    """This many students get no family page until their conflicts are settled."""
    namesakes: dict[StudentKey, StudentKey]
    """These are the matches that a name alone suggests, for `settle_students`."""
    known: Register
    """This is everyone in the project."""
    free: Flags
    """(known,): who has no answers in this test."""

    def choices(self, student: StudentKey | None, wanted: Flags) -> Integers:
        """Return rows of `known`: the student's candidates, then the free children that `wanted` marks."""
        conflict = self.conflicts.get(student) if student else None
        candidates = self.known.rows(conflict.candidates if conflict else ())
        others = self.free & wanted & (self.known.keys != student)
        others[candidates] = False
        return np.append(candidates, np.flatnonzero(others))


def review_matches(test: AssessmentView) -> MatchReview:
    """Return whom to match. A paper is unmatched if the class list lacks it, or if earlier tests do."""
    assessment, conflicts = test.assessment, conflicts_of(test)
    papers, keys = assessment.papers, assessment.enrolment.keys
    unmatched = (list_rows(test) == NOBODY) & (class_list_of(test) is not None)
    if earlier := [each.paper_keys for each in test.earlier if each.responses]:
        unmatched |= ~np.isin(keys, np.concatenate(earlier))
    settled = np.isin(keys, list(assessment.settled))
    groups = [np.isin(keys, list(conflicts)), settled, unmatched]
    for only_papers in groups[1:]:
        only_papers[len(papers) :] = False
    ranks = np.select(groups, [0, 2, 1], 3)
    rows = np.argsort(ranks, kind="stable")[: np.count_nonzero(ranks < 3)]
    as_read = Register.joining([papers, assessment.enrolment.without(papers.keys)]).students
    known = known_students(test.project, assessment.moment)
    return MatchReview(
        test,
        Register(keys[rows], as_read.take(rows)),
        conflicts,
        sum(each.withholds_page for each in conflicts.values()),
        sure_namesakes(test) if conflicts else {},
        known,
        np.isin(known.keys, possible_matches(test).keys),
    )
