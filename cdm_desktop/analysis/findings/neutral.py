"""A fit with no arrows and a fixed method, against which tags and arrows are tested."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from cdm_desktop.analysis.findings.one_ability import one_ability
from cdm_desktop.analysis.findings.separation import SEPARATE, Separation
from cdm_desktop.analysis.findings.skills_alone import skills_alone
from cdm_desktop.analysis.sampling import sampled_rows
from cdm_desktop.domain.arrays import Flags, Floats
from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.results.method import Method
from cdm_desktop.domain.results.model import FittedModel
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.domain.task import Task
from cdm_desktop.engine.cells import all_profiles
from cdm_desktop.engine.fitting import fit, places, profile_posteriors

STEPS = 20
MOST_STUDENTS = 4000
MOST_CELLS = 1 << 22
"""The limit on students times profiles."""


@dataclass(frozen=True, eq=False)
class NeutralFit:
    """The fit and its posteriors. Questions and skills are in the model's order."""

    model: FittedModel
    scores: Floats
    """(students, questions)"""
    profiles: Flags
    """(profiles, skills)"""
    structure: Floats
    """(profiles,)"""
    posterior: Floats
    """(students, profiles)"""
    separation: Separation


def neutral_fit(
    responses: Responses, qmatrix: QMatrix, without: Collection[str], task: Task
) -> NeutralFit | None:
    """Return a fit of the skills alone, with no arrows, so findings do not depend on user choices.

    Return None where one ability explains the answers as well as the skills do.
    """
    rows = sampled_rows(responses, min(MOST_STUDENTS, MOST_CELLS >> len(qmatrix.skills)))
    kept = qmatrix.select(sorted({*qmatrix.questions} - {*without}), sorted(qmatrix.skills))
    scores = responses.scores[rows][:, places(kept.questions, qmatrix.questions)]
    scores = scores[~np.isnan(scores).all(axis=1)]
    separation = Separation(one_ability(scores), kept.needs)
    if separation.overall() < SEPARATE:
        return None
    model = fit(scores, kept, Prerequisites(), Method(), None, Task(cancel=task.cancel), skills_alone).model
    # The method's smooth structure would blur a true hierarchy, so the profiles' shares are set free.
    likelihood, structure = profile_posteriors(model, scores) / model.structure, model.structure
    for _ in range(STEPS):
        students = structure * (1 / (likelihood @ structure) @ likelihood)
        structure = (students + model.structure) / (len(scores) + 1)
    posterior = likelihood * structure / (likelihood @ structure)[:, None]
    return NeutralFit(model, scores, all_profiles(len(kept.skills)), structure, posterior, separation)
