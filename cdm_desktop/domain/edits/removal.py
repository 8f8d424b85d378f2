"""Takes one student out of every test and class list, with all that the project holds of them."""

from dataclasses import replace

import numpy as np

from cdm_desktop.domain.assessments.adjustments import Adjustments
from cdm_desktop.domain.assessments.assessment import Item
from cdm_desktop.domain.assessments.marking import Flip
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.assessment_edits import without_papers
from cdm_desktop.domain.edits.pruning import without_unused_students
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.keys import StudentKey
from cdm_desktop.domain.notices import Notice, NoticeKind
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.students.details import Register, taken
from cdm_desktop.domain.students.redaction import Redaction
from cdm_desktop.domain.students.roster import ClassList


def remove_student(project: Project, student: StudentKey) -> Project:
    """Every other student keeps their result, and a current diagnosis stays current."""
    tests = project.assessments.values()
    present = [
        *(each.register for each in project.class_lists),
        *(r for t in tests for r in (t.papers, t.enrolment)),
    ]
    everyone = Register.joining(present)
    redaction = Redaction(everyone.among([student]).students, everyone.without([student]).students)
    # A record that an earlier reading left behind under the child's ID or name is the child's too.
    departed = Register.joining(each.departed for each in tests)
    keys = {
        student,
        *(departed.key(row) for row in range(len(departed)) if redaction.is_theirs(departed.students, row)),
    }
    for key in project.assessments:
        project = _without(AssessmentView(project, key), keys, redaction).project
    lists = (_list_without(each, student, redaction) for each in project.class_lists)
    return without_unused_students(
        replace(project, class_lists=tuple(each for each in lists if len(each.keys)))
    )


def _without(test: AssessmentView, students: set[StudentKey], redact: Redaction) -> AssessmentView:
    read, rows = (
        test.assessment.responses,
        np.flatnonzero(np.isin(test.assessment.paper_keys, list(students))),
    )
    if read and len(rows):
        if np.delete(read.absent, rows).all():
            raise InputError("No other student has answers in that test. Remove the test instead.")
        test = without_papers(test, rows)
    old, responses = test.assessment, test.assessment.responses
    lost = set(read.labels) - set(responses.labels) if read and responses else set()
    if responses:
        responses = replace(
            responses, sources=redact.each(responses.sources), notices=_notices(responses.notices, redact)
        )
    source = old.qmatrix_source
    return test.changed(
        responses=responses,
        items={key: _item(item, students, lost) for key, item in old.items.items()},
        qmatrix_source=source and replace(source, pairing_notices=_notices(source.pairing_notices, redact)),
        enrolment=old.enrolment.without(students),
        departed=old.departed.without(students),
        settled=old.settled - students,
        adjustments={
            key: _adjustments(own, redact) for key, own in old.adjustments.items() if key not in students
        },
        sent=tuple(page for page in old.sent if page.student not in students),
    )


def _item(item: Item, students: set[StudentKey], lost: set[str]) -> Item:
    """`lost` holds the answers that only the student typed."""
    marking = item.marking
    changes = tuple(
        replace(
            change, accepted=tuple(each for each in change.accepted if each not in lost) or change.accepted
        )
        for change in marking.key_changes
    )
    flip = marking.flip and Flip(tuple(each for each in marking.flip.seen if each[0] not in students))
    return replace(item, marking=replace(marking, key_changes=changes, flip=flip))


def _adjustments(own: Adjustments, redact: Redaction) -> Adjustments:
    return replace(
        own,
        status=own.status and replace(own.status, note=redact(own.status.note)),
        judgements={key: replace(each, reason=redact(each.reason)) for key, each in own.judgements.items()},
        comment=redact(own.comment),
    )


def _notices(notices: tuple[Notice, ...], redact: Redaction) -> tuple[Notice, ...]:
    """A notice names no child, but a file may be named after one, and format 1 stored whole sentences."""
    return tuple(
        replace(
            each,
            sources=redact.each(each.sources),
            values=redact.each(each.values) if each.kind is NoticeKind.STORED_SENTENCE else each.values,
        )
        for each in notices
    )


def _list_without(listed: ClassList, student: StudentKey, redact: Redaction) -> ClassList:
    roster, kept = listed.roster, np.flatnonzero(listed.keys != student)
    roster = replace(
        roster,
        students=roster.students.take(kept),
        languages=taken(roster.languages, kept),
        further=tuple(replace(each, values=taken(each.values, kept)) for each in roster.further),
        source=redact(roster.source),
        notices=_notices(roster.notices, redact),
    )
    return replace(listed, roster=roster, keys=listed.keys[kept])
