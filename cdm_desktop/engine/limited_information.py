"""This module gives a model's first and second moments, and Maydeu-Olivares and Joe's M2 statistic."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import solve_triangular

from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.domain.results.model import FittedModel
from cdm_desktop.engine.cells import CptCells, all_profiles, incidence
from cdm_desktop.engine.measurement.standard_models import standard_model

RAREST = 1e-12
"""A profile that a fit has emptied keeps this probability, so that its parameters still count."""


@dataclass(frozen=True, eq=False)
class Moments:
    """A moment is the chance that two questions are both right or, on the diagonal, that one is."""

    model: FittedModel
    possible: Flags
    """(profiles,): marks the profiles that the model allows."""

    @cached_property
    def _cells(self) -> CptCells:
        return CptCells(self.model.qmatrix.needs)

    @cached_property
    def _cell_of(self) -> Integers:
        return self._cells.of(all_profiles(len(self.model.parents))[self.possible])

    @cached_property
    def _shares(self) -> Floats:
        return np.maximum(self.model.structure_by_level[:, self.possible].ravel(), RAREST)

    @cached_property
    def _chances(self) -> Floats:
        """Return (questions, levels × possible profiles): the chance of a right answer."""
        return np.hstack([success[self._cell_of] for success in self.model.success_by_level])

    @cached_property
    def expected(self) -> Floats:
        """Return (questions, questions): the moments that the model implies."""
        both = (self._chances * self._shares) @ self._chances.T
        np.fill_diagonal(both, self._chances @ self._shares)
        return both

    def m2(
        self, model: str, first: Integers, second: Integers, observed: Floats, overlap: Floats
    ) -> tuple[float, int]:
        """Return M2 and its degrees of freedom under the standard model named `model`.

        `first`, `second` and `observed` are (moments,): each moment's two questions and its observed value.
        `overlap` is (moments, moments): how many students were given all the questions of both.
        """
        chances, shares, expected = self._chances, self._shares, self.expected[first, second]
        by_profile = chances[first] * np.where((first == second)[:, None], 1, chances[second])
        products = (by_profile * shares) @ by_profile.T
        by_cell = np.zeros((len(first), self._cells.count))
        for question, own in enumerate(chances):
            # An answer times itself is that answer, so a question that two moments share counts once.
            sharing = np.flatnonzero((first == question) | (second == question))
            partners = by_profile[sharing] / own
            products[np.ix_(sharing, sharing)] = (partners * shares * own) @ partners.T
            by_cell[sharing] += (partners * shares) @ incidence(
                self._cell_of[question, :, None], by_cell.shape[1]
            )
        np.fill_diagonal(products, expected)
        students = np.diag(overlap)
        covariance = (products - np.outer(expected, expected)) * overlap / np.outer(students, students)

        by_parameter = by_cell @ standard_model(self._cells, model).jacobian(self.model.success)
        jacobian = np.column_stack([by_parameter, by_profile[:, 1:] - by_profile[:, :1]])
        cholesky = np.linalg.cholesky(covariance)
        jacobian, residuals = (
            solve_triangular(cholesky, each, lower=True) for each in (jacobian, observed - expected)
        )
        jacobian /= np.linalg.norm(jacobian, axis=0) + 1e-300
        # The rank is used, since profiles that no question tells apart take no degrees of freedom.
        explained, _, rank, _ = np.linalg.lstsq(jacobian, residuals, rcond=1e-11)
        return float(((residuals - jacobian @ explained) ** 2).sum()), len(first) - int(rank)
