"""The recommended method: pooled questions, a higher-order structure, and general ability acting on both."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count

from cdm_desktop.domain.arrays import Floats
from cdm_desktop.domain.results.model import at_average_ability
from cdm_desktop.engine.estimation.em import accelerated_em
from cdm_desktop.engine.estimation.network import Network, Submodel, Tables
from cdm_desktop.engine.estimation.problem import Estimate, Problem
from cdm_desktop.engine.mastery import mastered_shares
from cdm_desktop.engine.measurement.ability_effect import AbilityEffect
from cdm_desktop.engine.measurement.marks import MarkWeights
from cdm_desktop.engine.measurement.pooled import PartiallyPooledModel
from cdm_desktop.engine.measurement.standard_models import lean_to_dino
from cdm_desktop.engine.structure.higher_order import QUADRATURE_NODES, HigherOrderStructure
from cdm_desktop.engine.structure.profile_distributions import FactoredStructure, ShrunkStructure

STRUCTURE_PRIOR_STUDENTS = 1000
"""As a prior on the profiles' probabilities, the higher-order structure weighs this many students."""
MOST_SKILLS_FITTED_AS_PROFILES = 9
"""With more, message passing fits several times as fast. The profiles are then listed after the fit."""
FOLLOWING_STEPS = 20
"""The skills' prior is fixed after so many steps, or it and the slope could chase each other for ever."""
TEMPERING_STUDENTS = 6
"""This sets the tempering exponent: 0.5 with no students, 0.86 with 30 and 0.95 with 100."""
LEAN_FOR_SECOND_START = -0.6
"""A fit that has moved so far from DINA may have stuck on the way, so it is also started from DINO."""
LONG_TEST = 100
"""Longer tests get a wider tolerance, as mastery converges long before the hyperparameters do."""
ENOUGH_ANSWERS = 15_000
"""So many answers fix a question's chances within about 0.01, so a larger cohort is fitted on a part."""


@dataclass(frozen=True)
class _AbilityNetwork(Network):
    """In this network the skills' prior follows how strongly ability acts on the questions."""

    effect: AbilityEffect
    skills: HigherOrderStructure
    steps: Iterator[int] = field(default_factory=count)

    def maximise(self, parameters: Floats, counts: Tables) -> Floats:
        if next(self.steps) < FOLLOWING_STEPS:
            self.skills.set_prior(self.effect.slope(parameters))
        return super().maximise(parameters, counts)


def recommended(problem: Problem, strength: float = 1) -> Estimate:
    """Fit the recommended model. `strength` multiplies the priors."""
    fits = [_fit(problem, "dina", strength)]
    if lean_to_dino(problem.items, at_average_ability(fits[0].tables.items[1])) > LEAN_FOR_SECOND_START:
        fits.append(_fit(problem, "dino", strength))
    return max(fits, key=lambda fit: fit.objective)


def _fit(problem: Problem, gate: str, strength: float) -> Estimate:
    items, floors, asked = problem.items, problem.formats.floors, problem.patterns.totals[1]
    asked = asked[asked > 0]
    effect = AbilityEffect(
        PartiallyPooledModel(items, gate, strength), QUADRATURE_NODES, floors[items.table], strength
    )
    # Anchor items keep their chances but not their weights, so they are fixed beneath those.
    part = replace(
        problem, patterns=problem.patterns.thinned(ENOUGH_ANSWERS / asked.min()), anchor_chances=None
    )
    marks = MarkWeights(items, problem.anchored(effect), problem.formats.points, part.patterns.partial_credit)
    skills = HigherOrderStructure(problem.families, problem.share_right, strength)
    listed = None if problem.uses_propagation else FactoredStructure(problem.families, skills)
    structure: Submodel = skills
    if listed and len(problem.families.scopes) <= MOST_SKILLS_FITTED_AS_PROFILES:
        structure = ShrunkStructure(listed, strength * STRUCTURE_PRIOR_STUDENTS)
    network = _AbilityNetwork(marks, structure, effect, skills)
    estimate = part.solve(network, accelerated_em, tolerance=1e-4 * max(1, len(floors) / LONG_TEST) ** 2)

    of_questions, of_skills = network.split(estimate.parameters)
    chances, weights = marks.unweighted_table(of_questions), marks.weights(of_questions)
    profiles = listed.table(of_skills) if listed and structure is skills else estimate.tables.structure
    return estimate._replace(
        tables=Tables(chances, profiles),
        tempering=round(1 - TEMPERING_STUDENTS / (2 * TEMPERING_STUDENTS + asked.mean()), 3),
        weights=weights,
        mastered=mastered_shares(items, chances[1], weights, floors),
    )
