"""Whether empty cells can flatter a child, and whether a design is still seen, on real classes of 30.

Usage: python -m benchmarks.blanks
Each class is written to a CSV file, since only a file has empty cells to interpret.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import cdm_desktop
from benchmarks.bench import assessment, print_table
from cdm_desktop.domain.assessments.responses import Gap
from cdm_desktop.importing.responses.reader import read_responses

STUDENTS, CLASSES = 30, 25
COMPLETE = ("ecpe", "fraction15", "fraction20")
SKIPPERS = 3
"""So many children of each class are tried, one at a time."""

type Emptying = Callable[[np.ndarray, np.random.Generator], np.ndarray]
"""It takes a class's scores and marks the cells to leave empty. Both are (students, questions)."""


def skipping_gains(name: str = "ecpe", classes: int = CLASSES) -> tuple[int, int]:
    """Return how many "Needs practice" turn Secure if a child leaves 80% of misses blank, and of how many."""
    (answers, qmatrix), random = assessment(name), np.random.default_rng(0)
    gained = tried = 0
    for own in _classes(answers, classes):
        weak = _states(own, qmatrix) == "needs_practice"
        for child in random.permutation(np.flatnonzero(weak.any(axis=1)))[:SKIPPERS]:
            misses, blank = np.flatnonzero(own.iloc[child] == 0), np.zeros(own.shape, bool)
            blank[child, random.choice(misses, round(0.8 * len(misses)), replace=False)] = True
            gained += int((_states(own.mask(blank), qmatrix)[child, weak[child]] == "secure").sum())
            tried += int(weak[child].sum())
    return gained, tried


def ones_and_blanks_misread(names: tuple[str, ...] = COMPLETE, classes: int = 10) -> tuple[int, int]:
    """Return in how many classes a sheet of 1s and blanks gives other states than 1s and 0s do, of all.

    A child with nothing right keeps their 0s, since an empty row is an absence.
    """
    differing = []
    for answers, qmatrix in map(assessment, names):
        for own in _classes(answers, classes):
            blank = (own == 0).to_numpy() & own.to_numpy().any(axis=1, keepdims=True)
            differing.append((_states(own.mask(blank), qmatrix) != _states(own, qmatrix)).any())
    return int(sum(differing)), len(differing)


def _classes(answers: pd.DataFrame, classes: int) -> Iterator[pd.DataFrame]:
    random = np.random.default_rng(0)
    return (answers.sample(STUDENTS, random_state=random) for _ in range(classes))


def _through_file[Read](answers: pd.DataFrame, read: Callable[[Path], Read]) -> Read:
    with TemporaryDirectory() as folder:
        answers.to_csv(path := Path(folder, "class.csv"), float_format="%g")
        return read(path)


def _states(answers: pd.DataFrame, qmatrix: pd.DataFrame) -> np.ndarray:
    return _through_file(answers, lambda path: cdm_desktop.diagnose(path, qmatrix).states.to_numpy())


def _skips(share: float) -> Emptying:
    return lambda scores, random: (scores == 0) & (random.random(scores.shape) < share)


def _booklets(scores: np.ndarray, random: np.random.Generator) -> np.ndarray:
    students, questions = scores.shape
    return random.integers(3, size=(students, 1)) == 3 * np.arange(questions) // questions


def _draw(scores: np.ndarray, random: np.random.Generator) -> np.ndarray:
    return random.random(scores.shape).argsort(axis=1) < scores.shape[1] // 2


PATTERNS: dict[str, tuple[Emptying, bool]] = {
    "Everyone skips 10% of their misses": (_skips(0.1), False),
    "Everyone skips 50%": (_skips(0.5), False),
    "Everyone skips 80%": (_skips(0.8), False),
    "Three booklets, each without a third": (_booklets, True),
    "A draw of half the questions": (_draw, True),
}
"""Each way of emptying cells, and whether it is a design."""


def readings(emptying: Emptying, design: bool, classes: int = CLASSES) -> tuple[int, int, int]:
    """Return how many classes have every empty cell read rightly, are asked about, and have any misread."""
    random, outcomes = np.random.default_rng(0), [0, 0, 0]
    for answers, _ in map(assessment, COMPLETE):
        for own in _classes(answers, classes):
            empty = emptying(own.to_numpy(), random)
            try:
                read = _through_file(own.mask(empty), lambda path: read_responses([path]))
            except cdm_desktop.InputError:
                outcomes[1] += 1
                continue
            not_given = (read.gaps == Gap.NOT_GIVEN)[empty & ~read.absent[:, None]]
            outcomes[0 if (not_given == design).all() else 2] += 1
    return outcomes[0], outcomes[1], outcomes[2]


def main() -> None:
    rows = [
        ('"Needs practice" that is Secure once 80% of the misses are blank (ECPE)', *skipping_gains()),
        ("Classes in which 1s and blanks give other states than 1s and 0s", *ones_and_blanks_misread()),
    ]
    print_table("Blanks in real classes of 30", ["Measure", "Ours", "Of"], rows)
    print_table(
        "Classes by how their empty cells are read: real answers, emptied by simulation",
        ["Empty cells", "All read rightly", "Asked", "Any misread"],
        [(name, *readings(*pattern)) for name, pattern in PATTERNS.items()],
    )


if __name__ == "__main__":
    main()
