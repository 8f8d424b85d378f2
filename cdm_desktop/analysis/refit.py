"""Which verdicts a new fit would change."""

from dataclasses import dataclass

import numpy as np

from cdm_desktop.analysis.states import judge, overruled, verdicts
from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.project import Project


@dataclass(frozen=True, eq=False)
class Changes:
    """Each array is (changed verdicts,), in the order of the students."""

    students: Integers
    skills: Integers
    was: Integers
    now: Integers
    compared: int


def changed_verdicts(old: Project, new: Project) -> Changes | None:
    """None where the old results are not of the same students and skills."""
    diagnosis, (responses, qmatrix) = old.sitting.diagnosis, old.inputs()
    if diagnosis is None or responses.students != new.inputs()[0].students:
        return None
    if not old.stale and old.skill_names == new.skill_names:
        was = verdicts(old).states
    elif diagnosis.skills == new.skill_names and len(diagnosis.mastery) == len(responses.students):
        was = overruled(new, judge(diagnosis.mastery, responses.scores, qmatrix.needs, old.criteria)).states
    else:
        return None
    now = verdicts(new).states
    changed = np.nonzero(was != now)
    return Changes(changed[0], changed[1], was[changed], now[changed], was.size)
