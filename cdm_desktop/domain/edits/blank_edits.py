"""The user's two answers to blanks that version 0.1.0 took as not given."""

from dataclasses import replace

from cdm_desktop.domain.assessments.outdated_blanks import recounted
from cdm_desktop.domain.assessments.view import AssessmentView


def keep_blanks(test: AssessmentView) -> AssessmentView:
    return test.changed(responses=replace(test.assessment.require_responses(), blanks=None))


def recount_blanks(test: AssessmentView) -> AssessmentView:
    """Return the test with its blanks read by today's rule. What staff typed into one of them still holds."""
    was = test.assessment
    responses, adjustments = recounted(was.require_responses()), dict(was.adjustments)
    for (row, question), correction in test.scored.corrections.items():
        own = adjustments[student := was.enrolment.key(row)]
        renewed = {was.question_keys[question]: replace(correction, was=responses.cell(row, question))}
        adjustments[student] = replace(own, corrections={**own.corrections, **renewed})
    return test.changed(responses=responses, adjustments=adjustments)
