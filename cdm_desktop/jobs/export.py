"""Writing a diagnosis, or one of its tables, out."""

import os
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

from cdm_desktop.analysis.questions import QuestionResult, question_results
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.task import Task
from cdm_desktop.jobs.check import Checks
from cdm_desktop.jobs.unchecked import Unchecked
from cdm_desktop.reports.data_files import (
    write_arrows,
    write_chances,
    write_items,
    write_mastery,
    write_scores,
    write_summary,
)
from cdm_desktop.reports.office import office_book
from cdm_desktop.reports.quality import quality_sheets
from cdm_desktop.reports.sheets import Book
from cdm_desktop.reports.students import MASTERY_FILE, SCORES_FILE
from cdm_desktop.reports.workbook import write_book
from cdm_desktop.storage.claims import Claim
from cdm_desktop.storage.drafts import making, replacing
from cdm_desktop.storage.project_file import write_project

Writer = Callable[[Path, Task], None]
PROJECT_FILE = "project.cdm"
_TABLES = {SCORES_FILE: write_scores, MASTERY_FILE: write_mastery}
_UNCHECKED = Unchecked()


def export_workbook(
    project: Project, path: Path, task: Task | None = None, checks: Checks = _UNCHECKED
) -> list[Path]:
    """The workbook, and beside it the CSV files of sheets too large for it. Returns those files."""
    task, path = task or Task(), Path(path)
    beside = {table: _unused(path.with_name(f"{path.stem} {table}")) for table in _TABLES}
    names = {table: file.name for table, file in beside.items()}
    book, needed = _book(project, _questions(project, task), checks, names)
    tables: dict[Path, Writer] = {beside[table]: partial(_TABLES[table], project) for table in needed}
    _write_all({path: partial(write_book, book), **tables}, task)
    return list(tables)


def export_parameters(project: Project, path: Path, task: Task) -> None:
    _write_all({path: partial(write_items, project, _questions(project, task), ())}, task)


def export_chances(project: Project, path: Path, task: Task) -> None:
    _write_all({path: partial(write_chances, project)}, task)


def export_arrows(project: Project, path: Path) -> None:
    with replacing(path) as (draft,):
        write_arrows(project, draft)


def export_all(project: Project, folder: Path, task: Task | None = None, checks: Checks = _UNCHECKED) -> None:
    """The results as data, as a workbook and as a project: all of the files, or none."""
    task, folder = task or Task(), Path(folder)
    questions = _questions(project, task)
    book, _ = _book(project, questions, checks, {table: table for table in _TABLES})
    writers: dict[str, Writer] = {
        **{table: partial(write, project) for table, write in _TABLES.items()},
        "items.csv": partial(write_items, project, questions, checks.sections),
        "summary.json": partial(write_summary, project, checks.figures, checks.findings, checks.left_out),
        "report.xlsx": partial(write_book, book),
        PROJECT_FILE: partial(write_project, project),
    }
    with making(folder), Claim(folder / PROJECT_FILE):
        _write_all({folder / name: write for name, write in writers.items()}, task)


def _book(
    project: Project, questions: list[QuestionResult], checks: Checks, saved_as: dict[str, str]
) -> tuple[Book, list[str]]:
    quality = quality_sheets(project, checks.findings, checks.sections, checks.left_out)
    return office_book(project, questions, checks.findings, quality, saved_as)


def _questions(project: Project, task: Task) -> list[QuestionResult]:
    task.report("Preparing the results", 0)
    return question_results(project, task)


def _write_all(writers: dict[Path, Writer], task: Task) -> None:
    with replacing(*writers) as drafts:
        for done, (write, draft) in enumerate(zip(writers.values(), drafts, strict=True)):
            write(draft, task.nth(done, len(writers)))


def _unused(path: Path) -> Path:
    """The user agreed to replace only the workbook, so a file that goes with it takes a free name."""
    names = (path.with_stem(f"{path.stem} ({number})") if number > 1 else path for number in count(1))
    return next(name for name in names if not os.path.lexists(name))
