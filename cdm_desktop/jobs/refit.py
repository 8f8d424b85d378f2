"""The rules for fitting a test again: when it needs no word from the user, and what it would change."""

from collections.abc import Sequence

from cdm_desktop.analysis.refit import Changes, changed_verdicts
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.keys import KeyArrow
from cdm_desktop.domain.project import Project
from cdm_desktop.jobs.diagnose import needs_consent

MOST_STUDENTS, MOST_SKILLS = 5_000, 12


def may_refit_unasked(test: AssessmentView, fitted_with: Sequence[KeyArrow]) -> bool:
    """Say whether a small test, on which nobody relies, differs from its fit in nothing but the arrows."""
    assessment = test.assessment
    if len(assessment.enrolment) > MOST_STUDENTS or len(assessment.skills) > MOST_SKILLS:
        return False
    if needs_consent(test) or not test.stale:
        return False
    arrows = tuple(arrow for arrow in fitted_with if set(arrow).issubset(assessment.skills))
    return not test.changed(arrows=arrows).stale


def verdicts_moved(before: AssessmentView, after: AssessmentView, past: Sequence[Project]) -> Changes | None:
    """Return the verdicts that a new fit changes, or None if the two cannot be compared.

    Results that are out of date are compared as they last stood, if one of the `past` states has them.
    """
    states = (before.within(each) for each in reversed(past) if before.key in each.assessments)
    current = (each for each in states if each.assessment.fit is before.assessment.fit and not each.stale)
    return changed_verdicts(next(current, before) if before.stale else before, after)
