"""Writing a diagnosis, or one of its tables, out."""

import datetime
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from cdm_desktop.analysis.quality.questions import check_questions
from cdm_desktop.analysis.quality.sample import Sample
from cdm_desktop.analysis.quality.section import Section, Unsupported
from cdm_desktop.analysis.questions import QuestionResult, question_results
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.task import Task
from cdm_desktop.jobs.check import Checks
from cdm_desktop.jobs.unchecked import Unchecked
from cdm_desktop.reports.data_files import (
    write_arrows,
    write_chances,
    write_items,
    write_mastery,
    write_scores,
    write_states,
    write_summary,
)
from cdm_desktop.reports.office import office_book
from cdm_desktop.reports.quality import quality_sheets
from cdm_desktop.reports.sheets import Book
from cdm_desktop.reports.students import MASTERY_FILE, SCORES_FILE, STATES_FILE
from cdm_desktop.reports.workbook import write_book
from cdm_desktop.storage.claims import Claim
from cdm_desktop.storage.drafts import keep_copy, making, replacing, unused
from cdm_desktop.storage.project_file import holds_several_tests, write_project

Writer = Callable[[Path, Task], None]
PROJECT_FILE = "project.cdm"
_TABLES = {SCORES_FILE: write_scores, MASTERY_FILE: write_mastery, STATES_FILE: write_states}
_UNCHECKED = Unchecked()


def export_workbook(
    test: AssessmentView, path: Path, task: Task | None = None, checks: Checks = _UNCHECKED
) -> list[Path]:
    """Write the workbook and, beside it, a CSV file for each sheet too large for it. Return those files."""
    task, path = task or Task(), Path(path)
    # The user agreed to replace only the workbook, so a file that goes with it takes a free name.
    beside = {table: unused(path.with_name(f"{path.stem} {table}")) for table in _TABLES}
    names = {table: file.name for table, file in beside.items()}
    book, needed = _book(test, _questions(test, task), checks, names)
    tables: dict[Path, Writer] = {beside[table]: partial(_TABLES[table], test) for table in needed}
    _write_all({path: partial(write_book, book), **tables}, task)
    return list(tables)


def export_states(test: AssessmentView, path: Path, task: Task) -> None:
    _write_all({path: partial(write_states, test)}, task)


def export_parameters(test: AssessmentView, path: Path, task: Task) -> None:
    _write_all({path: partial(write_items, test, _questions(test, task), ())}, task)


def export_chances(test: AssessmentView, path: Path, task: Task) -> None:
    _write_all({path: partial(write_chances, test)}, task)


def export_arrows(test: AssessmentView, path: Path) -> None:
    with replacing(path) as (draft,):
        write_arrows(test, draft)


def export_all(
    test: AssessmentView, folder: Path, task: Task | None = None, checks: Checks = _UNCHECKED
) -> Path | None:
    """Write the results as data, as a workbook and as a project: all of the files, or none.

    A project of several tests that is in the way gets a copy, whose path is returned.
    """
    task, folder = task or Task(), Path(folder)
    questions = _questions(test, task)
    book, _ = _book(test, questions, checks, {table: table for table in _TABLES})
    writers: dict[str, Writer] = {
        **_table_writers(test, questions, checks.sections),
        "summary.json": partial(write_summary, test, checks.figures, checks.findings, checks.left_out),
        "report.xlsx": partial(write_book, book),
        PROJECT_FILE: partial(write_project, test, replaces=folder / PROJECT_FILE),
    }
    with making(folder), Claim(folder / PROJECT_FILE):
        year = folder / PROJECT_FILE
        kept = keep_copy(year, f"before {datetime.date.today()}") if holds_several_tests(year) else None
        _write_all({folder / name: write for name, write in writers.items()}, task)
    return kept


def export_tables(test: AssessmentView, folder: Path, task: Task) -> list[str]:
    """Write the test's stored results as CSV files, with no new fit, and return the files' names."""
    questions, sections = _questions(test, task), []
    with suppress(Unsupported):
        sections.append(check_questions(Sample(test), task).section)
    writers = _table_writers(test, questions, sections)
    with making(folder):
        _write_all({folder / name: write for name, write in writers.items()}, task)
    return list(writers)


def _table_writers(
    test: AssessmentView, questions: list[QuestionResult], sections: Sequence[Section]
) -> dict[str, Writer]:
    tables: dict[str, Writer] = {table: partial(write, test) for table, write in _TABLES.items()}
    return tables | {"items.csv": partial(write_items, test, questions, sections)}


def _book(
    test: AssessmentView, questions: list[QuestionResult], checks: Checks, saved_as: dict[str, str]
) -> tuple[Book, list[str]]:
    quality = quality_sheets(test, checks.findings, checks.sections, checks.left_out)
    return office_book(test, questions, checks.findings, quality, saved_as)


def _questions(test: AssessmentView, task: Task) -> list[QuestionResult]:
    task.report("Preparing the results", 0)
    return question_results(test, task)


def _write_all(writers: dict[Path, Writer], task: Task) -> None:
    with replacing(*writers) as drafts:
        for done, (write, draft) in enumerate(zip(writers.values(), drafts, strict=True)):
            write(draft, task.nth(done, len(writers)))
