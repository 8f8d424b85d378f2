"""Keeps a copy of unsaved work, and offers the copies that windows left when they were killed."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from threading import Event

from PySide6.QtCore import QTimer, Signal

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.task import Cancelled, Task
from cdm_desktop.gui.shell.project_files import ProjectFiles
from cdm_desktop.gui.shell.runner import Job
from cdm_desktop.gui.shell.services import WindowServices
from cdm_desktop.gui.shell.strips import Strip
from cdm_desktop.gui.widgets.controls import button
from cdm_desktop.jobs.files import open_project
from cdm_desktop.storage.recovery_file import RecoveryFile, RecoverySource, left_behind
from cdm_desktop.storage.trouble_log import record

DELAY_MS = 2000


class Recovery(Strip):
    """The strip that offers recovered work. A double-clicked project would skip the start page."""

    failed = Signal(str)

    def __init__(self, folder: Path, services: WindowServices, files: ProjectFiles) -> None:
        super().__init__("notice")
        self._folder, self._services, self._files = folder, services, files
        # One thread, so that a removal never overtakes a write. Only it touches `_own` and `_warned`.
        self._thread = ThreadPoolExecutor(1, "recovery")
        self._own: RecoveryFile | None = None
        self._warned = self._closed = False
        self._writing: Future[None] | None = None
        self._unwanted = Event()
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self._copy)
        services.document.changed.connect(self._follow_document)

        self._left = sorted(left_behind(folder), key=lambda left: left[2])
        self.row.addWidget(button("Restore", self._restore, primary=True))
        self.row.addWidget(button("Discard", self._discard))

    def offer(self) -> None:
        """Offer the latest copy that is left, or hide the strip if there is none."""
        if self._left:
            _, origin, time = self._left[-1]
            self.text.setText(
                f'The program stopped before "{origin.name}" was saved. '
                f"Your work was kept as it stood on {time.day} {time:%B at %H:%M}."
            )
        self.setVisible(bool(self._left))

    def finish(self) -> None:
        """Remove this window's copy as it closes. An unanswered offer stays for the next start."""
        self._forget()
        self._closed = True
        self._thread.shutdown()
        while self._left:
            self._left.pop()[0].release()

    def _follow_document(self) -> None:
        if not self._services.document.modified:
            self._forget()
        elif not (self._timer.isActive() or self._closed):
            self._timer.start()

    def _copy(self) -> None:
        if self._writing and not self._writing.done():
            self._timer.start()
            return
        self._unwanted = Event()
        task = Task(lambda progress: None, self._unwanted)
        self._writing = self._thread.submit(
            self._write, self._services.document.test, self._files.origin, task
        )

    def _forget(self) -> None:
        self._timer.stop()
        self._unwanted.set()
        if not self._closed:
            self._thread.submit(self._own_instead, None)

    def _write(self, test: AssessmentView, origin: RecoverySource, task: Task) -> None:
        try:
            self._own = self._own or RecoveryFile.new(self._folder)
            self._own.write(test, origin, task)
            self._warned = False
        except Cancelled:
            pass
        except Exception as error:
            if not self._warned:
                self._warned = True
                cause = "The disk may be full." if isinstance(error, OSError | InputError) else record(error)
                self.failed.emit(f"No recovery copy of your work could be kept, so save it soon. {cause}")

    def _own_instead(self, file: RecoveryFile | None) -> None:
        if self._own:
            self._own.remove()
        self._own = file

    def _restore(self) -> None:
        file, origin, _ = left = self._left[-1]

        def take(test: AssessmentView) -> None:
            if left in self._left:
                self._left.remove(left)
                self._files.resume(test, origin)
                self._thread.submit(self._own_instead, file)
                self.offer()

        def read(task: Task) -> AssessmentView:
            try:
                return open_project(file.path, task)
            except InputError as error:
                raise InputError(
                    f"The unsaved work could not be restored. What you saved is untouched. {error}"
                ) from error

        def done(test: AssessmentView) -> None:
            if left in self._left:
                self._files.when_safe(lambda: take(test))

        self._services.runner.start(Job("Restoring your work", read, done, urgent=True))

    def _discard(self) -> None:
        self._thread.submit(self._left.pop()[0].remove)
        self.offer()
