"""Who was expected at a test and under which details, given its rows' keys and the class list in force."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd

from cdm_desktop.domain.arrays import Flags, Integers
from cdm_desktop.domain.assessments.assessment import Assessment
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.caches import remember
from cdm_desktop.domain.keys import NOBODY, AssessmentKey, StudentKey
from cdm_desktop.domain.names import plain
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.students.details import NO_STUDENTS, Register, Students, first_given, taken
from cdm_desktop.domain.students.matching import same_id
from cdm_desktop.domain.students.roster import Amendment, ClassList, Conflict, Moment


def enrolled(
    project: Project, keys: Iterable[AssessmentKey], before: Project | None = None, *, new_list: bool = False
) -> Project:
    """Return the project with these tests' enrolments made again. `before` held their earlier rows.

    A student keeps the details that their file lacked, unless the test now goes by another class list.
    """
    old = (before or project).assessments
    return project.with_assessments(
        *(_enrolled(project, project.assessments[k], old[k], new_list) for k in keys)
    )


@remember(latest=1)
def known_students(project: Project, near: Moment, *, leaving_out: AssessmentKey | None = None) -> Register:
    """Return everyone on a class list or a test, with the details that they had nearest to this moment."""
    lists = sorted(project.class_lists, key=lambda each: _distance(each.since, near))
    tests = sorted(project.assessments.values(), key=lambda each: _distance(each.moment, near))
    sources = [each.register for each in lists] + [identifiable(t) for t in tests if t.key != leaving_out]
    return amended(_coalesced(Register.joining(sources)), project.amendments)


def identifiable(assessment: Assessment) -> Register:
    """Return a test's rows as read, with no ID where that is only the row's number."""
    responses = assessment.responses
    return Register(assessment.paper_keys, responses.identifiable) if responses else NO_STUDENTS


def amended(register: Register, amendments: Mapping[StudentKey, Amendment]) -> Register:
    changes = {register.row(key): each.by_column for key, each in amendments.items() if key in register}
    for row, values in changes.items():
        if "names" in values and register.students.ids[row] == register.students.names[row]:
            values.setdefault("ids", values["names"])  # the name stands in for an ID
    return Register(register.keys, register.students.changed(changes)) if changes else register


def class_list_of(test: AssessmentView) -> ClassList | None:
    return test.project.class_list_at(test.assessment.moment)


def conflicts_of(test: AssessmentView) -> dict[StudentKey, Conflict]:
    """Return the unsettled conflicts of this test's students: its own, and those of its class list."""
    listed = class_list_of(test)
    conflicts = {**(listed.conflicts if listed else {}), **test.assessment.conflicts}
    return {key: each for key, each in conflicts.items() if key in test.assessment.enrolment}


def withheld(test: AssessmentView) -> Flags:
    """(students,): who gets no family page until a conflict is settled."""
    keys = [key for key, conflict in conflicts_of(test).items() if conflict.withholds_page]
    return np.isin(test.assessment.enrolment.keys, keys)


def list_rows(test: AssessmentView) -> Integers:
    """(students,): each one's row of the class list, or `NOBODY`."""
    listed = class_list_of(test)
    return (listed.register if listed else NO_STUDENTS).rows(test.assessment.enrolment.keys)


def family_languages(test: AssessmentView) -> tuple[str, ...]:
    """Return each student's language on the class list. With no list, there are no entries."""
    listed = class_list_of(test)
    return taken(listed.roster.languages, list_rows(test)) if listed else ()


def list_columns(test: AssessmentView) -> dict[str, tuple[str, ...]]:
    """Return, by heading, each student's language and their entries in the list's further columns."""
    if (listed := class_list_of(test)) is None:
        return {}
    rows = list_rows(test)
    further = {column.heading: taken(column.values, rows) for column in listed.roster.further}
    return {"Language": taken(listed.roster.languages, rows), **further}


def in_other_class(test: AssessmentView) -> list[int]:
    """Return the rows whose class on the test's sheet is not the one on the class list."""
    listed, papers = class_list_of(test), test.assessment.papers
    if listed is None:
        return []
    on_list = taken(listed.roster.students.classes, listed.register.rows(papers.keys))
    rows = np.flatnonzero(other_class(papers.students.classes, on_list)).tolist()
    corrected = {key for key, own in test.assessment.adjustments.items() if own.group is not None}
    return [row for row in rows if papers.key(row) not in corrected]


def with_list(papers: Register, listed: Register, *, sheet_classes: bool = False) -> Register:
    """Return the rows that were read under the list's details, and then those who are only on the list."""
    if not len(listed):
        return papers
    rows = listed.rows(papers.keys)
    own, official = papers.students, listed.students.take(rows)
    students = official.filled_from(own)
    # A list with no IDs must not put a name or an address in place of the sheet's ID.
    ids = np.where(_id_rank(official) >= _id_rank(own), *(np.array(s.ids, object) for s in (students, own)))
    students = replace(students, ids=tuple(ids.tolist()))
    if sheet_classes:
        differing = np.flatnonzero(other_class(own.classes, official.classes)).tolist()
        students = students.changed({row: {"classes": own.classes[row]} for row in differing})
    return Register.joining([Register(papers.keys, students), listed.without(papers.keys)])


def _enrolled(project: Project, assessment: Assessment, before: Assessment, new_list: bool) -> Assessment:
    listed = project.class_list_at(assessment.moment)
    on_list, enrolment = listed.register if listed else NO_STUDENTS, NO_STUDENTS
    if assessment.responses:
        papers = _completed(project, assessment, on_list, NO_STUDENTS if new_list else before.enrolment)
        enrolment = with_list(papers, on_list, sheet_classes=assessment.class_source == "sheet")
        enrolment = amended(enrolment, project.amendments)
        classes = {
            enrolment.row(key): {"classes": own.group}
            for key, own in assessment.adjustments.items()
            if own.group is not None and key in enrolment
        }
        enrolment = Register(enrolment.keys, in_one_spelling(enrolment.students.changed(classes)))
    noted = {*assessment.adjustments, *project.amendments, *(page.student for page in assessment.sent)}
    gone = {key for key in noted if key not in enrolment}
    departed = Register.joining(
        each.among(gone) for each in (before.papers, before.enrolment, before.departed)
    )
    return replace(assessment, enrolment=enrolment, departed=departed.distinct())


def _completed(project: Project, assessment: Assessment, on_list: Register, shown: Register) -> Register:
    """Return the rows as read, with what they lack taken as `shown` before, or else from other tests."""
    papers = assessment.papers
    if len(project.assessments) == 1 or (on_list.rows(papers.keys) != NOBODY).all():
        return papers
    known = known_students(project, assessment.moment, leaving_out=assessment.key)
    known = Register.joining([shown, known]).distinct()
    own, theirs = papers.students, known.students.take(known.rows(papers.keys))
    ids = (
        other if rank > own_rank or (same_id(mine, other) and len(other) > len(mine)) else mine
        for mine, other, own_rank, rank in zip(
            own.ids, theirs.ids, _id_rank(own), _id_rank(theirs), strict=True
        )
    )
    students = own.filled_from(theirs)
    return Register(papers.keys, replace(students, ids=tuple(ids), forms=own.forms))


def _distance(moment: Moment, near: Moment) -> tuple[bool, int, int]:
    """Sort what came before a moment ahead of what came after it, and each the nearest first."""
    later = moment > near
    return later, abs((moment.date - near.date).days), moment.assessment if later else -moment.assessment


def _coalesced(register: Register) -> Register:
    """Return a row for each key, with the first of its rows' entries that is given in each column."""
    codes, keys = pd.factorize(register.keys)
    if len(keys) == len(register):
        return register

    def first(column: tuple[str, ...]) -> tuple[str, ...]:
        texts = np.array(column, object)
        given = np.flatnonzero(texts != "")
        rows = np.full(len(keys), len(texts))
        np.minimum.at(rows, codes[given], given)
        return tuple(np.append(texts, "")[rows].tolist())

    ids, *rest = map(first, register.students.columns)
    return Register(keys, Students(first_given(first(register.students.school_ids), ids), *rest))


def _id_rank(students: Students) -> Integers:
    """(students,): 3 for a school's ID, 2 for an address that stands in for one, 1 for a name, 0 for none."""
    pairs = zip(students.ids, students.school_ids, strict=True)
    return np.array(
        [3 if school_id else 2 if "@" in own else int(bool(own)) for own, school_id in pairs], int
    )


def in_one_spelling(students: Students) -> Students:
    """Return the students with "5A", "5a" and "5 A" all spelt as most of them are, and so their schools."""

    def respelt(column: tuple[str, ...]) -> tuple[str, ...]:
        counts = Counter(column)
        usual = {plain(text): text for text, _ in reversed(counts.most_common())}
        if len(usual) == len(counts):
            return column
        spelling = {text: usual[plain(text)] for text in counts}
        return tuple(map(spelling.__getitem__, column))

    return replace(students, schools=respelt(students.schools), classes=respelt(students.classes))


def other_class(one: tuple[str, ...], other: tuple[str, ...]) -> Flags:
    """(students,): both columns give a class, and not the same one."""
    spelling = {text: plain(text) for text in set(chain(one, other))}
    ours, theirs = (np.array([spelling[text] for text in column], object) for column in (one, other))
    return (ours != theirs) & (ours != "") & (theirs != "")
