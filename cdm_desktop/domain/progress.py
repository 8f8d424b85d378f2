"""How long work reports on itself, and how it is stopped."""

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

    def part(self, start: float, end: float) -> "Task":
        """A handle for one stage, whose 0 to 1 is this task's `start` to `end`."""
        return Task(
            lambda p: self.on_progress(
                Progress(p.step, start + (end - start) * p.share_done, p.log_likelihood)
            ),
            self.cancel,
        )
