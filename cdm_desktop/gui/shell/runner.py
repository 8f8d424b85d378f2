"""Runs all long work off the main thread, and brings back its progress, result or failure."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from threading import Event
from typing import Any

from PySide6.QtCore import QObject, Qt, QThreadPool, Signal

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.task import Cancelled, Progress, Task
from cdm_desktop.jobs.workers import THREAD_STACK_BYTES
from cdm_desktop.storage.trouble_log import record


@dataclass(frozen=True, eq=False)
class Job:
    title: str
    work: Callable[[Task], Any]
    """This runs on a pool thread, so it touches no widget."""
    done: Callable[[Any], object]
    """This runs on the main thread with the work's result, unless the job failed or was cancelled."""
    cancel: Event = field(default_factory=Event)
    urgent: bool = False
    """Saving and opening take turns only with each other, so that neither waits for a long job."""
    irreversible: bool = False
    """Work such as printing counts as done once it has finished, even if a cancel came at the last moment."""


class Runner(QObject):
    progressed = Signal(Progress)
    busy_changed = Signal(bool)
    failed = Signal(InputError)
    _reported = Signal(Job, Progress)
    _ended = Signal(Job, object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool, self._urgent_pool = (QThreadPool(self, stackSize=THREAD_STACK_BYTES) for _ in range(2))
        self._queue: list[Job] = []
        self._running: set[Job] = set()
        self._progress: dict[Job, Progress] = {}
        self._reported.connect(self._report, Qt.ConnectionType.QueuedConnection)
        self._ended.connect(self._end, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._queue)

    @property
    def sending(self) -> bool:
        """Say whether irreversible work is running, whose result has to reach the project."""
        return any(job.irreversible for job in self._running)

    def awaits(self, job: Job | Event | None) -> bool:
        """Say whether this job, or one with this cancel flag, is waiting or running."""
        return any(job in (each, each.cancel) for each in self._queue)

    def start(self, job: Job) -> None:
        """Queue a job that the user asked for. Such jobs take turns, and show their progress."""
        self._queue.append(job)
        if len(self._queue) == 1:
            self.busy_changed.emit(True)
        self._launch_whose_turn()

    def start_quietly(self, job: Job) -> None:
        """Start a job that a view needs. It runs unseen beside the rest, and the view cancels it."""
        self._launch(job)

    def cancel(self) -> None:
        for job in self._queue:
            job.cancel.set()

    def close(self) -> None:
        for job in (*self._queue, *self._running):
            job.cancel.set()
        self._pool.waitForDone()
        self._urgent_pool.waitForDone()

    def _launch_whose_turn(self) -> None:
        for urgent in (False, True):
            first = next((job for job in self._queue if job.urgent == urgent), None)
            if first and first not in self._running:
                self._launch(first)

    def _launch(self, job: Job) -> None:
        self._running.add(job)
        self._report(job, Progress(job.title, 0))
        # Qt makes the QRunnable. PySide adopts one of our own only once it has started, and so would keep
        # a quick job, with its project, for ever.
        (self._urgent_pool if job.urgent else self._pool).start(partial(self._run, job))

    def _run(self, job: Job) -> None:
        """Do a job's work on a pool thread, and pass its result or error to the main thread."""
        try:
            result = job.work(Task(partial(self._reported.emit, job), job.cancel))
        except Exception as error:
            self._ended.emit(job, None, error)
        else:
            self._ended.emit(job, result, None)

    def _report(self, job: Job, progress: Progress) -> None:
        if job in self._queue:
            self._progress[job] = progress
            self._show_progress()

    def _show_progress(self) -> None:
        """Show the progress of the job that began last."""
        if self._progress:
            self.progressed.emit(next(reversed(self._progress.values())))

    def _end(self, job: Job, result: object, error: Exception | None) -> None:
        try:
            if job.irreversible and error is None:
                job.cancel.clear()
            if job.cancel.is_set() or isinstance(error, Cancelled):
                return
            if error is None:
                job.done(result)
            else:
                self.failed.emit(_explain(job, error))
        finally:
            self._running.remove(job)
            if job in self._queue:
                self._queue.remove(job)
                del self._progress[job]
                self._show_progress()
                self._next()

    def _next(self) -> None:
        self._queue = [job for job in self._queue if job in self._running or not job.cancel.is_set()]
        if self._queue:
            self._launch_whose_turn()
        else:
            self.busy_changed.emit(False)


def _explain(job: Job, error: Exception) -> InputError:
    if isinstance(error, InputError):
        return error
    return InputError(f"{job.title} did not finish, and your project is as it was. {record(error)}")
