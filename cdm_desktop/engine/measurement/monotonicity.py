"""The monotonicity constraint keeps a further skill from lowering the chance of a right answer."""

from cdm_desktop.domain.arrays import Floats
from cdm_desktop.engine.cells import CptCells
from cdm_desktop.engine.estimation.network import Submodel
from cdm_desktop.engine.measurement.tied import both_outcomes


class MonotonicityConstraint(Submodel):
    """This wraps a measurement model, and makes its tables monotone in the skills held."""

    def __init__(self, cells: CptCells, unconstrained: Submodel) -> None:
        self.cells, self.unconstrained, self.start = cells, unconstrained, unconstrained.start

    def table(self, parameters: Floats) -> Floats:
        return both_outcomes(self.cells.monotone(self.unconstrained.table(parameters)[1]))

    def maximise(self, parameters: Floats, counts: Floats) -> Floats:
        students = counts.sum(axis=0)
        chance = self.unconstrained.table(self.unconstrained.maximise(parameters, counts))[1]
        projected = self.cells.monotone(self.cells.pool_violators(chance, students + 1e-6))
        return self.unconstrained.maximise(parameters, both_outcomes(projected) * (students + 1e-6))
