"""The questions behind one student's verdicts, as values that a page can word in any language."""

from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from cdm_desktop.analysis.states import State, Verdicts, excused, mostly_right
from cdm_desktop.domain.arrays import Floats, Integers
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import counted, listed
from cdm_desktop.domain.results.criteria import Criteria

MOST_NAMED = 3


class VerdictKind(Enum):
    PLAIN = auto()
    ON_ITS_OWN = auto()
    """Secure, with most of its questions put down to other skills."""
    ALL_RIGHT_SO_FAR = auto()
    """Not sure yet, with every answer right."""
    BY_TEACHER = auto()


@dataclass(frozen=True)
class Answer:
    question: str
    score: float
    """The share of the question's points that was earned."""
    put_down_to: tuple[str, ...]
    """The other skills that a miss is put down to. It is empty if the answer is evidence on this skill."""


@dataclass(frozen=True)
class Evidence:
    skill: str
    state: State
    right: float
    asked: int
    put_down: int
    answers: tuple[Answer, ...]
    """Every question on the skill that the student was given: `asked + put_down` of them."""
    overridden: bool = False

    @property
    def put_down_to(self) -> tuple[str, ...]:
        """Return the other skills that misses are put down to, the one behind most misses first."""
        others = Counter(skill for answer in self.answers for skill in answer.put_down_to)
        return tuple(skill for skill, _ in others.most_common())

    @property
    def conjunction(self) -> str:
        """Return the word that joins `put_down_to`: "and" if each miss needed them all, else "or"."""
        return "and" if len({answer.put_down_to for answer in self.answers} - {()}) == 1 else "or"

    @property
    def kind(self) -> VerdictKind:
        if self.overridden:
            return VerdictKind.BY_TEACHER
        if self.state == State.SECURE and self.put_down > self.asked:
            return VerdictKind.ON_ITS_OWN
        if self.state == State.NOT_SURE and all(answer.score >= 1 for answer in self.answers):
            return VerdictKind.ALL_RIGHT_SO_FAR
        return VerdictKind.PLAIN

    def verdict(self, criteria: Criteria) -> str:
        word = criteria.words[self.state]
        return {
            VerdictKind.PLAIN: word,
            VerdictKind.ON_ITS_OWN: f"{word} on its own, not yet together with {self._others('and')}",
            VerdictKind.ALL_RIGHT_SO_FAR: "All right so far",
            VerdictKind.BY_TEACHER: f"{word} (teacher's judgement)",
        }[self.kind]

    @property
    def counts(self) -> str:
        own = f"{self.right:g} of {counted(self.asked, 'question')}"
        if not self.put_down:
            return own if self.asked else "No questions"
        rest = f"also needed {self._others(self.conjunction)}"
        if not self.asked:
            return f"{counted(self.put_down, 'question')} {rest}"
        return f"{own}; {self.put_down} more {rest}"

    def _others(self, conjunction: str) -> str:
        return some_of(self.put_down_to, conjunction)


def some_of(skills: tuple[str, ...], conjunction: str = "and") -> str:
    rest = [counted(len(skills) - MOST_NAMED, "other skill")] if len(skills) > MOST_NAMED else []
    return listed([*skills[:MOST_NAMED], *rest], conjunction)


def student_evidence(test: AssessmentView, judged: Verdicts, student: int) -> list[Evidence]:
    """Return the student's evidence on each skill, in the test's order."""
    responses, qmatrix = test.inputs()
    scores, likely, needs = responses.scores[student], judged.likely[student], qmatrix.needs
    lacking = {
        question: tuple(qmatrix.skills[other] for other in np.flatnonzero(needs[question] & ~likely))
        for question in np.flatnonzero(excused(likely, scores, needs)).tolist()
    }
    answers: list[list[Answer]] = [[] for _ in qmatrix.skills]
    given = np.flatnonzero(~np.isnan(scores))
    for at, skill in np.argwhere(needs[given]).tolist():
        question = int(given[at])
        others = lacking.get(question, ()) if likely[skill] else ()
        answers[skill].append(Answer(qmatrix.questions[question], float(scores[question]), others))
    right = _printed(judged.right[student], judged.asked[student], test.project.criteria)
    columns = judged.states[student], right, judged.asked[student], judged.put_down[student]
    lists = (column.tolist() for column in (*columns, judged.overridden[student]))
    rows = zip(qmatrix.skills, answers, *lists, strict=True)
    return [
        Evidence(name, State(state), earned, asked, put_down, tuple(own), overridden)
        for name, own, state, earned, asked, put_down, overridden in rows
    ]


def _printed(right: Floats, asked: Integers, criteria: Criteria) -> Floats:
    """Return the counts of right answers to hundredths, never rounded across the share that decides.

    1⅓ of 2 reaches two thirds and 1.33 of 2 does not, so it is shown as 1.34.
    """
    near = right.astype(float).round(2)
    lost = mostly_right(right, asked, criteria).astype(int) - mostly_right(near, asked, criteria)
    return np.asarray(near + lost / 100).round(2)
