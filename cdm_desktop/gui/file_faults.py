"""Reading a file into the project, with all its faults listed in place if it is refused."""

from collections.abc import Callable

from PySide6.QtCore import Signal

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.progress import Task
from cdm_desktop.domain.project import Project
from cdm_desktop.gui.desk import Desk
from cdm_desktop.gui.reading.fault_list import FaultList
from cdm_desktop.gui.runner import Job
from cdm_desktop.importing.headed import FaultyCellsError


class FileFaults(FaultList):
    refused = Signal(object)
    """With the `InputError`."""
    edited = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        desk.document.changed.connect(self.hide)

    def edit(self, name: str, work: Callable[[Project, Task], Project]) -> None:
        """If the project changes meanwhile the work is redone, so that neither is lost."""
        before = self._desk.document.project

        def attempt(task: Task) -> Project | InputError:
            try:
                return work(before, task)
            except InputError as error:
                return error

        def finish(outcome: Project | InputError) -> None:
            if isinstance(outcome, InputError):
                self.fill(outcome.messages if isinstance(outcome, FaultyCellsError) else [str(outcome)])
                self.refused.emit(outcome)
            elif self._desk.document.project is before:
                self._desk.document.edit(name, outcome)
                self.edited.emit()
            else:
                self.edit(name, work)

        self.hide()
        self._desk.runner.start(Job(name, attempt, finish))
