"""A short text that stands for all that a fit depends on, so that a stale diagnosis can be told."""

import hashlib
import json

from cdm_desktop.domain.assessments.assessment import Anchor, Assessment
from cdm_desktop.domain.assessments.scoring import question_formats, scored_answers
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.skills.qmatrix import QMatrix


def fingerprint(project: Project, assessment: Assessment, qmatrix: QMatrix | None) -> str:
    """Return the fingerprint, which is empty until there are answers and ticks. Names are no part of it.

    Project files store it, so a change here needs a new format.
    """
    if assessment.responses is None or qmatrix is None:
        return ""
    place, method = {key: at for at, key in enumerate(assessment.skills)}, assessment.method
    counting = (item for item in assessment.items.values() if not item.marking.left_out)
    formats = question_formats(assessment)
    inputs = {
        "scores": scored_answers(assessment).digest,
        "points": formats.points.tolist(),
        "options": formats.options.tolist(),
        "shape": qmatrix.needs.shape,
        "ticks": hashlib.sha256(qmatrix.needs.tobytes()).hexdigest(),
        "arrows": sorted((place[before], place[after]) for before, after in assessment.arrows),
        "method": (method.name, method.model, method.strict_prerequisites, int(method.seed)),
        "anchors": [(at, _chances(project, item.anchor)) for at, item in enumerate(counting) if item.anchor],
    }
    return hashlib.sha256(json.dumps(inputs).encode()).hexdigest()


def _chances(project: Project, anchor: Anchor) -> list[float]:
    fit = project.assessments[anchor.assessment].fit
    if fit is None or anchor.question not in fit.questions:
        return []
    return fit.diagnosis.model.table(fit.questions.index(anchor.question)).tolist()
