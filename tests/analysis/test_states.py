import numpy as np
import pytest

from cdm_desktop.analysis.states import State, judge

NONE = np.nan


@pytest.mark.parametrize(
    ("probability", "scores", "state"),
    [
        (0.8, [1, 1, 0], State.SECURE),
        (0.9, [2 / 3, 1 / 3, 1], State.SECURE),
        (0.79, [1, 1, 1], State.NOT_SURE),
        (0.99, [1, 0, 0], State.NOT_SURE),
        (0.99, [1, NONE, NONE], State.NOT_SURE),
        (0.2, [1, 0, 0], State.NEEDS_PRACTICE),
        (0.01, [1, 1, 0], State.NOT_SURE),
        (0.01, [0, NONE, NONE], State.NOT_SURE),
        (0.99, [NONE, NONE, NONE], State.NOT_ASSESSED),
        (NONE, [NONE, NONE, NONE], State.NOT_ASSESSED),
    ],
)
def test_a_verdict_needs_both_the_probability_and_the_answers(probability, scores, state):
    judged = judge(np.array([[probability]]), np.array([scores], np.float32), np.ones((3, 1), bool))
    assert judged.states.tolist() == [[state]]


def test_a_missed_question_is_put_down_to_the_skill_that_is_lacking():
    needs = np.array([[1, 0]] * 2 + [[1, 1]] * 4, bool)
    scores = np.array([[1, 1, 0, 0, 0, 0]] * 2 + [[NONE, NONE, 0, 0, 0, 0]], np.float32)
    judged = judge(np.array([[0.95, 0.05], [0.95, 0.9], [0.95, 0.05]]), scores, needs)
    assert judged.right.tolist() == [[2, 0], [2, 0], [0, 0]]
    assert judged.asked.tolist() == [[2, 4], [6, 4], [0, 4]]
    assert judged.put_down.tolist() == [[4, 0], [0, 0], [4, 0]]
    assert judged.states.tolist() == [
        [State.SECURE, State.NEEDS_PRACTICE],
        [State.NOT_SURE, State.NOT_SURE],
        [State.NOT_SURE, State.NEEDS_PRACTICE],
    ]
