"""What separate skills explain that one ability does not.

Once ability is taken out, answers on the same skill still go together if the skill is a thing of its own.
That a skill's questions are merely harder, or sharper, than the rest leaves no such trace.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from cdm_desktop.analysis.findings.one_ability import OneAbility
from cdm_desktop.domain.arrays import Flags, Floats

SEPARATE = 2.0
"""The z from which skills count as separate."""
SCALE_SD = 0.2
"""Questions differ by this share in how strongly they follow their skills."""
LEAST_LOADING = 0.05
TINY = 1e-9

type Skills = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Separation:
    ability: OneAbility
    needs: Flags
    """(questions, skills)"""

    def overall(self) -> float:
        """Return the z for all the skills together explaining the answers better than one ability does."""
        asked = np.flatnonzero(self.needs.any(axis=0)).tolist()
        scores = self._unevenness([((one,), (other,)) for one, other in combinations(asked, 2)])
        return _z((scores / (scores.std(axis=0) + TINY)).sum(axis=1))

    def between(self, one: Skills, other: Skills) -> float:
        """Return the z for two sets of skills differing by more than one ability explains."""
        return _z(self._unevenness([(one, other)]))

    def support(self, question: int, candidates: list[Skills]) -> Floats:
        """Return (candidates,): twice the log-likelihood, but for a constant, of each as a question's skills.

        Each set of skills predicts the question's residual correlations with the other questions.
        """
        correlations, students, loadings = self._residual_correlations
        centre, factors, variance, misfit = self._factors
        precision = students[question] / (1 + students[question] * misfit)
        # The errors are correlated through the skills, and a wrong slope adds a multiple of the loadings.
        shared = np.column_stack([factors * np.sqrt(variance / max(students[question].max(), 1)), loadings])
        weighed, both = shared.T * precision, np.column_stack([factors, correlations[question]])
        explained = np.linalg.solve(np.eye(len(weighed)) + weighed @ shared, weighed @ both)
        products = factors.T * precision @ (both - shared @ explained)
        information, score = products[:, :-1], products[:, -1]

        rows = variance * loadings[question] * (np.array([self._mix(each) for each in candidates]) - centre)
        along, size = rows @ score, (rows @ information * rows).sum(axis=1)
        leeway = SCALE_SD**2 * size
        return 2 * along - size + SCALE_SD**2 * (along - size) ** 2 / (1 + leeway) - np.log1p(leeway)

    def _mix(self, skills: Skills) -> Floats:
        """Return (skills,): equal shares for these skills, and none for the rest."""
        return np.isin(np.arange(self.needs.shape[1]), skills) / len(skills)

    def _unevenness(self, pairs: list[tuple[Skills, Skills]]) -> Floats:
        """Return (students, pairs): the score for a second ability that tells each pair's two sides apart.

        Its mean is zero if there is no such ability.
        """
        contrasts = np.reshape([self._mix(a) - self._mix(b) for a, b in pairs], (-1, self.needs.shape[1]))
        weights = self.needs / np.maximum(self.needs.sum(axis=0), 1) @ contrasts.T
        return np.asarray(
            sum(
                share * ((residuals @ weights) ** 2 - residuals**2 @ weights**2)
                for share, residuals in self.ability.residuals()
            )
        )

    @cached_property
    def _residual_correlations(self) -> tuple[Floats, Floats, Floats]:
        """The correlations and their students, both (questions, questions), then the loadings on ability."""
        given = 1.0 * ~np.isnan(self.ability.scores)
        students = given.T @ given
        covariances = sum((share * each).T @ each for share, each in self.ability.residuals())
        covariances = covariances / np.maximum(students, 1)
        spreads = np.sqrt(np.diag(covariances) + 1e-3)
        np.fill_diagonal(students, 0)
        loadings = np.maximum(self.ability.rises / spreads, LEAST_LOADING)
        return covariances / np.outer(spreads, spreads), students, loadings

    @cached_property
    def _factors(self) -> tuple[Floats, Floats, float, float]:
        """The factor model of those correlations, with a factor for each skill.

        It gives the (skills,) mix that ability itself stands for, the (questions, skills) loadings, the
        factors' variance, and the variance of the correlations that neither the model nor chance explains.
        """
        correlations, students, loadings = self._residual_correlations
        ticks = self.needs / np.maximum(self.needs.sum(axis=1, keepdims=True), 1)
        centre = np.average(ticks, axis=0, weights=loadings**2)
        factors = loadings[:, None] * (ticks - centre)
        alike = factors @ factors.T
        variance = max(np.sum(students * alike * correlations) / (np.sum(students * alike**2) + TINY), TINY)
        excess = np.sum(students * (correlations - variance * alike) ** 2) - np.count_nonzero(students)
        return centre, factors, float(variance), float(max(excess, 0) / (students.sum() + TINY))


def _z(scores: Floats) -> float:
    """Return the score test's statistic, with the variance that the students themselves show."""
    return float(np.sum(scores) / np.sqrt(np.sum(np.square(scores)) + TINY))
