"""Pairs of exports that differ by one child, read as a curious reader would read them. All simulated."""

from functools import cache

import numpy as np
import pytest
from click.testing import CliRunner
from openpyxl import load_workbook

from benchmarks.bench import assembled
from cdm_desktop.analysis import comparisons
from cdm_desktop.analysis.blurring import large_groups
from cdm_desktop.analysis.quality.fairness import check_fairness
from cdm_desktop.analysis.quality.sample import Sample
from cdm_desktop.analysis.quality.section import Unsupported
from cdm_desktop.analysis.states import State, verdicts
from cdm_desktop.cli import cdm
from cdm_desktop.domain.assessments.responses import Question, Responses
from cdm_desktop.domain.edits.class_list_edits import with_class_list
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.domain.students.details import Students
from cdm_desktop.domain.students.roster import FurtherColumn, Roster
from cdm_desktop.domain.task import Task
from cdm_desktop.jobs.diagnose import diagnose
from cdm_desktop.jobs.workers import Workers
from cdm_desktop.reports.cohort import Cohort
from cdm_desktop.reports.tables import comparison_sheets
from tests.cohorts import cohort
from tests.districts import write_rows

STUDENTS, SKILLS, PAIRS = 81, 3, 100
GROUPS = ("Aide", "Unaided")


@cache
def fitted(last="present", students=STUDENTS, alter=None):
    """A test with a fit of its own, in which the last child is "present", "absent" or "missing"."""
    drawn = cohort(students, 4 * SKILLS, SKILLS)
    scores, questions = drawn.responses.to_numpy(np.float32).copy(), tuple(drawn.responses.columns)
    if alter:
        alter(scores, drawn.qmatrix.to_numpy(bool))
    if last == "absent":
        scores[-1] = np.nan
    scores = scores[: students - (last == "missing")]
    responses = Responses(Students.of_ids(range(len(scores))), tuple(map(Question, questions)), scores)
    qmatrix = QMatrix(questions, tuple(drawn.qmatrix.columns), drawn.qmatrix.to_numpy(bool))
    return diagnose(assembled(responses, qmatrix), Workers(1))


def listed(test, entries):
    who = test.responses.students
    support = FurtherColumn("Support", tuple(map(str, entries[: len(who)])))
    return with_class_list(test, Roster(who, ("",) * len(who), (support,)))


def table(test, entries):
    (sheet,) = comparison_sheets(Cohort(listed(test, entries)), comparisons.DISTRICT)
    return {row[1]: row[2:-1] for row in sheet.rows}


def results(test):
    """(students, 1 + skills): what the same workbook says of each child."""
    return np.column_stack([test.responses.scores.mean(axis=1), verdicts(test).states == State.SECURE.value])


def share_guessed(last, pairs):
    """How often the group that moved most towards the last child's known results is that child's."""
    child, right = results(fitted())[-1], 0
    for seed in range(pairs):
        entries = np.random.default_rng(seed).permutation([*GROUPS * (STUDENTS // 2)]).tolist()
        entries.append(GROUPS[seed % 2])
        before, after = (table(test, entries) for test in (fitted(last), fitted()))
        moved = [
            (after[group][0] - before[group][0]) / 100
            + np.subtract(after[group][1:], before[group][1:]) @ (child - results(fitted()).mean(axis=0))
            for group in GROUPS
        ]
        right += GROUPS[np.argmax(moved)] == entries[-1]
    return right / pairs


class NoNoise:
    def normal(self, mean, blur):
        return mean


@pytest.mark.parametrize("last", ["missing", "absent"], ids=["added or removed", "late or made absent"])
def test_the_difference_of_two_exports_does_not_tell_a_childs_group(last, monkeypatch):
    # The theory allows 0.62, and a hundred pairs have a standard error of 0.05.
    assert share_guessed(last, PAIRS) < 0.75
    monkeypatch.setattr(comparisons, "noise_for", lambda *_: NoNoise())
    assert share_guessed(last, 20) >= 0.9, "the reader must see through figures that are only rounded"


def test_no_size_is_a_boundary_at_which_one_child_makes_a_group_appear():
    noise, counted = np.random.default_rng(0), np.ones(40, bool)

    def appears(size):
        entries = ["Aide"] * size + [""] * (40 - size)
        return np.mean(["Aide" in large_groups(entries, counted, 30, noise).names for _ in range(200)])

    chances = {size: appears(size) for size in range(9, 30)}
    assert (chances[9], chances[29]) == (0, 1)
    assert chances[10] <= 0.02
    assert np.diff(list(chances.values())).max() < 0.25


@pytest.mark.parametrize(("others", "entry"), [("", "Aide"), ("Unaided", "Aide"), ("Unaided", "UNAIDED")])
def test_one_childs_own_entry_or_spelling_changes_no_row(others, entry):
    alike, apart = (table(fitted(), [first] + [others] * (STUDENTS - 1)) for first in (others, entry))
    assert list(alike) == list(apart)


def without_the_first_skill_for_a_third(scores, needs):
    scores[::3, needs[:, 0]] = np.nan


@pytest.mark.parametrize("alter", [None, without_the_first_skill_for_a_third])
def test_the_true_figures_lie_within_the_stated_margins(alter):
    test, within = fitted(students=300, alter=alter), []
    states = verdicts(test).states
    secure = np.where(states == State.NOT_ASSESSED.value, np.nan, states == State.SECURE.value)
    true = np.column_stack([np.nanmean(test.responses.scores, axis=1), secure])
    for seed in range(30):
        entries = np.random.default_rng(seed).choice(["A", "B", "C"], 300, p=[0.15, 0.25, 0.6])
        for group in Cohort(listed(test, entries)).comparisons[comparisons.DISTRICT]:
            own, shown = entries == group.name, ~np.isnan(group.shares)
            within += list((abs(group.shares - np.nanmean(true[own], axis=0)) <= group.margins)[shown])
            assert abs(group.took_part - own.sum()) <= 15
            assert group.name != "C" or group.margins.max() <= 0.06
    assert len(within) > 330
    assert np.mean(within) > 0.93


def unfair_to_the_first_third(scores, needs):
    scores[: len(scores) // 3, 1] = 0


def test_two_checks_of_fairness_do_not_tell_a_childs_group():
    tests = [fitted(last, 601, unfair_to_the_first_third) for last in ("missing", "present")]
    right = 0
    for seed in range(60):
        entries = ["Aide"] * 200 + [""] * 400 + ["Aide" * (seed % 2)]
        entries[200 + seed] = "Aide"
        before, after = (check_fairness(Sample(listed(each, entries)), Task()).section for each in tests)
        assert before.rows[0][:3] == after.rows[0][:3] == (tests[0].qmatrix.questions[1], "Support", "Aide")
        right += (after.rows[0][3] > before.rows[0][3]) == seed % 2
    assert right < 40


def test_a_hundredth_child_does_not_switch_the_check_of_fairness_on():
    def checked(size, seed):
        entries = np.random.default_rng(seed).permutation(["Aide"] * size + [""] * (300 - size))
        try:
            return bool(check_fairness(Sample(listed(fitted(students=300), entries)), Task()))
        except Unsupported:
            return False

    assert all(5 < sum(checked(size, seed) for seed in range(30)) < 25 for size in (99, 100))


def test_separate_runs_repeat_their_figures_and_a_late_student_moves_every_group(tmp_path):
    drawn = cohort(STUDENTS, 4 * SKILLS, SKILLS)
    drawn.qmatrix.to_csv(tmp_path / "q.csv", index_label="Question")
    entries = ([own, GROUPS[at < 50]] for at, own in enumerate(drawn.responses.index))
    roster = write_rows(tmp_path / "r.csv", [["Student ID", "Support"], *entries])

    def export(students, out):
        drawn.responses[:students].astype(int).to_csv(tmp_path / "a.csv", index_label="Student ID")
        files = [tmp_path / "a.csv", "--qmatrix", tmp_path / "q.csv", "--roster", roster]
        run = CliRunner().invoke(cdm, list(map(str, ["diagnose", *files, "--out", tmp_path / out])))
        assert run.exit_code == 0, run.output
        return list(load_workbook(tmp_path / out / "report.xlsx")["Comparisons"].values)[1:3]

    first, again, later = export(80, "first"), export(80, "again"), export(81, "later")
    assert first == again
    for before, after in zip(first, later, strict=True):
        assert before[1] == after[1] and before[3:-1] != after[3:-1]
        assert before[2] % 10 == after[2] % 10 == 0
        assert after[-1].startswith("Blurred for privacy: Correct ±")
