import shutil
from zipfile import ZipFile

import numpy as np
import pytest
from click.testing import CliRunner

from cdm_desktop.analysis.states import State, verdicts
from cdm_desktop.cli.report import report
from cdm_desktop.domain.assessments.adjustments import Absence
from cdm_desktop.domain.edits.identity_edits import correct_details
from cdm_desktop.domain.edits.question_edits import flip
from cdm_desktop.domain.edits.student_edits import correct_points, set_judgement, set_status
from cdm_desktop.domain.results.method import Method
from cdm_desktop.domain.task import Task
from cdm_desktop.jobs.diagnose import diagnose
from cdm_desktop.jobs.files import open_project, save_project
from cdm_desktop.jobs.late import add_late_students
from cdm_desktop.jobs.report import write_reports
from cdm_desktop.jobs.score import rescored
from cdm_desktop.jobs.sent import recorded
from cdm_desktop.jobs.workers import Workers
from cdm_desktop.reports.family import family_reports
from cdm_desktop.reports.notices import sentence
from cdm_desktop.reports.order import Order
from cdm_desktop.reports.sent import Ledger
from cdm_desktop.reports.why import why
from cdm_desktop.storage.claims import Claim
from tests.districts import IDS, NAMES, district, everything_in, index, pages, snapshot, write_rows
from tests.saved_projects import SAMPLES
from tests.views import commented, key_of, without_row

pytestmark = pytest.mark.usefixtures("qapp")
CHANGED = Order(changed=True)


def send(test, folder, order):
    written = write_reports(test, folder, Workers(1), order=order)
    return recorded(test, written.export, written.pages)


def ledger(test):
    return Ledger(test, verdicts(test))


@pytest.fixture(scope="module")
def first(qapp, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sent")
    return send(district(folder), folder / "r", Order()), snapshot(folder / "r")


@pytest.fixture
def assessed(first):
    return first[0]


@pytest.fixture
def folder(first, tmp_path):
    for name, contents in first[1].items():
        (tmp_path / "r" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "r" / name).write_bytes(contents)
    return tmp_path / "r"


def test_only_changed_and_late_pages_are_written_and_the_folder_stays_true(assessed, folder, tmp_path):
    before, was = snapshot(folder), index(folder)
    assessed = rescored(
        assessed, correct_points(assessed, key_of(assessed, 1), "Q1", 1 - assessed.responses.scores[1, 0])
    )
    assessed = set_judgement(assessed, key_of(assessed, 8), "Add", State.SECURE, "Seen in class")
    assessed = rescored(assessed, set_status(assessed, key_of(assessed, 9), Absence.VOID))
    assessed = correct_details(assessed, key_of(assessed, 10), "NEW10", NAMES[10], "Elm")
    late = [["Student ID", *assessed.question_names], [IDS[-1], *[1] * 12]]
    assessed = add_late_students(assessed, [write_rows(tmp_path / "late.csv", late)])
    found = ledger(assessed)
    assert (list(found.changed), found.waiting) == ([1, 8, 10], [28])
    assert "Add: Needs practice" in found.changed[8]
    assert "Secure by the teacher" in found.changed[8]
    assert NAMES[9] in sentence(found.notices()[0])
    assert "teacher’s judgement" in why(assessed, 8, "Add", Task()).conclusion

    assessed = send(assessed, folder, CHANGED)
    after, now = snapshot(folder), index(folder)
    anew = {own for own, row in now.items() if after[row["pdf"]] != before.get(row["pdf"])}
    assert anew == {IDS[1], IDS[8], "NEW10", IDS[-1]}
    assert set(now) == {*was, *anew} - {IDS[9], IDS[10]}
    assert {name for name in after if name.startswith("families")} == {
        row[kind] for row in now.values() for kind in ("pdf", "xlsx")
    }
    assert "Informe corregido" in everything_in(folder / now[IDS[1]]["xlsx"])
    assert "Corrected" not in pages(folder / now[IDS[-1]]["pdf"])[0]
    for_printer = " ".join(everything_in(path) for path in folder.glob("print/*/*.pdf"))
    assert {own for own in (*IDS, "NEW10") if own in for_printer} == set(now)
    assert for_printer.count("Corrected report") == 2
    groups = [name for name in after if name.startswith(("classes", "schools", "office"))]
    assert set(groups) == {name for name in before if name.startswith(("classes", "schools", "office"))}
    assert not any(IDS[10] in everything_in(folder / name) for name in groups)
    assert (ledger(assessed).changed, ledger(assessed).waiting) == ({}, [])
    assert write_reports(assessed, folder, Workers(1), order=CHANGED).export is None
    assert snapshot(folder) == after


def test_a_folder_catches_up_with_a_correction_that_went_out_another_way(assessed, folder, tmp_path):
    assessed = send(commented(assessed, {8: "Second thoughts"}), tmp_path / "new", CHANGED)
    assert list(index(tmp_path / "new")) == [IDS[8]]
    assert not (tmp_path / "new" / "office.xlsx").exists()
    send(assessed, folder, CHANGED)
    page = pages(folder / index(folder)[IDS[8]]["pdf"])[0]
    assert ("Second thoughts" in page, "Corrected" in page, len(index(folder))) == (True, True, 28)


def test_a_removed_child_leaves_no_trace_in_the_record_or_the_folder(assessed, folder, tmp_path):
    assessed = rescored(assessed, without_row(assessed, 9))
    assert (ledger(assessed).changed, ledger(assessed).lost, len(assessed.assessment.sent)) == ({}, [], 27)
    save_project(send(assessed, folder, CHANGED), tmp_path / "p.cdm")
    with ZipFile(tmp_path / "p.cdm") as archive:
        texts = [archive.read("project.json").decode(), *snapshot(folder), str(index(folder))]
    texts += [everything_in(path) for kind in ("pdf", "xlsx") for path in folder.rglob(f"*.{kind}")]
    assert not any(IDS[9] in text or NAMES[9] in text for text in texts)


def test_the_command_records_what_it_sent_or_says_that_it_could_not(assessed, tmp_path):
    def run(*options):
        return CliRunner().invoke(
            report, [str(saved), "--out", str(tmp_path / "r"), "--workers", "1", *options]
        )

    save_project(assessed.changed(exports=(), sent=(), frozen=False), saved := tmp_path / "p.cdm")
    assert run("--changed").exit_code == 2
    assert run("--language", "zh").exit_code == 0
    assert "nothing was written" in run("--changed").stdout
    save_project(commented(open_project(saved), {8: "Second thoughts"}), saved)
    with Claim(saved):
        assert "has no record of them" in run("--changed").stderr
    assert len(open_project(saved).assessment.exports) == 1
    assert NAMES[8] in run("--changed").stdout
    assert "更正" in pages(tmp_path / "r" / index(tmp_path / "r")[IDS[8]]["pdf"])[0]
    assert [page.corrected for page in open_project(saved).assessment.sent] == [False] * 28 + [True]


def test_after_a_new_key_or_fit_the_list_holds_just_the_pages_that_read_otherwise(assessed):
    sizes = []
    for edited in (assessed, flip(assessed, "Q6"), assessed.changed(method=Method("irp"))):
        after = diagnose(edited, Workers(1), consent=True)
        both = zip(family_reports(assessed), family_reports(after), strict=True)
        assert list(ledger(after).changed) == [old.row for old, new in both if old != new]
        sizes.append(len(ledger(after).changed))
    assert sizes[0] == 0 < sizes[1]


def test_a_new_rule_alone_sends_no_correction_until_it_is_asked_for(tmp_path):
    def run(option, folder):
        arguments = [str(saved), "--out", str(tmp_path / folder), "--workers", "1", "--accept-keys", option]
        return CliRunner().invoke(report, arguments, catch_exceptions=False).stdout

    def sent_to(folder):
        return set(index(tmp_path / folder))

    old = open_project(shutil.copy(SAMPLES / "version-1-year.cdm", saved := tmp_path / "p.cdm"))
    found, ids = ledger(old), old.inputs()[0].students.ids
    assert (len(found.by_rule), len(found.changed), len(found.waiting)) == (20, 1, 2)
    assert "20 pages would differ only because the states follow a new rule" in run("--changed", "first")
    assert sent_to("first") == {ids[row] for row in (*found.changed, *found.waiting)}
    assert "nothing was written" in run("--changed", "second")
    assert ledger(open_project(saved)).by_rule == found.by_rule

    run("--new-rule", "third")
    assert sent_to("third") == {ids[row] for row in found.by_rule}
    after = ledger(now := open_project(saved))
    assert all(after.last[row].corrected for row in found.by_rule)
    assert (after.by_rule, after.changed) == ({}, {})
    np.testing.assert_array_equal(now.current_diagnosis().mastery, old.current_diagnosis().mastery)
