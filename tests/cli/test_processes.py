"""The program as a process of its own: killed, interrupted and watched."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from tests.cohorts import cohort

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="looks into /proc and /dev/shm")
WITHOUT_NETWORK = """
import sys
from pathlib import Path

attempts = []

def refuse(event, arguments):
    if event.startswith("socket.") and event != "socket.gethostname":
        attempts.append(event)
        raise PermissionError(event)

sys.addaudithook(refuse)
from cdm_desktop.gui.shell.application import run

assert run(["cdm-desktop", "--self-test", sys.argv[1]]) == 0, Path(sys.argv[1], "self-test.json").read_text()
assert not attempts, attempts
sys.audit("socket.connect", None, None)
"""


def until(holds):
    deadline = time.monotonic() + 60
    while not (found := holds()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def shared_memory(process):
    return {Path(each.path) for each in process.memory_maps() if each.path.startswith("/dev/shm/psm_")}


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder, test = tmp_path_factory.mktemp("inputs"), cohort(10_000, questions=40, skills=10)
    test.responses.astype(int).to_csv(folder / "responses.csv", index_label="Student ID")
    test.qmatrix.to_csv(folder / "qmatrix.csv", index_label="Question")
    return [folder / "responses.csv", "--qmatrix", folder / "qmatrix.csv"]


@contextmanager
def fitting(inputs, folder, workers_loaded=True):
    """Afterwards, every process and all the shared memory of the command must go."""
    command = [sys.executable, "-m", "cdm_desktop.cli", "diagnose", *inputs, "--workers", "2"]
    program = psutil.Popen(
        [*command, "--out", folder / "results"],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A shell's background job would hand down its deafness to Ctrl+C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        memory = until(lambda: shared_memory(program))
        until(lambda: len(program.children()) == 3)  # two workers and the resource tracker
        children = program.children()
        if workers_loaded:
            until(lambda: any(map(shared_memory, children)))
        yield program
        until(lambda: not any(map(alive, children)))
        assert not any(path.exists() for path in memory)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(program.pid, signal.SIGKILL)
        program.communicate()


@linux_only
def test_killing_the_program_during_a_fit_leaves_no_process_and_no_shared_memory(inputs, tmp_path):
    with fitting(inputs, tmp_path) as program:
        program.kill()


@linux_only
@pytest.mark.parametrize("workers_loaded", [False, True])
def test_ctrl_c_ends_the_command_cleanly_with_nothing_written(inputs, tmp_path, workers_loaded):
    with fitting(inputs, tmp_path, workers_loaded) as program:
        os.killpg(program.pid, signal.SIGINT)
        said = program.communicate(timeout=60)[1]
    assert (program.returncode, said.strip(), list(tmp_path.iterdir())) == (1, "Aborted!", [])


def test_a_whole_job_opens_no_network_connection(tmp_path):
    """The hook sees Python's sockets, not those of compiled libraries. The last line proves it was awake."""
    command = [sys.executable, "-c", WITHOUT_NETWORK, tmp_path]
    said = subprocess.run(command, capture_output=True, text=True, timeout=300).stderr
    assert said.splitlines()[-1] == "PermissionError: socket.connect", said
    assert (tmp_path / "sample.cdm").exists()
