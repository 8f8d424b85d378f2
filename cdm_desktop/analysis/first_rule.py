"""The states as version 0.1.0 decided them, which is what the pages that it sent still say.

It counted questions, and excused a likely skill's misses if they also needed a less likely one.
It is used only to tell a page that has really changed from one that differs because the rule has.
"""

from dataclasses import dataclass

import numpy as np

from cdm_desktop.analysis.states import Ground, State, Verdicts, mostly_right, overruled
from cdm_desktop.domain.arrays import Floats
from cdm_desktop.domain.assessments.view import AssessmentView


@dataclass(frozen=True, eq=False)
class FirstVerdicts(Verdicts):
    """`earned` and `out_of` are in questions, and no ground is given."""

    excused: Floats
    """(students, skills): how many of `out_of` were left out of the count."""


def first_verdicts(test: AssessmentView) -> FirstVerdicts:
    (responses, qmatrix), criteria = test.inputs(), test.project.criteria
    mastery, scores = test.current_diagnosis().mastery, responses.scores
    needs, likely = qmatrix.needs.astype(np.float32), mastery >= criteria.secure_from
    earned, missed = np.nan_to_num(scores), (scores < 1) & (~likely @ needs.T > 0)
    right = np.where(likely, (earned * ~missed) @ needs, earned @ needs)
    given, excused = ~np.isnan(scores) @ needs, (missed @ needs) * likely
    enough = mostly_right(right, (given - excused).astype(float), criteria)
    rules = [
        (given == 0, State.NOT_ASSESSED),
        (given - excused < criteria.fewest_questions, State.NOT_SURE),
        (likely & enough, State.SECURE),
        ((mastery <= criteria.practice_up_to) & ~enough, State.NEEDS_PRACTICE),
    ]
    states = np.select([when for when, _ in rules], [state for _, state in rules], State.NOT_SURE)
    grounds = np.full_like(states, Ground.MIXED)
    return overruled(
        test, FirstVerdicts(states, grounds, right, given, likely, np.zeros_like(likely), excused)
    )
