"""`ml` beside the R packages GDINA and CDM, each at its defaults, from data in memory to a result.

Usage: python -m benchmarks.peers [SECONDS]
It uses the packages that the `Rscript` on the path has, and stops one that takes over SECONDS (400).
"""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import pandas as pd

import cdm_desktop
from benchmarks.bench import assessment, print_table, random_qmatrix, thirty_questions

PEERS = ("GDINA", "CDM")


class Run(NamedTuple):
    seconds: float
    log_likelihood: float | None = None
    """None if it was stopped."""


def workloads() -> Iterator[tuple[str, str, pd.DataFrame, pd.DataFrame]]:
    yield "ECPE", "dina", *assessment("ecpe")
    yield "ECPE", "gdina", *assessment("ecpe")
    yield "Fractions, 20 questions", "dina", *assessment("fraction20")
    for students, qmatrix, model in (
        (100_000, thirty_questions(), "gdina"),
        (10_000, random_qmatrix(50, 10), "dina"),
    ):
        responses = cdm_desktop.simulate(qmatrix, students, model=model, correlation=0.3, seed=1)[0]
        yield f"{students:,} × {len(qmatrix)}, {qmatrix.shape[1]} skills", model, responses, qmatrix
    yield "TIMSS 2007, 15 skills", "dina", *assessment("timss07")


def ours(model: str, responses: pd.DataFrame, qmatrix: pd.DataFrame) -> Run:
    seconds: list[float] = []
    while len(seconds) < 5 and sum(seconds) < 3:
        started = time.perf_counter()
        result = cdm_desktop.diagnose(responses, qmatrix, method="ml", model=model)
        _ = result.mastery, result.profiles
        seconds.append(time.perf_counter() - started)
    return Run(min(seconds), result.log_likelihood)


def theirs(package: str, model: str, responses: pd.DataFrame, qmatrix: pd.DataFrame, limit: float) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        responses[qmatrix.index].to_csv(Path(folder, "responses.csv"), index=False)
        qmatrix.to_csv(Path(folder, "qmatrix.csv"), index=False)
        command = ["Rscript", Path(__file__).with_suffix(".R"), package, model.upper(), folder]
        try:
            output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, timeout=limit)
        except subprocess.TimeoutExpired:
            return Run(limit)
    return Run(*map(float, output.stdout.split()[-2:]))


def installed(package: str) -> bool:
    command = ["Rscript", "-e", f"library({package})"]
    return bool(shutil.which("Rscript")) and subprocess.run(command, capture_output=True).returncode == 0


def shown(run: Run) -> str:
    if run.log_likelihood is None:
        return f"over {run.seconds:.0f} s"
    return f"{run.seconds:.3g} s, {run.log_likelihood:,.2f}"


def main(limit: float = 400) -> None:
    peers = [package for package in PEERS if installed(package)]
    for package in sorted(set(PEERS) - set(peers)):
        print(f"The R package {package} is not installed, so it is left out.")
    rows, ratios = [], []
    for name, model, *data in workloads():
        mine, others = ours(model, *data), []
        for package in peers:
            # Only the faster peer counts, so the second need not run much past the first.
            others.append(theirs(package, model, *data, min([limit, *(20 + run.seconds for run in others)])))
        ratios.append(min((run.seconds for run in others), default=float("nan")) / mine.seconds)
        rows.append([name, model, *map(shown, (mine, *others)), f"{ratios[-1]:.0f}×" if peers else ""])
    print_table("Seconds and log-likelihood", ["Data", "Model", "Ours", *peers, "Against the faster"], rows)
    if peers:
        print(f"\nGeometric mean of the first five: {geometric_mean(ratios[:5]):.0f}×")


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
