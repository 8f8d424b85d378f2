"""Whether a project's parts agree. Parts that do not would give one student another's results."""

import math
from collections.abc import Collection, Container, Hashable, Iterable, Sequence, Sized

import numpy as np

from cdm_desktop.domain.assessments.formats import ALLOWED_OPTIONS
from cdm_desktop.domain.assessments.responses import Gap, Responses
from cdm_desktop.domain.assessments.sent import CELLS
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.results.diagnosis import Diagnosis
from cdm_desktop.domain.results.model import FittedModel, table_offsets
from cdm_desktop.domain.results.shared_model import SharedModel
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.domain.skills.skill import Skill
from cdm_desktop.domain.students.details import Register, Students
from cdm_desktop.domain.students.roster import Roster

_ROUNDING = 1e-3
"""Sums of many float32 terms may pass 0 or 1 by a little."""


class Unsound(ValueError):
    """What is wrong with a project file, as a clause for a message."""


def require_consistent(current: AssessmentView) -> None:
    project = current.project
    _require(current.key in project.assessments, "its current test is not there")
    _require(all(key == each.key for key, each in project.assessments.items()), "a test has another's key")
    _skills(list(project.skills.values()), project.skills, project.arrows)
    project.prerequisites(project.arrows)
    for listed in project.class_lists:
        require_roster(listed.roster)
        _register(project, listed.register)
    questions = [key for each in project.assessments.values() for key in each.items]
    keys = [*project.skills, *project.assessments, *questions]
    _require(len(set(keys)) == len(keys) and max(keys) <= project.keys_issued, "a key was issued twice")
    for key in project.assessments:
        _assessment(AssessmentView(project, key))


def require_roster(roster: Roster) -> None:
    _students(roster.students, roster.languages, *(column.values for column in roster.further))


def _skills(skills: Sequence[Skill], ends: Container[Hashable], arrows: Iterable[Iterable[Hashable]]) -> None:
    _distinct([skill.name for skill in skills], "skills")
    _require(
        all(end in ends for arrow in arrows for end in arrow), "an arrow joins a skill that is not there"
    )


def _register(project: Project, register: Register) -> None:
    keys = register.keys
    _students(register.students)
    _array(keys, (len(register.students),), "i", "students' keys")
    issued = ((keys > 0) & (keys <= project.keys_issued)).all()
    _require(bool(issued) and len(register.distinct()) == len(keys), "two of its students have one key")


def _assessment(test: AssessmentView) -> None:
    project, assessment = test.project, test.assessment
    items, noted = assessment.items.values(), assessment.adjustments.values()
    ticked = all(item.skills.issubset(assessment.skills) for item in items)
    _require(
        ticked and project.skills.keys() >= set(assessment.skills), "a test has a skill that is not there"
    )
    _skills(test.skills, assessment.skills, assessment.arrows)
    project.prerequisites(assessment.arrows)
    _distinct([item.name for item in items], "questions")
    _require(all(item.options in (None, *ALLOWED_OPTIONS) for item in items), "its options are out of range")
    anchored = all(item.anchor.assessment in project.assessments for item in items if item.anchor)
    _require(anchored, "a retest names a test that is not there")
    if assessment.responses:
        require_responses(assessment.responses)
        _require(
            test.question_names == assessment.responses.question_names, "its answers are to other questions"
        )
    for register in (assessment.papers, assessment.enrolment, assessment.departed):
        _register(project, register)
    in_order = np.array_equal(assessment.enrolment.keys[: len(assessment.papers)], assessment.papers.keys)
    _require(in_order, "its answers are not those of its students")
    sizes = {at: len(export.skills) for at, export in enumerate(assessment.exports)}
    fits = all(
        sizes.get(page.export) == len(page.verdicts) / CELLS[page.rule].itemsize for page in assessment.sent
    )
    _require(fits, "its record of what was sent does not add up")
    states = (each.state for own in noted for each in own.judgements.values())
    _require(all(0 <= state < 3 for state in states), "a teacher's state is not known")
    scores = (each.score for own in noted for each in own.corrections.values())
    _require(all(0 <= score <= 1 for score in scores), "a correction is out of range")
    if fit := assessment.fit:
        _diagnosis(fit.diagnosis)
        lengths = len(fit.diagnosis.skills), len(fit.diagnosis.model.qmatrix.questions)
        _require((len(fit.skills), len(fit.questions)) == lengths, "its results' keys do not fit")
        if not test.stale:
            _belongs(fit.diagnosis, assessment.responses)


def require_consistent_model(shared: SharedModel) -> None:
    fitted, ticks, marking = shared.fitted.qmatrix, shared.ticks, shared.marking
    questions = tuple(question.name for question in shared.paper.questions)
    require_qmatrix(ticks)
    _diagnosis(shared.diagnosis)
    _distinct(questions, "questions")
    _skills(shared.skills, ticks.skills, shared.prerequisites.arrows)
    named = ticks.questions == questions and ticks.skills == tuple(skill.name for skill in shared.skills)
    changed = {name for name, _ in (*marking.questions, *shared.options)}
    _require(all(count in ALLOWED_OPTIONS for _, count in shared.options), "its options are out of range")
    _require(named and changed <= {*questions}, "its parts name different questions or skills")
    _require(all(len(key.answers) == len(questions) for key in shared.paper.keys), "a key does not fit")
    _require(
        sorted(fitted.questions) == sorted({*questions} - {*marking.left_out})
        and np.array_equal(ticks.select(fitted.questions, fitted.skills).needs, fitted.needs),
        "its model is not that of its questions",
    )
    model = shared.fitted
    profiles = model.structure_by_level.sum() if model.lists_profiles else model.structure.sum(axis=0)
    _require(
        np.allclose(np.append(profiles, model.levels.sum()), 1, 0, _ROUNDING),
        "its profiles' chances do not add up",
    )


def _students(students: Students, *further: Sized) -> None:
    columns = [*students.columns, *further]
    _require(len(set(map(len, columns))) == 1, "the lists of its students differ in length")


def require_responses(responses: Responses) -> None:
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
    rows = (row for notice in responses.notices for row in notice.students)
    _require(all(0 <= row < shape[0] for row in rows), "a notice is about a student who is not there")


def require_qmatrix(qmatrix: QMatrix) -> None:
    questions = len(qmatrix.questions)
    _distinct(qmatrix.skills, "skills")
    _array(qmatrix.needs, (questions, len(qmatrix.skills)), "b", "ticks")
    _require({len(qmatrix.texts), len(qmatrix.labels)} <= {0, questions}, "its questions' texts do not fit")


def _model(model: FittedModel) -> None:
    require_qmatrix(model.qmatrix)
    skills, levels = len(model.qmatrix.skills), model.levels.size
    _array(model.parents, (skills, skills), "b", "model's arrows")
    _shares(model.levels, (levels,), "model's levels")
    _chances(model.success, (model.offsets[-1],))
    shape = (2**skills,) if model.lists_profiles else (2, levels, table_offsets(model.parents)[-1])
    _shares(model.structure, shape, "model's skills")
    _require(0 < model.tempering < math.inf, "its model's tempering is out of range")
    if ability := model.ability:
        _chances(ability.success, (levels, model.offsets[-1]))
        _shares(ability.mastered, (2, levels, skills), "model's masters")
        _require(model.lists_profiles == (ability.given_profile is not None), "its model's parts disagree")
        if ability.given_profile is not None:
            _shares(ability.given_profile, (levels, *shape), "model's levels")
    if model.weights is not None:
        _array(model.weights, (len(model.qmatrix.questions),), "f", "model's weights")
        _require(
            bool(np.isfinite(model.weights).all() and model.weights.min() > 0), "a weight is out of range"
        )


def _chances(success: np.ndarray, shape: tuple[int, ...]) -> None:
    _shares(success, shape, "model's questions")
    certain = ((success <= 0) | (success >= 1)).any()
    _require(not certain, "it gives a question a chance of 0 or 1, which no fit does")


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
