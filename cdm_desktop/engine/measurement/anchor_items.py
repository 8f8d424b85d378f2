"""Questions that recur from an earlier sitting, and keep the chances that they had there."""

from collections.abc import Mapping

import numpy as np

from cdm_desktop.domain.arrays import Floats
from cdm_desktop.domain.errors import InputError, quoted
from cdm_desktop.domain.results.model import FittedModel, table_offsets
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.engine.cells import all_profiles
from cdm_desktop.engine.estimation.network import Part
from cdm_desktop.engine.measurement.tied import both_outcomes

Recurring = Mapping[str, tuple[FittedModel, str]]
"""From a question's name to the earlier model that has it, and its name there."""


def anchored_cells(qmatrix: QMatrix, recurring: Recurring) -> Floats:
    """(cells,): the earlier chances, and NaN for those that are to be fitted."""
    offsets = table_offsets(qmatrix.needs)
    chances = np.full(offsets[-1], np.nan)
    for name, (model, earlier) in recurring.items():
        row, was = qmatrix.questions.index(name), model.qmatrix.questions.index(earlier)
        skills, old_skills = qmatrix.skills_of(row), model.qmatrix.skills_of(was)
        if set(skills) != set(old_skills):
            raise InputError(
                f'"{name}" needs {quoted(skills)}, but needed {quoted(old_skills)} when it was first asked. '
                "Give it the same skills, or treat it as a new question."
            )
        cells = all_profiles(len(skills)) @ [1 << old_skills.index(skill) for skill in skills]
        chances[offsets[row] : offsets[row + 1]] = model.success[model.offsets[was] + cells]
    return chances


class Anchored(Part):
    def __init__(self, free: Part, chances: Floats) -> None:
        self.free, self.start = free, free.start
        self.fitted, self.held = np.isnan(chances), both_outcomes(chances)

    def table(self, parameters: Floats) -> Floats:
        return np.where(self.fitted, self.free.table(parameters), self.held)

    def maximise(self, parameters: Floats, counts: Floats) -> Floats:
        return self.free.maximise(parameters, counts)

    def gradient(self, parameters: Floats, counts: Floats) -> tuple[Floats, Floats]:
        return self.free.gradient(parameters, counts * self.fitted)

    def log_prior(self, parameters: Floats) -> float:
        return self.free.log_prior(parameters)
