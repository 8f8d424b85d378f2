"""Adding late students to a diagnosed sitting. Nobody else's result moves."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cdm_desktop.domain.assessments.adjustments import Amendment, amended
from cdm_desktop.domain.assessments.paper import Paper
from cdm_desktop.domain.assessments.responses import Responses, Students
from cdm_desktop.domain.errors import InputError, listed
from cdm_desktop.domain.names import names_agree
from cdm_desktop.domain.notices import stored_sentences
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.tags import Tag, retagged
from cdm_desktop.domain.task import Task
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.joining.stored_responses import review_join
from cdm_desktop.importing.responses.known_paper import on_paper
from cdm_desktop.importing.responses.reader import read_responses
from cdm_desktop.importing.responses.reading import Reading
from cdm_desktop.jobs.score import scored

_Amendments = tuple[tuple[int, Amendment], ...]


def add_late_students(
    project: Project, paths: Sequence[Path], task: Task | None = None, choices: Choices | None = None
) -> Project:
    task, stored = task or Task(), diagnosed_responses(project)
    choices = (choices or Choices()).for_paper(Paper.of(stored))
    late = read_responses(paths, task.part(0, 0.6), choices)
    return with_joined(project, review_late(project, stored, late, choices).accepted(), task.part(0.6, 1))


def diagnosed_responses(project: Project) -> Responses:
    """The answers as read, or a refusal if there is no current model to score others with."""
    project.current_diagnosis()
    assert project.sitting.responses
    return project.sitting.responses


def review_late(project: Project, stored: Responses, late: Responses, choices: Choices) -> Reading:
    late = on_paper(late, Paper.of(stored), project.marking)
    notice = f"Late students from {listed(late.sources)} were scored with the model already fitted."
    late = replace(late, notices=stored_sentences([notice]) + late.notices)
    corrected = _corrected_details(project, stored, late.students)
    late = amended(late, _as_on_roster(project, stored, late.students))
    # Whichever attempt counts among the late files, an answer that has been diagnosed stays.
    reading = review_join(amended(stored, corrected), late, "students", replace(choices, attempt="first"))
    as_read = tuple((row, _undone(each, stored.students, row)) for row, each in reversed(corrected))
    return replace(reading, responses=reading.responses and amended(reading.responses, as_read))


def with_joined(project: Project, joined: Responses, task: Task | None = None) -> Project:
    """`joined` holds the sitting's students in their rows, and then the late ones."""
    stored = diagnosed_responses(project)
    old, new = stored.digest, joined.digest

    def retied(tag: Tag) -> Tag:
        return replace(tag, digest=new) if tag.digest == old and tag.row < len(stored.students) else tag

    # What was tied to the earlier answers holds for the same papers among more.
    pairs = tuple(pair.retied(old, new) for pair in project.sitting.pairs)
    tied: Project = retagged(project.with_sitting(responses=None), retied)
    after = tied.with_sitting(responses=joined, pairs=pairs)
    if after.marking != project.marking:
        raise InputError(
            f"With {listed(joined.sources[-1:])}, the changes of key no longer fit the answers. "
            "Export the late students' answers in the same way as the first."
        )
    return scored(after, project.current_diagnosis(), task)


def _corrected_details(project: Project, stored: Responses, late: Students) -> _Amendments:
    """A late file knows a student by the corrected ID and name, unless it repeats the mistake."""
    names, students = dict(zip(late.ids, late.names, strict=True)), stored.students
    return tuple(
        (row, each)
        for over_roster in (False, True)
        for row, each in project.amendments(over_roster=over_roster).items()
        if row < len(students)
        if students.ids[row] not in names or not names_agree(students.names[row], names[students.ids[row]])
    )


def _as_on_roster(project: Project, stored: Responses, late: Students) -> _Amendments:
    """For a student whom only the roster had, and whose details were corrected there."""
    listed_as, shown = project.beneath(over_roster=True).students, project.inputs()[0].students
    undone = {
        shown.ids[row]: (shown.names[row], _undone(each, listed_as, row))
        for row, each in project.amendments(over_roster=True).items()
        if row >= len(stored.students)
    }
    return tuple(
        (at, undone[own][1])
        for at, own in enumerate(late.ids)
        if own in undone and names_agree(late.names[at], undone[own][0])
    )


def _undone(amendment: Amendment, students: Students, row: int) -> Amendment:
    changes = tuple((column, getattr(students, column)[row]) for column, _ in amendment.changes)
    return replace(amendment, changes=changes)
