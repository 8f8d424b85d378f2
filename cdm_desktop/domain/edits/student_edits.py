"""Edits of one student, by their row of `Project.responses`. The answers as read stay as they are."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from cdm_desktop.domain.assessments.adjustments import (
    Absence,
    Amendment,
    Correction,
    Override,
    Status,
    answer_in,
    cell_in,
)
from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.links import counterparts, match_by_hand
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.students.roster import identity
from cdm_desktop.domain.tags import Tag, retagged, tags_in

_T = TypeVar("_T")


def set_status(project: Project, row: int, kind: Absence | None, note: str = "") -> Project:
    """None lifts the status, and the student's answers count again."""
    assert project.enrolled
    kept = tuple(each for each in project.sitting.statuses if project.rows_of([each.student]) != [row])
    until_sat = kind is Absence.ABSENT and bool(project.enrolled.absent[row])
    new = (Status(project.tag(row), kind, note.strip(), until_sat),) if kind else ()
    after = project.with_sitting(statuses=kept + new)
    if after.inputs()[0].absent.all():
        raise InputError("That would leave no student with answers. Keep at least one.")
    return after


def override(project: Project, row: int, skill: str, state: int | None, reason: str = "") -> Project:
    """None gives the verdict back to the test."""
    project.require_skills_named([skill])
    if state is not None and project.inputs()[0].absent[row]:
        raise InputError("This student did not take part, so there is no verdict to replace.")
    if state is not None and not reason.strip():
        raise InputError("A teacher's judgement needs a reason. Type one in.")
    kept = _others(project.sitting.overrides, project.overrides.get((row, project.skill_names.index(skill))))
    new = () if state is None else (Override(project.tag(row), skill, int(state), reason.strip()),)
    return project.with_sitting(overrides=kept + new)


def correct_answer(project: Project, row: int, question: str, answer: str) -> Project:
    """The key marks it, now and if the key is changed later."""
    project.require_questions_named([question])
    assert project.marked and project.enrolled
    marked, form = project.marked, project.enrolled.students.forms[row]
    given = marked.answer_counts(question, form) if form in marked.students.forms else {}
    key = marked.key(question, form)
    answer = {label.casefold(): label for label in (*marked.labels, *key)}.get(
        answer.strip().casefold(), answer.strip()
    )
    if not answer or not given or not (key or answer in given):
        raise InputError(f'The key of "{question}" does not say what that answer earns. Give its points.')
    if answer == answer_in(project.enrolled, row, question):
        return uncorrect(project, row, question)
    score = float(answer in key) if key else _earned_by(marked, question, form, answer)
    return _corrected(project, row, question, answer, score)


def correct_points(project: Project, row: int, question: str, points: float) -> Project:
    project.require_questions_named([question])
    assert project.enrolled
    most = project.enrolled.questions[project.question_names.index(question)].points
    if not 0 <= points <= most:
        raise InputError(f'"{question}" is worth from 0 to {most:g} points. Give a number between the two.')
    return _corrected(project, row, question, "", points / most if most else 0.0)


def uncorrect(project: Project, row: int, question: str) -> Project:
    """Back to what the file says."""
    old = project.sitting.corrections
    kept = (c for c in old if c.question != question or project.rows_of([c.student]) != [row])
    return project.with_sitting(corrections=tuple(kept))


def correct_details(project: Project, row: int, own_id: str, name: str, group: str) -> Project:
    """The ID, name and class. Whatever is tied to the student follows."""
    students = project.inputs()[0].students
    own_id, name, group = (" ".join(text.split()) for text in (own_id, name, group))
    if own_id == students.ids[row] == students.names[row]:  # the name stands in for an ID
        own_id = name
    if not own_id:
        raise InputError("A student needs an ID. Type one in, or the name if there is none.")
    wanted = {"ids": own_id, "names": name, "classes": group}
    changes = {column: value for column, value in wanted.items() if getattr(students, column)[row] != value}
    if not changes:
        return project
    after = _amended(project, row, changes, over_roster=False) if _was_read(project, row) else None
    if after is None or not _shows(after, row, changes) or _unsettles(project, after):
        after = _amended(project, row, changes, over_roster=True)
    if "ids" in changes:
        _require_own_id(after.inputs()[0], row)
    return _followed(project, after, row)


def _others(all_of_them: Sequence[_T], this: _T | None) -> tuple[_T, ...]:
    return tuple(each for each in all_of_them if each != this)


def _was_read(project: Project, row: int) -> bool:
    return project.read is not None and row < len(project.read.students)


def _earned_by(responses: Responses, question: str, form: str, answer: str) -> float:
    """What the same answer earned a classmate."""
    assert responses.chosen is not None
    at, same_form = responses.question_names.index(question), np.array(responses.students.forms) == form
    return float(
        responses.scores[(responses.chosen[:, at] == responses.labels.index(answer)) & same_form, at][0]
    )


def _corrected(project: Project, row: int, question: str, answer: str, score: float) -> Project:
    assert project.enrolled
    if project.enrolled.absent[row]:
        raise InputError("This student has no paper to correct. Add their answers as a late student.")
    new = Correction(project.tag(row), question, answer, score, cell_in(project.enrolled, row, question))
    return project.with_sitting(corrections=(*uncorrect(project, row, question).sitting.corrections, new))


def _amended(project: Project, row: int, changes: dict[str, str], *, over_roster: bool) -> Project:
    assert project.sitting.responses
    beneath, old = (
        project.beneath(over_roster=over_roster),
        project.amendments(over_roster=over_roster).get(row),
    )
    tag = Tag(identity(beneath.students, row), project.sitting.responses.digest, row)
    new = Amendment(tag, tuple((dict(old.changes if old else ()) | changes).items()), over_roster)
    return project.with_sitting(amendments=(*_others(project.sitting.amendments, old), new))


def _shows(project: Project, row: int, changes: dict[str, str]) -> bool:
    students = project.inputs()[0].students
    return all(getattr(students, column)[row] == value for column, value in changes.items())


def _unsettles(before: Project, after: Project) -> bool:
    """Whether a match with the roster, or a correction made over it, is lost."""
    if before.enrolment is None or after.enrolment is None:
        return False
    return (
        not after.enrolment.conflicts.keys() <= before.enrolment.conflicts.keys()
        or len(after.enrolment.unlisted) > len(before.enrolment.unlisted)
        or len(after.amendments(over_roster=True)) < len(before.amendments(over_roster=True))
    )


def _require_own_id(responses: Responses, row: int) -> None:
    """Each school may number its own students."""
    students = responses.students
    own, school = students.ids[row].casefold(), students.schools[row]
    for other, theirs in enumerate(students.ids):
        if (
            theirs.casefold() == own
            and other != row
            and (not school or students.schools[other] in ("", school))
        ):
            holder = students.names[other] or "Another student"
            raise InputError(f'{holder} has the ID "{theirs}" already. Give each student an ID of their own.')


def _followed(before: Project, after: Project, row: int) -> Project:
    sitting, new = after.sitting, after.tag(row)
    tags = tags_in(replace(sitting, amendments=()))
    theirs = {tag for tag, at in zip(tags, before.rows_of(tags), strict=True) if at == row}
    sitting = replace(
        retagged(sitting, lambda tag: new if tag in theirs else tag), amendments=sitting.amendments
    )
    after = after.with_sitting(**vars(sitting))
    if not before.inputs()[0].students.names[row]:  # a history found by a wrong ID alone is another child's
        return after
    here, kept = before.current, counterparts(after, row)
    for number, there in counterparts(before, row).items():
        if number not in kept:
            (later, own), (earlier, was) = (here, row), (number, there)
            if number not in before.earlier:
                later, own, earlier, was = earlier, was, later, own
            after = match_by_hand(after.at(later), {(own, earlier): was}).at(here)
    return after
