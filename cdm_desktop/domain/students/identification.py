"""Giving keys to the students of a file as it comes in. The answer is stored, and is not asked again."""

from collections.abc import Collection, Container, Mapping
from dataclasses import dataclass, field

import numpy as np

from cdm_desktop.domain.arrays import Flags, Integers
from cdm_desktop.domain.assessments.assessment import Assessment
from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import InputError, listed
from cdm_desktop.domain.keys import NOBODY, AssessmentKey, StudentKey
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.students.details import NO_STUDENTS, Register, Students
from cdm_desktop.domain.students.enrolment import (
    amended,
    class_list_of,
    identifiable,
    known_students,
    other_class,
)
from cdm_desktop.domain.students.matching import identical_rows, match_students, same_id
from cdm_desktop.domain.students.roster import Conflict


@dataclass
class Identification:
    """The keys that have been found so far for some students."""

    students: Students
    keys: Integers
    """(students,): `NOBODY` where none has been found."""
    conflicts: dict[int, Conflict] = field(default_factory=dict)
    """By row."""

    @classmethod
    def of(cls, students: Students) -> Identification:
        return cls(students, np.full(len(students), NOBODY))

    @property
    def open(self) -> Flags:
        """(students,): has neither a key nor a conflict."""
        return (self.keys == NOBODY) & ~np.isin(np.arange(len(self.keys)), list(self.conflicts))

    def look_among(self, known: Register, *, noting_conflicts: bool = True) -> None:
        """Give the open students the keys of those that they match."""
        taken = np.isin(known.keys, self.keys)
        found = match_students(self.students, known.students, among=self.open, taken=taken)
        self.keys = np.where(found.rows == NOBODY, self.keys, np.append(known.keys, NOBODY)[found.rows])
        if noting_conflicts:
            self.conflicts |= found.conflicts(known)

    def look_among_tests(self, known: Register, doubted: Mapping[StudentKey, Conflict]) -> None:
        """Look among students who are on no list in force, for whom a bare ID counts for less."""
        waiting = self.open
        self.look_among(known)
        rows = np.flatnonzero(waiting & (self.keys != NOBODY))
        ours, theirs = self.students.take(rows), known.students.take(known.rows(self.keys[rows]))
        named = np.array(ours.names, bool) & np.array(theirs.names, bool)
        # The ID of a paper in conflict may be mis-bubbled, and each class may number its own students from 1.
        disputed = np.isin(self.keys[rows], [key for key, each in doubted.items() if each.withholds_page])
        elsewhere = other_class(ours.classes, theirs.classes)
        repeated = named & (np.array(ours.classes, object) == np.array(theirs.classes, object))
        for row in rows[(disputed & ~repeated) | (elsewhere & ~named)].tolist():
            key, self.keys[row] = StudentKey(self.keys.item(row)), NOBODY
            self.conflicts[row] = Conflict((key,), withholds_page=False).joined(doubted.get(key))

    def look_among_aliases(
        self,
        project: Project,
        by_hand: Collection[StudentKey],
        on_list: Container[int],
        own: AssessmentKey | None,
    ) -> None:
        """Recognise details that the user has dealt with before, such as a nickname or a corrected ID.

        A bare ID may have been mis-bubbled, so it counts only from a class list or from the `own` test.
        """
        sources = [(identifiable(each), key == own) for key, each in project.assessments.items()]
        for source, id_is_enough in reversed(
            [*sources, *((each.register, True) for each in project.class_lists)]
        ):
            aliases = source.among({*by_hand, *project.amendments})
            taken = np.isin(aliases.keys, self.keys)
            rows = match_students(
                self.students, aliases.students, among=self.keys == NOBODY, taken=taken
            ).rows
            for row in np.flatnonzero(rows != NOBODY).tolist():
                key, conflict = aliases.key(rows[row]), self.conflicts.get(row)
                named = self.students.names[row] and aliases.students.names[rows[row]]
                # Details that point to another child too stay in conflict, if the student has better ones.
                has_better = key in on_list or key in project.amendments
                rivals = set(conflict.candidates if conflict else ())
                disputed = rivals - {key} and (has_better or key in rivals)
                if (named or (id_is_enough and key not in by_hand)) and not disputed:
                    self.keys[row] = key
                    self.conflicts.pop(row, None)

    def complete(self, project: Project) -> tuple[Project, dict[StudentKey, Conflict]]:
        """Give everyone else a new key. Return the project that issued them, and the conflicts by key."""
        new = np.flatnonzero(self.keys == NOBODY)
        project, issued = project.issuing(len(new))
        self.keys[new] = np.arange(issued.start, issued.stop)
        return project, {StudentKey(self.keys.item(row)): each for row, each in self.conflicts.items()}


def identify(test: AssessmentView, found: Identification) -> None:
    """Look for a test's students on its class list, then in the rest of the year, then among the aliases."""
    if (found.keys != NOBODY).all():
        return
    project, in_force = test.project, class_list_of(test)
    on_list = in_force.register if in_force else NO_STUDENTS
    found.look_among(amended(on_list, project.amendments))
    if found.open.any():
        others = known_students(project, test.assessment.moment, leaving_out=test.key)
        found.look_among_tests(others.without(on_list.keys), open_conflicts(project))
    by_hand = {key for each in project.assessments.values() for key in (*each.settled, *each.conflicts)}
    found.look_among_aliases(project, by_hand, on_list, test.key)


def identify_papers(
    test: AssessmentView, responses: Responses, kept: Integers | None = None
) -> AssessmentView:
    """Return the test with these responses and their students' keys. Its enrolment is still the old one.

    `kept` gives the keys that are known already. By default, a row that is read again keeps its key.
    """
    old = test.assessment
    kept = _read_before(old, responses) if kept is None else kept
    found = Identification(responses.identifiable, kept.copy())
    identify(test, found)
    if found.open.any():
        earlier = Register.joining([identifiable(old), old.departed])
        found.look_among(amended(earlier, test.project.amendments), noting_conflicts=False)
        found.look_among(old.departed, noting_conflicts=False)
    if (absent := responses.absent & (kept != NOBODY)).any():
        # A further row may be the make-up of a child whose row is empty, under another ID.
        empty = Register(found.keys, found.students).where(absent)
        for row, rows in match_students(found.students, empty.students, among=found.open).candidates.items():
            found.conflicts[row] = Conflict(tuple(map(empty.key, rows)))
    project, conflicts = found.complete(test.project)
    papers = Register(found.keys, responses.students)
    # Details that are in conflict on another test are no surer on this one.
    for key, conflict in open_conflicts(project).items():
        if key in papers and (key in old.conflicts or kept[papers.row(key)] == NOBODY):
            conflicts[key] = old.conflicts.get(key, conflict)
    settled = frozenset(key for key in old.settled if key in papers)
    return test.within(project).changed(
        responses=responses, paper_keys=found.keys, conflicts=conflicts, settled=settled
    )


def rows_meant(test: AssessmentView, students: Students) -> Integers:
    """(students,): the row of the test's enrolment that each surely is, or `NOBODY`."""
    found, enrolment = Identification.of(students), test.assessment.enrolment
    found.look_among(enrolment)
    settled = {key for each in test.project.assessments.values() for key in each.settled}
    found.look_among_aliases(test.project, settled, enrolment, test.key)
    return enrolment.rows(found.keys)


def earlier_rows(test: AssessmentView, late: Responses) -> Integers:
    """(late students,): the row that each has in the test's responses already, or `NOBODY`.

    One who could be taken for a student of the test, but is not surely that child, is refused.
    """
    found, papers = Identification.of(late.identifiable), test.assessment.papers
    identify(test, found)
    found.look_among(amended(identifiable(test.assessment), test.project.amendments))
    shown, ids = test.assessment.enrolment.students, late.students.school_ids
    for row, conflict in found.conflicts.items():
        for at in papers.rows(conflict.candidates).tolist() if conflict.withholds_page else ():
            if at != NOBODY and (not ids[row] or same_id(ids[row], shown.ids[at])):
                raise InputError(
                    f'{listed(late.sources)}: it is not clear whether "{late.students.caption(row)}" is '
                    f'"{shown.caption(at)}", who is in the test already. Correct the ID or the name.'
                )
    return papers.rows(found.keys)


def open_conflicts(project: Project) -> Mapping[StudentKey, Conflict]:
    """Return the unsettled conflicts of all the tests."""
    return {
        key: conflict for each in project.assessments.values() for key, conflict in each.conflicts.items()
    }


def _read_before(old: Assessment, responses: Responses) -> Integers:
    """(students,): the key of each row that the test's earlier reading had too, or `NOBODY`."""
    if old.responses is None:
        return np.full(len(responses.students), NOBODY)
    rows = identical_rows(responses.students, old.responses.students)
    keys = np.append(old.paper_keys, NOBODY)[rows]
    # A row's number, or an ID that was mis-bubbled, tells who it is only as long as the answers do too.
    if responses.numbered or old.settled:
        weak = ~np.array(responses.identifiable.ids, bool) | np.isin(keys, list(old.settled))
        weak = np.flatnonzero(weak & ~np.array(responses.students.names, bool) & (rows != NOBODY))
        _, now, was = np.intersect1d(
            responses.question_names, old.responses.question_names, return_indices=True
        )
        differing = (
            abs(responses.scores[np.ix_(weak, now)] - old.responses.scores[np.ix_(rows[weak], was)]) > 0
        )
        keys[weak[differing.sum(axis=1) > 1]] = NOBODY
    return keys
