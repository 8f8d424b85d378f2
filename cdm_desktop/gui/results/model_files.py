"""Exporting the fitted model, and scoring a class with one that was fitted elsewhere."""

from collections.abc import Callable
from pathlib import Path

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.task import Task
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.jobs import borrow
from cdm_desktop.storage.model_file import SUFFIX

EXPORT, USE = "Export the model…", "Score with a model…"


def export_model(services: WindowServices) -> None:
    project = services.document.project

    def choose(_: object) -> None:
        stem = f"{project.sitting.title or 'Test'} model"
        if path := services.chooser.new("Export the model, without students", stem, "Models", SUFFIX):
            services.runner.start(Job(title, lambda _: borrow.export_model(project, path), lambda _: None))

    title = "Exporting the model"
    services.runner.start(Job(title, lambda _: project.current_diagnosis(), choose))


def use_model(
    services: WindowServices, then: Callable[[], object] = lambda: None, path: Path | None = None
) -> None:
    """Scores the project's answers or, if it has none, asks for a file of them."""
    document = services.document
    chosen = [path] if path else services.chooser.existing("Choose the model", f"Models (*{SUFFIX} *.cdm)")
    if not chosen:
        return
    before = document.project
    stored = before.sitting.responses
    files = [] if stored else services.chooser.existing("Open the answers to score", several=True)
    if not (stored or files):
        return

    def work(task: Task) -> Project:
        if before.sitting.frozen:
            raise InputError(
                "Family pages have gone home with these results. Use the model in a new project."
            )
        model = borrow.open_model(chosen[0], task.part(0, 0.1))
        responses = stored or borrow.read_for(model, files, task.part(0.1, 0.6))
        return borrow.with_model(before, model, responses, task.part(0.6, 1))

    def done(after: Project) -> None:
        if document.project is before:
            document.edit("Score with a model", after)
            then()
        else:  # edited meanwhile, and neither may be lost
            use_model(services, then, chosen[0])

    services.runner.start(Job("Scoring", work, done))
