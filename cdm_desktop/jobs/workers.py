"""The cores that a fit may use: this thread, a few threads, or a warm pool of processes."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from ctypes import c_bool
from functools import cache
from typing import Any, Self

import numpy
from threadpoolctl import ThreadpoolController

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.task import Cancelled, Progress, Task

MOST_PROCESSES = 61
"""Windows can wait on no more."""
LARGE_JOB = 5e8
"""The answers times profiles from which processes pay. A smaller job is over before they have started."""
THREAD_STACK_BYTES = 16 * 2**20
"""OpenBLAS overruns the 512 kB that macOS gives a thread. This is what Python's main thread has there."""

_blas = cache(ThreadpoolController)
_halt = c_bool()
"""In a worker process, this is its pool's flag to stop."""


def one_blas_thread() -> AbstractContextManager[object]:
    """Limit the process's BLAS, whose threads would round differently: for good, or for a `with` block."""
    return _blas().limit(limits=1, user_api="blas")


class Workers:
    def __init__(self, count: int | None = None, processes: bool = True) -> None:
        """With no `count`, each job's size decides between threads and processes."""
        if count is not None and count < 1:
            raise InputError(f"The number of workers cannot be {count}. Give 1 or more.")
        self._count = min(count or _cores(), MOST_PROCESSES)
        self._processes_from = float("inf") if not processes else 0 if count else LARGE_JOB
        self._pool: Pool | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def run[Outcome](self, job: Callable[[Executor | None], Outcome], size: float) -> Outcome:
        with one_blas_thread():
            if self._count == 1:
                return job(None)
            if size >= self._processes_from:
                try:
                    self._pool = self._pool or Pool(self._count)
                    return job(self._pool)
                except BrokenExecutor:
                    # A worker died or could not start. Threads do the same arithmetic.
                    self.close()
            threading.stack_size(THREAD_STACK_BYTES)
            with ThreadPoolExecutor(self._count) as threads:
                return job(threads)

    def close(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            # Each job cancels its own futures. With cancel_futures, Python waits for ever on one that then
            # fails to pickle, as a stopped job's shared value does.
            pool.shutdown()


class Pool(ProcessPoolExecutor):
    """A process pool that is broken if processes cannot start, so that an OSError is always the job's own."""

    def __init__(self, count: int) -> None:
        try:
            context = multiprocessing.get_context("spawn")
            # Not an Event, whose lock a killed worker could take with it.
            self._halt = context.RawValue(c_bool)
            super().__init__(count, context, _start_worker, (self._halt,))
        except (OSError, NotImplementedError, ImportError) as error:  # the last two: no semaphores
            raise BrokenExecutor from error

    def submit[Outcome](
        self, work: Callable[..., Outcome], /, *arguments: Any, **named: Any
    ) -> Future[Outcome]:
        try:
            with _deferring_ctrl_c(), _holding_ctrl_c():
                return super().submit(work, *arguments, **named)
        except OSError as error:
            raise BrokenExecutor from error

    def halt(self, futures: Iterable[Future[Any]]) -> None:
        """Cancel the futures and wait until none is at work. Those that heed `worker_task` stop part way."""
        self._halt.value = True
        wait([future for future in futures if not future.cancel()])
        self._halt.value = False


def worker_task() -> Task:
    def heed(progress: Progress) -> None:
        if _halt.value:
            raise Cancelled

    return Task(heed)


@contextmanager
def _deferring_ctrl_c() -> Iterator[None]:
    """Act on Ctrl+C only afterwards. Blocking it is not enough, since any other thread can receive it."""
    handler, presses = signal.getsignal(signal.SIGINT), []
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield
        return
    signal.signal(signal.SIGINT, lambda *press: presses.append(press))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if presses:
            handler(*presses[0])


@contextmanager
def _holding_ctrl_c() -> Iterator[None]:
    """Block Ctrl+C. A process started meanwhile inherits that, and so prints no traceback as it loads."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _cores() -> int:
    # Past this, each further process costs more memory than it saves time.
    return min(os.process_cpu_count() or 1, 8)


def _start_worker(halt: c_bool) -> None:
    global _halt
    _halt = halt
    # Ctrl+C is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    one_blas_thread()
    # Having freed one large array, glibc keeps smaller ones for reuse and stops faulting them in afresh.
    numpy.empty(30_000_000, numpy.uint8)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
