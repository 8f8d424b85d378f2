"""Adding late students to a diagnosed test. Nobody else's result moves."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from cdm_desktop.domain.assessments.paper import Paper
from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.assessment_edits import with_answers
from cdm_desktop.domain.errors import InputError, listed
from cdm_desktop.domain.keys import NOBODY
from cdm_desktop.domain.notices import Notice, NoticeKind
from cdm_desktop.domain.students.details import Students
from cdm_desktop.domain.students.identification import earlier_rows
from cdm_desktop.domain.task import Task
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.joining.stored_responses import review_join
from cdm_desktop.importing.responses.known_paper import on_paper
from cdm_desktop.importing.responses.reader import read_responses
from cdm_desktop.importing.responses.reading import Reading
from cdm_desktop.jobs.score import scored


def add_late_students(
    test: AssessmentView, paths: Sequence[Path], task: Task | None = None, choices: Choices | None = None
) -> AssessmentView:
    task = task or Task()
    choices = (choices or Choices()).for_paper(Paper.of(diagnosed_responses(test)), test.ticks)
    late = read_responses(paths, task.part(0, 0.6), choices)
    return with_joined(test, review_late(test, late, choices).accepted(), task.part(0.6, 1))


def diagnosed_responses(test: AssessmentView) -> Responses:
    """Return the answers as read, or refuse if there is no current model to score others with."""
    test.current_diagnosis()
    assert test.assessment.responses
    return test.assessment.responses


def review_late(test: AssessmentView, late: Responses, choices: Choices) -> Reading:
    """Return the reading whose responses hold the test's rows, and then those of the late students."""
    stored = diagnosed_responses(test)
    late = on_paper(late, Paper.of(stored), test.scored.marking)
    notices = Notice(NoticeKind.LATE_STUDENTS, sources=late.sources), *late.notices
    # The join goes by IDs, so both sides give a child who has a row already the ID that is right.
    corrected = test.assessment.papers.rows({*test.assessment.settled, *test.project.amendments}).tolist()
    known = _identities_from(stored.students, test.assessment.enrolment.students, {r: r for r in corrected})
    students = _identities_from(late.students, known, dict(enumerate(earlier_rows(test, late).tolist())))
    # Whichever attempt counts among the late files, an answer that has been diagnosed stays.
    reading = review_join(
        replace(stored, students=known),
        replace(late, students=students, notices=notices),
        "students",
        replace(choices, attempt="first"),
    )
    if (joined := reading.responses) is None:
        return reading
    as_read = _identities_from(joined.students, stored.students, {row: row for row in corrected})
    return replace(reading, responses=replace(joined, students=as_read))


def with_joined(
    test: AssessmentView, joined: Responses, task: Task | None = None, *, stored_rows: int | None = None
) -> AssessmentView:
    """Return the test with the responses that `review_late` gave, all scored by its model.

    Where late students are read again, `stored_rows` says how many rows came before their first reading.
    """
    keys = test.assessment.paper_keys[:stored_rows]
    after = with_answers(test, joined, np.append(keys, np.full(len(joined.students) - len(keys), NOBODY)))
    if after.scored.marking != test.scored.marking:
        raise InputError(
            f"With {listed(joined.sources[-1:])}, the changes of key no longer fit the answers. "
            "Export the late students' answers in the same way as the first."
        )
    return scored(after, test.current_diagnosis(), task)


def _identities_from(students: Students, source: Students, rows: dict[int, int]) -> Students:
    """Return the students with the ID and name of the source's row, for each row that `rows` maps to one."""
    return students.changed(
        {row: {"ids": source.ids[at], "names": source.names[at]} for row, at in rows.items() if at != NOBODY}
    )
