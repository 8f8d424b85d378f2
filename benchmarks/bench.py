"""What the benchmarks stand on: the public data, the usual simulated test, and tables to print."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from string import ascii_uppercase
from threading import Event, Thread

import numpy as np
import pandas as pd
import psutil

from cdm_desktop.domain.arrays import Flags, Floats
from cdm_desktop.domain.assessments.responses import Question, Responses
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.assessment_edits import new_project, with_answers
from cdm_desktop.domain.edits.question_edits import with_qmatrix
from cdm_desktop.domain.edits.skill_edits import with_skills
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.domain.skills.skill import Skill
from cdm_desktop.domain.students.details import Students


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
        print("|", " | ".join(map(str.ljust, line, widths, strict=True)), "|", flush=True)


def random_qmatrix(questions: int, skills: int, seed: int = 0) -> pd.DataFrame:
    """Each skill alone once, and then questions of one to three skills."""
    random = np.random.default_rng(seed)
    drawn = (
        1 + random.choice(skills, random.integers(1, 4), replace=False) for _ in range(questions - skills)
    )
    return tagged([*([skill] for skill in range(1, skills + 1)), *drawn], skills)


def assessment(name: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The responses and the Q-matrix of a public assessment, or of any folder that holds both."""
    folder = Path(name) if Path(name).is_absolute() else shared(f"data/{name}")
    return pd.read_csv(folder / "responses.csv", index_col=0), pd.read_csv(
        folder / "qmatrix.csv", index_col=0
    )


def assembled(responses: Responses, qmatrix: QMatrix, skills: Sequence[Skill] = ()) -> AssessmentView:
    """Return a new project's test with these answers and ticks. Its skills are by default the Q-matrix's."""
    test = with_skills(new_project(), skills or [Skill(name) for name in qmatrix.skills])
    return with_answers(with_qmatrix(test, qmatrix), responses)


def real_scores(name: str) -> tuple[Floats, Flags]:
    """Return a public assessment's (students, questions) shares of the marks, and its ticks."""
    responses, qmatrix = assessment(name)
    shares = responses.drop(index="Max marks", errors="ignore") / responses.max()
    return shares[qmatrix.index].to_numpy(np.float32), qmatrix.to_numpy() > 0


def scored(scores: Floats | Flags, needs: Flags) -> AssessmentView:
    """Return a test of these scores and ticks, with questions Q1, Q2 and so on, and skills A, B and so on."""
    questions = tuple(f"Q{number + 1}" for number in range(len(needs)))
    students = Students.of_ids(range(len(scores)))
    responses = Responses(students, tuple(map(Question, questions)), scores.astype(np.float32))
    return assembled(responses, QMatrix(questions, tuple(ascii_uppercase[: needs.shape[1]]), needs))


@dataclass
class Cost:
    seconds: float = 0.0
    peak_bytes: int = 0

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.peak_bytes / 2**20:,.0f} MiB"


@contextmanager
def measured(own: bool = True) -> Iterator[Cost]:
    """The time, and the peak resident memory of all child processes and, if `own`, of this one."""
    cost, done, process = Cost(), Event(), psutil.Process()

    def watch() -> None:
        while True:
            with suppress(psutil.Error):
                processes = process.children(recursive=True) + [process] * own
                cost.peak_bytes = max(cost.peak_bytes, sum(each.memory_info().rss for each in processes))
            if done.wait(0.05):
                return

    watcher, started = Thread(target=watch), time.perf_counter()
    watcher.start()
    try:
        yield cost
    finally:
        cost.seconds = time.perf_counter() - started
        done.set()
        watcher.join()
