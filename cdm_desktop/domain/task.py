"""How long work reports on itself, and how it is stopped."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Event


class Cancelled(Exception):
    """The user stopped the work."""


@dataclass(frozen=True)
class Progress:
    step: str
    share_done: float
    log_likelihood: float | None = None


@dataclass(frozen=True)
class Task:
    """The handle that long work is given: a progress callback and a cancel flag."""

    on_progress: Callable[[Progress], object] = lambda progress: None
    cancel: Event = field(default_factory=Event)

    def check(self) -> None:
        if self.cancel.is_set():
            raise Cancelled

    def report(self, step: str, share_done: float, log_likelihood: float | None = None) -> None:
        self.check()
        self.on_progress(Progress(step, share_done, log_likelihood))

    def part(self, start: float, end: float) -> Task:
        """Return a handle for one stage, whose 0 to 1 is this task's `start` to `end`."""
        return Task(
            lambda p: self.on_progress(
                Progress(p.step, start + (end - start) * p.share_done, p.log_likelihood)
            ),
            self.cancel,
        )

    def nth(self, done: int, stages: int) -> Task:
        """Return a handle for one of several equal stages, of which `done` are over."""
        return self.part(done / stages, (done + 1) / stages)


class TimeLeft:
    """Estimates the time left from the pace of the present step, since steps go at different paces."""

    def __init__(self) -> None:
        self._since = ("", 0.0, 0.0)

    def __call__(self, progress: Progress) -> str:
        """Return the time left in words, or an empty text until there is enough to go on."""
        step, share, started = self._since
        if progress.step != step or progress.share_done < share:
            self._since = (progress.step, progress.share_done, time.monotonic())
            return ""
        spent, gained = time.monotonic() - started, progress.share_done - share
        if spent < 1 or gained < 0.01:
            return ""
        seconds = spent / gained * (1 - progress.share_done)
        return (
            f"about {5 * (seconds // 5 + 1):.0f} s left"
            if seconds < 85
            else f"about {seconds / 60:.0f} min left"
        )
