"""Making, opening and saving projects, without losing unsaved work or another window's."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QWidget

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.assessment_edits import new_project
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.task import Task
from cdm_desktop.gui.shell.recent import Recent
from cdm_desktop.gui.shell.removed_students import offer_deletion
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.shell.typing_guard import finish_typing
from cdm_desktop.gui.skills.borrowing import ask_for_skills
from cdm_desktop.gui.widgets.choosers import PROJECTS, Answer, ask
from cdm_desktop.jobs.files import open_project, save_project
from cdm_desktop.jobs.load import sample_project
from cdm_desktop.storage.backups import Backup, backups, is_backup
from cdm_desktop.storage.claims import Claim, Stamp, stamp
from cdm_desktop.storage.recovery_file import RecoverySource

SUFFIX = ".cdm"
Then = Callable[[], object]


class ProjectFiles(QObject):
    refused = Signal(str)
    unsaved = Signal(str)
    """A save failed for a reason that another place may cure."""

    def __init__(self, window: QWidget, services: WindowServices, settings: QSettings) -> None:
        super().__init__(window)
        self._window, self._services, self._document = window, services, services.document
        self.recent = Recent(self, settings)
        self._claims: dict[Path, Claim] = {}
        """The window holds a claim on the document's file, and on any that it is saving to."""
        self._stamp: Stamp | None = None
        """This is the stamp that the document's file had when it was last read or written here."""
        self._saving: Job | None = None
        self._last_named: Path | None = None
        services.runner.busy_changed.connect(self._release_unused)
        services.document.replaced.connect(self._release_unused)

    @property
    def at_risk(self) -> bool:
        """Say whether work would be lost if the project were closed now."""
        unsaved = self._document.modified or bool(self._services.typing.holding)
        return unsaved or self._services.runner.sending or self._services.runner.awaits(self._saving)

    @property
    def origin(self) -> RecoverySource:
        path = self._document.path
        return RecoverySource(self._document.name, str(path) if path else None, self._stamp)

    @property
    def backups(self) -> list[Backup]:
        """Return the backups of the open project or, if it has no file, of the last that was asked for."""
        path = self._document.path or self._last_named
        return backups(path) if path else []

    def resume(self, test: AssessmentView, origin: RecoverySource) -> None:
        """Put recovered work in the document, where it counts as unsaved."""
        path, self._stamp = Path(origin.path) if origin.path else None, origin.stamp
        self._document.replace(test, path)
        self._document.mark_saved(None, path)
        if path:
            self._claim(path)

    def new(self) -> None:
        self._switch_to(new_project())

    def new_from_skills(self) -> None:
        if verb := ask_for_skills(self._services.chooser):
            job = Job("Opening the project", partial(verb, new_project()), self._switch_to, urgent=True)
            self._services.runner.start(job)

    def try_sample(self) -> None:
        self._services.runner.start(
            Job("Opening the sample", lambda task: sample_project(), self._switch_to, urgent=True)
        )

    def choose(self) -> None:
        for path in self._services.chooser.existing("Open a project", PROJECTS):
            self.open(path)

    def open(self, path: Path) -> None:
        self.when_safe(lambda: self._read(path))

    def save(self, then: Then = lambda: None) -> None:
        finish_typing()
        if self._document.path:
            self._write(self._document.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Then = lambda: None) -> None:
        if path := self._services.chooser.new("Save the project", self._document.name, "Projects", SUFFIX):
            self._write(path.resolve(), then)

    def when_safe(self, then: Then) -> None:
        """Call `then` once the work is saved or the user has discarded it, and otherwise not at all."""
        finish_typing()
        if self._services.runner.awaits(self._saving):
            self._services.runner.start(
                Job("Saving", lambda task: None, lambda _: self.when_safe(then), urgent=True)
            )
            return
        if not self._services.typing.may_drop():
            return
        if not self._document.modified:
            self._stop_sending(then)
            return
        question = f'Save the changes to "{self._document.name}"?'
        answer = ask(self._window, question, Answer.Save | Answer.Discard | Answer.Cancel, Answer.Save)
        if answer == Answer.Save:
            self.save(lambda: self.when_safe(then))
        elif answer == Answer.Discard:
            self._stop_sending(then)

    def close(self) -> None:
        while self._claims:
            self._claims.popitem()[1].release()

    def _stop_sending(self, then: Then) -> None:
        """Call `then` once any printing has stopped. The record of what went out is new work to ask about."""
        runner, project = self._services.runner, self._document.project
        if not runner.sending:
            then()
            return
        runner.cancel()

        def stopped(_: None) -> None:
            if self._document.project is project:
                then()
            else:
                self.when_safe(then)

        runner.start(Job("Stopping", lambda task: None, stopped))

    def _switch_to(self, test: AssessmentView) -> None:
        self.when_safe(lambda: self._document.replace(test))

    def _read(self, named: Path) -> None:
        let_go = self._document.project
        self._last_named = self._last_named if is_backup(named) else named

        def read(task: Task) -> tuple[Path, Stamp, AssessmentView] | None:
            found = stamp(named)
            return (named.resolve(), found, open_project(named, task)) if found else None

        def done(opened: tuple[Path, Stamp, AssessmentView] | None) -> None:
            finish_typing()
            if opened is None:
                self.recent.remove(named)
                self.refused.emit(
                    f"{named.name} was not found in {named.parent}. It may have been moved, or its drive "
                    "may not be connected. Use Open to look for it."
                )
            elif self._services.typing.holding or self._document.project is not let_go:
                self.open(named)  # there is new work to ask about
            elif is_backup(opened[0]):
                self._document.replace(opened[2])  # with no file, so that Save cannot change the backup
            else:
                path, self._stamp, test = opened
                self._document.replace(test, path)
                self.recent.add(path)
                self._claim(path)

        self._services.runner.start(Job("Opening the project", read, done, urgent=True))

    def _write(self, path: Path, then: Then, *, regardless: bool = False) -> None:
        test, opened_from = self._document.test, self._document.path

        def write(task: Task) -> bool | InputError:
            if path == self._document.path and not regardless and stamp(path) not in (None, self._stamp):
                return False
            try:
                save_project(test, path, task)
            except InputError as refusal:
                if isinstance(refusal.__cause__, OSError):
                    return refusal
                raise
            return True

        def done(written: bool | InputError) -> None:
            self._saving = None if self._saving is job else self._saving
            if isinstance(written, InputError):
                self.unsaved.emit(f"{written} Your work is still here.")
                return
            if not written:
                self._settle_conflict(path, then)
                return
            self._stamp = stamp(path)
            self._document.mark_saved(test.project, path)
            self.recent.add(path)
            offer_deletion(self._window, self._services, test.project, {path, opened_from or path}, then)

        if self._claim(path):
            self._saving = job = Job("Saving", write, done, urgent=True)
            self._services.runner.start(job)

    def _settle_conflict(self, path: Path, then: Then) -> None:
        question = (
            f"{path.name} has been changed elsewhere since you opened it. Replace it, and lose those "
            "changes?\n\nChoose No to save your work under another name."
        )
        answer = ask(self._window, question, Answer.Yes | Answer.No | Answer.Cancel, Answer.No)
        if answer == Answer.Yes:
            self._write(path, then, regardless=True)
        elif answer == Answer.No:
            self.save_as(then)

    def _claim(self, path: Path) -> bool:
        try:
            self._claims[path] = self._claims.get(path) or Claim(path)
        except InputError as refusal:
            self.refused.emit(str(refusal))
        return path in self._claims

    def _release_unused(self, busy: bool = False) -> None:
        if not busy:
            for path in self._claims.keys() - {self._document.path}:
                self._claims.pop(path).release()
