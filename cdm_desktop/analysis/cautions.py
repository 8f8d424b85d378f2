"""Where the data can say little, and what would help."""

from collections import defaultdict

import numpy as np

from cdm_desktop.analysis.states import USUAL
from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import counted, quoted
from cdm_desktop.domain.results.criteria import Criteria
from cdm_desktop.domain.skills.qmatrix import QMatrix

FEW_QUESTIONS = 3
FEW_STUDENTS = 15
MOST_NAMED = 3
OFTEN_OPEN = 0.4
"""The share of students whose mastery of a skill is left open."""


class Coverage:
    """How well a test's questions cover its skills, which can be told before anyone sits it."""

    def __init__(self, qmatrix: QMatrix) -> None:
        self._qmatrix, needs = qmatrix, qmatrix.needs
        self.questions: Integers = needs.sum(axis=0)
        """(skills,): how many questions need each skill."""
        self.unasked: Flags = self.questions == 0
        self.thin: Flags = ~self.unasked & (self.questions < FEW_QUESTIONS)
        self.never_alone: Flags = ~self.unasked & ~needs[needs.sum(axis=1) == 1].any(axis=0)
        asked_with = defaultdict(list)
        for skill in np.flatnonzero(self.questions):
            asked_with[needs[:, skill].tobytes()].append(qmatrix.skills[skill])
        self.together = [skills for skills in asked_with.values() if len(skills) > 1]
        """The groups of skills that are needed by exactly the same questions."""

    def named(self, marked: Flags) -> list[str]:
        return [self._qmatrix.skills[skill] for skill in np.flatnonzero(marked)]

    @property
    def sentences(self) -> list[str]:
        """Return a warning of each kind, naming the first few questions or skills that it holds for."""
        untagged = self._qmatrix.untagged
        lacking = [f"No skill is ticked for {quoted(untagged, MOST_NAMED)}."] if untagged else []
        return lacking + self._warnings(np.ones(len(self.questions), bool), self.together)

    def warnings_on(self, skill: int) -> tuple[str, ...]:
        together = [skills for skills in self.together if self._qmatrix.skills[skill] in skills]
        return tuple(self._warnings(np.arange(len(self.questions)) == skill, together))

    def _warnings(self, among: Flags, together: list[list[str]]) -> list[str]:
        kinds = (
            (self.unasked, "No question needs {}."),
            (self.thin, f"Fewer than {FEW_QUESTIONS} questions need {{}}: too few to be sure of."),
            (self.never_alone, "Only ever asked with another skill: {}. A question of its own would help."),
        )
        found = [(self.named(marked & among), words) for marked, words in kinds]
        return [words.format(quoted(names, MOST_NAMED)) for names, words in found if names] + _apart(together)


def _apart(together: list[list[str]]) -> list[str]:
    others = f" The same goes for {counted(len(together) - 1, 'other set')}." if len(together) > 1 else ""
    return [
        f"{quoted(skills)} are always needed together, so the test cannot tell them apart. "
        f"Add questions that need only one of them, or merge them.{others}"
        for skills in together[:1]
    ]


def cautions(
    scores: Floats,
    qmatrix: QMatrix,
    mastery: Floats,
    criteria: Criteria = USUAL,
    fitted_to: int | None = None,
) -> list[str]:
    """Return sentences on where the results can say little.

    `scores` is (students, questions) and `mastery` is (students, skills), in the Q-matrix's order.
    """
    missing = np.isnan(scores)
    coverage = Coverage(
        qmatrix.without({qmatrix.questions[at] for at in np.flatnonzero(missing.all(axis=0))})
    )
    present = int((~missing.all(axis=1)).sum())
    between = (mastery > criteria.practice_up_to) & (mastery < criteria.secure_from)
    left_open = between.sum(axis=0) > OFTEN_OPEN * present

    sentences = []
    if (fitted_to := present if fitted_to is None else fitted_to) < FEW_STUDENTS:
        sentences.append(
            f"With only {counted(fitted_to, 'student')}, little can be learnt about the questions. "
            "Add other classes that took the same test."
        )
    if unasked := coverage.named(coverage.unasked):
        sentences.append(f"No answered question needs {quoted(unasked)}. Add questions to assess that.")
    if thin := coverage.named(coverage.thin):
        sentences.append(
            f"Fewer than {FEW_QUESTIONS} questions need {quoted(thin)}, which is too little to be sure of. "
            "Add more questions on that."
        )
    sentences += _apart(coverage.together)
    if unclear := coverage.named(left_open & (coverage.questions >= FEW_QUESTIONS)):
        sentences.append(
            f"For many students the answers leave {quoted(unclear)} open. "
            "More questions that need one skill alone would settle that."
        )
    return sentences


def assessment_cautions(test: AssessmentView) -> list[str]:
    responses, qmatrix = test.inputs()
    diagnosis = test.current_diagnosis()
    return cautions(responses.scores, qmatrix, diagnosis.mastery, test.project.criteria, diagnosis.fitted_to)
