"""New, open and save, none of which loses unsaved work."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from cdm_desktop.domain.project import Project
from cdm_desktop.gui.choosers import Answer, ask
from cdm_desktop.gui.desk import Desk
from cdm_desktop.gui.runner import Job
from cdm_desktop.jobs.files import open_project, save_project
from cdm_desktop.jobs.load import sample_project

SUFFIX = ".cdm"
Then = Callable[[], object]


class ProjectFiles:
    def __init__(self, window: QWidget, desk: Desk) -> None:
        self._window, self._desk, self._document = window, desk, desk.document

    def new(self) -> None:
        self._switch_to(Project())

    def try_sample(self) -> None:
        self._desk.runner.start(Job("Opening the sample", lambda task: sample_project(), self._switch_to))

    def choose(self) -> None:
        for path in self._desk.chooser.existing("Open a project", f"Projects (*{SUFFIX})"):
            self.open(path)

    def open(self, path: Path) -> None:
        def read() -> None:
            let_go = self._document.project

            def done(project: Project) -> None:
                if self._document.project is let_go:
                    self._document.replace(project, path)
                else:  # edited while the file was being read
                    self.open(path)

            self._desk.runner.start(Job("Opening the project", lambda task: open_project(path, task), done))

        self.when_safe(read)

    def save(self, then: Then = lambda: None) -> None:
        if self._document.path:
            self._write(self._document.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Then = lambda: None) -> None:
        if path := self._desk.chooser.new("Save the project", self._document.name, "Projects", SUFFIX):
            self._write(path, then)

    def when_safe(self, then: Then) -> None:
        """Goes on once the work is saved or the user has let it go, and otherwise not at all."""
        if not self._document.modified:
            then()
            return
        question = f'Save the changes to "{self._document.name}"?'
        answer = ask(self._window, question, Answer.Save | Answer.Discard | Answer.Cancel, Answer.Save)
        if answer == Answer.Save:
            self.save(lambda: self.when_safe(then))
        elif answer == Answer.Discard:
            then()

    def _switch_to(self, project: Project) -> None:
        self.when_safe(lambda: self._document.replace(project))

    def _write(self, path: Path, then: Then) -> None:
        project = self._document.project

        def done(_: None) -> None:
            self._document.mark_saved(project, path)
            then()

        self._desk.runner.start(Job("Saving", lambda task: save_project(project, path, task), done))
