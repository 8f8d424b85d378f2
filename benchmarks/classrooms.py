"""`recommended` beside GDINA, the 60% rule and the ceiling, on simulated cohorts.

Usage: python -m benchmarks.classrooms
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

import cdm_desktop
from benchmarks.bench import print_table, shared
from benchmarks.designs import DESIGNS, Cohort

REPEATS = {30: 40, 100: 15, 500: 4, 1000: 3}


class Row(NamedTuple):
    """Shares of single skills right, then how far the probabilities can be trusted."""

    condition: str
    students: int
    ours: float
    gdina: float
    rule: float
    ceiling: float
    calibration_error: float
    truly_mastered: float


def diagnose(cohort: Cohort, method: str) -> cdm_desktop.Result:
    return cdm_desktop.diagnose(
        pd.DataFrame(cohort.scores), pd.DataFrame(cohort.needs), cohort.arrows, method
    )


def measure(condition: str, cohorts: Sequence[Cohort], gdina: float, rule: float, ceiling: float) -> Row:
    mastery = np.ravel([diagnose(cohort, "recommended").mastery for cohort in cohorts])
    truth = np.ravel([cohort.truth for cohort in cohorts])
    error = np.abs(np.bincount(np.minimum(10 * mastery, 9).astype(int), mastery - truth)).sum() / len(truth)
    right, sure = np.mean((mastery > 0.5) == truth), truth[mastery >= 0.8].mean()
    return Row(condition, len(cohorts[0].truth), right, gdina, rule, ceiling, error, sure)


def published(folder: Path, condition: str) -> Row:
    """The peers' figures are on record, from R."""
    peers = pd.read_csv(folder / "peers.csv", index_col=0).loc[condition]
    with np.load(folder / f"{condition}.npz") as data:
        needs, arrows = data["qmatrix"] > 0, tuple(map(tuple, data["prerequisites"]))
        pairs = zip(
            np.where(data["responses"] < 0, np.nan, data["responses"]), data["truth"] > 0, strict=True
        )
        cohorts = [Cohort(scores, needs, arrows, truth) for scores, truth in pairs]
    name = condition.rpartition("-")[0]
    return measure(name, cohorts, peers.gdina_aacr, peers.subscore_aacr, peers.ceiling_aacr)


def further(design: str, students: int, random: np.random.Generator) -> Row:
    """Our own `ml`, which agrees with R, stands in for GDINA."""
    cohorts = [DESIGNS[design].draw(students, random) for _ in range(REPEATS[students])]
    rivals = [
        [
            (diagnose(cohort, "ml").mastery.to_numpy() > 0.5) == cohort.truth,
            (np.nan_to_num(cohort.scores - 0.6) @ cohort.needs > -1e-6) == cohort.truth,
            (cohort.ceiling > 0.5) == cohort.truth,
        ]
        for cohort in cohorts
    ]
    return measure(design, cohorts, *np.mean(rivals, axis=(0, 2, 3)))


def avoidable_errors(rows: Sequence[Row]) -> float:
    """As a share of GDINA's."""
    return sum(row.ceiling - row.ours for row in rows) / sum(row.ceiling - row.gdina for row in rows)


def report(title: str, rows: Sequence[Row]) -> None:
    header = [
        "Condition",
        "Students",
        "Ours",
        "GDINA",
        "60% rule",
        "Ceiling",
        "Calibration",
        "Mastered at 0.8",
    ]
    print_table(title, header, [[*row[:2], *(f"{value:.3f}" for value in row[2:])] for row in rows])
    small, large = [row for row in rows if row.students <= 100], [row for row in rows if row.students > 100]
    figures = [
        ("Avoidable errors against GDINA's, 30 and 100", avoidable_errors(small), "at most 0.38"),
        ("The same, 500 and 1,000", avoidable_errors(large), "at most 0.5"),
        ("Worst lead over GDINA", min(row.ours - row.gdina for row in rows), "at least -0.003"),
        ("Worst calibration error", max(row.calibration_error for row in rows), "at most 0.04"),
        ("Lowest share mastered at 0.8", min(row.truly_mastered for row in rows), "at least 0.92"),
    ]
    print_table("In all", ["Measure", "Ours", "Target"], [(a, f"{b:.3f}", c) for a, b, c in figures])


def main() -> None:
    folder, random = shared("recovery"), np.random.default_rng(2027)
    conditions = pd.read_csv(folder / "peers.csv").condition
    report("Published designs: single skills right", [published(folder, name) for name in conditions])
    report("Further designs", [further(name, students, random) for name in DESIGNS for students in REPEATS])


if __name__ == "__main__":
    main()
