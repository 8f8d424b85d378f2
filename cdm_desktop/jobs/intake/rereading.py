"""A Q-matrix that arrives after the responses. Their files, if still open, are read again with it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from cdm_desktop.domain.assessments.responses import Question
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.assessment_edits import emptied
from cdm_desktop.domain.notices import NoticeKind
from cdm_desktop.domain.task import Task
from cdm_desktop.importing.files.grid import Grid
from cdm_desktop.importing.qmatrix.pairing import UnpairedError, likely_rows
from cdm_desktop.importing.qmatrix.reader import Blueprint, SeveralSheetsError, read_blueprint
from cdm_desktop.jobs.intake.draft import Draft
from cdm_desktop.jobs.intake.placing import place
from cdm_desktop.jobs.intake.reading import read
from cdm_desktop.jobs.load import file_qmatrices, with_blueprint


class Rereading(NamedTuple):
    """The test and the reading of its open files, before the Q-matrix came and after."""

    before: AssessmentView
    earlier: Draft
    after: AssessmentView
    draft: Draft


def take_qmatrix(
    test: AssessmentView, draft: Draft | None, grids: Sequence[Grid], sheet: str | None, task: Task
) -> tuple[AssessmentView, Draft | None]:
    """Return the test with the Q-matrix, and the new reading of its open files if there is one."""
    # Answers that wait beside results may be a retest's, and must not take those results' place unasked.
    if draft is None or draft.source.late or (draft.held_up and test.assessment.fit):
        stored = test.assessment.responses
        return with_blueprint(test, _blueprint(grids, stored.questions if stored else (), sheet)), None
    draft = read(draft.source.choosing(qmatrices=file_qmatrices(grids, sheet)), task)
    blueprint = _blueprint(grids, draft.questions, sheet)
    # The answers go in first, so that what staff have changed stays with each question's name.
    placed, after = place(draft, test.changed(qmatrix_source=None))
    if after:
        with suppress(UnpairedError):
            return with_blueprint(after, blueprint), placed
    try:
        test = with_blueprint(test, blueprint)
    except UnpairedError:
        if test.assessment.fit or draft.source.stored or not _pairs(blueprint, draft.questions):
            raise
        # The earlier reading had other questions, so the test waits for this one with no answers.
        test = with_blueprint(emptied(test), blueprint)
    placed, after = place(replace(draft, source=replace(draft.source, new_test=False)), test)
    return after or test, placed


def _pairs(blueprint: Blueprint, questions: Sequence[Question]) -> bool:
    return (
        len(likely_rows(blueprint.qmatrix, questions)[0])
        == len(questions)
        == len(blueprint.qmatrix.questions)
    )


def _blueprint(grids: Sequence[Grid], questions: Sequence[Question], sheet: str | None) -> Blueprint:
    """Return the file's Q-matrix. The window can ask which sheet it is on, so none is taken on a guess."""
    blueprint = read_blueprint(grids, None, questions, sheet)
    for notice in blueprint.qmatrix.notices:
        if notice.kind is NoticeKind.QMATRIX_SHEET_CHOSEN:
            rivals = [grid for grid in grids if grid.title in notice.sources or grid.sheet in notice.values]
            raise SeveralSheetsError(rivals[0].file, [grid.sheet for grid in rivals])
    return blueprint
