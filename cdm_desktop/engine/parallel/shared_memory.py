"""A large value reaches each worker process once, through shared memory."""

import gc
import pickle
import shutil
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass
from itertools import accumulate, pairwise
from multiprocessing.shared_memory import SharedMemory
from pathlib import Path
from threading import Lock
from typing import Any

Spans = list[tuple[int, int]]
ALIGNMENT = 64


class SharedValue[Value]:
    """Threads read `value` directly. Pickling copies it to shared memory once, and sends only its address."""

    def __init__(self, value: Value) -> None:
        self.value = value
        self._memory: SharedMemory | None = None
        self._spans: Spans = []
        self._closed = False
        self._lock = Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        with self._lock:
            if self._closed:
                raise pickle.PicklingError("The work has ended.")
            if self._memory is None:
                # Many skills mean very many small arrays, and garbage collection would stall the window.
                collecting = gc.isenabled()
                gc.disable()
                try:
                    self._memory = self._publish()
                except OSError as error:
                    raise BrokenExecutor("Processes cannot share memory here.") from error
                finally:
                    if collecting:
                        gc.enable()
            return _SharedAddress, (self._memory.name, self._spans)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._memory:
                self._memory.close()
                self._memory.unlink()

    def _publish(self) -> SharedMemory:
        arrays: list[pickle.PickleBuffer] = []
        skeleton = pickle.dumps(self.value, protocol=5, buffer_callback=arrays.append)
        parts = [memoryview(skeleton), *(array.raw() for array in arrays)]
        starts = list(accumulate((len(part) + -len(part) % ALIGNMENT for part in parts), initial=0))
        # Linux grants more than it has, and then kills the process that writes to it.
        if Path("/dev/shm").is_dir() and shutil.disk_usage("/dev/shm").free < starts[-1]:
            raise OSError("Too little shared memory.")
        memory = SharedMemory(create=True, size=starts[-1])
        assert memory.buf is not None
        for part, (start, _) in zip(parts, pairwise(starts), strict=True):
            memory.buf[start : start + len(part)] = part
            self._spans.append((start, start + len(part)))
        return memory


class _AttachedValue:
    """This is a worker's view of a value in shared memory."""

    def __init__(self, name: str, spans: Spans) -> None:
        # The parent owns the memory. A worker that attached just as it went would have it called a leak.
        self.memory = SharedMemory(name, track=False)
        assert self.memory.buf is not None
        skeleton, *arrays = (self.memory.buf[start:end] for start, end in spans)
        self.value = pickle.loads(skeleton, buffers=arrays)

    def __del__(self) -> None:
        # The arrays must go before the memory that they point into.
        self.value = None


_latest: dict[str, _AttachedValue] = {}


@dataclass(frozen=True)
class _SharedAddress:
    """This is what a `SharedValue` unpickles to in a worker.

    It attaches on first use, since a cancelled job's memory is gone and failing to unpickle would end the
    worker.
    """

    name: str
    spans: Spans

    @property
    def value(self) -> Any:
        if self.name not in _latest:
            _latest.clear()
            try:
                _latest[self.name] = _AttachedValue(self.name, self.spans)
            except OSError as error:
                raise BrokenExecutor("The shared memory is out of reach.") from error
        return _latest[self.name].value
