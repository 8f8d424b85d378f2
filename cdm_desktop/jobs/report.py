"""Writing and printing the reports. The only verbs that draw, and so the only ones that load Qt."""

import datetime
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from cdm_desktop.analysis.findings.dismissal import open_wrong_keys
from cdm_desktop.analysis.findings.finding import Finding
from cdm_desktop.analysis.findings.keys import search_keys
from cdm_desktop.domain.assessments.sent import Export, SentPage
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import InputError, counted
from cdm_desktop.domain.notices import Remedy
from cdm_desktop.domain.task import Task
from cdm_desktop.jobs.check import Checks
from cdm_desktop.jobs.export import export_workbook
from cdm_desktop.jobs.pieces import Piece, work_through
from cdm_desktop.jobs.printing import print_pages
from cdm_desktop.jobs.report_plan import ReportPlan, plan
from cdm_desktop.jobs.report_subject import are_of_another, subject_of
from cdm_desktop.jobs.unchecked import attempt_checks
from cdm_desktop.jobs.workers import LARGE_JOB, Workers
from cdm_desktop.pages.class_page import write_class_pdf
from cdm_desktop.pages.document import PagedDocument
from cdm_desktop.pages.family import family_document
from cdm_desktop.pages.held_pages import HeldPages, held_pages
from cdm_desktop.pages.lettering import prepare_drawing
from cdm_desktop.pages.logo import read_logo
from cdm_desktop.pages.output import write_pdf
from cdm_desktop.pages.report_pages import ReportPages
from cdm_desktop.reports.classes import ClassReport, class_report, write_class_workbook
from cdm_desktop.reports.data_files import write_index
from cdm_desktop.reports.family import FamilyReport, family_reports
from cdm_desktop.reports.family_workbook import write_family_workbook
from cdm_desktop.reports.notices import sentences
from cdm_desktop.reports.order import INDEX, OFFICE, Bundle, Order, family_notices, school_files
from cdm_desktop.reports.schools import school_reports
from cdm_desktop.reports.wording import languages
from cdm_desktop.reports.workbook import write_book
from cdm_desktop.storage.drafts import replacing
from cdm_desktop.storage.report_folder import occupying_reports, publish, reports_in

if TYPE_CHECKING:
    from PySide6.QtGui import QPagedPaintDevice

# With `read_logo`, since the command line may reach `pages` only through this module.
__all__ = ["Written", "export_of", "print_reports", "read_logo", "save_pages", "write_reports"]

Pages = Sequence[tuple[FamilyReport, str]]
"""Family reports, each with its path less the suffix."""
MANY_STUDENTS = 150
"""With fewer students, the reports are written before new processes would have started."""
_BATCH = 40
_EVERYTHING = Order()


@dataclass(frozen=True)
class Written:
    files: int = 0
    notices: tuple[str, ...] = ()
    export: Export | None = None
    """The export to put on the test's record. None if there was nothing to write."""
    pages: tuple[SentPage, ...] = ()
    changes: Mapping[int, str] = field(default_factory=dict)
    """By row: how each page differs from the one that it corrects."""
    left_by_rule: int = 0
    """How many pages differ only by a new rule for the states, and were not corrected."""
    set_aside: Path | None = None
    """Where earlier reports were moved, because they were edited or are of another test."""
    held: HeldPages = field(default_factory=HeldPages)
    cut_short: str = ""
    """Why a print stopped early, and what had gone out by then."""


def export_of(test: AssessmentView, order: Order, *, printed: bool = False) -> Export:
    readers = {
        "office": order.office,
        "schools": order.schools,
        "teachers": order.classes,
        "families": order.families,
    }
    chosen = tuple(reader for reader, wanted in readers.items() if wanted)
    now = datetime.datetime.now(datetime.UTC)
    return Export(now, printed, chosen, test.skill_names, test.project.letterhead, order.one_language)


def held_back(order: Order, wrong_keys: Sequence[Finding]) -> bool:
    """Say whether the order must wait until these findings of wrong keys are fixed or dismissed."""
    return bool(wrong_keys) and order.families and not order.accept_keys


def replaces_others(order: Order, folder: Path) -> bool:
    """Say whether an order for only some of the reports would replace earlier ones in the folder."""
    in_part = order.rows is not None or not (order.office and order.classes and order.families)
    return in_part and bool(reports_in(folder).files)


def write_reports(
    test: AssessmentView,
    folder: Path,
    workers: Workers,
    task: Task | None = None,
    order: Order = _EVERYTHING,
    checks: Checks | None = None,
    inputs: Collection[Path] = (),
) -> Written:
    """Write the ordered reports in place of the folder's earlier ones: wholly, or not at all.

    Those of another test or project are moved aside, and none of the `inputs` is replaced.
    """
    task = task or Task()
    report_pages, notices = _prepare(test, order, task)
    left = len(report_pages.ledger.by_rule) if order.changed and not order.new_rule else 0
    with occupying_reports(Path(folder), task.part(0.02, 0.02), inputs) as output:
        there = reports_in(output.path)
        another = are_of_another(there, test)
        earlier = there.stamps if order.changed and not another else {}
        planned, held = _plan(report_pages, order, earlier, task)
        pages = tuple(planned.pages[row] for bundle in planned.bundles for row in planned.fresh(bundle))
        if order.changed and not pages and (not earlier or earlier.get(INDEX) == planned.stamps[INDEX]):
            return Written(0, notices, left_by_rule=left, held=held)
        _write_drafts(report_pages, planned, output.drafts, workers, task, checks)
        files = sum(path.is_file() for path in output.drafts.rglob("*"))
        task.report("Putting the reports in place", 0.98)
        schools = planned.order.schools and len(report_pages.cohort.schools) > 1
        export = export_of(test, replace(planned.order, schools=schools, families=bool(pages)))
        aside = publish(output, subject_of(test, export), planned.stamps, planned.kept, keep_earlier=another)
    changes = {
        row: how for row, how in order.corrections(report_pages.ledger).items() if row in planned.pages
    }
    return Written(files, notices, export, pages, changes, left, aside, held)


def _write_drafts(
    report_pages: ReportPages,
    planned: ReportPlan,
    draft: Path,
    workers: Workers,
    task: Task,
    checks: Checks | None,
) -> None:
    test, order, found = report_pages.test, planned.order, planned.bundles
    students = sum(bundle.group.students for bundle in found)
    fresh = sum(len(planned.fresh(bundle)) for bundle in found)
    total = fresh + len(planned.pages) + students * (order.classes + order.schools) + 1
    if order.office:
        checks = checks or attempt_checks(test, workers, task.part(0.02, 0.08))
        export_workbook(test, draft / OFFICE, task.part(0.08, 0.12), checks)
    workers.run(
        lambda pool: work_through(
            _pieces(report_pages, planned, draft), total, "Writing the reports", pool, task.part(0.12, 0.98)
        ),
        size=LARGE_JOB * (students >= MANY_STUDENTS),
    )
    if any(bundle.families for bundle in found):
        write_index(test, _index(found), draft / INDEX)


def print_reports(test: AssessmentView, printer: QPagedPaintDevice, task: Task, order: Order) -> Written:
    """Print the family pages if they are ordered, else the class pages. No two readers share a sheet.

    Pages cannot be taken back, so a print that stops part of the way returns those that went out.
    """
    order = replace(order, office=False, schools=False, classes=not order.families)
    report_pages, notices = _prepare(test, order, task)
    planned, held = _plan(report_pages, order, {}, task)
    if order.families:
        kind, whose = "family report", list(map(test.inputs()[0].students.caption, planned.pages))
        documents = map(family_document, _reports(test, planned.pages, order))
    else:
        groups = [bundle.group for bundle in planned.bundles if bundle.group not in held.classes]
        kind, whose = "class report", list(map(report_pages.cohort.class_title, groups))
        documents = map(report_pages.class_pages, groups)
    if not whose:
        none = "There is no page to print for these students. Choose another class."
        raise InputError(" ".join(held.sentences) or none)
    sent, stopped = print_pages(documents, len(whose), printer, task)
    if stopped:
        stopped += (
            f" {sent:,} of {counted(len(whose), kind)} had gone to the printer, up to {whose[sent - 1]}."
        )
    pages = tuple(islice(planned.pages.values(), sent))
    return Written(0, notices, export_of(test, order, printed=True), pages, held=held, cut_short=stopped)


def save_pages(document: PagedDocument, path: Path) -> None:
    with replacing(path) as (draft,):
        write_pdf([document], draft, path.stem)


def _prepare(test: AssessmentView, order: Order, task: Task) -> tuple[ReportPages, tuple[str, ...]]:
    test.current_diagnosis()
    task.report("Checking the keys", 0)
    doubts = _check_keys(test, order, task) if order.families else []
    prepare_drawing()
    report_pages = ReportPages(test)
    if not order.families:
        return report_pages, ()
    return report_pages, (
        *doubts,
        *sentences(family_notices(report_pages.ledger, order), test.inputs()[0].students),
    )


def _plan(
    report_pages: ReportPages, order: Order, earlier: Mapping[str, int], task: Task
) -> tuple[ReportPlan, HeldPages]:
    """Return the plan for all that this computer's fonts can draw, and the pages that they cannot."""
    planned = plan(report_pages.cohort, report_pages.ledger, order, earlier)
    classes = [bundle.group for bundle in planned.bundles if planned.order.classes]
    held = held_pages(report_pages, planned.order, planned.pages, classes, task)
    return planned.without(held.families, held.classes), held


def _reports(test: AssessmentView, pages: Mapping[int, SentPage], order: Order) -> Iterator[FamilyReport]:
    known = languages(test.project.letterhead.wording_folder)
    for report in family_reports(test, pages, order.language(test)):
        mark = (known[report.language].say("corrected"),) if pages[report.row].corrected else ()
        yield replace(report, notes=(*mark, *report.notes))


def _check_keys(test: AssessmentView, order: Order, task: Task) -> list[str]:
    search = search_keys(test, task)
    wrong = open_wrong_keys(test, search.findings)
    doubts = [finding.text for finding in wrong]
    if held_back(order, wrong):
        raise InputError(
            f"{' '.join(doubts)} No report was made. Fix or dismiss each under Results > Findings.",
            remedies=(Remedy.ACCEPT_KEYS,),
        )
    return [*doubts, *search.left_out]


def _pieces(report_pages: ReportPages, planned: ReportPlan, draft: Path) -> Iterator[Piece]:
    test, names, order = report_pages.test, school_files(report_pages.cohort), planned.order

    def place(stem: PurePosixPath) -> str:
        (draft / stem).parent.mkdir(parents=True, exist_ok=True)
        return str(draft / stem)

    if order.schools:
        ordered = {each.school: each.students for each in report_pages.cohort.schools if order.covers(each)}
        for school in school_reports(test):
            if school.school in ordered:
                path = Path(f"{place(PurePosixPath('schools', names[school.school]))}.xlsx")
                yield Piece(partial(write_book, school.book, path), ordered[school.school])
    reports = _reports(test, planned.pages, order)
    for bundle in planned.bundles:
        if order.classes:
            report = class_report(report_pages.cohort, bundle.group)
            with_page = bundle.group not in planned.held_classes
            yield Piece(partial(_write_class, report, place(bundle.report), with_page), bundle.group.students)
        held = list(islice(reports, sum(row in planned.pages for row in bundle.families)))
        fresh = set(planned.fresh(bundle))
        pages = [(each, place(bundle.families[each.row])) for each in held if each.row in fresh]
        if pages and len(pages) == len(held) <= _BATCH:
            yield Piece(partial(_write_together, pages, place(bundle.for_printer)), 2 * len(pages))
            continue
        for start in range(0, len(pages), _BATCH):
            yield Piece(partial(_write_families, batch := pages[start : start + _BATCH]), len(batch))
        if held and f"{bundle.for_printer}.pdf" not in planned.kept:
            yield Piece(partial(_write_for_printer, held, place(bundle.for_printer)), len(held))


def _write_class(report: ClassReport, stem: str, with_page: bool, task: Task) -> None:
    write_class_workbook(report, Path(f"{stem}.xlsx"), task)
    if with_page:
        write_class_pdf(report, Path(f"{stem}.pdf"))


def _write_families(pages: Pages, task: Task) -> list[PagedDocument]:
    documents = []
    for report, stem in _reporting(pages, len(pages), "Writing the pages", task):
        documents.append(family_document(report))
        write_pdf(documents[-1:], Path(f"{stem}.pdf"), report.title)
        write_family_workbook(report, Path(f"{stem}.xlsx"))
    return documents


def _write_together(pages: Pages, stem: str, task: Task) -> None:
    """Write a small class's family pages and its file for the printer, laying out each page only once."""
    write_pdf(_write_families(pages, task), Path(f"{stem}.pdf"), Path(stem).name, own_sheets=True)


def _write_for_printer(held: Sequence[FamilyReport], stem: str, task: Task) -> None:
    reports = _reporting(held, len(held), "Writing the pages", task)
    write_pdf(map(family_document, reports), Path(f"{stem}.pdf"), Path(stem).name, own_sheets=True)


def _reporting[Each](values: Iterable[Each], count: int, step: str, task: Task) -> Iterator[Each]:
    for done, value in enumerate(values):
        task.report(step, done / count)
        yield value


def _index(found: list[Bundle]) -> dict[int, str]:
    return {row: str(stem) for bundle in found for row, stem in bundle.families.items()}
