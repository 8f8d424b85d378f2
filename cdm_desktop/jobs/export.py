"""Writing a diagnosis, or one of its tables, out."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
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
from cdm_desktop.storage.drafts import replacing, unused
from cdm_desktop.storage.output_folder import occupying
from cdm_desktop.storage.project_file import write_project
from cdm_desktop.storage.results_folder import PROJECT, SUMMARY, WORKBOOK, publish, require_room

Writer = Callable[[Path, Task], None]
_ITEMS_FILE = "items.csv"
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


def require_room_for_all(folder: Path, task: Task, inputs: Collection[Path]) -> None:
    """Refuse now what `export_all` would refuse of the folder, so that nobody waits for a fit in vain."""
    if os.path.lexists(folder):
        with occupying(folder, task, inputs) as output, Claim(folder / PROJECT):
            require_room(output, [*_TABLES, _ITEMS_FILE, SUMMARY, WORKBOOK, PROJECT])


def export_all(
    test: AssessmentView,
    folder: Path,
    task: Task | None = None,
    checks: Checks = _UNCHECKED,
    inputs: Collection[Path] = (),
) -> list[Path]:
    """Write the results as data, as a workbook and as a project: all of the files, or none.

    Return the dated names of the earlier files that hold later work, and so were moved aside.
    """
    task, folder = task or Task(), Path(folder)
    questions = _questions(test, task)
    book, _ = _book(test, questions, checks, {table: table for table in _TABLES})
    writers: dict[str, Writer] = {
        **_table_writers(test, questions, checks.sections),
        SUMMARY: partial(write_summary, test, checks.figures, checks.findings, checks.left_out),
        WORKBOOK: partial(write_book, book),
        PROJECT: partial(write_project, test),
    }
    with occupying(folder, task, inputs) as output, Claim(folder / PROJECT):
        _write_each(writers.values(), [output.drafts / name for name in writers], task)
        return publish(output, writers)


def export_tables(
    test: AssessmentView, folder: Path, task: Task, inputs: Collection[Path] = ()
) -> tuple[list[str], list[Path]]:
    """Write the test's stored results as CSV files, with no new fit.

    Return the files' names, and the dated names of any earlier ones that were edited and so moved aside.
    """
    questions, sections = _questions(test, task), []
    with suppress(Unsupported):
        sections.append(check_questions(Sample(test), task).section)
    writers = _table_writers(test, questions, sections)
    with occupying(folder, task, inputs) as output:
        _write_each(writers.values(), [output.drafts / name for name in writers], task)
        return list(writers), publish(output, writers)


def _table_writers(
    test: AssessmentView, questions: list[QuestionResult], sections: Sequence[Section]
) -> dict[str, Writer]:
    tables: dict[str, Writer] = {table: partial(write, test) for table, write in _TABLES.items()}
    return tables | {_ITEMS_FILE: partial(write_items, test, questions, sections)}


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
        _write_each(writers.values(), drafts, task)


def _write_each(writers: Iterable[Writer], drafts: Sequence[Path], task: Task) -> None:
    for done, (write, draft) in enumerate(zip(writers, drafts, strict=True)):
        write(draft, task.nth(done, len(drafts)))
