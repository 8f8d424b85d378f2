"""Who did not take part, and why."""

from collections import Counter

from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.assessments.adjustments import Absence
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.errors import listed


def absences(test: AssessmentView, rows: Integers) -> dict[int, Absence]:
    """Return why each of these rows has no answers. A student with no status counts as absent."""
    away, statuses = rows[test.inputs()[0].absent[rows]].tolist(), test.scored.statuses
    return {row: statuses[row].kind if row in statuses else Absence.ABSENT for row in away}


def absence_sentence(test: AssessmentView, rows: Integers, more: str = "more ") -> str:
    """Return the sentence that follows a count of those who took part. It is empty if all did."""
    counts = Counter(absences(test, rows).values())
    parts = [
        f"{counts[kind]:,} {'' if at else more}{'was' if counts[kind] == 1 else 'were'} {kind.value.lower()}"
        for at, kind in enumerate(kind for kind in Absence if counts[kind])
    ]
    return f"{listed(parts)}." if parts else ""
