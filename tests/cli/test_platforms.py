"""The programs as processes, under the narrow encodings and small stacks of other systems."""

import os
import subprocess
import sys

import pytest

from cdm_desktop.domain.edits.assessment_edits import new_project
from cdm_desktop.domain.resources import resource
from cdm_desktop.jobs.files import save_project

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="imitates another system with Linux's means")

TELLS_WHAT_OPENED = """
import os, sys
from cdm_desktop.gui.shell import application

# This is what Qt answers on a Western Windows.
arguments = application.Application.arguments
application.Application.arguments = lambda self: [
    each.encode("cp1252", "replace").decode("cp1252") for each in arguments()
]

def watched(settings, show=application.show_window):
    window = show(settings)

    def tell(busy):
        if not busy:
            os.write(1, os.fsencode(window.document.path or "nothing"))
            os._exit(0)

    window.runner.busy_changed.connect(tell)
    return window

application.show_window = watched
application.run(sys.argv)
"""

ON_SMALL_STACKS = """
import ctypes
import numpy as np
from PySide6.QtCore import QCoreApplication
from threadpoolctl import threadpool_limits
from cdm_desktop.gui.shell.runner import Job, Runner
from cdm_desktop.jobs.workers import Workers

libc, attributes = ctypes.CDLL(None), ctypes.create_string_buffer(256)
assert libc.pthread_attr_init(attributes) == 0
assert libc.pthread_attr_setstacksize(attributes, ctypes.c_size_t(512 * 1024)) == 0
assert libc.pthread_setattr_default_np(attributes) == 0

def invert(task=None):
    with threadpool_limits(2):
        print(round(np.linalg.inv(np.eye(300) / 2).trace()), flush=True)

application = QCoreApplication()
runner = Runner(application)
for urgent in False, True:
    runner.start_quietly(Job("Inverting", invert, print, urgent=urgent))
    runner.close()
Workers(2, processes=False).run(lambda threads: threads.submit(invert).result(), 0)
"""


def cdm_in_a_code_page(*arguments):
    command = [sys.executable, "-m", "cdm_desktop.cli", *arguments]
    return subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})


def test_redirected_output_holds_names_from_outside_the_code_page(tmp_path):
    finished = cdm_in_a_code_page("diagnose", "--sample", "--no-checks", "--out", tmp_path / "五年级 Łódź")
    assert finished.returncode == 0, finished.stderr
    assert "五年级 Łódź" in finished.stdout.decode("utf-8")


def test_a_redirected_refusal_names_a_file_from_outside_the_code_page(tmp_path):
    (tmp_path / "五年级.csv").touch()
    qmatrix = resource("sample", "qmatrix.csv")
    finished = cdm_in_a_code_page(
        "diagnose", tmp_path / "五年级.csv", "--qmatrix", qmatrix, "--out", tmp_path / "out"
    )
    assert finished.returncode == 2
    assert "五年级.csv" in finished.stderr.decode("utf-8")


@linux_only
def test_a_double_clicked_project_opens_whatever_script_its_name_is_in(tmp_path):
    save_project(new_project(), project := tmp_path / "五年级.cdm")
    command = [sys.executable, "-c", TELLS_WHAT_OPENED, "-style", "fusion", project]
    home = {"XDG_CONFIG_HOME": str(tmp_path)}
    finished = subprocess.run(command, capture_output=True, env=os.environ | home, timeout=120)
    assert os.fsdecode(finished.stdout) == str(project), finished.stderr


@linux_only
def test_linear_algebra_survives_in_every_kind_of_worker_thread_where_stacks_are_as_small_as_on_macos():
    finished = subprocess.run([sys.executable, "-c", ON_SMALL_STACKS], capture_output=True, timeout=120)
    assert (finished.returncode, finished.stdout.split()) == (0, [b"600"] * 3), finished.stderr
