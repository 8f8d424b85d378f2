"""Telling whether a folder's reports are those of a given test, since only those may be replaced."""

from pathlib import Path

from cdm_desktop.analysis.states import verdicts
from cdm_desktop.domain.assessments.sent import Export
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.task import Task
from cdm_desktop.reports.file_names import name_with_id, safe_name
from cdm_desktop.reports.page_contents import repr_checksum
from cdm_desktop.reports.sent import Ledger
from cdm_desktop.storage.drafts import numbered
from cdm_desktop.storage.report_folder import Reports, Subject, occupying_reports, reports_in


def subject_of(test: AssessmentView, export: Export) -> Subject:
    """Return what a folder is to remember of the test whose reports this export writes there."""
    return Subject(_folder_name(test), frozenset({_contents_mark(test), *_export_marks(test, export)}))


def are_of_another(reports: Reports, test: AssessmentView) -> bool:
    """Say whether there are reports that cannot be shown to be this test's, in this project.

    They are the test's if its record has their export, or if they were made from just what it holds now.
    """
    if not reports.files:
        return False
    if not (marks := reports.subject.marks):
        return not _pages_are_known(reports, test)
    on_record = (mark for export in test.assessment.exports for mark in _export_marks(test, export))
    return marks.isdisjoint(on_record) and _contents_mark(test) not in marks


def folder_for(test: AssessmentView, chosen: Path, task: Task) -> Path:
    """Return the chosen folder or, if it holds another test's reports, one inside it named for this."""
    with occupying_reports(chosen, task):
        if not are_of_another(reports_in(chosen), test):
            return chosen
    named = numbered(chosen / _folder_name(test), "")
    return next(each for each in named if not (each.is_file() or are_of_another(reports_in(each), test)))


def _folder_name(test: AssessmentView) -> str:
    return safe_name(name_with_id(test.assessment.title or "Untitled test", f"({test.assessment.date})"))


def _export_marks(test: AssessmentView, export: Export) -> list[int]:
    """A corrected title or date leaves the test the same. With both changed, it is taken for another."""
    when = export.when.timestamp()
    return [repr_checksum(when, test.assessment.title), repr_checksum(when, test.assessment.date)]


def _contents_mark(test: AssessmentView) -> int:
    """It serves where no record was kept, because the project was read-only or the run was stopped."""
    return repr_checksum(
        (test.assessment.title, test.assessment.date, test.assessment.subject),
        (test.fingerprint, test.inputs()[0].students, test.skill_names),
        (test.comments, test.judgements),
    )


def _pages_are_known(reports: Reports, test: AssessmentView) -> bool:
    """The first release kept no marks, so each family page must be one that the test sent or would send."""
    exports, ledger = test.assessment.exports, Ledger(test, verdicts(test))
    sent = {
        repr_checksum(repr_checksum(exports[page.export].skills), (page.verdicts, page.details, page.advice))
        for page in test.assessment.sent
    }
    pages = {stamp for name, stamp in reports.stamps.items() if name.startswith("families/")}
    return bool(pages) and (pages <= sent or pages <= sent.union(map(ledger.stamp, ledger.due)))
