"""The questions behind one student's verdicts, as values that a page can word in any language."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from cdm_desktop.analysis.marks import counted_scores, left_blank, not_reached, question_marks
from cdm_desktop.analysis.states import Ground, State, Verdicts, mostly_right
from cdm_desktop.domain.arrays import Floats, Integers
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import counted, listed
from cdm_desktop.domain.results.criteria import Criteria

MOST_NAMED = 3
HELD_BACK = "held back by"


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
    doubt: Doubt | None
    """It is None unless the test leaves the skill at "Not sure yet"."""
    held_back_by: tuple[str, ...]
    """The other skills that explain why a likely skill has too few marks. Only staff are told of them."""
    overridden: bool

    @property
    def blank(self) -> int:
        return sum(answer.blank for answer in self.answers)

    @property
    def not_reached(self) -> int:
        return sum(not answer.reached for answer in self.answers)

    def verdict(self, criteria: Criteria) -> str:
        """Return the state as staff read it, with its reason."""
        word = criteria.words[self.state]
        if self.overridden:
            return f"{word} (teacher's judgement)"
        return f"{word} ({_reason(self.doubt, self.held_back_by)})" if self.doubt else word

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
    (in_doubt,) = doubts(test, judged, np.array([student]))
    return [
        Evidence(
            name,
            State(judged.states.item(student, skill)),
            Ground(judged.grounds.item(student, skill)),
            earned.item(skill),
            out_of.item(skill),
            tuple(answers[skill]),
            in_doubt[skill],
            held_back_by(test, judged, student, skill),
            judged.overridden.item(student, skill),
        )
        for skill, name in enumerate(qmatrix.skills)
    ]


def doubts(test: AssessmentView, judged: Verdicts, rows: Integers) -> np.ndarray:
    """Return (len(rows), skills): each `Doubt`, or None where the test does not say "Not sure yet"."""
    responses, qmatrix = test.inputs()
    scores, needs = counted_scores(responses, rows), qmatrix.needs.astype(np.float32)
    grounds = judged.grounds[rows]
    rules = {
        None: (judged.states[rows] != State.NOT_SURE.value) | judged.overridden[rows],
        Doubt.NOT_REACHED: not_reached(responses, rows) @ needs > 0,
        Doubt.UNFINISHED: grounds == Ground.UNFINISHED.value,
        Doubt.ONE_QUESTION: ~np.isnan(scores) @ needs == 1,
        Doubt.ALL_RIGHT: (scores < 1) @ needs == 0,
        Doubt.FEW_QUESTIONS: (grounds == Ground.TOO_FEW.value) | (judged.earned[rows] == 0),
        Doubt.MIXED: np.ones(grounds.shape, bool),
    }
    return np.array([*rules], object)[np.argmax([*rules.values()], axis=0)]


def doubt_reasons(test: AssessmentView, judged: Verdicts, rows: Integers) -> dict[tuple[int, int], str]:
    """Return, by row and skill, why the test leaves these students at "Not sure yet", as staff read it."""
    found = doubts(test, judged, rows)
    return {
        (rows.item(at), skill): _reason(found[at, skill], held_back_by(test, judged, rows.item(at), skill))
        for at, skill in np.argwhere(found).tolist()
    }


def _reason(doubt: Doubt, others: tuple[str, ...]) -> str:
    return f"{HELD_BACK} {some_of(others)}" if others else doubt.value


def held_back_by(test: AssessmentView, judged: Verdicts, student: int, skill: int) -> tuple[str, ...]:
    """Return the skills that keep a likely skill from being secure, the costliest first.

    They are the less likely skills that its missed questions also need, if those misses make the difference.
    """
    if judged.grounds.item(student, skill) != Ground.COUNT_TOO_LOW or judged.overridden[student, skill]:
        return ()
    responses, qmatrix = test.inputs()
    lost = np.nan_to_num(1 - responses.scores[student]) * question_marks(responses) * qmatrix.needs[:, skill]
    lacking = qmatrix.needs & ~judged.likely[student]
    otherwise = judged.earned[student, skill] + lost @ lacking.any(axis=1)
    if not mostly_right(otherwise, judged.out_of[student, skill], test.project.criteria):
        return ()
    costs = lost @ lacking
    return tuple(qmatrix.skills[other] for other in np.argsort(-costs, kind="stable") if costs[other])


def printed_marks(earned: Floats, out_of: Floats, criteria: Criteria) -> tuple[Floats, Floats]:
    """Return both to hundredths, never rounded across the share that decides.

    1⅓ of 2 reaches two thirds and 1.33 of 2 does not, so it is shown as 1.34.
    """
    near, whole = earned.astype(float).round(2), out_of.astype(float).round(2)
    lost = mostly_right(earned, out_of, criteria).astype(int) - mostly_right(near, whole, criteria)
    return np.asarray(near + lost / 100).round(2), whole
