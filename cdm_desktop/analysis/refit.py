"""Which verdicts a new fit would change."""

from dataclasses import dataclass

import numpy as np

from cdm_desktop.analysis.states import judge, overruled, verdicts
from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.assessments.view import AssessmentView


@dataclass(frozen=True, eq=False)
class Changes:
    """The verdicts that differ between two fits. Each array is (changed verdicts,), in order of student."""

    students: Integers
    skills: Integers
    was: Integers
    now: Integers
    compared: int


def changed_verdicts(old: AssessmentView, new: AssessmentView) -> Changes | None:
    """Return the verdicts that differ, or None where the old results are of other students or skills."""
    fit, (responses, qmatrix) = old.assessment.fit, old.inputs()
    if fit is None or responses.students != new.inputs()[0].students or fit.skills != new.assessment.skills:
        return None
    if not old.stale:
        was = verdicts(old).states
    elif (
        len(mastery := fit.diagnosis.mastery) == len(responses.students)
        and fit.skills == old.assessment.skills
    ):
        was = overruled(
            new, judge(mastery, responses, qmatrix.needs, old.formats.floors, old.project.criteria)
        ).states
    else:
        return None
    now = verdicts(new).states
    changed = np.nonzero(was != now)
    return Changes(changed[0], changed[1], was[changed], now[changed], was.size)
