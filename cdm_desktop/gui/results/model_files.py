"""Exporting the fitted model, and scoring a class with one that was fitted elsewhere."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.task import Task
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.jobs import borrow
from cdm_desktop.storage.model_file import SUFFIX

EXPORT, USE = "Export the model…", "Score with a model…"


def export_model(services: WindowServices) -> None:
    test = services.document.test

    def choose(_: object) -> None:
        stem = f"{test.assessment.title or 'Test'} model"
        if path := services.chooser.new("Export the model, without students", stem, "Models", SUFFIX):
            job = Job(title, lambda _: borrow.export_model(test, path, confirmed=True), lambda _: None)
            services.runner.start(job)

    title = "Exporting the model"
    services.runner.start(Job(title, lambda _: test.current_diagnosis(), choose))


def use_model(
    services: WindowServices, then: Callable[[], object] = lambda: None, path: Path | None = None
) -> None:
    """Score the test's answers with a model from a file. If the test has none, ask for them too."""
    chosen = [path] if path else services.chooser.existing("Choose the model", f"Models (*{SUFFIX} *.cdm)")
    if not chosen:
        return
    test = services.document.test
    files = (
        []
        if test.assessment.responses
        else services.chooser.existing("Open the answers to score", several=True)
    )

    def start(earlier: Choices, **changes: Any) -> None:
        choices = replace(earlier, **changes)

        def score(test: AssessmentView, task: Task) -> AssessmentView:
            model = borrow.open_model(chosen[0], task.part(0, 0.1))
            responses = borrow.read_for(model, files, task.part(0.1, 0.6), choices) if files else None
            responses = responses or test.assessment.responses
            if responses is None:
                raise InputError("There are no answers to score. Open a file of responses first.")
            return borrow.with_model(test, model, responses, task.part(0.6, 1))

        def refused(refusal: InputError) -> None:
            services.remedies.report(refusal, choices if files else None, partial(start, choices))

        services.code_page.start("Score with a model", score, test, done=then, refused=refused)

    if files or test.assessment.responses:
        start(Choices())
