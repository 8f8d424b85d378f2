import multiprocessing
import signal
import sys
import threading
import time
from _thread import interrupt_main
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing.context import SpawnProcess
from pathlib import Path
from pickle import PicklingError
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from cdm_desktop.domain import task
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.results.method import Method
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.task import Cancelled, Task
from cdm_desktop.importing.frames import frame_qmatrix, frame_scores
from cdm_desktop.jobs.diagnose import diagnose_scores
from cdm_desktop.jobs.pieces import Piece, work_through
from cdm_desktop.jobs.report import write_reports
from cdm_desktop.jobs.workers import Workers
from tests.cohorts import cohort
from tests.districts import district, pages


def diagnose(workers, task=None):
    drawn = cohort(10_000, questions=30, skills=6)
    scores, qmatrix = frame_scores(drawn.responses)[0], frame_qmatrix(drawn.qmatrix)
    return diagnose_scores(scores, qmatrix, Prerequisites(), Method(), workers, task)


def long_piece(folder, task):
    (folder / "begun").touch()
    for page in range(3000):
        task.report("Writing", page / 3000)
        time.sleep(0.01)
    (folder / "ended").touch()


@pytest.fixture(scope="module")
def in_process():
    return diagnose(Workers(1)).mastery


def test_the_pool_reports_progress_can_be_cancelled_and_then_serves_again():
    others = set(multiprocessing.active_children())
    with Workers(2) as workers:
        task = Task(lambda progress: progress.log_likelihood and task.cancel.set())
        with pytest.raises(Cancelled):
            diagnose(workers, task)
        assert len(set(multiprocessing.active_children()) - others) == 2
        steps = []
        diagnosis = diagnose(workers, Task(steps.append))
    shares = [step.share_done for step in steps]
    assert shares == sorted(shares)
    assert (shares[-1], steps[-1].log_likelihood) == (1, diagnosis.log_likelihood)
    assert set(multiprocessing.active_children()) == others


def test_a_killed_worker_does_not_change_the_result(in_process):
    others, killed = set(multiprocessing.active_children()), []

    def kill_a_worker(progress):
        if progress.log_likelihood and not killed:
            killed.append((set(multiprocessing.active_children()) - others).pop())
            killed[0].kill()

    with Workers(2) as workers:
        diagnosis = diagnose(workers, Task(kill_a_worker))
    assert killed
    np.testing.assert_array_equal(diagnosis.mastery, in_process)


def test_a_killed_worker_does_not_change_the_reports(qapp, tmp_path, monkeypatch):
    monkeypatch.setattr("cdm_desktop.jobs.report.MANY_STUDENTS", 0)
    test, others, killed = district(tmp_path), set(multiprocessing.active_children()), []

    def kill_a_worker(progress):
        if not killed and any(tmp_path.rglob("*.pdf")):
            killed.append((set(multiprocessing.active_children()) - others).pop())
            killed[0].kill()

    def written(name, workers, task=None):
        with workers:
            write_reports(test, folder := tmp_path / name, workers, task)
        files = {path.relative_to(folder): path for path in folder.rglob("*")}
        return {name: pages(path) if path.suffix == ".pdf" else None for name, path in files.items()}

    assert written("troubled", Workers(2), Task(kill_a_worker)) == written("calm", Workers(1))
    assert killed


@pytest.mark.parametrize(
    ("part", "error"),
    [
        ("multiprocessing.context.SpawnProcess.start", BlockingIOError),
        ("multiprocessing.synchronize.SemLock.__init__", PermissionError),
        ("multiprocessing.synchronize.SemLock.__init__", ImportError),
        ("concurrent.futures.process._check_system_limits", NotImplementedError),
        ("cdm_desktop.engine.parallel.shared_memory.SharedMemory", PermissionError),
    ],
)
def test_a_fit_runs_in_process_where_the_system_refuses_a_pool(part, error, in_process, monkeypatch):
    refused = []

    def refuse(*arguments, **named):
        refused.append(part)
        raise error

    monkeypatch.setattr(part, refuse)
    with Workers(2) as workers:
        np.testing.assert_array_equal(diagnose(workers).mastery, in_process)
    assert refused


def test_a_fit_runs_in_process_where_workers_die_as_they_start(in_process, monkeypatch, tmp_path):
    dying = [sys.executable, "-c", f"open({str(tmp_path / 'started')!r}, 'w'); exit(1)"]
    monkeypatch.setattr("multiprocessing.spawn.get_command_line", lambda **_: dying)
    with Workers(2) as workers:
        np.testing.assert_array_equal(diagnose(workers).mastery, in_process)
    assert (tmp_path / "started").exists()


def test_a_disk_error_in_a_worker_is_reported_and_the_job_is_not_begun_again(tmp_path):
    pools = []

    def job(pool):
        pools.append(pool)
        pool.submit(Path.write_text, tmp_path / "gone" / "page.pdf", "").result()

    with Workers(2) as workers, pytest.raises(FileNotFoundError):
        workers.run(job, 1)
    assert [isinstance(pool, ProcessPoolExecutor) for pool in pools] == [True]


def test_the_pool_closes_although_work_that_was_left_behind_fails_to_reach_it():
    sending = threading.Event()

    class Withdrawn:
        def __reduce__(self):
            sending.set()
            time.sleep(0.3)
            raise PicklingError

    workers = Workers(2)
    left = workers.run(lambda pool: pool.submit(id, Withdrawn()), 1)
    assert sending.wait(60)
    (closing := threading.Thread(target=workers.close, daemon=True)).start()
    closing.join(60)
    assert not closing.is_alive() and isinstance(left.exception(), PicklingError)


def test_ctrl_c_waits_until_the_pool_has_taken_the_work(monkeypatch):
    start, started = SpawnProcess.start, []

    def interrupted(process):
        interrupt_main()
        start(process)
        started.append(process)

    monkeypatch.setattr(SpawnProcess, "start", interrupted)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt), Workers(2) as workers:
            workers.run(lambda pool: pool.submit(int), 1)
    finally:
        signal.signal(signal.SIGINT, before)
    assert [process.exitcode for process in started] == [0]


def test_a_cancel_stops_a_workers_piece_part_way(tmp_path):
    task = Task(lambda _: (tmp_path / "begun").exists() and task.cancel.set())
    pieces = [Piece(partial(long_piece, tmp_path), 1)]
    with Workers(2) as workers, pytest.raises(Cancelled):
        workers.run(lambda pool: work_through(pieces, 1, "Writing", pool, task), 1)
    assert not (tmp_path / "ended").exists()


def test_a_job_that_cannot_fit_in_memory_is_refused_before_it_starts(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=2 * 10**8))
    scores, steps = np.broadcast_to(np.float32(1), (10**6, 20)), []
    with pytest.raises(InputError, match=r"needs about 0\.4 GB.*at most 462,962 students"):
        diagnose_scores(
            scores,
            frame_qmatrix(cohort(1).qmatrix),
            Prerequisites(),
            Method(),
            Workers(1),
            Task(steps.append),
        )
    assert not steps


def test_the_time_left_follows_the_pace_of_the_present_step(monkeypatch):
    time_left, said = task.TimeLeft(), []
    for now, step, share in (
        (0, "Reading", 0),
        (1, "Fitting", 0.5),
        (5, "Fitting", 0.6),
        (101, "Fitting", 0.7),
    ):
        monkeypatch.setattr(task, "time", SimpleNamespace(monotonic=lambda now=now: now))
        said.append(time_left(task.Progress(step, share)))
    assert said == ["", "", "about 20 s left", "about 3 min left"]
