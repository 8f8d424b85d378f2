"""The four states: what a probability and the answers behind it say together."""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from cdm_desktop.analysis.luck import DESPITE_LUCK, could_be_luck
from cdm_desktop.analysis.marks import counted_scores, evidence_weights, not_reached, question_marks
from cdm_desktop.domain.arrays import Flags, Floats, Integers, blocks
from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.caches import remember
from cdm_desktop.domain.results.criteria import SHARES, Criteria
from cdm_desktop.domain.results.diagnosis import Diagnosis
from cdm_desktop.domain.results.model import FittedModel
from cdm_desktop.domain.task import Task
from cdm_desktop.engine import fitting

USUAL = Criteria()
_ROUNDING = 1e-5
"""Scores are float32, in which thirds of a mark do not add up exactly."""


class State(IntEnum):
    SECURE = 0
    NOT_SURE = 1
    NEEDS_PRACTICE = 2
    NOT_ASSESSED = 3

    @property
    def word(self) -> str:
        """Return the usual word for the state. The office's own words are in its `Criteria`."""
        return USUAL.words[self]

    @property
    def code(self) -> str:
        """Return the state as scripts read it, whatever words the office uses."""
        return self.name.lower()

    def caption(self, criteria: Criteria) -> str:
        return f"{self.symbol} {criteria.words[self]}"

    def meaning(self, criteria: Criteria) -> str:
        return (
            f"The probability of mastery is at least {criteria.secure_from}, and the student earned at least "
            f"{criteria.share_right} of the marks on all the skill's questions. For both, questions left "
            "blank or not reached count as wrong. Marks that blind guessing often earns need at least "
            f"{max(DESPITE_LUCK, criteria.secure_from)}.",
            "Neither secure nor in need of practice, or the evidence is fewer than "
            f"{criteria.least_evidence} right-or-wrong questions.",
            f"The probability is at most {criteria.practice_up_to}, and the student earned under "
            f"{criteria.share_right} of the marks on the questions reached.",
            "The student was given no question on the skill.",
        )[self]

    @property
    def symbol(self) -> str:
        return ("●", "◐", "○", "–")[self]

    @property
    def colour(self) -> str:
        """Return a fill for black text, from Paul Tol's colour-blind-safe light scheme."""
        return ("#77AADD", "#EEDD88", "#EE8866", "#DDDDDD")[self]


ASSESSED = (State.SECURE, State.NOT_SURE, State.NEEDS_PRACTICE)


@dataclass(frozen=True)
class ByTeacher:
    """A state that a teacher put in place of the test's."""

    state: State

    def caption(self, criteria: Criteria) -> str:
        return f"{self.state.caption(criteria)} (teacher)"


class Ground(IntEnum):
    """Which rule gave a state. All but the first three give "Not sure yet"."""

    SECURE = 0
    PRACTICE = 1
    NO_QUESTIONS = 2
    TOO_FEW = 3
    """The questions reached are too little evidence for any verdict."""
    UNFINISHED = 4
    """The skill would be secure, but for the questions not reached."""
    COUNT_TOO_LOW = 5
    COUNT_TOO_HIGH = 6
    MIXED = 7


_STATE_ON = np.array(
    [State.SECURE, State.NEEDS_PRACTICE, State.NOT_ASSESSED, *[State.NOT_SURE] * (len(Ground) - 3)], np.int8
)


@dataclass(frozen=True, eq=False)
class Verdicts:
    """Each student's state on each skill, and its evidence. Every array is (students, the test's skills)."""

    states: Integers
    """The values of `State`."""
    grounds: Integers
    """The values of `Ground`. They are the test's, also where the state is a teacher's."""
    earned: Floats
    """The marks earned on the skill's questions."""
    out_of: Floats
    """The marks of all the skill's questions that the student was given, whether or not they reached them."""
    likely: Flags
    """Whether the diagnosis's probability is high enough for Secure."""
    overridden: Flags
    """Whether the state is a teacher's."""


def verdicts(test: AssessmentView) -> Verdicts:
    diagnosis, (responses, qmatrix) = test.current_diagnosis(), test.inputs()
    criteria, floors = test.project.criteria, test.formats.floors
    return overruled(test, judge_diagnosis(diagnosis, responses, qmatrix.needs, floors, criteria))


def overruled[Judged: Verdicts](test: AssessmentView, judged: Judged) -> Judged:
    """Return the verdicts with the teachers' judgements in place of the test's states."""
    if not test.judgements:
        return judged
    states, overridden = judged.states.copy(), judged.overridden.copy()
    for cell, judgement in test.judgements.items():
        states[cell], overridden[cell] = judgement.state, True
    return replace(judged, states=states, overridden=overridden)


def judge_diagnosis(
    diagnosis: Diagnosis, responses: Responses, needs: Flags, floors: Floats, criteria: Criteria
) -> Verdicts:
    """Return the verdicts on the responses that were diagnosed. `needs` is (questions, skills)."""
    if_wrong = _if_finished_wrong(diagnosis, responses)
    return judge(diagnosis.mastery, responses, needs, floors, criteria, if_wrong, diagnosis.model)


def judge(
    mastery: Floats,
    responses: Responses,
    needs: Flags,
    floors: Floats,
    criteria: Criteria = USUAL,
    if_wrong: Floats | None = None,
    model: FittedModel | None = None,
) -> Verdicts:
    """Return the verdicts that the criteria give.

    `mastery` is (students, skills), `needs` (questions, skills) and the guessing `floors` (questions,).
    `if_wrong` is (unfinished students, skills): their probabilities with the questions not reached as wrong.
    """
    grounds: Integers = np.empty(mastery.shape, np.int8)
    earned, out_of = np.empty((2, *mastery.shape), np.float32)
    marks = (question_marks(responses)[:, None] * needs).astype(np.float32)
    weights = (evidence_weights(responses, model)[:, None] * needs).astype(np.float32)
    likely = mastery >= criteria.secure_from
    still_likely = likely.copy()
    if if_wrong is not None:
        still_likely[responses.unfinished] &= if_wrong >= criteria.secure_from
    for rows in blocks(len(mastery), max(needs.shape)):
        scores, unreached = responses.scores[rows], not_reached(responses, rows)
        reached = (~np.isnan(scores)).astype(np.float32)
        given = reached + unreached
        earned[rows], out_of[rows] = np.fmax(scores, 0) @ marks, given @ marks
        of_all = mostly_right(earned[rows], out_of[rows], criteria)
        of_reached = mostly_right(earned[rows], reached @ marks, criteria)
        unlikely = mastery[rows] <= criteria.practice_up_to
        close = likely[rows] & of_all & (mastery[rows] < DESPITE_LUCK)
        share = earned[rows] / np.maximum(out_of[rows], _ROUNDING)
        rules = {
            Ground.NO_QUESTIONS: out_of[rows] == 0,
            Ground.TOO_FEW: reached @ weights < criteria.least_evidence,
            Ground.MIXED: could_be_luck(close, share, given, needs, floors),
            Ground.SECURE: still_likely[rows] & of_all,
            Ground.UNFINISHED: likely[rows] & of_reached,
            Ground.COUNT_TOO_LOW: likely[rows],
            Ground.PRACTICE: unlikely & ~of_reached,
            Ground.COUNT_TOO_HIGH: unlikely,
        }
        grounds[rows] = np.select([*rules.values()], [*map(np.int8, rules)], np.int8(Ground.MIXED))
    return Verdicts(_STATE_ON[grounds], grounds, earned, out_of, likely, np.zeros(mastery.shape, bool))


def mostly_right(earned: Floats, out_of: Floats, criteria: Criteria) -> Flags:
    """Mark where the marks earned reach the share that Secure needs."""
    return earned >= (SHARES[criteria.share_right] - _ROUNDING) * out_of


@remember(latest=2)
def _if_finished_wrong(diagnosis: Diagnosis, responses: Responses) -> Floats | None:
    """Return (unfinished students, skills): their mastery had they finished with wrong answers."""
    if not len(rows := np.flatnonzero(responses.unfinished)):
        return None
    scores = counted_scores(responses, rows)
    return fitting.score(diagnosis, scores, responses.question_names, None, Task()).mastery
