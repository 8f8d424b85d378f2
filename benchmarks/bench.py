"""What the benchmarks stand on: the public data, the usual simulated test, and tables to print."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd


def shared(name: str) -> Path:
    """A file or folder of the public data, which does not ship with the project."""
    path = Path(__file__).resolve().parents[2] / "shared" / name
    if not path.exists():
        raise SystemExit(f"This benchmark needs ../shared/{name}.")
    return path


def tagged(needs: Iterable[Sequence[int]], skills: int) -> pd.DataFrame:
    """A Q-matrix from each question's skill numbers, which start at 1. Its names are in sorted order."""
    numbers = range(1, skills + 1)
    rows = {f"I{row:02}": np.isin(numbers, need).astype(int) for row, need in enumerate(needs, 1)}
    return pd.DataFrame.from_dict(rows, orient="index", columns=[f"A{number}" for number in numbers])


def thirty_questions() -> pd.DataFrame:
    """Table 1 of the IRP paper, from de la Torre (2011): each skill alone twice, every pair, every triple."""
    return tagged((need for size in (1, 1, 2, 3) for need in combinations(range(1, 6), size)), 5)


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, ready for the docs."""
    lines = [header, *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    print(f"\n{title}\n")
    for line in lines:
        print("|", " | ".join(map(str.ljust, line, widths)), "|", flush=True)
