"""Each method: a choice of structure, item rule, priors, start and optimiser."""

from collections.abc import Callable
from functools import partial

import numpy as np

from cdm_desktop.engine.cells import all_profiles
from cdm_desktop.engine.estimation.em import accelerated_em
from cdm_desktop.engine.estimation.gradient import conjugate_gradients, quasi_newton
from cdm_desktop.engine.estimation.ideal_patterns import ideal_patterns, tally
from cdm_desktop.engine.estimation.label_switching import Rising, relabelled, swapped_skills
from cdm_desktop.engine.estimation.network import Network
from cdm_desktop.engine.estimation.problem import Estimate, Optimiser, Problem
from cdm_desktop.engine.measurement.additive import LOG, Additive
from cdm_desktop.engine.measurement.pooled import Pooled
from cdm_desktop.engine.measurement.standard_models import GATES, LINKS, rule
from cdm_desktop.engine.measurement.tied import Tied, full_table
from cdm_desktop.engine.structure.higher_order import Ability
from cdm_desktop.engine.structure.profile_distributions import Factored, Free, Shrunk, permitted

SMOOTH_STUDENTS = 1000
"""The profiles' probabilities leave the smooth structure once a cohort outgrows this."""
DOUBT = 8
"""Sets how much less a model from few students is trusted: half with none, 0.83 with 30, 0.93 with 100."""
LONG_TEST = 100
"""With more questions, mastery settles long before what the questions share has stopped creeping."""
IDEAL_STUDENTS = 8
"""As priors, all the ideal patterns together weigh as much as this many students."""
RULED_OUT = 0.05
"""The prior count of a skill held without its prerequisites. A whole one lets training drift there."""


def recommended(problem: Problem, strength: float = 1) -> Estimate:
    """`strength` multiplies the weight of the priors."""
    skills = Ability(problem.families, problem.share_right, strength)
    structure = (
        skills
        if problem.passes_messages
        else Shrunk(Factored(problem.families, skills), strength * SMOOTH_STUDENTS)
    )
    tolerance = 1e-4 * max(1, len(problem.items.scopes) / LONG_TEST) ** 2
    estimate = problem.solve(Network(Pooled(problem.items, strength), structure), accelerated_em, tolerance)
    asked = problem.patterns.totals[1]
    return estimate._replace(trust=1 - DOUBT / (2 * DOUBT + asked[asked > 0].mean()))


def bnmi_dina(problem: Problem) -> Estimate:
    items, families = problem.items, problem.families
    # Equation 6 is the start, with a skill's score taken from the questions that need it.
    # Equation 10's geometric mean of m⁺ and m⁻ is an additive table under the log link.
    skills = Additive(families, LOG, problem.share_right[families.table])
    questions = rule(items, "dina")
    if problem.passes_messages:
        estimate = problem.solve(Network(Rising(items, questions), skills), accelerated_em)
    else:
        network = Network(questions, Factored(families, skills))
        estimate = _masters_ahead(problem, network, problem.solve(network, accelerated_em))
    return estimate._replace(
        parameters=2 * len(items.scopes) + len(families.scopes) + int(families.scopes.sum())
    )


def maximum_likelihood(problem: Problem) -> Estimate:
    items, model, strict = problem.items, problem.method.rule, problem.method.strict_prerequisites
    possible = permitted(problem.families.scopes & strict)
    questions = rule(items, model)
    network = Network(questions, Free(possible))
    if model in LINKS:
        estimate = problem.solve(network, accelerated_em)
    else:
        estimate = problem.solve(network, quasi_newton, tolerance=1e-5, rough=True)
    if model in GATES or strict or problem.anchors is not None:
        estimate = _masters_ahead(problem, network, estimate)
    elif (swapped := swapped_skills(items, estimate.tables)).any():
        estimate = estimate._replace(tables=relabelled(items, estimate.tables, swapped))
    reached = np.ones(items.count, dtype=bool)
    if strict:
        reached = np.isin(np.arange(items.count), items.of(all_profiles(items.scopes.shape[1])[possible]))
    return estimate._replace(parameters=questions.freedom(reached) + int(possible.sum()) - 1)


def irp(problem: Problem) -> Estimate:
    network = _ideal_network(problem, "dina", students=None)
    return Estimate(problem.anchored(network).tables(network.start), converged=True)


def irp_trained(problem: Problem, optimiser: Optimiser) -> Estimate:
    def train(gate: str) -> tuple[Network, Estimate]:
        network = _ideal_network(problem, gate, IDEAL_STUDENTS)
        return network, problem.solve(network, optimiser)

    fits = [train("dina")]
    if _poor(problem, fits[0][1]):
        fits.append(train("dino"))
    return _masters_ahead(problem, *max(fits, key=lambda fit: fit[1].objective))


def untaught(problem: Problem, optimiser: Optimiser) -> Estimate:
    """The second paper's controls: the same network from a random start, with no ideal patterns."""
    random = np.random.default_rng(problem.method.seed)
    questions, skills = (
        Tied(np.arange(cells.count), random.uniform(0.4, 0.6, cells.count))
        for cells in (problem.items, problem.families)
    )
    return problem.solve(Network(questions, Factored(problem.families, skills)), optimiser)


ESTIMATORS: dict[str, Callable[[Problem], Estimate]] = {
    "recommended": recommended,
    "bnmi-dina": bnmi_dina,
    "irp": irp,
    "irp-em": partial(irp_trained, optimiser=accelerated_em),
    "irp-gd": partial(irp_trained, optimiser=conjugate_gradients),
    "ml": maximum_likelihood,
}
MANY_SKILLS = ("recommended", "bnmi-dina")
"""The methods that need no list of all the profiles."""


def _masters_ahead(problem: Problem, network: Network, estimate: Estimate) -> Estimate:
    """Where relabelling would leave the model's family, a swap is undone by fitting under constraint."""
    if not swapped_skills(problem.items, estimate.tables).any():
        return estimate
    return problem.solve(Network(Rising(problem.items, network.items), network.structure), accelerated_em)


def _ideal_network(problem: Problem, gate: str, students: int | None) -> Network:
    profiles, answers = ideal_patterns(problem.items, problem.families, gate)
    weight = students / len(profiles) if students else 1
    # One is added to each outcome, or nearly every real student would be impossible.
    questions = full_table(1 + weight * tally(problem.items, profiles, answers))
    counts = weight * tally(problem.families, profiles, profiles)
    skills = full_table(np.where(counts > 0, 1 + counts, RULED_OUT if students else 1))
    return Network(questions, Factored(problem.families, skills))


def _poor(problem: Problem, estimate: Estimate) -> bool:
    """The fit failed, swapped a skill, or left students with some of a question's skills nearer DINO."""
    items, success = problem.items, estimate.tables.items[1]
    middle = (success[items.offsets[:-1]] + success[items.offsets[1:] - 1]) / 2
    above = (success - middle[items.table])[(items.held > 0) & (items.held < items.needed)]
    return not estimate.converged or bool(above.sum() > 0 or swapped_skills(items, estimate.tables).any())
