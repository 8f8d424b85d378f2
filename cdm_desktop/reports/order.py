"""Which reports are asked for, who gets a family page, and where each file goes."""

from dataclasses import dataclass
from pathlib import PurePosixPath

import numpy as np

from cdm_desktop.analysis.classes import ClassResult
from cdm_desktop.analysis.participation import absences
from cdm_desktop.domain.arrays import Flags
from cdm_desktop.domain.assessments.adjustments import Absence
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.notices import Notice, NoticeKind
from cdm_desktop.reports.cohort import EVERYBODY, Cohort
from cdm_desktop.reports.family import gets_page, language_notices
from cdm_desktop.reports.file_names import distinct_names, name_with_id
from cdm_desktop.reports.sent import Ledger

OFFICE, INDEX = "office.xlsx", "index.csv"


@dataclass(frozen=True)
class Order:
    office: bool = True
    schools: bool = True
    classes: bool = True
    families: bool = True
    rows: frozenset[int] | None = None
    """The students whose pages, classes and schools are wanted. None is everybody."""
    one_language: bool = False
    """True puts every page in the letterhead's language, whatever the class list says."""
    accept_keys: bool = False
    changed: bool = False
    """True writes only the family pages that changed or never went out, and updates the folder's rest."""
    new_rule: bool = False
    """With `changed`, True also corrects the pages that differ only by a new rule for the states."""

    def corrections(self, ledger: Ledger) -> dict[int, str]:
        """Return, by row, how each page differs that is to be sent again as a correction."""
        return (ledger.changed | ledger.by_rule if self.new_rule else ledger.changed) if self.changed else {}

    def language(self, test: AssessmentView) -> str:
        """Return the language that overrules the class list's, or an empty text if none does."""
        return test.project.letterhead.language if self.one_language else ""

    def covers(self, group: ClassResult) -> bool:
        return self.rows is None or not self.rows.isdisjoint(group.rows.tolist())


@dataclass(frozen=True)
class Bundle:
    """The paths of one class's files, with no suffixes."""

    group: ClassResult
    report: PurePosixPath
    for_printer: PurePosixPath
    families: dict[int, PurePosixPath]
    """Each child's path by row, in name order."""


def school_files(cohort: Cohort) -> dict[str, str]:
    """Return each school's name on disk, or nothing where there is only one school."""
    schools = list(cohort.classes)
    return dict(zip(schools, distinct_names(schools, "No school"), strict=True)) if len(schools) > 1 else {}


def bundles(cohort: Cohort, order: Order) -> list[Bundle]:
    """Return the files of each class that is wanted. A file's name is the same whoever else is wanted."""
    students, folders, found = cohort.responses.students, school_files(cohort), []
    due = _due(cohort.test, order) & order.families
    for school, groups in cohort.classes.items():
        folder, rows = folders.get(school, ""), sorted(row for group in groups for row in group.rows.tolist())
        whose = (name_with_id(students.names[row], students.ids[row]) for row in rows)
        stems = dict(zip(rows, distinct_names(whose), strict=True))
        names = distinct_names((each.name for each in groups), "No class" if groups[1:] else EVERYBODY)
        for group, name in zip(groups, names, strict=True):
            if order.covers(group) and group.took_part:
                children = cohort.in_name_order(group.rows[due[group.rows]]).tolist()
                families = {row: PurePosixPath("families", folder, stems[row]) for row in children}
                report, for_printer = (PurePosixPath(top, folder, name) for top in ("classes", "print"))
                found.append(Bundle(group, report, for_printer, families))
    return found


def family_notices(ledger: Ledger, order: Order) -> list[Notice]:
    """Return notices of who gets no page, whose paper is unfinished, and whose language is lacking."""
    test = ledger.test
    responses, asked = test.inputs()[0], _asked(test, order)
    away = absences(test, np.flatnonzero(asked))
    notices = [
        Notice(NoticeKind.NO_PAGE, tuple(row for row in away if away[row] is kind), values=(kind.value,))
        for kind in Absence
    ]
    for kind, who in (
        (NoticeKind.NO_PAGE_IN_CONFLICT, asked & ~gets_page(test) & ~responses.absent),
        (NoticeKind.PAGE_SAYS_UNFINISHED, _due(test, order) & responses.unfinished),
    ):
        notices.append(Notice(kind, tuple(np.flatnonzero(who).tolist())))
    languages = [] if order.one_language else language_notices(test)
    return [*ledger.notices(), *(each for each in notices if each.students), *languages]


def _due(test: AssessmentView, order: Order) -> Flags:
    return _asked(test, order) & gets_page(test)


def _asked(test: AssessmentView, order: Order) -> Flags:
    everybody = np.arange(len(test.inputs()[0].students))
    return np.isin(everybody, everybody if order.rows is None else list(order.rows))
