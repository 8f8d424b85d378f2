"""Saving one of the results' tables as CSV."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.task import Task
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.gui.shell.services import WindowServices


def export_table(
    services: WindowServices, what: str, write: Callable[[AssessmentView, Path, Task], None]
) -> None:
    """Ask where the table of `what` goes, and write it there."""
    if path := services.chooser.new(
        f"Export the {what}", f"{services.document.name} {what}", "CSV table", ".csv"
    ):
        services.runner.start(Job("Exporting", partial(write, services.document.test, path), lambda _: None))
