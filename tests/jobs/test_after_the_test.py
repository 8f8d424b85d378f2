"""Late students, corrections, records and retests, where one meets another."""

from datetime import date, datetime
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from cdm_desktop.analysis.progress import Change, history
from cdm_desktop.analysis.states import State, verdicts
from cdm_desktop.domain.assessments.adjustments import Absence
from cdm_desktop.domain.assessments.sent import Export
from cdm_desktop.domain.edits.assessment_edits import add_retest
from cdm_desktop.domain.edits.identity_edits import correct_details, settle_students
from cdm_desktop.domain.edits.question_edits import change_key, flip, leave_out
from cdm_desktop.domain.edits.student_edits import set_judgement, set_status
from cdm_desktop.domain.errors import InputError
from cdm_desktop.jobs import load
from cdm_desktop.jobs.diagnose import diagnose
from cdm_desktop.jobs.files import open_project, save_project
from cdm_desktop.jobs.late import add_late_students
from cdm_desktop.jobs.score import rescored
from cdm_desktop.jobs.sent import recorded
from cdm_desktop.jobs.workers import Workers
from cdm_desktop.reports.family import family_reports
from cdm_desktop.reports.sent import Ledger
from tests.lettered_test import QUESTIONS, diagnosed, letters, twins, write
from tests.views import commented, dated, key_of, nth, rows_elsewhere, without_row

ROW, ABSENT = 3, 79
WHO = ["Student ID", "Name", "Class"]


def fitted(test):
    return diagnose(test, Workers(1), consent=True)


def ledger(test):
    return Ledger(test, verdicts(test))


def sent(test):
    export = Export(datetime.now(), False, ("families",), test.skill_names, test.project.letterhead, False)
    found = ledger(test)
    return recorded(test, export, found.pages(found.due).values())


def retested(test, path, papers):
    return sent(fitted(load.load_responses(add_retest(test, same_qmatrix=True), [write(path, papers)])))


def mastery(test):
    return test.current_diagnosis().mastery


@pytest.fixture
def reopened(tmp_path):
    def reopened(test):
        save_project(test, tmp_path / "p.cdm")
        return open_project(tmp_path / "p.cdm")

    return reopened


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    return sent(dated(diagnosed(tmp_path_factory.mktemp("first")), date(2020, 1, 6)))


@pytest.fixture(scope="module")
def both(first, tmp_path_factory):
    return retested(first, tmp_path_factory.mktemp("both") / "retest.csv", letters())


@pytest.mark.parametrize(("name", "number"), [("zoe_quill", 0), ("ZoeQuill", 1), ("Quill, Zoe late", 1)])
def test_a_removed_late_student_leaves_no_trace(first, tmp_path, reopened, name, number):
    zoe = twins(1).assign(**{"Student ID": "Z7777", "Name": "Zoe Quill"})
    pd.concat([letters(), zoe])[WHO].to_csv(tmp_path / "roster.csv", index=False)
    test = load.load_roster(first, tmp_path / "roster.csv")
    test = sent(add_late_students(test, [write(tmp_path / f"{name}.csv", zoe)]))
    again = pd.concat([letters(), zoe.assign(**{"Student ID": "Z8888"})])
    retest = retested(test, tmp_path / "retest.csv", again)
    test = settle_students(retest, {key_of(retest, 80): key_of(test, 80)})
    after = reopened(without_row(nth(test, number), 80))
    with ZipFile(tmp_path / "p.cdm") as archive:
        held = b"".join(map(archive.read, archive.namelist())).lower()
    assert [word for word in (b"quill", b"z7777", b"z8888") if word in held] == []
    assert [ledger(nth(after, each)).changed for each in (0, 1)] == [{}, {}]


@pytest.mark.parametrize("number", [0, 1])
def test_a_corrected_id_takes_everything_with_it(both, reopened, number):
    test = set_judgement(
        nth(both, number), key_of(both, ROW), both.skill_names[0], State.SECURE, "Seen in class"
    )
    test = sent(commented(test, {ROW: "Well done"}))
    after = reopened(correct_details(test, key_of(test, ROW), "X77", *letters().loc[ROW, WHO[1:]]))
    assert (list(after.judgements), after.comments) == ([(ROW, 0)], {ROW: "Well done"})
    assert rows_elsewhere(after, ROW) == {1 - number: ROW}
    assert (list(ledger(after).changed), ledger(after).lost) == ([ROW], [])


def earlier_date(test):
    return dated(test, date(2020, 1, 7))


def earlier_judgements(test):
    for row in range(40):
        test = set_judgement(test, key_of(test, row), test.skill_names[row % 6], row % 3, "Seen in class")
    return test


@pytest.mark.parametrize("edit", [earlier_date, earlier_judgements])
@pytest.mark.parametrize("carried", [False, True])
def test_a_retests_page_counts_as_changed_just_when_it_reads_otherwise(both, reopened, edit, carried):
    if carried:
        both = sent(fitted(leave_out(both, np.array(QUESTIONS)[both.qmatrix.needs[:, 5]].tolist())))
    after, rows = reopened(edit(nth(both, 0)).at(both.key)), ledger(both).due
    pages = zip(rows, family_reports(both, rows, "en"), family_reports(after, rows, "en"), strict=True)
    differing = [row for row, was, now in pages if was != now]
    assert differing and list(ledger(after).changed) == differing


def test_a_void_paper_gives_no_history(both, reopened):
    test = set_judgement(nth(both, 0), key_of(both, ROW), both.skill_names[0], State.SECURE, "Seen in class")
    after = reopened(rescored(test, set_status(test, key_of(test, ROW), Absence.VOID))).at(both.key)
    assert (history(after).changes[ROW] == Change.NO_HISTORY).all()
    assert list(ledger(after).changed) == [ROW]


@pytest.mark.parametrize("keyed", [False, True])
def test_a_swap_or_a_new_key_reaches_late_students_before_and_after_it(tmp_path, first, reopened, keyed):
    def file(name, papers):
        return [
            write(tmp_path / name, papers if keyed else papers.replace({"A": "1", "B": "0"}), keyed=keyed)
        ]

    test = fitted(load.load_responses(first, file("all.csv", letters())))
    test = add_late_students(test, file("one.csv", twins(2)))
    test = reopened(fitted(change_key(test, "Q1", ["B"]) if keyed else flip(test, "Q1")))
    after = reopened(add_late_students(test, file("two.csv", twins(4)[2:])))
    assert (after.responses.scores[80:, 0] == 1 - first.responses.scores[:4, 0]).all()
    assert_allclose(mastery(after)[80:], mastery(test)[:4], atol=1e-6)


@pytest.mark.parametrize("only_on_roster", [False, True])
@pytest.mark.parametrize("mistake_repeated", [False, True])
def test_a_make_up_after_a_corrected_id_replaces_the_absence(
    first, tmp_path, reopened, only_on_roster, mistake_repeated
):
    own, name, group = letters().loc[ABSENT, WHO]
    if only_on_roster:
        letters()[WHO].to_csv(tmp_path / "roster.csv", index=False)
        first = load.load_responses(first, [write(tmp_path / "sat.csv", letters()[:ABSENT])])
        first = fitted(load.load_roster(first, tmp_path / "roster.csv"))
    test = correct_details(first, key_of(first, ABSENT), "X77", name, group)
    paper = twins(1).assign(**dict(zip(WHO, (own if mistake_repeated else "X77", name, group), strict=True)))
    after = reopened(add_late_students(test, [write(tmp_path / "late.csv", paper)]))
    assert after.responses.students.ids == test.responses.students.ids
    assert_allclose(mastery(after)[ABSENT], mastery(first)[0], atol=1e-6)


def test_a_second_paper_under_a_corrected_id_is_refused(first, tmp_path):
    _, name, group = letters().loc[ROW, WHO]
    paper = twins(1).assign(**dict(zip(WHO, ("X77", name, group), strict=True)))
    with pytest.raises(InputError, match="X77"):
        add_late_students(
            correct_details(first, key_of(first, ROW), "X77", name, group), [write(tmp_path / "l.csv", paper)]
        )


def test_a_late_student_may_have_the_id_that_another_had_by_mistake(first, tmp_path, reopened):
    own, name, group = letters().loc[ROW, WHO]
    test = correct_details(commented(first, {ROW: "Well done"}), key_of(first, ROW), "X77", name, group)
    paper = twins(1).assign(**{"Student ID": own})
    after = reopened(add_late_students(test, [write(tmp_path / "late.csv", paper)]))
    assert after.responses.students.ids == (*test.responses.students.ids, own)
    assert (after.comments, ledger(after).waiting) == ({ROW: "Well done"}, [80])
    later = reopened(add_late_students(after, [write(tmp_path / "later.csv", twins(2)[1:])]))
    assert later.responses.students.ids[:-1] == after.responses.students.ids
    assert reopened(without_row(later, 80)).comments == {ROW: "Well done"}
    assert reopened(without_row(later, ROW)).responses.students.ids[79] == own


def test_removing_a_student_spares_classmates_with_like_names(first):
    for row, name in enumerate(("Li Na", "Na Li", "Lina Berg")):
        first = correct_details(first, key_of(first, row), f"X{row}", name, "5A")
    after = without_row(commented(first, {1: "Na Li helped Lina and Li Na"}), 0)
    assert after.comments == {0: "Na Li helped Lina and (removed)"}
