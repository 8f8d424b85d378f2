"""Bringing files into a project."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.notices import Notice
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.resources import resource
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.domain.skills.skill import Skill
from cdm_desktop.domain.students.enrolment import student_identity
from cdm_desktop.domain.students.matching import NOBODY
from cdm_desktop.domain.students.roster import HandPair, Roster, identity
from cdm_desktop.domain.task import Task
from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.qmatrix.pairing import UnpairedError, pair
from cdm_desktop.importing.qmatrix.prerequisites import read_prerequisites
from cdm_desktop.importing.qmatrix.reader import Blueprint, read_blueprint
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.reader import read_responses
from cdm_desktop.importing.roster.comments import read_comments
from cdm_desktop.importing.roster.reader import read_roster
from cdm_desktop.importing.vocabulary.headings import plain


class UnpairedBlueprintError(UnpairedError):
    """It holds what was read, so that the window can ask how it pairs."""

    def __init__(self, message: str, blueprint: Blueprint) -> None:
        super().__init__(message)
        self.blueprint = blueprint


def load_responses(
    project: Project, paths: Sequence[Path], task: Task | None = None, choices: Choices | None = None
) -> Project:
    return with_responses(project, read_responses(paths, task, choices))


def with_responses(
    project: Project, responses: Responses, by_hand: Mapping[str, int] | None = None
) -> Project:
    return _paired(project, responses, project.sitting.qmatrix, by_hand)


def load_qmatrix(project: Project, file: Path | Sequence[Grid], task: Task | None = None) -> Project:
    responses = project.sitting.responses
    blueprint = read_blueprint(file, task, responses.question_names if responses else ())
    try:
        return with_blueprint(project, blueprint)
    except UnpairedError as error:
        raise UnpairedBlueprintError(str(error), blueprint) from None


def with_blueprint(
    project: Project, blueprint: Blueprint, by_hand: Mapping[str, int] | None = None
) -> Project:
    """Skills that stay keep their names, positions, arrows and any words that the file does not replace.

    A retest also keeps the skills of earlier sittings that it does not assess.
    """
    shelves = [shelf for number in project.earlier if (shelf := project.sittings[number].shelf)]
    inherited = {plain(skill.name): skill for shelf in shelves for skill in shelf.skills}
    known = inherited | {plain(skill.name): skill for skill in project.skills}
    skills = tuple(
        blueprint.describe(known.get(plain(name), Skill(name))) for name in blueprint.qmatrix.skills
    )
    qmatrix = replace(blueprint.qmatrix, skills=tuple(skill.name for skill in skills))
    kept = (skill for skill in project.skills if plain(skill.name) in inherited)
    named = {skill.name: skill for skill in (*kept, *skills)}
    project = replace(
        project, skills=tuple(named.values()), prerequisites=project.prerequisites.among(list(named))
    )
    return _paired(project, project.sitting.responses, qmatrix.with_skills(list(named)), by_hand)


def load_roster(project: Project, file: Path | Sequence[Grid], task: Task | None = None) -> Project:
    return with_roster(project, read_roster(file, task))


def with_roster(project: Project, roster: Roster | None) -> Project:
    return enrolled(replace(project, roster=roster))


def pair_student(project: Project, student: int, listed: int | None) -> Project:
    """Says that a row of the responses is this row of the roster or, with None, that it is on none."""
    assert project.read and project.roster
    new = HandPair(
        student_identity(project.read, student),
        None if listed is None else identity(project.roster.students, listed),
    )
    kept = (old for old in project.sitting.pairs if old.student != new.student)
    kept = (old for old in kept if old.listed is None or old.listed != new.listed)
    project = project.with_sitting(pairs=(*kept, new))
    if project.enrolment and project.enrolment.rows[student] != (NOBODY if listed is None else listed):
        raise InputError(
            "Another row has the same ID, name and class, so the two cannot be told apart. "
            "Give each child an ID of their own in the file."
        )
    return project


def load_prerequisites(project: Project, file: Path | Sequence[Grid], task: Task | None = None) -> Project:
    return replace(project, prerequisites=read_prerequisites(file, project.skill_names, task))


def load_comments(project: Project, path: Path, task: Task | None = None) -> Project:
    return project.with_comments(read_comments(path, project.inputs()[0].students, task))


def sample_project() -> Project:
    project = load_responses(Project(), [resource("sample", "responses.csv")])
    project = load_qmatrix(project, resource("sample", "qmatrix.csv"))
    project = load_prerequisites(project, resource("sample", "prerequisites.csv"))
    return project.with_sitting(title="Sample test (simulated students)")


def _paired(
    project: Project,
    responses: Responses | None,
    qmatrix: QMatrix | None,
    by_hand: Mapping[str, int] | None = None,
) -> Project:
    notices: tuple[Notice, ...] = ()
    if responses is not None and qmatrix is not None:
        paired = pair(responses, qmatrix, by_hand, project.sitting.marking.left_out)
        responses, qmatrix, notices = paired.responses, paired.qmatrix, paired.notices
    return enrolled(project.with_sitting(responses=responses, qmatrix=qmatrix, pairing_notices=notices))


def enrolled(project: Project) -> Project:
    """Matches the students now, so that the window does not wait for it."""
    _ = project.enrolment
    return project
