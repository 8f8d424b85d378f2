"""Anchor items are questions from an earlier assessment, which keep the chances that they had there."""

from collections.abc import Mapping

import numpy as np

from cdm_desktop.domain.arrays import Floats
from cdm_desktop.domain.errors import InputError, quoted
from cdm_desktop.domain.results.model import FittedModel, at_average_ability, table_offsets
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.engine.cells import all_profiles
from cdm_desktop.engine.estimation.network import Submodel
from cdm_desktop.engine.measurement.tied import both_outcomes
from cdm_desktop.engine.structure.higher_order import QUADRATURE_NODES

AnchorItems = Mapping[str, tuple[FittedModel, str]]
"""This maps a question's name to the earlier model that has it, and its name there."""


def anchor_chances(qmatrix: QMatrix, anchor_items: AnchorItems) -> Floats:
    """Return (levels, cells): the anchor items' earlier chances, and NaN for those that are to be fitted."""
    offsets = table_offsets(qmatrix.needs)
    chances = np.full((len(QUADRATURE_NODES), offsets[-1]), np.nan)
    for name, (model, earlier) in anchor_items.items():
        row, old_row = qmatrix.questions.index(name), model.qmatrix.questions.index(earlier)
        skills, old_skills = qmatrix.skills_of(row), model.qmatrix.skills_of(old_row)
        if set(skills) != set(old_skills):
            raise InputError(
                f'"{name}" needs {quoted(skills)}, but needed {quoted(old_skills)} when it was first asked. '
                "Give it the same skills, or treat it as a new question."
            )
        cells = all_profiles(len(skills)) @ [1 << old_skills.index(skill) for skill in skills]
        chances[:, offsets[row] : offsets[row + 1]] = model.success_by_level[
            :, model.offsets[old_row] + cells
        ]
    return chances


class AnchorConstraint(Submodel):
    def __init__(self, unconstrained: Submodel, chances: Floats) -> None:
        self.unconstrained, self.start = unconstrained, unconstrained.start
        if unconstrained.table(self.start).ndim == 2:
            chances = at_average_ability(chances)
        self.estimated, self.fixed = np.isnan(chances), both_outcomes(chances)

    def table(self, parameters: Floats) -> Floats:
        return np.where(self.estimated, self.unconstrained.table(parameters), self.fixed)

    def maximise(self, parameters: Floats, counts: Floats) -> Floats:
        return self.unconstrained.maximise(parameters, counts)

    def gradient(self, parameters: Floats, counts: Floats) -> tuple[Floats, Floats]:
        return self.unconstrained.gradient(parameters, counts * self.estimated)

    def log_prior(self, parameters: Floats) -> float:
        return self.unconstrained.log_prior(parameters)
