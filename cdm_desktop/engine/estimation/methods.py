"""Each method chooses a structural model, a measurement model, priors, a start and an optimiser."""

from collections.abc import Callable
from functools import partial

import numpy as np

from cdm_desktop.engine.cells import all_profiles
from cdm_desktop.engine.estimation.em import accelerated_em
from cdm_desktop.engine.estimation.gradient import conjugate_gradients, quasi_newton
from cdm_desktop.engine.estimation.ideal_patterns import count_outcomes, ideal_patterns
from cdm_desktop.engine.estimation.label_switching import relabelled, switched_skills
from cdm_desktop.engine.estimation.network import Network
from cdm_desktop.engine.estimation.problem import Estimate, Optimiser, Problem
from cdm_desktop.engine.estimation.recommended import recommended
from cdm_desktop.engine.measurement.additive import LOG, AdditiveModel
from cdm_desktop.engine.measurement.monotonicity import MonotonicityConstraint
from cdm_desktop.engine.measurement.standard_models import GATES, LINKS, lean_to_dino, standard_model
from cdm_desktop.engine.measurement.tied import TiedModel, full_table
from cdm_desktop.engine.structure.profile_distributions import (
    FactoredStructure,
    SaturatedStructure,
    permissible,
)

IDEAL_PRIOR_STUDENTS = 8
"""As priors, all the ideal patterns together weigh as much as this many students."""
IMPERMISSIBLE_PRIOR_COUNT = 0.05
"""This is the prior count of a skill held without its prerequisites. A count of 1 lets fits drift there."""


def bnmi_dina(problem: Problem) -> Estimate:
    items, families = problem.items, problem.families
    # The start is the BNMI-DINA paper's equation 6, with each skill scored on its own questions.
    # Equation 10's geometric mean of m⁺ and m⁻ is an additive table under the log link.
    skills = AdditiveModel(families, LOG, problem.share_right[families.table])
    measurement = standard_model(items, "dina")
    if problem.uses_propagation:
        estimate = problem.solve(Network(MonotonicityConstraint(items, measurement), skills), accelerated_em)
    else:
        network = Network(measurement, FactoredStructure(families, skills))
        estimate = _without_label_switching(problem, network, problem.solve(network, accelerated_em))
    return estimate._replace(
        free_parameters=2 * len(items.scopes) + len(families.scopes) + int(families.scopes.sum())
    )


def maximum_likelihood(problem: Problem) -> Estimate:
    items, model, strict = problem.items, problem.method.rule, problem.method.strict_prerequisites
    possible = permissible(problem.families.scopes & strict)
    measurement = standard_model(items, model)
    network = Network(measurement, SaturatedStructure(possible))
    if model in LINKS:
        estimate = problem.solve(network, accelerated_em)
    else:
        estimate = problem.solve(network, quasi_newton, tolerance=1e-5, single_precision=True)
    if model in GATES or strict or problem.anchor_chances is not None:
        estimate = _without_label_switching(problem, network, estimate)
    elif (switched := switched_skills(items, estimate.tables)).any():
        estimate = estimate._replace(tables=relabelled(items, estimate.tables, switched))
    reachable = np.ones(items.count, dtype=bool)
    if strict:
        reachable = np.isin(np.arange(items.count), items.of(all_profiles(items.scopes.shape[1])[possible]))
    free_parameters = measurement.count_parameters(reachable) + int(possible.sum()) - 1
    return estimate._replace(free_parameters=free_parameters)


def irp(problem: Problem) -> Estimate:
    network = _ideal_network(problem, "dina", students=None)
    return Estimate(problem.with_anchors(network).tables(network.start), network.start, converged=True)


def irp_trained(problem: Problem, optimiser: Optimiser) -> Estimate:
    def train(gate: str) -> tuple[Network, Estimate]:
        network = _ideal_network(problem, gate, IDEAL_PRIOR_STUDENTS)
        return network, problem.solve(network, optimiser)

    fits = [train("dina")]
    if _calls_for_dino(problem, fits[0][1]):
        fits.append(train("dino"))
    return _without_label_switching(problem, *max(fits, key=lambda fit: fit[1].objective))


def random_start(problem: Problem, optimiser: Optimiser) -> Estimate:
    """Fit the IRP paper's control: the same network from a random start, with no ideal patterns."""
    random = np.random.default_rng(problem.method.seed)
    measurement, skills = (
        TiedModel(np.arange(cells.count), random.uniform(0.4, 0.6, cells.count))
        for cells in (problem.items, problem.families)
    )
    return problem.solve(Network(measurement, FactoredStructure(problem.families, skills)), optimiser)


ESTIMATORS: dict[str, Callable[[Problem], Estimate]] = {
    "recommended": recommended,
    "bnmi-dina": bnmi_dina,
    "irp": irp,
    "irp-em": partial(irp_trained, optimiser=accelerated_em),
    "irp-gd": partial(irp_trained, optimiser=conjugate_gradients),
    "ml": maximum_likelihood,
}
MANY_SKILL_METHODS = ("recommended", "bnmi-dina")
"""These methods can use belief propagation, so they hold any number of skills."""


def _without_label_switching(problem: Problem, network: Network, estimate: Estimate) -> Estimate:
    """Return the estimate or, if it switched a skill's labels, a new fit under the monotonicity constraint.

    This is for models that relabelling would take out of their family, such as DINA.
    """
    if not switched_skills(problem.items, estimate.tables).any():
        return estimate
    measurement = MonotonicityConstraint(problem.items, network.measurement)
    return problem.solve(Network(measurement, network.structure), accelerated_em)


def _ideal_network(problem: Problem, gate: str, students: int | None) -> Network:
    profiles, answers = ideal_patterns(problem.items, problem.families, gate)
    weight = students / len(profiles) if students else 1
    # One is added to each outcome, or nearly every real student would be impossible.
    measurement = full_table(1 + weight * count_outcomes(problem.items, profiles, answers))
    counts = weight * count_outcomes(problem.families, profiles, profiles)
    skills = full_table(np.where(counts > 0, 1 + counts, IMPERMISSIBLE_PRIOR_COUNT if students else 1))
    return Network(measurement, FactoredStructure(problem.families, skills))


def _calls_for_dino(problem: Problem, estimate: Estimate) -> bool:
    """Return whether the fit did not converge, switched labels, or put partial masters nearer masters."""
    lean = lean_to_dino(problem.items, estimate.tables.items[1])
    return not estimate.converged or lean > 0 or bool(switched_skills(problem.items, estimate.tables).any())
