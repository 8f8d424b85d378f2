"""Results, reports and a project are stopped at every file operation in turn, by a kill and by Ctrl+C.

A kill is the folder as it stands just before the operation, copied away so that no handler can tidy it.
"""

import builtins
import io
import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pytest

from cdm_desktop.domain.task import Task
from cdm_desktop.jobs.export import export_all
from cdm_desktop.jobs.files import open_project, save_over, save_project
from cdm_desktop.jobs.report import write_reports
from cdm_desktop.jobs.workers import Workers
from cdm_desktop.reports.order import Order
from cdm_desktop.storage.claims import stamp
from cdm_desktop.storage.output_folder import occupying
from cdm_desktop.storage.report_folder import EARLIER, WRITTEN
from tests.districts import snapshot
from tests.folders import ok, reporting, small_test
from tests.views import commented

ONE_CHILD = Order(office=False, schools=False, classes=False, rows=frozenset({0}), accept_keys=True)
CHANGES = ("mkdir", "rmdir", "rename", "replace", "unlink", "chmod", "utime", "fsync")
DIES_AMONG_THE_MOVES = """
import itertools, os
from cdm_desktop.cli import main

rename, moves = os.rename, itertools.count()
os.rename = lambda *names: os._exit(9) if next(moves) == 6 else rename(*names)
main()
"""


@contextmanager
def before_each_operation(act):
    """Call `act` before whatever changes a file or folder, and after a file is opened for writing."""
    acting = False

    def once():
        nonlocal acting
        if not acting:
            acting = True
            try:
                act()
            finally:
                acting = False

    def watched(operation):
        return lambda *given, **named: once() or operation(*given, **named)

    def opening(file, mode="r", *given, real=io.open, **named):
        if "w" in mode and isinstance(file, str | Path):
            once()
            real(file, "wb").close()
            once()
        return real(file, mode, *given, **named)

    with pytest.MonkeyPatch.context() as patch:
        for name in CHANGES:
            patch.setattr(os, name, watched(getattr(os, name)))
        for module in (io, builtins):
            patch.setattr(module, "open", opening)
        yield


def killed(write, folder):
    """Return a copy of the folder for each different state that a kill could leave it in."""
    states = {}

    def copy():
        state = (*sorted(folder.rglob("*")), *sorted(snapshot(folder).items()))
        if state not in states:
            states[state] = shutil.copytree(folder, folder.with_name(f"killed {len(states)}"))

    with before_each_operation(copy):
        write(folder)
    return list(states.values())


def interrupted(write, folder):
    """Yield a copy of the folder for each operation, after Ctrl+C has stopped the writing there."""
    for stop in count():
        copy, operations = shutil.copytree(folder, folder.with_name(f"interrupted {stop}")), count()

        def press(stop=stop, operations=operations):
            if next(operations) == stop:
                raise KeyboardInterrupt

        try:
            with before_each_operation(press):
                write(copy)
        except KeyboardInterrupt:
            yield copy
        else:
            assert next(operations) <= stop, "Ctrl+C was swallowed"
            return


def visible(folder):
    hidden = (".writing", ".project.cdm.lock")
    return {name: data for name, data in snapshot(folder).items() if not name.startswith(hidden)}


def undated(files):
    return sorted(name.partition(" (20")[0] for name in files)


@pytest.fixture(scope="module")
def tests(tmp_path_factory):
    folder = tmp_path_factory.mktemp("two")
    for shift in range(2):
        ok("diagnose", *small_test(folder, shift), "--title", f"Unit {shift}", "--out", folder / str(shift))
    return [open_project(folder / str(shift) / "project.cdm") for shift in range(2)]


@pytest.fixture
def quick_workbooks(monkeypatch):
    """A workbook takes most of a run's time, and its own steps all lie outside the folder."""

    def copying(name):
        made = {}
        module, _, function = name.rpartition(".")
        write = getattr(__import__(module, fromlist=[function]), function)

        def copy(content, path, *task):
            if not made:
                write(content, path, *task)
                made[None] = path.read_bytes()
            path.write_bytes(made[None])

        monkeypatch.setattr(name, copy)

    copying("cdm_desktop.jobs.export.write_book")
    copying("cdm_desktop.jobs.report.write_family_workbook")


def results(tests, folder):
    export_all(tests[0], folder)
    save_project(commented(tests[0], {0: "Later work"}), folder / "project.cdm")
    return lambda place: export_all(tests[1], place), ["project.cdm"]


def same_reports(tests, folder):
    write_reports(tests[0], folder, Workers(1), order=ONE_CHILD)
    (folder / "index.csv").write_text("edited")
    return lambda place: write_reports(tests[0], place, Workers(1), order=ONE_CHILD), ["index.csv"]


def other_reports(tests, folder):
    write_reports(tests[0], folder, Workers(1), order=ONE_CHILD)
    return lambda place: write_reports(tests[1], place, Workers(1), order=ONE_CHILD), list(snapshot(folder))


def first_results(tests, folder):
    return lambda place: export_all(tests[1], place), []


@pytest.mark.parametrize("stop", [killed, interrupted])
@pytest.mark.parametrize("begin", [first_results, results, same_reports, other_reports])
def test_a_stop_leaves_the_old_files_or_the_new_and_the_next_run_loses_nothing(
    tests, tmp_path, qapp, quick_workbooks, begin, stop
):
    (folder := tmp_path / "out").mkdir()
    write, precious = begin(tests, folder)
    (folder / "notes.txt").write_text("mine")
    old = snapshot(folder)
    write(unstopped := shutil.copytree(folder, tmp_path / "unstopped"))
    new, outcomes = snapshot(unstopped), set()

    def is_new(files):
        sizes = all(len(files[name]) > 0.9 * len(new[name]) for name in files.keys() & new.keys())
        kept = all(old[name] in files.values() for name in (*precious, "notes.txt"))
        return files != old and undated(files) == undated(new) and sizes and kept

    for left in stop(write, folder):
        if stop is killed:
            assert all(old[name] in visible(left).values() for name in precious)
            recovered = shutil.copytree(left, tmp_path / f"{left.name} recovered")
            with occupying(recovered, Task()):
                pass
        found = visible(recovered if stop is killed else left)
        assert found == old or is_new(found)
        outcomes.add(found == old)
        if stop is killed or found != snapshot(left):
            write(left)
            assert is_new(snapshot(left))
    assert outcomes == {True, False}


def test_a_kill_during_the_recovery_loses_nothing_either(tests, tmp_path, quick_workbooks):
    write, _ = results(tests, folder := tmp_path / "out")
    old = snapshot(folder)
    *_, furthest = (left for left in killed(write, folder) if list(left.glob(".writing-*/journal.json")))

    def recover(place):
        with occupying(place, Task()):
            pass

    (tmp_path / "twice").mkdir()
    for left in killed(recover, furthest.rename(tmp_path / "twice" / "out")):
        recover(left)
        assert visible(left) == old


def test_work_on_a_project_that_a_killed_run_had_put_in_place_is_kept(tests, tmp_path, quick_workbooks):
    export_all(tests[0], folder := tmp_path / "out")
    stopped = killed(lambda place: export_all(tests[1], place), folder)
    (left,) = (
        each
        for each in stopped
        if (each / "project.cdm").exists() > (each / "summary.json").exists()
        and not list(each.glob(".writing-*/new/project.cdm"))
    )
    save_project(commented(tests[1], {0: "Later work"}), left / "project.cdm")
    (kept,) = export_all(tests[1], left)
    assert open_project(kept).comments == {0: "Later work"}


@pytest.mark.parametrize("stop", [killed, interrupted])
def test_a_stopped_save_leaves_the_old_project_or_the_new(tests, tmp_path, stop):
    (folder := tmp_path / "out").mkdir()
    save_project(tests[0], folder / "project.cdm")
    old, titles = (folder / "project.cdm").read_bytes(), set()

    def save(place):
        save_over(tests[1], place / "project.cdm", stamp(place / "project.cdm"))

    for left in stop(save, folder):
        titles.add(open_project(left / "project.cdm").assessment.title)
        save(left)
        assert open_project(left / "project.cdm").assessment.title == "Unit 1"
        assert list(snapshot(left).values()).count(old) == 1
        assert not list(left.rglob(".*"))
    assert titles == {"Unit 0", "Unit 1"}


def test_reports_that_the_first_release_left_half_replaced_are_mended(tests, tmp_path, qapp):
    folder, newer = tmp_path / "out", tmp_path / "out" / ".reports-0123abcd.part" / "new"
    for test, place in zip(tests, (folder, tmp_path / "newer"), strict=True):
        write_reports(test, place, Workers(1), order=ONE_CHILD)
        (place / WRITTEN).write_text(json.dumps(json.loads((place / WRITTEN).read_text())["files"]))
    old = snapshot(folder)
    folder.rename(tmp_path / "old")
    newer.parent.mkdir(parents=True)
    (tmp_path / "newer").rename(newer)
    (tmp_path / "old" / WRITTEN).rename(newer.with_name(WRITTEN))
    (tmp_path / "old").rename(newer.with_name("old"))
    (newer / "index.csv").rename(folder / "index.csv")
    written = write_reports(tests[1], folder, Workers(1), order=ONE_CHILD)
    assert snapshot(written.set_aside) == old
    assert not newer.parent.exists()


def test_the_command_recovers_from_a_process_that_died_with_half_of_the_reports_moved(tests, tmp_path, qapp):
    first, second = (tmp_path / f"{shift}.cdm" for shift in range(2))
    for test, path in zip(tests, (first, second), strict=True):
        save_project(test, path)
    ok(*reporting(first, folder := tmp_path / "reports"))
    old, words = snapshot(folder), reporting(second, folder)
    assert subprocess.run([sys.executable, "-c", DIES_AMONG_THE_MOVES, *map(str, words)]).returncode == 9
    assert 0 < len(old.keys() & snapshot(folder).keys()) < len(old)
    ok(*words)
    (kept,) = (folder / EARLIER).iterdir()
    assert snapshot(kept) == old
    assert {name for name in snapshot(folder) if not name.startswith(EARLIER)} == old.keys()


def test_two_runs_at_once_take_turns(tests, tmp_path):
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(lambda test: export_all(test, tmp_path / "out"), tests)) == [[], []]
    export_all(open_project(tmp_path / "out" / "project.cdm"), tmp_path / "alone")
    together, alone = snapshot(tmp_path / "out"), snapshot(tmp_path / "alone")
    assert together.keys() == alone.keys()
    assert all(together[name] == alone[name] for name in alone if name.endswith((".csv", ".json")))
