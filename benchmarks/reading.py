"""How long files take to read, and in how much memory: python -m benchmarks.reading [CASE...]"""

import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import openpyxl
import psutil

from benchmarks.bench import print_table
from cdm_desktop.importing.files.reader import read_grids
from cdm_desktop.importing.responses.reader import read_responses

CASES = {
    "class.xlsx": (5_000, 60),
    "district.xlsx": (100_000, 30),
    "district.csv": (100_000, 30),
    "million.csv": (1_000_000, 30),
    "bank.csv": (10_000, 1_000),
    "log.csv": (100_000, 30),
}


def rows_of(name: str, students: int, questions: int):
    scores = np.random.default_rng(0).integers(0, 2, (students, questions), np.int8)
    names = [f"Q{number}" for number in range(1, questions + 1)]
    yield ["Student ID", "Question", "Correct"] if name == "log.csv" else ["ID", "Name", "Class", *names]
    for at, row in enumerate(scores):
        if name == "log.csv":
            yield from ([f"{at:07}", *answer] for answer in zip(names, row.tolist(), strict=True))
        else:
            yield [f"{at:07}", f"Zoë Muñoz {at}", f"Class {at // 30}", *row.tolist()]


def write(path: Path) -> None:
    rows = rows_of(path.name, *CASES[path.name])
    if path.suffix == ".csv":
        with path.open("w", encoding="utf-8") as file:
            file.writelines(",".join(map(str, row)) + "\n" for row in rows)
    else:
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        book.save(path)


def measure(path: Path, to_responses: bool) -> tuple[float, float, int]:
    """Seconds, the longest that another thread was kept waiting, and the most bytes held."""
    process, pause, memory = psutil.Process(), 0.0, 0
    with ThreadPoolExecutor(1) as thread:
        start = last = time.perf_counter()
        work = thread.submit(read_responses, [path]) if to_responses else thread.submit(read_grids, path)
        while not work.done():
            time.sleep(0.005)
            memory = max(memory, process.memory_info().rss)
            pause, last = max(pause, (now := time.perf_counter()) - last), now
        work.result()
    return last - start, pause, memory


def figures(path: Path) -> list[str]:
    write(path)
    row = [path.name, "{:,} × {:,}".format(*CASES[path.name])]
    for to_responses in (False, True):
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            seconds, pause, memory = fresh.submit(measure, path, to_responses).result()
        row += [f"{seconds:.1f} s", f"{pause:.2f} s", f"{memory / 1e6:,.0f} MB"]
    return row


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        print_table(
            "Reading",
            ["File", "Students × questions", "To cells", "Pause", "Memory", "To scores", "Pause", "Memory"],
            [figures(Path(folder, name)) for name in sys.argv[1:] or CASES],
        )
