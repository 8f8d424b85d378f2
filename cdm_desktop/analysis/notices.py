"""Every notice about one test: those that its files gave, and those that follow from its present state."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np

from cdm_desktop.domain.assessments.gaps import gap_notices
from cdm_desktop.domain.assessments.scoring import wanted_marking
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.keys import NOBODY, StudentKey
from cdm_desktop.domain.notices import Notice, NoticeKind
from cdm_desktop.domain.students.details import Register
from cdm_desktop.domain.students.enrolment import (
    class_list_of,
    conflicts_of,
    in_other_class,
    known_students,
    list_rows,
)

_MOST_CASES = 10
_CLASS_KINDS = {
    None: NoticeKind.CLASSES_DIFFER,
    "list": NoticeKind.LIST_CLASSES_USED,
    "sheet": NoticeKind.SHEET_CLASSES_USED,
}


def assessment_notices(test: AssessmentView) -> list[Notice]:
    """Return the notices of a test that has answers. Their students are rows of its enrolment."""
    assessment, source = test.assessment, test.assessment.qmatrix_source
    if assessment.responses is None:
        return []
    return [
        *assessment.responses.notices,
        *gap_notices(assessment.responses),
        *student_notices(test),
        *_marking_notices(test),
        *(source.notices + source.pairing_notices if source else ()),
        *assessment.arrow_notices,
        *_adjustment_notices(test),
    ]


def student_notices(test: AssessmentView) -> list[Notice]:
    """Return the notices of who is who: how the class list fits the responses, and what is in conflict."""
    assessment, listed, conflicts = test.assessment, class_list_of(test), conflicts_of(test)
    enrolment, papers = assessment.enrolment, len(assessment.papers)
    notices = []
    if listed:
        source = (listed.roster.source,)
        unlisted = np.flatnonzero((list_rows(test) == NOBODY) & ~np.isin(enrolment.keys, list(conflicts)))
        notices = [
            Notice(NoticeKind.NOT_ON_LIST, tuple(unlisted.tolist()), sources=source),
            Notice(NoticeKind.ONLY_ON_LIST, tuple(range(papers, len(enrolment))), sources=source),
            Notice(_CLASS_KINDS[assessment.class_source], tuple(in_other_class(test)), sources=source),
        ]
    if conflicts:
        known, rows = (
            known_students(test.project, assessment.moment),
            sorted(enrolment.rows(conflicts).tolist()),
        )
        for kind, withholds in ((NoticeKind.IN_CONFLICT, True), (NoticeKind.HISTORY_UNCLEAR, False)):
            own = {
                row: each
                for row in rows
                if (each := conflicts[enrolment.key(row)]).withholds_page == withholds
            }
            cases = tuple(
                f"{enrolment.students.caption(row)} may be "
                + " or ".join(known.students.caption(known.row(key)) for key in conflict.candidates)
                for row, conflict in islice(own.items(), _MOST_CASES)
            )
            notices.append(Notice(kind, tuple(own), values=cases))
    return [*(listed.roster.notices if listed else ()), *(each for each in notices if each.students)]


def _marking_notices(test: AssessmentView) -> Iterator[Notice]:
    wanted, marking = wanted_marking(test.assessment), test.scored.marking
    for name, change in marking.key_changes:
        kind = NoticeKind.KEY_CHANGED_ON_FORM if change.form else NoticeKind.KEY_CHANGED
        yield Notice(kind, names=(name, change.form), values=change.accepted)
    lapsed = [name for name, change in wanted.key_changes if (name, change) not in marking.key_changes]
    lapsed += [name for name in wanted.flipped if name not in marking.flipped]
    for kind, names in (
        (NoticeKind.FLIPPED, marking.flipped),
        (NoticeKind.LEFT_OUT_BY_CHOICE, marking.left_out),
        (NoticeKind.KEY_CHANGE_UNUSED, tuple(dict.fromkeys(lapsed))),
    ):
        if names:
            yield Notice(kind, names=names)


def _adjustment_notices(test: AssessmentView) -> Iterator[Notice]:
    """Say how many answers were corrected, and whose changes by hand no longer fit the test."""
    assessment, used = test.assessment, test.scored.corrections
    enrolment, noted = assessment.enrolment, assessment.adjustments
    if used:
        yield Notice(
            NoticeKind.ANSWERS_CORRECTED, tuple(dict.fromkeys(row for row, _ in used)), count=len(used)
        )

    corrected = Counter(enrolment.key(row) for row, _ in used)
    gone = list(map(StudentKey, assessment.departed.keys.tolist()))
    unused = {
        NoticeKind.CORRECTION_UNUSED: [
            key for key, own in noted.items() if len(own.corrections) > corrected[key]
        ],
        NoticeKind.AMENDMENT_UNUSED: [
            key
            for key in gone
            if key in test.project.amendments or (key in noted and noted[key].group is not None)
        ],
        NoticeKind.STATUS_UNUSED: [key for key in gone if key in noted and noted[key].status],
        NoticeKind.JUDGEMENT_UNUSED: [
            key
            for key, own in noted.items()
            if own.judgements and (key in gone or not own.judgements.keys() <= set(assessment.skills))
        ],
    }
    for kind, keys in unused.items():
        if keys:
            whose = Register.joining([enrolment.among(keys), assessment.departed.among(keys)]).students
            rows = tuple(row for row in enrolment.rows(keys).tolist() if row != NOBODY)
            yield Notice(kind, rows, values=tuple(dict.fromkeys(map(whose.called, range(len(whose))))))
