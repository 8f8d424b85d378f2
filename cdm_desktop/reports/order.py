"""Which reports are asked for, who gets a family page, and where each file goes."""

from dataclasses import dataclass
from pathlib import PurePosixPath

import numpy as np

from cdm_desktop.analysis.classes import ClassResult
from cdm_desktop.analysis.participation import absences
from cdm_desktop.domain.arrays import Flags
from cdm_desktop.domain.assessments.adjustments import Absence
from cdm_desktop.domain.errors import counted, quoted
from cdm_desktop.domain.project import Project
from cdm_desktop.reports.cohort import EVERYBODY, Cohort
from cdm_desktop.reports.family import gets_page, language_notices
from cdm_desktop.reports.file_names import distinct_names, name_with_id

OFFICE, INDEX = "office.xlsx", "index.csv"
_MOST_NAMED = 20


@dataclass(frozen=True)
class Order:
    office: bool = True
    schools: bool = True
    classes: bool = True
    families: bool = True
    rows: frozenset[int] | None = None
    """Only these students' pages, classes and schools. None is everybody."""
    one_language: bool = False
    """The letterhead's language for all, whatever the roster says."""
    accept_keys: bool = False
    changed: bool = False
    """Only the family pages that have changed or have not gone out; the rest of the folder is kept true."""

    def language(self, project: Project) -> str:
        """The one that overrules the roster's, if any."""
        return project.letterhead.language if self.one_language else ""

    def covers(self, group: ClassResult) -> bool:
        return self.rows is None or not self.rows.isdisjoint(group.rows.tolist())


@dataclass(frozen=True)
class Bundle:
    """One class's files, with no suffixes."""

    group: ClassResult
    report: PurePosixPath
    for_printer: PurePosixPath
    families: dict[int, PurePosixPath]
    """By row, in name order."""


def school_files(cohort: Cohort) -> dict[str, str]:
    """Each school's name on disk. Empty where there is only one."""
    schools = list(cohort.classes)
    return dict(zip(schools, distinct_names(schools, "No school"), strict=True)) if len(schools) > 1 else {}


def bundles(cohort: Cohort, order: Order) -> list[Bundle]:
    """Files are named among everybody, so that a child's name on disk does not depend on the order."""
    students, folders, found = cohort.responses.students, school_files(cohort), []
    due = _due(cohort.project, order) & order.families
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


def family_notices(project: Project, order: Order) -> list[str]:
    """Who gets no page, and whose paper is unfinished, and whose language is lacking."""
    responses = project.inputs()[0]
    students, asked = responses.students, _asked(project, order)
    everybody, away = np.arange(len(students)), absences(project, np.flatnonzero(asked))
    groups = {
        **{
            f"{kind.value}, so given no page": np.isin(everybody, [r for r in away if away[r] is kind])
            for kind in Absence
        },
        "In conflict with the class list, so given no page": asked & ~gets_page(project) & ~responses.absent,
        "Did not finish, which their page says": _due(project, order) & responses.unfinished,
    }
    return [
        f"{what}: {counted(int(who.sum()), 'student')} "
        f"({quoted(map(students.called, np.flatnonzero(who).tolist()), _MOST_NAMED)})."
        for what, who in groups.items()
        if who.any()
    ] + ([] if order.one_language else language_notices(project))


def _due(project: Project, order: Order) -> Flags:
    return _asked(project, order) & gets_page(project)


def _asked(project: Project, order: Order) -> Flags:
    everybody = np.arange(len(project.inputs()[0].students))
    return np.isin(everybody, everybody if order.rows is None else list(order.rows))
