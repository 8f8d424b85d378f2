"""Many workers, many students and many skills.

Usage: python -m benchmarks.scale
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import cdm_desktop
from benchmarks.bench import measured, print_table, random_qmatrix, thirty_questions


def workers() -> None:
    qmatrix = random_qmatrix(50, 10)
    arrows = [(f"A{skill // 2}", f"A{skill}") for skill in range(2, 11)]
    responses = cdm_desktop.simulate(qmatrix, 40_000, mastery=0.8, prerequisites=arrows)[0]
    seconds, mastery = {1: [], 2: []}, {}
    for count in [1, 2] * 3:
        with measured() as cost:
            mastery[count] = cdm_desktop.diagnose(
                responses, qmatrix, arrows, "bnmi-dina", workers=count
            ).mastery
        seconds[count].append(cost.seconds)
    one, two, apart = min(seconds[1]), min(seconds[2]), (mastery[1] - mastery[2]).abs().max(axis=None)
    print_table(
        "bnmi-dina, 40,000 × 50, 10 skills; best of three",
        ["One worker", "Two", "Ratio", "Largest difference"],
        [[f"{one:.2f} s", f"{two:.2f} s", f"{one / two:.2f}", f"{apart:.0e}"]],
    )


def sizes() -> None:
    rows = []
    for students, qmatrix in (
        (300, random_qmatrix(120, 40)),
        (100_000, thirty_questions()),
        (10**6, thirty_questions()),
    ):
        responses = cdm_desktop.simulate(qmatrix, students, model="gdina", correlation=0.3)[0]
        with measured() as call:
            cdm_desktop.diagnose(responses, qmatrix)
        with tempfile.TemporaryDirectory() as folder:
            responses.astype("int8").to_csv(Path(folder, "responses.csv"))
            qmatrix.to_csv(Path(folder, "qmatrix.csv"))
            arguments = [
                "diagnose",
                "responses.csv",
                "--qmatrix",
                "qmatrix.csv",
                "--out",
                "out",
                "--no-checks",
            ]
            with measured(own=False) as command:
                subprocess.run([sys.executable, "-m", "cdm_desktop.cli", *arguments], cwd=folder, check=True)
        rows.append([f"{students:,} × {len(qmatrix)}, {qmatrix.shape[1]} skills", call, command])
    print_table(
        "recommended; memory is over all processes", ["Data", "Python", "cdm diagnose, all files"], rows
    )


if __name__ == "__main__":
    sizes()
    workers()
