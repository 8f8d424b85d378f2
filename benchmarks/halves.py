"""The accuracy that is stated for a test, beside how well two real tests of its length agree.

Usage: python -m benchmarks.halves
"""

from typing import NamedTuple

import numpy as np

from benchmarks.bench import print_table, real_scores, scored
from benchmarks.checks import diagnosed
from cdm_desktop.analysis.quality.sample import Sample
from cdm_desktop.analysis.quality.skills import check_skills
from cdm_desktop.domain.arrays import Flags, Floats
from cdm_desktop.domain.task import Task

CASES = (
    *(("ecpe", questions, students, 40) for questions in (6, 14) for students in (30, 200)),
    ("fraction15", 7, 60, 20),
    ("fraction20", 10, 60, 10),
    ("math1", 10, 60, 10),
)


class Figures(NamedTuple):
    by_model: float
    accuracy: float
    consistency: float
    agreement: float
    too_short: float


def measure(scores: Floats, needs: Flags, questions: int, students: int, repeats: int) -> Figures:
    """Give groups of students two tests with no question in common, and check the first on its own."""
    random, rows = np.random.default_rng(0), []
    for _ in range(repeats):
        group = random.permutation(scores)[:students]
        parts = random.permutation(len(needs))[: 2 * questions].reshape(2, -1)
        asked = needs[parts].any(axis=1)
        shared = [asked.all(axis=0)[own] for own in asked]
        tests = [
            diagnosed(scored(group[:, part], needs[part][:, own]))
            for part, own in zip(parts, asked, strict=True)
        ]
        one, other = (
            test.current_diagnosis().mastery[:, own] for test, own in zip(tests, shared, strict=True)
        )
        outcome = check_skills(Sample(tests[0]), Task())
        stated = np.array([row[2:4] for row in outcome.section.rows], float)[shared[0]].mean(axis=0)
        short = any(each.kind == "short_test" for each in outcome.findings)
        rows.append([np.maximum(one, 1 - one).mean(), *stated, np.mean((one > 0.5) == (other > 0.5)), short])
    return Figures(*np.mean(rows, axis=0))


def main() -> None:
    rows = [
        [name, *case[:2], *(f"{each:.0%}" for each in measure(*real_scores(name), *case))]
        for name, *case in CASES
    ]
    header = ["Test", "Questions", "Students", "Model's accuracy", "Stated accuracy", "Stated consistency"]
    print_table("Real answers", [*header, "Two tests agree", "Called too short"], rows)


if __name__ == "__main__":
    main()
