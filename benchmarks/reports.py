"""Times `cdm report` on 300 and 3,000 students. Run as `python -m benchmarks.reports`."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import psutil

import cdm_desktop
from benchmarks.bench import print_table, random_qmatrix

SIZES, QUESTIONS, SKILLS, IN_CLASS, IN_SCHOOL = (300, 3_000), 40, 8, 25, 100
CDM = [sys.executable, "-m", "cdm_desktop.cli"]


def write_test(students: int, folder: Path) -> None:
    qmatrix = random_qmatrix(QUESTIONS, SKILLS)
    answers, _ = cdm_desktop.simulate(qmatrix, students, correlation=0.5)
    who = pd.DataFrame(
        [
            (f"{n:05}", f"Student {n}", f"School {n // IN_SCHOOL}", f"5-{n // IN_CLASS}")
            for n in range(students)
        ],
        columns=["Student ID", "Name", "School", "Class"],
    )
    who.join(answers.reset_index(drop=True)).to_csv(folder / "responses.csv", index=False)
    qmatrix.to_csv(folder / "qmatrix.csv", index_label="Question")


def diagnosed(students: int, folder: Path) -> Path:
    write_test(students, folder)
    files = [folder / "responses.csv", "--qmatrix", folder / "qmatrix.csv", "--out", folder, "--no-checks"]
    subprocess.run([*CDM, "diagnose", *files], check=True, stdout=subprocess.DEVNULL)
    return folder / "project.cdm"


def cost(project: Path, out: Path) -> tuple[float, float, int]:
    """Seconds by the clock, seconds of processor, and the most resident bytes of any one process."""
    started, peak, used = time.perf_counter(), 0, {}
    run = psutil.Popen([*CDM, "report", project, "--out", out], stdout=subprocess.DEVNULL)
    while run.poll() is None:
        with suppress(psutil.Error):
            for each in (run, *run.children(recursive=True)):
                peak, used[each.pid] = max(peak, each.memory_info().rss), sum(each.cpu_times()[:2])
        time.sleep(0.1)
    if run.returncode:
        raise SystemExit("cdm report failed.")
    return time.perf_counter() - started, sum(used.values()), peak


def main() -> None:
    rows, times, peaks = [], [], []
    for students in SIZES:
        with TemporaryDirectory() as name:
            out = Path(name, "reports")
            seconds, processor, peak = cost(diagnosed(students, Path(name)), out)
            largest = max(path.stat().st_size for path in (out / "families").rglob("*.pdf"))
        rows.append(
            [students, f"{seconds:.1f}", f"{processor:.1f}", f"{peak / 1e6:.0f}", f"{largest / 1e3:.0f}"]
        )
        times.append(seconds)
        peaks.append(peak)
    print_table(
        "All reports", ["Students", "Seconds", "Processor seconds", "MB a process", "Family PDF, kB"], rows
    )
    print(f"\nTen times the students take {times[1] / times[0]:.1f} times as long.")
    if times[1] > 12 * times[0] or max(peaks) >= 250e6:
        raise SystemExit("Past the limits of 12 times as long and 250 MB a process.")


if __name__ == "__main__":
    main()
