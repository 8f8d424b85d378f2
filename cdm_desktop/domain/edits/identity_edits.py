"""What the user says of who a student is: settling conflicts, matching by hand and correcting details."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.merging import detach_papers, merge_students, split_at_list
from cdm_desktop.domain.edits.student_edits import adjusted, row_of
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.keys import NOBODY, StudentKey
from cdm_desktop.domain.names import name_key, names_agree
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.students.details import Register
from cdm_desktop.domain.students.enrolment import (
    amended,
    class_list_of,
    conflicts_of,
    enrolled,
    identifiable,
    known_students,
    list_rows,
)
from cdm_desktop.domain.students.identification import Identification, identify
from cdm_desktop.domain.students.matching import bare_id, match_students, same_id
from cdm_desktop.domain.students.roster import Amendment, Conflict


def possible_matches(test: AssessmentView) -> Register:
    """Return the students of the year who have no answers in this test, and so may be one of its papers."""
    return known_students(test.project, test.assessment.moment).without(_with_answers(test))


def settle_students(test: AssessmentView, same_as: Mapping[StudentKey, StudentKey | None]) -> AssessmentView:
    """Say which known child each of these students is or, with None, that they are nobody else.

    Two records are joined for the whole year if they were in conflict, or if one takes over where the other
    ends, as after a change of ID and name. Any other match moves just this test's paper.
    """
    conflicts, amendments = conflicts_of(test), dict(test.project.amendments)
    joined = {key for key, other in same_as.items() if key in conflicts or _succeeds(test, key, other)}
    for key, right_id in _right_ids(test, same_as, joined).items():
        amendments[key] = replace(amendments.get(key, Amendment()), id=right_id)
    test, own = detach_papers(test, [key for key in same_as if key not in joined])
    chosen = {own.get(key, key): other for key, other in same_as.items()}
    merges = {key: other for key, other in chosen.items() if other and other != key}
    project = replace(_without_conflicts(test.project, chosen), amendments=amendments)
    test = test.within(merge_students(project, merges))
    return test.changed(settled=test.assessment.settled.union(other or key for key, other in chosen.items()))


def _succeeds(test: AssessmentView, student: StudentKey, other: StudentKey | None) -> bool:
    """Say whether the student has no earlier paper, and never stands beside the other on a list or a test."""
    registers = test.project.registers
    apart = other is not None and not any(student in each and other in each for each in registers)
    return student == other or (apart and not any(student in each.papers for each in test.earlier))


def _right_ids(
    test: AssessmentView, same_as: Mapping[StudentKey, StudentKey | None], joined: set[StudentKey]
) -> dict[StudentKey, str]:
    """Return each chosen child's own ID, where the paper has another child's, to be kept as a correction."""
    papers, known = test.assessment.papers, known_students(test.project, test.assessment.moment)
    listed, holders = list_rows(test) != NOBODY, defaultdict(set)
    for key, own in zip(known.keys.tolist(), known.students.school_ids, strict=True):
        if own and key not in joined:
            holders[bare_id(own)].add(key)
    return {
        other: known.students.ids[known.row(other)]
        for key, other in same_as.items()
        if other and key in papers and not (key in joined and listed[papers.row(key)])
        if holders[bare_id(papers.students.ids[papers.row(key)])] - {other}
    }


def sure_namesakes(test: AssessmentView) -> dict[StudentKey, StudentKey]:
    """Return, for `settle_students`, the conflicts whose one candidate is a namesake with no other claim."""
    conflicts, enrolment = conflicts_of(test), test.assessment.enrolment
    free, claims = (
        possible_matches(test),
        Counter(key for each in conflicts.values() for key in each.candidates),
    )

    def name(register: Register, key: StudentKey) -> str:
        return name_key(register.students.names[register.row(key)])

    sole = {key: each.candidates[0] for key, each in conflicts.items() if len(each.candidates) == 1}
    return {
        key: other
        for key, other in sole.items()
        if claims[other] == 1 and other in free and name(enrolment, key) == name(free, other) != ""
    }


def match_afresh(test: AssessmentView, students: Collection[StudentKey]) -> AssessmentView:
    """Take back the matches of these students' papers, and match them as if the file had just come in."""
    test = test.changed(settled=test.assessment.settled.difference(students))
    test, parted = _listed_afresh(test, students)
    students = [key for each in students if (key := parted.get(each, each)) in test.assessment.papers]
    test, own = detach_papers(test, students)
    papers = identifiable(test.assessment)
    rows = papers.rows([own.get(key, key) for key in students])
    found = Identification(papers.students, papers.keys.copy())
    found.keys[rows] = NOBODY
    identify(test, found)
    conflicts = {papers.key(row): conflict for row, conflict in found.conflicts.items()}
    merges = {papers.key(row): StudentKey(found.keys.item(row)) for row in rows if found.keys[row] != NOBODY}
    test = test.changed(conflicts={**test.assessment.conflicts, **conflicts})
    return test.within(
        merge_students(test.project, {key: other for key, other in merges.items() if key != other})
    )


def _listed_afresh(
    test: AssessmentView, students: Collection[StudentKey]
) -> tuple[AssessmentView, dict[StudentKey, StudentKey]]:
    """Part each listed student from an earlier child who has other details. Return their new keys too."""
    project, listed, parted = test.project, class_list_of(test), {}
    if listed is None:
        return test, {}
    before = replace(
        project,
        assessments={key: each for key, each in project.assessments.items() if each.moment < listed.since},
        class_lists=tuple(each for each in project.class_lists if each.since < listed.since),
    )
    earlier, now = known_students(before, listed.since), amended(listed.register, project.amendments)
    for key in students:
        if (
            key in now
            and key in earlier
            and match_students(*(r.among([key]).students for r in (now, earlier))).rows[0] == NOBODY
        ):
            project, parted[key] = split_at_list(project, listed, key)
    conflicts = {new: Conflict((old,), withholds_page=False) for old, new in parted.items()}
    lists = (
        replace(each, conflicts={**each.conflicts, **conflicts}) if each.since == listed.since else each
        for each in project.class_lists
    )
    return test.within(replace(project, class_lists=tuple(lists))), parted


def correct_details(
    test: AssessmentView, student: StudentKey, own_id: str, name: str, group: str
) -> AssessmentView:
    """Correct a student's ID and name for the whole year, and their class for this test.

    If the corrected details are those of a child who has no answers here, the paper is that child's.
    """
    shown, row = test.assessment.enrolment.students, row_of(test, student)
    own_id, name, group = (" ".join(text.split()) for text in (own_id, name, group))
    if own_id == shown.ids[row] == shown.names[row]:  # the name stands in for an ID
        own_id = name
    if not own_id:
        raise InputError("A student needs an ID. Type one in, or the name if there is none.")
    wanted = {"ids": own_id, "names": name, "classes": group}
    changes = {column: value for column, value in wanted.items() if getattr(shown, column)[row] != value}
    if changes.keys() - {"classes"} and student in test.assessment.papers:
        test, student = _matched_anew(test, student, changes)
        shown, row = test.assessment.enrolment.students, row_of(test, student)
    if not (
        changes := {
            column: value for column, value in changes.items() if getattr(shown, column)[row] != value
        }
    ):
        return test
    if "ids" in changes:
        _require_own_id(test, student, own_id)
    if "classes" in changes:
        test = adjusted(test, student, group=group)
    project, keys = test.project, [test.key]
    if changes.keys() - {"classes"}:
        old = project.amendments.get(student, Amendment())
        new = Amendment(changes.get("ids", old.id), changes.get("names", old.name))
        project = replace(project, amendments={**project.amendments, student: new})
        keys = [key for key, each in project.assessments.items() if student in each.enrolment]
    return test.within(enrolled(project, keys))


def _matched_anew(
    test: AssessmentView, student: StudentKey, changes: Mapping[str, str]
) -> tuple[AssessmentView, StudentKey]:
    """Return the test with the student's paper matched under its corrected details, and its owner's key."""
    paper = amended(test.assessment.papers.among([student]), test.project.amendments).students
    others = known_students(test.project, test.assessment.moment).without([student])
    found = match_students(
        paper.changed({0: changes}), others.students, taken=np.isin(others.keys, _with_answers(test))
    )
    if found.rows[0] != NOBODY:
        return settle_students(test, {student: others.key(found.rows[0])}), others.key(found.rows[0])
    if student in test.assessment.conflicts:
        test = test.within(_without_conflicts(test.project, [student]))
        if conflict := found.conflicts(others).get(0):
            test = test.changed(conflicts={**test.assessment.conflicts, student: conflict})
    shown = test.assessment.enrolment.students.names[row_of(test, student)]
    same_child = names_agree(shown, changes.get("names", shown)) if shown else _only_here(test, student)
    if "ids" in changes and not paper.names[0] and not same_child:
        # The wrong ID was all that tied this paper to that child.
        test, own = detach_papers(test, [student])
        student = own.get(student, student)
    return test, student


def _only_here(test: AssessmentView, student: StudentKey) -> bool:
    return not any(student in each.papers for each in test.project.by_date if each.key != test.key)


def _with_answers(test: AssessmentView) -> np.ndarray:
    responses, keys = test.assessment.responses, test.assessment.paper_keys
    return keys[~responses.absent] if responses else keys


def _without_conflicts(project: Project, students: Collection[StudentKey]) -> Project:
    def others(conflicts: Mapping[StudentKey, Conflict]) -> dict[StudentKey, Conflict]:
        return {key: each for key, each in conflicts.items() if key not in students}

    tests = (each for each in project.assessments.values() if not each.conflicts.keys().isdisjoint(students))
    return replace(
        project.with_assessments(*(replace(each, conflicts=others(each.conflicts)) for each in tests)),
        class_lists=tuple(replace(each, conflicts=others(each.conflicts)) for each in project.class_lists),
    )


def _require_own_id(test: AssessmentView, student: StudentKey, own_id: str) -> None:
    """Each school may number its own students."""
    school = test.assessment.enrolment.students.schools[row_of(test, student)]
    everyone = Register.joining(
        [test.assessment.enrolment, known_students(test.project, test.assessment.moment)]
    )
    others = everyone.distinct().without([student]).students
    for theirs, name, their_school in zip(others.ids, others.names, others.schools, strict=True):
        if same_id(theirs, own_id) and (not school or their_school in ("", school)):
            raise InputError(
                f'{name or "Another student"} has the ID "{theirs}" already. '
                "Give each student an ID of their own."
            )
