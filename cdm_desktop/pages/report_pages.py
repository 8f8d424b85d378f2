"""The pages of one test, for any child or class."""

from functools import cached_property

from cdm_desktop.analysis.classes import ClassResult
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.pages.class_page import class_document
from cdm_desktop.pages.document import PagedDocument
from cdm_desktop.pages.family import family_document
from cdm_desktop.reports.classes import class_report
from cdm_desktop.reports.cohort import Cohort
from cdm_desktop.reports.family import family_reports
from cdm_desktop.reports.order import Order
from cdm_desktop.reports.sent import Ledger
from cdm_desktop.reports.wording import languages


class ReportPages:
    def __init__(self, test: AssessmentView) -> None:
        self.test, self.cohort = test, Cohort(test)
        self.classes = self.cohort.all_classes
        known = languages(test.project.letterhead.wording_folder)
        self.languages = {code: language.name for code, language in known.items()}

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self.test, self.cohort.judged)

    def family_pages(self, row: int, order: Order) -> PagedDocument:
        return family_document(next(family_reports(self.test, [row], order.language(self.test))))

    def class_pages(self, group: ClassResult) -> PagedDocument:
        return class_document(class_report(self.cohort, group))
