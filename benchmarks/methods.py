"""Each method and model, timed through the Python call on a class and on 100,000 students."""

import statistics
import time

import pandas as pd

import cdm_desktop
from benchmarks.bench import print_table, thirty_questions
from cdm_desktop.domain.results.method import METHODS, MODELS, Method

RUNS = {30: 5, 100_000: 1}
"""How many cohorts of each size are timed."""


def timed(method: Method, cohorts: list[pd.DataFrame], qmatrix: pd.DataFrame) -> str:
    seconds, converged = [], True
    for answers in cohorts:
        started = time.perf_counter()
        converged &= cdm_desktop.diagnose(answers, qmatrix, method=method.name, model=method.model).converged
        seconds.append(time.perf_counter() - started)
    return f"{statistics.median(seconds):.3f}" + " (did not converge)" * (not converged)


def main() -> None:
    qmatrix = thirty_questions()
    sizes = [
        [cdm_desktop.simulate(qmatrix, size, model="gdina", correlation=0.5, seed=n)[0] for n in range(runs)]
        for size, runs in RUNS.items()
    ]
    methods = [Method(name, model) for name in METHODS for model in (MODELS if name == "ml" else [None])]
    print_table(
        "Median seconds for 30 questions and 5 skills. The guides are 0.2 s and 5 s.",
        ["Method", *(f"{size:,} students" for size in RUNS)],
        ([method.title, *(timed(method, cohorts, qmatrix) for cohorts in sizes)] for method in methods),
    )


if __name__ == "__main__":
    main()
