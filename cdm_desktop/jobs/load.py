"""Bringing files into a test."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.assessments.scoring import wanted_marking
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.assessment_edits import new_project, with_answers
from cdm_desktop.domain.edits.class_list_edits import with_class_list
from cdm_desktop.domain.edits.question_edits import leave_out, with_qmatrix
from cdm_desktop.domain.edits.skill_edits import skills_named, with_prerequisites, with_skills
from cdm_desktop.domain.edits.student_edits import with_comments
from cdm_desktop.domain.names import plain
from cdm_desktop.domain.notices import NoticeKind
from cdm_desktop.domain.resources import resource
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.domain.task import Task
from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.files.reader import read_grids
from cdm_desktop.importing.qmatrix.pairing import UnpairedError, file_names, pair
from cdm_desktop.importing.qmatrix.prerequisites import read_prerequisites
from cdm_desktop.importing.qmatrix.reader import Blueprint, possible_qmatrices, read_blueprint
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.reader import read_responses
from cdm_desktop.importing.roster.comments import read_comments
from cdm_desktop.importing.roster.reader import read_roster

SAMPLE_TITLE = "Sample test (simulated students)"


class UnpairedBlueprintError(UnpairedError):
    """It holds what was read, so that the window can ask how it pairs."""

    def __init__(self, message: str, blueprint: Blueprint) -> None:
        super().__init__(message)
        self.blueprint = blueprint


def load_responses(
    test: AssessmentView, paths: Sequence[Path], task: Task | None = None, choices: Choices | None = None
) -> AssessmentView:
    choices = replace(choices or Choices(), qmatrices=own_qmatrices(test))
    return with_responses(test, read_responses(paths, task, choices))


def own_qmatrices(test: AssessmentView) -> tuple[QMatrix, ...]:
    """Return the test's Q-matrix under each set of names by which responses would pair with it."""
    source = test.assessment.qmatrix_source
    if not (source and test.question_names):
        return ()
    by_hand = any(notice.kind is NoticeKind.PAIRED_BY_HAND for notice in source.pairing_notices)
    return (replace(test.ticks, labels=()), test.ticks) if by_hand else (test.ticks,)


def file_qmatrices(grids: Sequence[Grid], sheet: str | None) -> tuple[QMatrix, ...]:
    """Return each Q-matrix that a file, or its named sheet, may hold. If it holds none, refuse it now."""
    named = [grid for grid in grids if sheet is None or plain(grid.sheet) == plain(sheet)]
    return possible_qmatrices(named) or (read_blueprint(grids, sheet=sheet).qmatrix,)


def read_together(
    paths: Sequence[Path],
    qmatrix: Path | QMatrix,
    choices: Choices,
    sheet: str | None = None,
    task: Task | None = None,
) -> tuple[Responses, Blueprint]:
    """Return the responses and the Q-matrix, each read in the light of the other, and not yet paired."""
    if isinstance(qmatrix, QMatrix):
        return read_responses(paths, task, replace(choices, qmatrices=(qmatrix,))), Blueprint(qmatrix, {})
    task = task or Task()
    grids = read_grids(qmatrix, task.part(0, 0.02))
    choices = replace(choices, qmatrices=file_qmatrices(grids, sheet))
    responses = read_responses(paths, task.part(0.02, 1), choices)
    return responses, read_blueprint(grids, None, responses.questions, sheet)


def with_responses(
    test: AssessmentView,
    responses: Responses,
    by_hand: Mapping[str, int] | None = None,
    left_out: Collection[str] = (),
) -> AssessmentView:
    """Pair the questions with any Q-matrix, and match the students.

    `by_hand` gives each question's row, and those that are to be `left_out` need none.
    """
    if test.assessment.qmatrix_source:
        ticks = test.ticks
        paired = pair(responses, ticks, by_hand, {*wanted_marking(test.assessment).left_out, *left_out})
        name_of = dict(zip(file_names(ticks), ticks.questions, strict=True))
        rows = zip(paired.qmatrix.questions, file_names(paired.qmatrix), strict=True)
        formerly = {name: name_of.get(label, name) for name, label in rows}
        test, responses = with_qmatrix(test, paired.qmatrix, paired.notices, formerly), paired.responses
        test = leave_out(test, left_out) if left_out else test
    return prepared(with_answers(test, responses))


def load_qmatrix(
    test: AssessmentView, file: Path | Sequence[Grid], task: Task | None = None
) -> AssessmentView:
    responses = test.assessment.responses
    return with_blueprint(test, read_blueprint(file, task, responses.questions if responses else ()))


def with_blueprint(
    test: AssessmentView, blueprint: Blueprint, by_hand: Mapping[str, int] | None = None
) -> AssessmentView:
    """Skills that the year has keep their names, places, arrows and any words that the file leaves out.

    A retest also keeps the skills that it began with, and that earlier tests have.
    """
    skills = [blueprint.describe(skill) for skill in skills_named(test.project, blueprint.qmatrix.skills)]
    qmatrix = replace(blueprint.qmatrix, skills=tuple(skill.name for skill in skills))
    inherited = {key for each in test.earlier for key in each.skills}
    kept = (test.project.skills[key] for key in test.assessment.skills if key in inherited)
    test = with_skills(test, list({skill.name: skill for skill in (*kept, *skills)}.values()))
    if (responses := test.assessment.responses) is None:
        return with_qmatrix(test, qmatrix)
    try:
        paired = pair(responses, qmatrix, by_hand, wanted_marking(test.assessment).left_out)
    except UnpairedError as error:
        raise UnpairedBlueprintError(str(error), blueprint) from None
    # Pairing may add or drop questions that nobody answered, and leaves every student in their row.
    return prepared(with_qmatrix(test, paired.qmatrix, paired.notices).changed(responses=paired.responses))


def load_roster(
    test: AssessmentView, file: Path | Sequence[Grid], task: Task | None = None
) -> AssessmentView:
    return prepared(with_class_list(test, read_roster(file, task)))


def load_prerequisites(
    test: AssessmentView, file: Path | Sequence[Grid], task: Task | None = None
) -> AssessmentView:
    return with_prerequisites(test, read_prerequisites(file, test.skill_names, task))


def load_comments(test: AssessmentView, path: Path, task: Task | None = None) -> AssessmentView:
    return with_comments(test, read_comments(path, test, task))


def sample_project() -> AssessmentView:
    test = load_responses(new_project(), [resource("sample", "responses.csv")])
    test = load_qmatrix(test, resource("sample", "qmatrix.csv"))
    return load_prerequisites(test, resource("sample", "prerequisites.csv")).changed(title=SAMPLE_TITLE)


def prepared(test: AssessmentView) -> AssessmentView:
    """Score the answers now, so that the window does not wait for it."""
    _ = test.responses
    return test
