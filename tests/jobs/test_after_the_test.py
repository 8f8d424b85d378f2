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
from cdm_desktop.domain.edits.question_edits import change_key, flip, leave_out
from cdm_desktop.domain.edits.removal import remove_student
from cdm_desktop.domain.edits.student_edits import correct_details, override, set_status
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.links import counterparts, match_by_hand
from cdm_desktop.jobs import load
from cdm_desktop.jobs.diagnose import diagnose_project
from cdm_desktop.jobs.files import open_project, save_project
from cdm_desktop.jobs.late import add_late_students
from cdm_desktop.jobs.score import rescored
from cdm_desktop.jobs.workers import Workers
from cdm_desktop.reports.family import family_reports
from cdm_desktop.reports.sent import Ledger, recorded
from tests.lettered_test import QUESTIONS, diagnosed, letters, twins, write

ROW, ABSENT = 3, 79
WHO = ["Student ID", "Name", "Class"]


def fitted(project):
    return project.with_sitting(diagnosis=diagnose_project(project, Workers(1)))


def ledger(project):
    return Ledger(project, verdicts(project))


def sent(project):
    export = Export(datetime.now(), False, ("families",), project.skill_names, project.letterhead, False)
    found = ledger(project)
    return recorded(project, export, found.pages(found.due).values())


def retested(project, path, papers):
    return sent(fitted(load.load_responses(add_retest(project, same_qmatrix=True), [write(path, papers)])))


def mastery(project):
    return project.current_diagnosis().mastery


@pytest.fixture
def reopened(tmp_path):
    def reopened(project):
        save_project(project, tmp_path / "p.cdm")
        return open_project(tmp_path / "p.cdm")

    return reopened


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    return sent(diagnosed(tmp_path_factory.mktemp("first")).with_sitting(date=date(2020, 1, 6)))


@pytest.fixture(scope="module")
def both(first, tmp_path_factory):
    return retested(first, tmp_path_factory.mktemp("both") / "retest.csv", letters())


@pytest.mark.parametrize(("name", "number"), [("zoe_quill", 0), ("ZoeQuill", 1), ("Quill, Zoe late", 1)])
def test_a_removed_late_student_leaves_no_trace(first, tmp_path, reopened, name, number):
    zoe = twins(1).assign(**{"Student ID": "Z7777", "Name": "Zoe Quill"})
    pd.concat([letters(), zoe])[WHO].to_csv(tmp_path / "roster.csv", index=False)
    project = load.load_roster(first, tmp_path / "roster.csv")
    project = sent(add_late_students(project, [write(tmp_path / f"{name}.csv", zoe)]))
    again = pd.concat([letters(), zoe.assign(**{"Student ID": "Z8888"})])
    project = match_by_hand(retested(project, tmp_path / "retest.csv", again), {(80, 0): 80})
    after = reopened(remove_student(project.at(number), 80))
    with ZipFile(tmp_path / "p.cdm") as archive:
        held = b"".join(map(archive.read, archive.namelist())).lower()
    assert [word for word in (b"quill", b"z7777", b"z8888") if word in held] == []
    assert [ledger(after.at(each)).changed for each in (0, 1)] == [{}, {}]


@pytest.mark.parametrize("number", [0, 1])
def test_a_corrected_id_takes_everything_with_it(both, reopened, number):
    project = override(both.at(number), ROW, both.skill_names[0], State.SECURE, "Seen in class")
    project = sent(project.with_comments({ROW: "Well done"}))
    after = reopened(correct_details(project, ROW, "X77", *letters().loc[ROW, WHO[1:]]))
    assert (list(after.overrides), after.comments) == ([(ROW, 0)], {ROW: "Well done"})
    assert counterparts(after, ROW) == {1 - number: ROW}
    assert (list(ledger(after).changed), ledger(after).lost) == ([ROW], [])


def earlier_date(project):
    return project.with_sitting(date=date(2020, 1, 7))


def earlier_judgements(project):
    for row in range(40):
        project = override(project, row, project.skill_names[row % 6], row % 3, "Seen in class")
    return project


@pytest.mark.parametrize("edit", [earlier_date, earlier_judgements])
@pytest.mark.parametrize("carried", [False, True])
def test_a_retests_page_counts_as_changed_just_when_it_reads_otherwise(both, reopened, edit, carried):
    if carried:
        both = sent(fitted(leave_out(both, np.array(QUESTIONS)[both.qmatrix.needs[:, 5]].tolist())))
    after, rows = reopened(edit(both.at(0)).at(1)), ledger(both).due
    pages = zip(rows, family_reports(both, rows, "en"), family_reports(after, rows, "en"), strict=True)
    differing = [row for row, was, now in pages if was != now]
    assert differing and list(ledger(after).changed) == differing


def test_a_void_paper_gives_no_history(both, reopened):
    project = override(both.at(0), ROW, both.skill_names[0], State.SECURE, "Seen in class")
    after = reopened(rescored(project, set_status(project, ROW, Absence.VOID))).at(1)
    assert (history(after).changes[ROW] == Change.NO_HISTORY).all()
    assert list(ledger(after).changed) == [ROW]


@pytest.mark.parametrize("keyed", [False, True])
def test_a_swap_or_a_new_key_reaches_late_students_before_and_after_it(tmp_path, first, reopened, keyed):
    def file(name, papers):
        return [
            write(tmp_path / name, papers if keyed else papers.replace({"A": "1", "B": "0"}), keyed=keyed)
        ]

    project = fitted(load.load_responses(first, file("all.csv", letters())))
    project = add_late_students(project, file("one.csv", twins(2)))
    project = reopened(fitted(change_key(project, "Q1", ["B"]) if keyed else flip(project, "Q1")))
    after = reopened(add_late_students(project, file("two.csv", twins(4)[2:])))
    assert (after.responses.scores[80:, 0] == 1 - first.responses.scores[:4, 0]).all()
    assert_allclose(mastery(after)[80:], mastery(project)[:4], atol=1e-6)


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
    project = correct_details(first, ABSENT, "X77", name, group)
    paper = twins(1).assign(**dict(zip(WHO, (own if mistake_repeated else "X77", name, group), strict=True)))
    after = reopened(add_late_students(project, [write(tmp_path / "late.csv", paper)]))
    assert after.responses.students.ids == project.responses.students.ids
    assert_allclose(mastery(after)[ABSENT], mastery(first)[0], atol=1e-6)


def test_a_second_paper_under_a_corrected_id_is_refused(first, tmp_path):
    _, name, group = letters().loc[ROW, WHO]
    paper = twins(1).assign(**dict(zip(WHO, ("X77", name, group), strict=True)))
    with pytest.raises(InputError, match="X77"):
        add_late_students(correct_details(first, ROW, "X77", name, group), [write(tmp_path / "l.csv", paper)])


def test_a_late_student_may_have_the_id_that_another_had_by_mistake(first, tmp_path, reopened):
    own, name, group = letters().loc[ROW, WHO]
    project = correct_details(first.with_comments({ROW: "Well done"}), ROW, "X77", name, group)
    paper = twins(1).assign(**{"Student ID": own})
    after = reopened(add_late_students(project, [write(tmp_path / "late.csv", paper)]))
    assert after.responses.students.ids == (*project.responses.students.ids, own)
    assert (after.comments, ledger(after).waiting) == ({ROW: "Well done"}, [80])
    later = reopened(add_late_students(after, [write(tmp_path / "later.csv", twins(2)[1:])]))
    assert later.responses.students.ids[:-1] == after.responses.students.ids
    assert reopened(remove_student(later, 80)).comments == {ROW: "Well done"}
    assert reopened(remove_student(later, ROW)).responses.students.ids[79] == own


def test_removing_a_student_spares_classmates_with_like_names(first):
    for row, name in enumerate(("Li Na", "Na Li", "Lina Berg")):
        first = correct_details(first, row, f"X{row}", name, "5A")
    after = remove_student(first.with_comments({1: "Na Li helped Lina and Li Na"}), 0)
    assert after.comments == {0: "Na Li helped Lina and (removed)"}
