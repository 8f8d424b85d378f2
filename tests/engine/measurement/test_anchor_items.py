import numpy as np
import pytest

import cdm_desktop
from cdm_desktop.domain.results.method import METHODS, Method
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.task import Task
from cdm_desktop.engine.fitting import fit, score
from cdm_desktop.importing.frames import frame_qmatrix, frame_scores
from tests.cohorts import cohort


def fitted(responses, qmatrix, method, anchor_items=None):
    inputs = frame_scores(responses)[0], frame_qmatrix(qmatrix), Prerequisites()
    return fit(*inputs, Method(method), None, Task(), anchor_items=anchor_items)


@pytest.mark.parametrize("method", METHODS)
def test_an_anchor_item_keeps_its_chances_and_an_improved_class_shows_it(method):
    qmatrix = cohort(1).qmatrix
    first = fitted(cdm_desktop.simulate(qmatrix, 200, mastery=0.4)[0], qmatrix, method)
    again = cdm_desktop.simulate(qmatrix, 200, mastery=0.85, seed=1)[0]
    second = fitted(again, qmatrix, method, {name: (first.model, name) for name in qmatrix.index[:14]})
    kept = first.model.offsets[14]
    assert second.converged
    np.testing.assert_array_equal(second.model.success[:kept], first.model.success[:kept])
    assert method == "irp" or not np.allclose(second.model.success[kept:], first.model.success[kept:])
    assert second.mastery.mean() > first.mastery.mean() + 0.2


def test_an_anchor_item_with_other_skills_is_refused():
    test = cohort(30)
    model = fitted(test.responses, test.qmatrix, "recommended").model
    with pytest.raises(cdm_desktop.InputError, match="same skills"):
        fitted(test.responses, test.qmatrix, "recommended", {"Q01": (model, "Q02")})


@pytest.mark.parametrize("skills", [4, 30])
def test_a_late_student_gets_the_result_of_an_earlier_one_with_the_same_answers(skills):
    test = cohort(60, questions=4 * skills, skills=skills, missing=0.1)
    first = fitted(test.responses, test.qmatrix, "recommended")
    late = score(first, *frame_scores(test.responses.iloc[[7, 3], ::-1]), None, Task())
    np.testing.assert_allclose(late.mastery, first.mastery[[7, 3]], atol=1e-9, rtol=0)
