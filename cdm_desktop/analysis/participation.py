"""Who did not take part, and why."""

from collections import Counter

from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.assessments.adjustments import Absence
from cdm_desktop.domain.errors import listed
from cdm_desktop.domain.project import Project


def absences(project: Project, rows: Integers) -> dict[int, Absence]:
    """By row. A student with no answers and no status is absent."""
    away, statuses = rows[project.inputs()[0].absent[rows]].tolist(), project.statuses
    return {row: statuses[row].kind if row in statuses else Absence.ABSENT for row in away}


def absence_sentence(project: Project, rows: Integers, more: str = "more ") -> str:
    """Follows a count of those who took part. Empty if all did."""
    counts = Counter(absences(project, rows).values())
    parts = [
        f"{counts[kind]:,} {'' if at else more}{'was' if counts[kind] == 1 else 'were'} {kind.value.lower()}"
        for at, kind in enumerate(kind for kind in Absence if counts[kind])
    ]
    return f"{listed(parts)}." if parts else ""
