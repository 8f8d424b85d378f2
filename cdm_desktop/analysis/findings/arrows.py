"""What the answers say of each arrow, drawn or not: who holds a skill without its prerequisite."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import networkx as nx
import numpy as np

from cdm_desktop.analysis.findings.finding import Finding, Fix
from cdm_desktop.analysis.findings.neutral import NeutralFit
from cdm_desktop.analysis.findings.separation import SEPARATE
from cdm_desktop.domain.arrays import Floats
from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.edits.skill_edits import with_prerequisites
from cdm_desktop.domain.skills.prerequisites import Arrow, Prerequisites
from cdm_desktop.domain.task import Task

TOLERATED = 0.2
"""An arrow means that lacking the earlier skill cuts the chance of the later one to at most this share."""
LEAK = 0.1
"""A true arrow can seem to let this share through, as no model fits exactly. Surely more puts it in doubt."""
STRICT = 0.01
"""An arrow with no exceptions lets this share through."""
SURE = 8
"""Twice the log-likelihood ratio from which evidence counts as sure: about one chance in 400."""
FEWEST_QUESTIONS = 3
FEWEST_EXCEPTIONS = 5
"""It takes this many students to doubt an arrow, since a few get round any true prerequisite."""
STEPS = 60


@dataclass(frozen=True)
class ArrowEvidence:
    with_earlier: float
    """The share who hold the later skill, among those who hold the earlier."""
    without_earlier: float
    supported: bool
    broken: bool
    """Some students surely have the later skill alone. That is enough to tell which way an arrow points."""
    doubted: bool
    """So many have it alone that the arrow should go."""
    separate: bool
    """False where the two skills may be one ability, whose easier level would pass for a prerequisite."""

    def sentence(self, arrow: Arrow) -> str:
        return (
            f'About {self.with_earlier:.0%} of the students who have "{arrow[0]}" have "{arrow[1]}", '
            f"and {self.without_earlier:.0%} of those who lack it."
        )


def arrow_evidence(neutral: NeutralFit, task: Task) -> dict[Arrow, ArrowEvidence]:
    """Return the evidence on every ordered pair of skills that enough questions measure."""
    qmatrix, evidence = neutral.model.qmatrix, {}
    for a, b in combinations(np.flatnonzero(qmatrix.needs.sum(axis=0) >= FEWEST_QUESTIONS).tolist(), 2):
        task.check()
        cells = np.eye(4)[neutral.profiles[:, [a, b]] @ [2, 1]]
        # The model's own view of the pair is divided out, which leaves what the answers say.
        likelihood = (neutral.posterior @ cells / (neutral.structure @ cells)).reshape(-1, 2, 2)
        separate = neutral.separation.between((a,), (b,)) > SEPARATE
        evidence[qmatrix.skills[a], qmatrix.skills[b]] = _weigh(likelihood, separate)
        evidence[qmatrix.skills[b], qmatrix.skills[a]] = _weigh(likelihood.transpose(0, 2, 1), separate)
    return evidence


def arrow_findings(prerequisites: Prerequisites, evidence: dict[Arrow, ArrowEvidence]) -> Iterator[Finding]:
    graph = nx.DiGraph(prerequisites.arrows)
    for arrow in prerequisites.arrows:
        if arrow in evidence and evidence[arrow].broken:
            graph.remove_edge(*arrow)
            back = evidence[arrow[::-1]]
            turned = (
                back.without_earlier < TOLERATED * back.with_earlier
                and not back.broken
                and not nx.has_path(graph, *arrow)
            )
            if not turned and not evidence[arrow].doubted:
                graph.add_edge(*arrow)
                continue
            graph.add_edges_from([arrow[::-1]] * turned)
            yield Finding(
                "doubtful_arrow",
                " -> ".join(arrow),
                f'Many students have "{arrow[1]}" without "{arrow[0]}"'
                + (
                    ", and few the other way round. The arrow seems reversed."
                    if turned
                    else ", so the arrow is doubtful."
                ),
                evidence[arrow].sentence(arrow),
                Fix(
                    "Reverse the arrow" if turned else "Remove the arrow",
                    partial(_redraw, remove=(arrow,), add=(arrow[::-1],) * turned),
                ),
                skills=arrow,
            )
    # Skills that support an arrow each way go together, and neither comes first.
    likely = [
        arrow
        for arrow, seen in evidence.items()
        if seen.separate and seen.supported and evidence[arrow[::-1]].broken
    ]
    graph.add_nodes_from(skill for arrow in likely for skill in arrow)
    new = []
    for arrow in sorted(likely, key=lambda arrow: evidence[arrow].without_earlier):
        if not nx.has_path(graph, *arrow) and not nx.has_path(graph, *arrow[::-1]):
            graph.add_edge(*arrow)
            new.append(arrow)
    for arrow in new:
        graph.remove_edge(*arrow)
        if not nx.has_path(graph, *arrow):
            graph.add_edge(*arrow)
            yield Finding(
                "suggested_arrow",
                " -> ".join(arrow),
                f'Few students have "{arrow[1]}" without "{arrow[0]}", so that may be its prerequisite.',
                evidence[arrow].sentence(arrow),
                Fix("Add the arrow", partial(_redraw, remove=(), add=(arrow,))),
                skills=arrow,
            )


def _redraw(test: AssessmentView, remove: tuple[Arrow, ...], add: tuple[Arrow, ...]) -> AssessmentView:
    return with_prerequisites(test, Prerequisites(test.prerequisites.without(remove).arrows + add))


def _weigh(likelihood: Floats, separate: bool) -> ArrowEvidence:
    """Return one arrow's evidence. `likelihood` is (students, holds the earlier, holds the later)."""
    flat = likelihood.reshape(-1, 4)
    free, best = _shares(flat, ratio=None)
    without, having = free[:, 1] / free.sum(axis=1)
    holds = bool(without < LEAK * having)

    def rules_out(ratio: float) -> bool:
        return 2 * (best - _shares(flat, ratio)[1]) > SURE

    broken = not holds and bool(free[0, 1] * len(flat) >= FEWEST_EXCEPTIONS) and rules_out(STRICT)
    return ArrowEvidence(
        float(having),
        float(without),
        supported=holds and rules_out(TOLERATED),
        broken=broken,
        doubted=broken and rules_out(LEAK),
        separate=separate,
    )


def _shares(likelihood: Floats, ratio: float | None) -> tuple[Floats, float]:
    """Return the shares (2, 2) of two skills' profiles and their log-likelihood, by EM.

    A `ratio` fixes the chance of the later skill without the earlier, as a share of its chance with it.
    """
    shares = np.full((2, 2), 0.25)
    for _ in range(STEPS):
        counts = shares * (1 / (likelihood @ shares.ravel()) @ likelihood).reshape(2, 2) + 1e-6
        if ratio:
            # The smaller root of the likelihood equation for the chance with the earlier skill.
            (neither, later_only), (earlier_only, both) = counts
            holders = later_only + both
            square, linear = ratio * counts.sum(), holders + earlier_only + ratio * (holders + neither)
            chance = (
                (linear - np.sqrt(linear**2 - 4 * square * holders)) / (2 * square) * np.array([ratio, 1])
            )
            counts = counts.sum(axis=1)[:, None] * np.column_stack([1 - chance, chance])
        shares = counts / counts.sum()
    return shares, float(np.log(likelihood @ shares.ravel()).sum())
