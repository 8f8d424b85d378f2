import json
import subprocess
import sys

from cdm_desktop.gui.shell import self_test


def test_the_self_test_passes_and_says_what_it_tried(tmp_path):
    command = [sys.executable, "-m", "cdm_desktop", "--self-test", tmp_path]
    finished = subprocess.run(command, capture_output=True, timeout=300)
    outcome = json.loads((tmp_path / "self-test.json").read_text())
    assert (finished.returncode, outcome.get("failure"), len(outcome["seconds"])) == (0, None, 7)


def test_the_self_test_fails_where_processes_cannot_start(qapp, tmp_path, monkeypatch):
    def refuse(*arguments):
        raise PermissionError

    monkeypatch.setattr("multiprocessing.context.SpawnProcess.start", refuse)
    assert not self_test.self_test(tmp_path)
    assert (
        "worker processes did not start" in json.loads((tmp_path / "self-test.json").read_text())["failure"]
    )
