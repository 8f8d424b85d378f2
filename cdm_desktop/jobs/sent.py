"""Putting on record what went out of the office."""

from collections.abc import Iterable
from dataclasses import replace

from cdm_desktop.domain.assessments.sent import Export, SentPage
from cdm_desktop.domain.assessments.view import AssessmentView


def recorded(test: AssessmentView, export: Export, pages: Iterable[SentPage]) -> AssessmentView:
    """Return the test with this export on record. Family pages freeze its model."""
    old = test.assessment
    # The record may follow an edit that removed one of the children.
    new = tuple(replace(page, export=len(old.exports)) for page in pages if page.student in old.enrolment)
    return test.changed(exports=(*old.exports, export), sent=old.sent + new, frozen=old.frozen or bool(new))
