"""Whether the verdicts hold: on real classes of 30, and on simulated tests whose right answer is known.

Usage: python -m benchmarks.verdicts [FOLDER...]
Each folder is a further real assessment, as responses.csv and qmatrix.csv.
"""

import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import gmean

import cdm_desktop
from benchmarks.bench import assessment, print_table, tagged
from benchmarks.blanks import ones_and_blanks_misread, skipping_gains
from benchmarks.findings import one_ability_false_alarms
from benchmarks.rasch import rasch_chances

REAL = ("ecpe", "fraction15", "fraction20", "timss07")
STUDENTS, CLASSES = 30, 100


class RealTest(NamedTuple):
    """What the classes drawn from one real test show."""

    brier: float
    rasch_brier: float
    withdrawn: float
    """The share of the classes' Secure verdicts that are not Secure by the whole cohort's fit."""
    not_sure: float
    overlapping: int
    """Classes in which a child who needs practice has as many of the marks as one who is Secure."""
    overtaken: int
    """Classes in which a child got all that another did, and only the other is Secure."""


def real_test(answers: pd.DataFrame, qmatrix: pd.DataFrame, classes: int = CLASSES, **given) -> RealTest:
    random, cohort = np.random.default_rng(0), cdm_desktop.diagnose(answers, qmatrix, **given).states
    squares, states, overlapping, overtaken = [], [], 0, 0
    for _ in range(classes):
        own = answers.sample(STUDENTS, random_state=random)
        scores = own.to_numpy(float)
        hidden = (random.random(own.shape) < 0.2) & ~np.isnan(scores)
        ours = cdm_desktop.diagnose(own.mask(hidden), qmatrix, **given).predict().to_numpy()
        theirs = rasch_chances(np.where(hidden, np.nan, scores))
        squares.append([np.mean((each - scores)[hidden] ** 2) for each in (ours, theirs)])
        states.append(cdm_desktop.diagnose(own, qmatrix, **given).states)
        overlapping += overlaps(
            scores, qmatrix.mul(given.get("points", 1), axis=0).to_numpy(), states[-1].to_numpy()
        )
        overtaken += overtakes(scores, states[-1].to_numpy())
    judged = pd.concat(states)
    secure, kept = judged.to_numpy() == "secure", cohort.loc[judged.index].to_numpy() == "secure"
    not_sure = (judged == "not_sure").sum(axis=None) / (judged != "not_assessed").sum(axis=None)
    return RealTest(
        *np.mean(squares, axis=0), 1 - kept[secure].mean(), np.mean(not_sure), overlapping, overtaken
    )


def overlaps(scores: np.ndarray, marks: np.ndarray, states: np.ndarray) -> bool:
    shares = np.nan_to_num(scores) @ marks / np.maximum(~np.isnan(scores) @ marks, 1)
    weakest_secure = np.where(states == "secure", shares, np.inf).min(axis=0)
    return bool((np.where(states == "needs_practice", shares, -np.inf) >= weakest_secure).any())


def overtakes(scores: np.ndarray, states: np.ndarray) -> bool:
    marks, secure = np.nan_to_num(scores), states == "secure"
    same_paper = (np.isnan(scores)[:, None] == np.isnan(scores)).all(axis=2)
    got_all = (marks[:, None] >= marks).all(axis=2) & same_paper
    return bool((got_all[:, :, None] & ~secure[:, None] & secure).any())


def two_open_questions(random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Return each child's share of a skill's eight marks, and their state. Both are (students, skills)."""
    qmatrix = tagged([[skill] for skill in range(1, 5) for _ in range(2)], 4)
    holds = random.normal(size=(STUDENTS, 1)) + random.normal(size=(STUDENTS, 4)) > -0.4
    chances = np.where(holds.repeat(2, axis=1), random.uniform(0.75, 0.9, 8), random.uniform(0.15, 0.35, 8))
    answers = pd.DataFrame(random.binomial(4, chances) / 4, columns=qmatrix.index)
    states = cdm_desktop.diagnose(answers, qmatrix, points=4).states
    return (answers @ qmatrix / 2).to_numpy(), states.to_numpy()


def true_or_false(random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Return who is able and does not flip a coin, and who is Secure. Both are (students, skills)."""
    qmatrix = tagged([[skill] for skill in range(1, 4) for _ in range(5)], 3)
    able = random.normal(size=(STUDENTS, 1)) + random.normal(size=(STUDENTS, 3)) > -0.4
    right = random.random((STUDENTS, 15)) < np.where(able.repeat(5, axis=1), 0.95, 0.5)
    states = cdm_desktop.diagnose(pd.DataFrame(right * 1, columns=qmatrix.index), qmatrix, options=2).states
    return able, states.to_numpy() == "secure"


def simulated_rows() -> list[tuple[str, str, str]]:
    random = np.random.default_rng(0)
    shares, states = np.hstack([two_open_questions(random) for _ in range(40)])
    able, secure = np.hstack([true_or_false(random) for _ in range(40)])
    return [
        (
            "Simulated children with at most 2 of 8 marks who need practice",
            f"{np.mean(states[shares <= 0.25] == 'needs_practice'):.1%}",
            "at least 90%",
        ),
        ("Simulated coin-flippers who are Secure", f"{secure[~able].mean():.1%}", "at most 5%"),
        ("Able children on the same test who are Secure", f"{secure[able].mean():.1%}", "at least 70%"),
    ]


def _of(some: int, every: int) -> str:
    return f"{some} of {every}"


def main() -> None:
    names = [*REAL, *(str(Path(given).resolve()) for given in sys.argv[1:])]
    tests = {Path(name).name: real_test(*assessment(name)) for name in names}
    marked, qmatrix = assessment("math1")
    exam = real_test(marked[1:] / marked.iloc[0], qmatrix, points=marked.iloc[0])
    print_table(
        f"{CLASSES} real classes of {STUDENTS} from each test",
        ["Test", "Brier score", "Rasch's", "Ratio", "Secure withdrawn", "Not sure yet"],
        [
            (
                name,
                f"{t.brier:.3f}",
                f"{t.rasch_brier:.3f}",
                f"{t.brier / t.rasch_brier:.3f}",
                f"{t.withdrawn:.1%}",
                f"{t.not_sure:.1%}",
            )
            for name, t in (tests | {"math1, not in the totals": exam}).items()
        ],
    )
    real, classes = pd.DataFrame(tests.values()), CLASSES * len(tests)
    ratios = real.brier / real.rasch_brier
    rows = [
        ('"Needs practice" that is Secure once 80% of the misses are blank', _of(*skipping_gains()), "none"),
        ("Classes in which 1s and blanks differ from 1s and 0s", _of(*ones_and_blanks_misread()), "none"),
        (
            'Classes in which "Needs practice" has as many right as a Secure',
            _of(real.overlapping.sum(), classes),
            "none",
        ),
        (
            "Classes in which a child got all that another did, and only the other is Secure",
            _of(real.overtaken.sum(), classes),
            "at most 4%",
        ),
        ("Secure verdicts withdrawn, on the worst test", f"{real.withdrawn.max():.1%}", "at most 10%"),
        ("Brier score over Rasch's, on the worst test", f"{ratios.max():.3f}", "at most 1.015"),
        ("The same, geometric mean", f"{gmean(ratios):.3f}", "at most 0.96"),
        ('"Not sure yet", on average', f"{real.not_sure.mean():.1%}", "under 30%"),
        *simulated_rows(),
        (
            "Simulated tests of one ability with a retag or an arrow",
            _of(*one_ability_false_alarms()),
            "at most 1",
        ),
    ]
    print_table("In all", ["Measure", "Ours", "Must be"], rows)


if __name__ == "__main__":
    main()
