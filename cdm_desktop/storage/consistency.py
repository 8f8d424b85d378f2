"""Whether a project's parts agree. Parts that do not would give one student another's results."""

import math
from collections.abc import Collection, Sized
from dataclasses import fields

import numpy as np

from cdm_desktop.domain.assessments.responses import Gap, Responses, Students
from cdm_desktop.domain.assessments.sent import CELL
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.results.diagnosis import Diagnosis
from cdm_desktop.domain.results.model import FittedModel, table_offsets
from cdm_desktop.domain.results.shared_model import SharedModel
from cdm_desktop.domain.skills.qmatrix import QMatrix

_ROUNDING = 1e-3
"""Sums of many float32 terms may pass 0 or 1 by a little."""


class Unsound(ValueError):
    """What is wrong with a project file, as a clause for a message."""


def require_consistent(project: Project) -> None:
    _require(0 <= project.current < len(project.sittings), "its current test is not there")
    _distinct(project.skill_names, "skills")
    ends = {skill for arrow in project.prerequisites.arrows for skill in arrow}
    _require(ends <= set(project.skill_names), "an arrow joins a skill that is not there")
    if roster := project.roster:
        _students(roster.students, roster.languages, *(column.values for column in roster.further))
    named = {each.sitting for sitting in project.sittings for each in sitting.recurring}
    _require(named <= set(range(len(project.sittings))), "a retest names a test that is not there")
    for number, sitting in enumerate(project.sittings):
        sizes = {at: len(export.skills) * CELL.itemsize for at, export in enumerate(sitting.exports)}
        fits = all(sizes.get(page.export) == len(page.verdicts) for page in sitting.sent)
        _require(fits, "its record of what was sent does not add up")
        if sitting.responses:
            _responses(sitting.responses)
        _require(all(0 <= each.state < 3 for each in sitting.overrides), "a teacher's state is not known")
        _require(all(0 <= each.score <= 1 for each in sitting.corrections), "a correction is out of range")
        columns = {column for each in sitting.amendments for column, _ in each.changes}
        _require(columns <= {"ids", "names", "classes"}, "a correction is of no known column")
        if sitting.qmatrix:
            _qmatrix(sitting.qmatrix)
        if sitting.diagnosis:
            _diagnosis(sitting.diagnosis)
            if not project.at(number).stale:
                _belongs(sitting.diagnosis, sitting.responses)


def require_consistent_model(shared: SharedModel) -> None:
    fitted, ticks, marking = shared.fitted.qmatrix, shared.ticks, shared.marking
    questions = tuple(question.name for question in shared.paper.questions)
    _qmatrix(ticks)
    _diagnosis(shared.diagnosis)
    _distinct(questions, "questions")
    require_consistent(Project(shared.skills, shared.prerequisites))
    named = ticks.questions == questions and ticks.skills == tuple(skill.name for skill in shared.skills)
    changed = {*marking.left_out, *marking.flipped, *(key.question for key in marking.keys)}
    _require(named and changed <= {*questions}, "its parts name different questions or skills")
    _require(all(len(key.answers) == len(questions) for key in shared.paper.keys), "a key does not fit")
    _require(
        sorted(fitted.questions) == sorted({*questions} - {*marking.left_out})
        and np.array_equal(ticks.select(fitted.questions, fitted.skills).needs, fitted.needs),
        "its model is not that of its questions",
    )
    if shared.fitted.lists_profiles:
        _require(abs(shared.fitted.structure.sum() - 1) < _ROUNDING, "its profiles' chances do not add up")


def _students(students: Students, *further: Sized) -> None:
    columns = [*(getattr(students, field.name) for field in fields(students)), *further]
    _require(len(set(map(len, columns))) == 1, "the lists of its students differ in length")


def _responses(responses: Responses) -> None:
    _students(responses.students)
    _distinct(responses.question_names, "questions")
    shape = len(responses.students), len(responses.questions)
    _shares(responses.scores, shape, "scores", gaps=True)
    for array, what, least, most in (
        (responses.gaps, "blanks", min(Gap), max(Gap)),
        (responses.chosen, "answers", -1, len(responses.labels) - 1),
    ):
        if array is not None:
            _array(array, shape, "i", what)
            _require(not ((array < least) | (array > most)).any(), f"its {what} are out of range")
    _require(all(len(key.answers) == shape[1] for key in responses.keys), "a key does not fit its questions")


def _qmatrix(qmatrix: QMatrix) -> None:
    questions = len(qmatrix.questions)
    _distinct(qmatrix.skills, "skills")
    _array(qmatrix.needs, (questions, len(qmatrix.skills)), "b", "ticks")
    _require({len(qmatrix.texts), len(qmatrix.labels)} <= {0, questions}, "its questions' texts do not fit")


def _model(model: FittedModel) -> None:
    _qmatrix(model.qmatrix)
    skills, levels = len(model.qmatrix.skills), model.levels.size
    _array(model.parents, (skills, skills), "b", "model's arrows")
    _shares(model.levels, (levels,), "model's levels")
    _shares(model.success, (model.offsets[-1],), "model's questions")
    shape = (2**skills,) if model.lists_profiles else (2, levels, table_offsets(model.parents)[-1])
    _shares(model.structure, shape, "model's skills")
    _require(0 < model.trust < math.inf, "its model's trust is out of range")


def _diagnosis(diagnosis: Diagnosis) -> None:
    _model(diagnosis.model)
    same = sorted(diagnosis.skills) == sorted(diagnosis.model.qmatrix.skills)
    _require(same and bool(diagnosis.skills), "its results and its model name different skills")
    shape = (*diagnosis.mastery.shape[:1], len(diagnosis.skills))
    _shares(diagnosis.mastery, shape, "results", gaps=True)
    _array(diagnosis.profiles, shape, "b", "profiles")


def _belongs(diagnosis: Diagnosis, responses: Responses | None) -> None:
    """Past the students who sat, a diagnosis holds only those whom a roster added as absent."""
    _require(
        responses is not None
        and len(diagnosis.mastery) >= len(responses.students)
        and bool(np.isnan(diagnosis.mastery[len(responses.students) :]).all()),
        "its results are not those of its students",
    )


def _shares(array: np.ndarray, shape: tuple[int, ...], what: str, *, gaps: bool = False) -> None:
    _array(array, shape, "f", what)
    outside = ((array < -_ROUNDING) | (array > 1 + _ROUNDING)).any() or (not gaps and np.isnan(array).any())
    _require(not outside, f"its {what} are out of range")


def _array(array: np.ndarray, shape: tuple[int, ...], kind: str, what: str) -> None:
    _require(array.dtype.kind == kind, f"its {what} are of the wrong type")
    _require(array.ndim > 0 and array.shape == shape, f"its {what} are of the wrong size")


def _distinct(names: Collection[str], what: str) -> None:
    _require(len(set(names)) == len(names), f"two of its {what} have one name")


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Unsound(otherwise)
