"""The recommended method without ability acting on the questions, so that skills must explain every answer.

With ability in the questions, a fit can put a wrong tag or arrow down to ability, and so hide it.
"""

from cdm_desktop.domain.arrays import Floats
from cdm_desktop.engine.estimation.em import accelerated_em
from cdm_desktop.engine.estimation.network import Network, Submodel
from cdm_desktop.engine.estimation.problem import Estimate, Problem
from cdm_desktop.engine.estimation.recommended import STRUCTURE_PRIOR_STUDENTS
from cdm_desktop.engine.measurement.pooled import PartiallyPooledModel
from cdm_desktop.engine.structure.higher_order import HigherOrderStructure
from cdm_desktop.engine.structure.profile_distributions import FactoredStructure, ShrunkStructure


class _MarginalStructure(Submodel):
    """This sums a structure over its levels of ability, which leaves a (profiles,) table."""

    def __init__(self, by_level: Submodel) -> None:
        self.by_level, self.start = by_level, by_level.start

    def table(self, parameters: Floats) -> Floats:
        return self._joint(parameters).sum(axis=0)

    def maximise(self, parameters: Floats, counts: Floats) -> Floats:
        joint = self._joint(parameters)
        return self.by_level.maximise(parameters, (counts * joint / joint.sum(axis=0)).ravel())

    def _joint(self, parameters: Floats) -> Floats:
        return self.by_level.table(parameters).reshape(len(self.by_level.level_weights), -1)


def skills_alone(problem: Problem) -> Estimate:
    skills = FactoredStructure(problem.families, HigherOrderStructure(problem.families, problem.share_right))
    structure = ShrunkStructure(_MarginalStructure(skills), STRUCTURE_PRIOR_STUDENTS)
    return problem.solve(Network(PartiallyPooledModel(problem.items), structure), accelerated_em, 1e-4)
