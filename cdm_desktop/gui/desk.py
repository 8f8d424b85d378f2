"""What the steps work with, so that none of them needs the window."""

from collections.abc import Callable
from dataclasses import dataclass

from cdm_desktop.domain.progress import Task
from cdm_desktop.domain.project import Project
from cdm_desktop.gui.choosers import Chooser
from cdm_desktop.gui.document import Document
from cdm_desktop.gui.runner import Job, Runner
from cdm_desktop.jobs.workers import Workers


@dataclass(frozen=True)
class Desk:
    document: Document
    runner: Runner
    workers: Workers
    chooser: Chooser

    def edit_slowly(self, name: str, title: str, work: Callable[[Project, Task], Project]) -> None:
        """An edit that takes a job. If the project changes meanwhile it is redone, so neither is lost."""
        before = self.document.project

        def done(after: Project) -> None:
            if self.document.project is before:
                self.document.edit(name, after)
            else:
                self.edit_slowly(name, title, work)

        self.runner.start(Job(title, lambda task: work(before, task), done))
