"""Results without their checks. The checks are advice, so a failure in them must not cost the diagnosis."""

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.task import Cancelled, Task
from cdm_desktop.jobs.check import Checks, check_assessment
from cdm_desktop.jobs.workers import Workers
from cdm_desktop.storage.trouble_log import record


class Unchecked(Checks):
    """Checks that were not made: no figures and no findings, with the reason in `left_out`."""

    def __init__(self, reason: str = "The test was not checked.") -> None:
        super().__init__(findings=(), arrows={}, figures={}, left_out=(reason,), sections=())


def attempt_checks(test: AssessmentView, workers: Workers, task: Task) -> Checks:
    try:
        return check_assessment(test, workers, task)
    except Cancelled:
        raise
    except Exception as error:
        record(error)  # its words hold the user's folder, and this reason goes into workbooks
        return Unchecked(f"The checks failed ({type(error).__name__}), so even the keys are unchecked.")
