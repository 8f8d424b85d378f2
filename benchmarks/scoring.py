"""Scoring further students with a model that is already fitted.

Usage: python -m benchmarks.scoring
"""

import cdm_desktop
from benchmarks.bench import measured, print_table, thirty_questions


def main() -> None:
    qmatrix = thirty_questions()
    fitted = cdm_desktop.diagnose(cdm_desktop.simulate(qmatrix, 2_000)[0], qmatrix)
    late, seconds = cdm_desktop.simulate(qmatrix, 100_000, seed=1)[0], []
    for _ in range(3):
        with measured() as cost:
            _ = fitted.score(late).mastery
        seconds.append(f"{cost.seconds:.2f} s")
    title = f"d.score, 100,000 students, {len(qmatrix)} questions, {qmatrix.shape[1]} skills"
    print_table(title, ["First run", "Second", "Third"], [seconds])


if __name__ == "__main__":
    main()
