"""The pages of one project, for any child or class."""

from functools import cached_property

from cdm_desktop.analysis.classes import ClassResult
from cdm_desktop.domain.project import Project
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
    def __init__(self, project: Project) -> None:
        self.project, self.cohort = project, Cohort(project)
        self.classes = self.cohort.all_classes
        known = languages(project.letterhead.wording_folder)
        self.languages = {code: language.name for code, language in known.items()}

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self.project, self.cohort.judged)

    def family_pages(self, row: int, order: Order) -> PagedDocument:
        return family_document(next(family_reports(self.project, [row], order.language(self.project))))

    def class_pages(self, group: ClassResult) -> PagedDocument:
        return class_document(class_report(self.cohort, group))
