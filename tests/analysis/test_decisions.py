import numpy as np
import pytest

from benchmarks.bench import assembled
from cdm_desktop.analysis.classes import class_results, school_results
from cdm_desktop.analysis.evidence import student_evidence
from cdm_desktop.analysis.next_steps import readiness
from cdm_desktop.analysis.overview import commonest_profiles
from cdm_desktop.analysis.states import State, judge
from cdm_desktop.analysis.teaching import class_plan
from cdm_desktop.analysis.totals import totals
from cdm_desktop.domain.assessments.responses import Question, Responses
from cdm_desktop.domain.edits.skill_edits import with_prerequisites
from cdm_desktop.domain.results.criteria import SHARES, Criteria
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.domain.students.details import Students
from tests.views import configured

NONE = np.nan


def judged_test(mastery, scores, needs, arrows=(), criteria=None, schools=None, classes=None):
    scores, needs = np.array(scores, np.float32), np.array(needs, bool)
    skills, questions = tuple("ABCDEF"[: needs.shape[1]]), tuple(f"Q{n}" for n in range(len(needs)))
    ids, blank = tuple(map(str, range(len(scores)))), ("",) * len(scores)
    students = Students(ids, ids, schools or blank, classes or ("5A",) * len(ids), blank, blank)
    responses = Responses(students, tuple(Question(name, 2) for name in questions), scores)
    criteria = criteria or Criteria()
    test = configured(assembled(responses, QMatrix(questions, skills, needs)), criteria=criteria)
    test = with_prerequisites(test, Prerequisites(tuple(arrows)))
    return test, judge(np.array(mastery), responses, needs, np.zeros(len(needs)), criteria)


@pytest.mark.parametrize("seed", range(40))
def test_no_verdict_contradicts_its_counts_whatever_the_model_says(seed):
    random = np.random.default_rng(seed)
    skills, questions = random.integers(1, 7), random.integers(1, 20)
    needs = random.random((questions, skills)) < 0.25
    needs[np.arange(questions), random.integers(skills, size=questions)] = True
    scores = random.choice([0, 1, 1 / 3, 0.5, NONE], (40, questions), p=[0.3, 0.5, 0.05, 0.05, 0.1])
    scores[:5] = np.where(np.isnan(scores[:5]), NONE, 1)
    names = random.permutation(list("ABCDEF"[:skills])).tolist()
    arrows = [(a, b) for at, a in enumerate(names) for b in names[at + 1 :] if random.random() < 0.3]
    criteria = Criteria() if seed % 2 else Criteria(0.7, 0.4, list(SHARES)[seed // 2 % 4], 1 + seed % 3)
    test, judged = judged_test(random.beta(0.3, 0.3, (40, skills)), scores, needs, arrows, criteria)
    steps, share = readiness(test, judged), SHARES[criteria.share_right] - 1e-4

    practice = {}
    for student, own in enumerate(scores):
        page = student_evidence(test, judged, student)
        weak = {each.skill for each in page if each.state == State.NEEDS_PRACTICE}
        ready = set()
        for skill, each in enumerate(page):
            given = own[needs[:, skill] & ~np.isnan(own)]
            assert len(each.answers) == len(given)
            assert (each.earned, each.out_of) == pytest.approx((2 * given.sum(), 2 * len(given)), abs=0.011)
            assert (each.state == State.NOT_ASSESSED) == (len(given) == 0)
            assert (each.state == State.NOT_SURE) == (each.doubt is not None)
            if each.state in (State.SECURE, State.NEEDS_PRACTICE):
                assert (each.earned >= share * each.out_of) == (each.state == State.SECURE)
            shaky = each.state == State.NOT_SURE and given.sum() < share * len(given)
            if (each.skill in weak or shaky) and not weak & test.prerequisites.before([each.skill]):
                ready.add(each.skill)
        order = [test.skill_names[skill] for skill in steps.next_steps(student, None)]
        assert set(order) == ready
        assert ready or not weak
        assert not any(test.prerequisites.before([a]) & set(order[at:]) for at, a in enumerate(order))
        assert student >= 5 or not order, "full marks"
        practice[student] = [test.skill_names.index(skill) for skill in order if skill in weak][:1]

    plan = class_plan(*class_results(test.responses, judged), steps)
    grouped = sorted((student, group.skill) for group in plan.groups for student in group.students)
    assert grouped == [(student, skill) for student in range(40) for skill in practice[student]]
    assert all((judged.states[g.students, g.skill] == State.NEEDS_PRACTICE).all() for g in plan.reteach)
    helped = {student for group in plan.groups + plan.follow_up for student in group.students}
    assert helped >= {student for student in range(40) if steps.next_steps(student)}
    assert not {student for student, _ in grouped} & set(plan.moving_on)


def test_the_teacher_is_told_why_a_skill_is_in_doubt_and_which_other_held_it_back():
    needs = [[1, 0, 0]] * 2 + [[1, 1, 0]] * 4 + [[0, 0, 1]]
    scores = [[1, 1, 0, 0, 0, 0, 1], [0, 0, 1, 1, 1, 0, 0], [0, 0, 1, 1, 0, NONE, NONE], [1] * 7]
    mastery = [[0.95, 0.05, 0.9], [0.95, 0.9, 0.1], [0.95, 0.5, 0.5], [0.7, 0.9, 0.9]]
    test, judged = judged_test(mastery, scores, needs)
    held, *others = (student_evidence(test, judged, student) for student in range(4))
    assert [(each.verdict(Criteria()), each.counts) for each in held] == [
        ("Not sure yet (held back by B)", "4 of 12 marks"),
        ("Needs practice", "0 of 8 marks"),
        ("Not sure yet (one question only)", "2 of 2 marks"),
    ]
    # The second lacks no other skill, and the third would be short of marks even with B.
    assert [page[0].verdict(Criteria()) for page in others] == [
        "Not sure yet (mixed answers)",
        "Not sure yet (mixed answers)",
        "Not sure yet (all right so far)",
    ]


def test_each_class_of_each_school_gets_its_own_plan():
    held = [[0, 0]] * 10 + [[1, 0]] * 6 + [[1, 1]] * 2 + [[0.5, 0.5], [NONE, NONE], [1, 1], [1, 1]]
    scores = np.ceil(np.repeat(held, 2, axis=1))
    test, judged = judged_test(
        held,
        scores,
        np.repeat(np.eye(2), 2, axis=0),
        [("A", "B")],
        schools=("East",) * 21 + ("West",),
        classes=("5A",) * 20 + ("10A", "5A"),
    )
    classes = class_results(test.responses, judged)
    assert [(c.school, c.name, c.students, c.took_part) for c in classes] == [
        ("East", "5A", 20, 19),
        ("East", "10A", 1, 1),
        ("West", "5A", 1, 1),
    ]
    assert school_results(test.responses, judged)[0].secure.tolist() == [9 / 20, 3 / 20]
    plan = class_plan(classes[0], readiness(test, judged))
    assert [(group.skill, len(group.students)) for group in plan.reteach] == [(0, 10), (1, 6)]
    assert [(group.skill, len(group.students)) for group in plan.groups] == [(0, 5), (0, 5), (1, 6)]
    assert plan.moving_on.tolist() == [16, 17, 18]
    assert [(group.skill, group.students.tolist()) for group in plan.follow_up] == [(0, [18]), (1, [18])]
    profiles = [(each.secure, each.students) for each in commonest_profiles(test, judged)]
    assert profiles == [((), 11), (("A",), 6), (("A", "B"), 4)]
    sums = totals(test.responses)
    assert (sums.points[10], sums.out_of[10], sums.correct[10]) == (4, 8, 0.5)
    assert np.isnan(sums.correct[19])
