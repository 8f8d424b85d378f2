"""The recommended method: pooled questions, a higher-order structure, and general ability acting on both."""

from dataclasses import dataclass, replace

import numpy as np

from cdm_desktop.domain.arrays import Floats
from cdm_desktop.engine.estimation.em import accelerated_em
from cdm_desktop.engine.estimation.network import Network, Submodel, Tables
from cdm_desktop.engine.estimation.problem import Estimate, Problem
from cdm_desktop.engine.mastery import mastered_shares
from cdm_desktop.engine.measurement.ability_effect import AbilityEffect
from cdm_desktop.engine.measurement.marks import MarkWeights
from cdm_desktop.engine.measurement.pooled import PartiallyPooledModel
from cdm_desktop.engine.structure.higher_order import QUADRATURE_NODES, HigherOrderStructure
from cdm_desktop.engine.structure.profile_distributions import FactoredStructure, ShrunkStructure

STRUCTURE_PRIOR_STUDENTS = 1000
"""As a prior on the profiles' probabilities, the higher-order structure weighs this many students."""
TEMPERING_STUDENTS = 8
"""This sets the tempering exponent: 0.5 with no students, 0.83 with 30 and 0.93 with 100."""
LONG_TEST = 100
"""Longer tests get a wider tolerance, as mastery converges long before the hyperparameters do."""
ENOUGH_ANSWERS = 30_000
"""So many answers fix a question's chances within about 0.01, so a larger cohort is fitted on a part."""


@dataclass(frozen=True)
class _AbilityNetwork(Network):
    """In this network the skills' prior follows how strongly ability acts on the questions."""

    effect: AbilityEffect
    skills: HigherOrderStructure

    def maximise(self, parameters: Floats, counts: Tables) -> Floats:
        self.skills.set_prior(self.effect.slope(parameters))
        return super().maximise(parameters, counts)


def recommended(problem: Problem, strength: float = 1) -> Estimate:
    """Fit the recommended model. `strength` multiplies the priors."""
    items, options, asked = problem.items, problem.formats.options, problem.patterns.totals[1]
    asked = asked[asked > 0]
    floors = np.where(options > 1, 1 / np.maximum(options, 1), 0)
    effect = AbilityEffect(
        PartiallyPooledModel(items, strength), QUADRATURE_NODES, floors[items.table], strength
    )
    # Anchor items keep their chances but not their weights, so they are fixed beneath those.
    part = replace(
        problem, patterns=problem.patterns.thinned(ENOUGH_ANSWERS / asked.min()), anchor_chances=None
    )
    marks = MarkWeights(items, problem.anchored(effect), problem.formats.points, part.patterns.partial_credit)
    skills = HigherOrderStructure(problem.families, problem.share_right, strength)
    structure: Submodel = skills
    if not part.uses_propagation:
        listed = FactoredStructure(problem.families, skills)
        structure = ShrunkStructure(listed, strength * STRUCTURE_PRIOR_STUDENTS)
    network = _AbilityNetwork(marks, structure, effect, skills)
    estimate = part.solve(network, accelerated_em, tolerance=1e-4 * max(1, len(options) / LONG_TEST) ** 2)

    parameters = network.split(estimate.parameters)[0]
    chances, weights = marks.unweighted_table(parameters), marks.weights(parameters)
    return estimate._replace(
        tables=estimate.tables._replace(items=chances),
        tempering=round(1 - TEMPERING_STUDENTS / (2 * TEMPERING_STUDENTS + asked.mean()), 3),
        weights=weights,
        mastered=mastered_shares(items, chances[1], weights, floors),
    )
