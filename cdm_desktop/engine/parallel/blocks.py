"""Response patterns are split into blocks for parallel work. The split never depends on the workers."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, wait
from itertools import pairwise
from typing import Any, Literal, Self

import numpy as np

from cdm_desktop.domain.arrays import Floats
from cdm_desktop.domain.task import Task
from cdm_desktop.engine.estimation.network import Counts, Tables
from cdm_desktop.engine.estimation.response_patterns import ResponsePatterns
from cdm_desktop.engine.inference.interface import HOLDERS, Inference, Posterior
from cdm_desktop.engine.parallel.shared_memory import SharedValue

SHORTEST_SECONDS = 0.001
"""Handing a shorter block to a worker costs more than it gains."""
LONGEST_SECONDS = 0.2
"""Blocks are kept shorter than this, since cancelling waits for the current one."""
USUAL_MOST_BLOCKS = 8
FEWEST_ROWS = 128

Operation = Literal["e_step", "posterior", "predict"]


def block_count(rows: int, seconds: float) -> int:
    """Return the number of blocks: a power of two, which divides evenly among the usual numbers of cores."""
    wanted = min(
        seconds / SHORTEST_SECONDS, max(USUAL_MOST_BLOCKS, 2 * seconds / LONGEST_SECONDS), rows / FEWEST_ROWS
    )
    return 1 << int(np.log2(max(wanted, 1)))


def sum_counts(counts: Iterable[Counts]) -> Counts:
    (log_likelihood, (items, structure)), *others = counts
    for other in others:
        log_likelihood += other.log_likelihood
        items, structure = items + other.expected.items, structure + other.expected.structure
    return Counts(log_likelihood, Tables(items, structure))


def _compute(
    work: SharedValue[tuple[Inference[Any], list[Any]]], name: Operation, block: int, *arguments: Any
) -> Any:
    inference, blocks = work.value
    return getattr(inference, name)(blocks[block], *arguments)


class Blocks:
    def __init__(
        self, inference: Inference[Any], patterns: ResponsePatterns, executor: Executor | None, task: Task
    ) -> None:
        self.task = task
        self.rows = len(patterns.scores)
        self.count = block_count(self.rows, self.rows * inference.seconds_per_row)
        self.executor = executor if self.count > 1 else None
        blocks = []
        for start, end in pairwise(self.rows * np.arange(self.count + 1) // self.count):
            task.check()
            blocks.append(inference.block(patterns.scores[start:end], patterns.frequencies[start:end]))
        self.work = SharedValue((inference, blocks))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.work.close()

    def e_steps(self, tables: Tables, blocks: range) -> list[Counts]:
        return list(self._each("e_step", blocks, tables))

    def full_pass(self, tables: Tables) -> Counts:
        return sum_counts(self._each("e_step", range(self.count), tables))

    def posterior(self, tables: Tables, mastered: Floats = HOLDERS) -> Posterior:
        parts = self._each("posterior", range(self.count), tables, mastered)
        return Posterior(*map(np.concatenate, zip(*parts, strict=True)))

    def predict(self, tables: Tables, success: Floats) -> Floats:
        return np.concatenate(list(self._each("predict", range(self.count), tables, success)))

    def _each(self, name: Operation, blocks: range, *arguments: Any) -> Iterator[Any]:
        if self.executor is None:
            for block in blocks:
                self.task.check()
                yield _compute(self.work, name, block, *arguments)
            return
        futures = [self.executor.submit(_compute, self.work, name, block, *arguments) for block in blocks]
        try:
            while wait(futures, timeout=0.05).not_done:
                self.task.check()
            yield from (future.result() for future in futures)
        finally:
            for future in futures:
                future.cancel()
