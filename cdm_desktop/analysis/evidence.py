"""The questions behind one student's verdicts, as values that a page can word in any language."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from cdm_desktop.analysis.marks import counted_scores, left_blank, not_reached, question_marks
from cdm_desktop.analysis.states import Ground, State, Verdicts, mostly_right
from cdm_desktop.domain.arrays import Floats
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import counted, listed
from cdm_desktop.domain.results.criteria import Criteria

MOST_NAMED = 3


class Doubt(Enum):
    """Why a skill is "Not sure yet", in terms that a family can check against the paper."""

    NOT_REACHED = "not reached"
    UNFINISHED = "test not finished"
    ONE_QUESTION = "one question only"
    ALL_RIGHT = "all right so far"
    FEW_QUESTIONS = "too few questions"
    MIXED = "mixed answers"


@dataclass(frozen=True)
class Answer:
    question: str
    score: float
    """The share of the question's marks that was earned."""
    marks: float
    blank: bool
    reached: bool


@dataclass(frozen=True)
class Evidence:
    skill: str
    state: State
    ground: Ground
    earned: float
    out_of: float
    answers: tuple[Answer, ...]
    """Every question on the skill that the student was given."""
    held_back_by: tuple[str, ...]
    """The other skills that explain why a likely skill has too few marks. Only staff are told of them."""
    overridden: bool

    @property
    def blank(self) -> int:
        return sum(answer.blank for answer in self.answers)

    @property
    def not_reached(self) -> int:
        return sum(not answer.reached for answer in self.answers)

    @property
    def doubt(self) -> Doubt | None:
        """Return why the test leaves the skill at "Not sure yet", or None if it does not."""
        if self.state is not State.NOT_SURE or self.overridden:
            return None
        if self.not_reached:
            return Doubt.NOT_REACHED
        if self.ground is Ground.UNFINISHED:
            return Doubt.UNFINISHED
        if len(self.answers) == 1:
            return Doubt.ONE_QUESTION
        if all(answer.score >= 1 for answer in self.answers):
            return Doubt.ALL_RIGHT
        return Doubt.FEW_QUESTIONS if self.ground is Ground.TOO_FEW or not self.earned else Doubt.MIXED

    def verdict(self, criteria: Criteria) -> str:
        """Return the state as staff read it, with its reason."""
        word = criteria.words[self.state]
        if self.overridden:
            return f"{word} (teacher's judgement)"
        if self.held_back_by:
            return f"{word} (held back by {some_of(self.held_back_by)})"
        return f"{word} ({self.doubt.value})" if self.doubt else word

    @property
    def counts(self) -> str:
        if not self.answers:
            return "No questions"
        gaps = {"left blank": self.blank, "not reached": self.not_reached}
        parts = [f"{counted(count, 'question')} {how}" for how, count in gaps.items() if count]
        return "; ".join([marks_of(self.earned, self.out_of), *parts])


def marks_of(earned: float, out_of: float) -> str:
    """Return a count such as "5 of 8 marks"."""
    return f"{earned:g} of {out_of:g} {'mark' if out_of == 1 else 'marks'}"


def some_of(skills: tuple[str, ...]) -> str:
    rest = [counted(len(skills) - MOST_NAMED, "other skill")] if len(skills) > MOST_NAMED else []
    return listed([*skills[:MOST_NAMED], *rest])


def student_evidence(test: AssessmentView, judged: Verdicts, student: int) -> list[Evidence]:
    """Return the student's evidence on each skill, in the test's order."""
    responses, qmatrix = test.inputs()
    scores, marks = counted_scores(responses, student), question_marks(responses)
    blank, reached = left_blank(responses, student), ~not_reached(responses, student)
    answers: list[list[Answer]] = [[] for _ in qmatrix.skills]
    for at, skill in np.argwhere(qmatrix.needs & ~np.isnan(scores)[:, None]).tolist():
        answer = Answer(
            qmatrix.questions[at], scores.item(at), marks.item(at), blank.item(at), reached.item(at)
        )
        answers[skill].append(answer)
    earned, out_of = printed_marks(judged.earned[student], judged.out_of[student], test.project.criteria)
    return [
        Evidence(
            name,
            State(judged.states.item(student, skill)),
            Ground(judged.grounds.item(student, skill)),
            earned.item(skill),
            out_of.item(skill),
            tuple(answers[skill]),
            tuple(qmatrix.skills[other] for other in held_back_by(test, judged, student, skill)),
            judged.overridden.item(student, skill),
        )
        for skill, name in enumerate(qmatrix.skills)
    ]


def held_back_by(test: AssessmentView, judged: Verdicts, student: int, skill: int) -> list[int]:
    """Return the places of the skills that keep a likely skill from being secure, the costliest first.

    They are the less likely skills that its missed questions also need, if those misses make the difference.
    """
    if judged.grounds.item(student, skill) != Ground.COUNT_TOO_LOW or judged.overridden[student, skill]:
        return []
    responses, qmatrix = test.inputs()
    lost = np.nan_to_num(1 - responses.scores[student]) * question_marks(responses) * qmatrix.needs[:, skill]
    lacking = qmatrix.needs & ~judged.likely[student]
    otherwise = judged.earned[student, skill] + lost @ lacking.any(axis=1)
    if not mostly_right(otherwise, judged.out_of[student, skill], test.project.criteria):
        return []
    costs = lost @ lacking
    return sorted(np.flatnonzero(costs).tolist(), key=lambda other: -costs[other])


def printed_marks(earned: Floats, out_of: Floats, criteria: Criteria) -> tuple[Floats, Floats]:
    """Return both to hundredths, never rounded across the share that decides.

    1⅓ of 2 reaches two thirds and 1.33 of 2 does not, so it is shown as 1.34.
    """
    near, whole = earned.astype(float).round(2), out_of.astype(float).round(2)
    lost = mostly_right(earned, out_of, criteria).astype(int) - mostly_right(near, whole, criteria)
    return np.asarray(near + lost / 100).round(2), whole
