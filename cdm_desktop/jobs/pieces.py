"""Many small pieces of work, shared among processes without holding them all at once."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from dataclasses import dataclass

from cdm_desktop.domain.task import Task
from cdm_desktop.jobs.workers import Pool, worker_task

MOST_WAITING = 16
LONG = 100
"""A piece of a greater size stays in this process, where it can show its progress."""


@dataclass(frozen=True)
class Piece:
    work: Callable[[Task], object]
    size: int
    """How many students it covers."""


def work_through(pieces: Iterable[Piece], total: int, step: str, pool: Executor | None, task: Task) -> None:
    """Do all the pieces, in the pool where that pays. However it ends, none is still at work afterwards."""
    waiting: deque[tuple[Future[None], int]] = deque()
    done = 0

    def collect(leaving: int) -> None:
        nonlocal done
        while len(waiting) > leaving:
            task.report(step, done / total)
            if wait([waiting[0][0]], timeout=0.1).done:
                future, size = waiting.popleft()
                future.result()
                done += size

    def advance(size: int) -> Task:
        return Task(lambda inner: task.report(step, (done + size * inner.share_done) / total), task.cancel)

    try:
        for piece in pieces:
            task.report(step, done / total)
            # Threads would gain nothing, since this work holds the interpreter.
            if isinstance(pool, Pool) and piece.size <= LONG:
                waiting.append((pool.submit(_work_apart, piece), piece.size))
                collect(MOST_WAITING)
            else:
                piece.work(advance(piece.size))
                done += piece.size
        collect(0)
    except BrokenExecutor:
        # A broken pool fails its futures before it ends the workers that are still writing.
        assert pool
        pool.shutdown()
        raise
    finally:
        if isinstance(pool, Pool):
            pool.halt(future for future, _ in waiting)


def _work_apart(piece: Piece) -> None:
    task = worker_task()
    task.report("Starting", 0)
    piece.work(task)
