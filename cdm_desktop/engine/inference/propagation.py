"""Belief propagation infers many skills without listing profiles. It is exact unless a factor is loopy."""

from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import shortest_path

from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.engine.cells import CptCells
from cdm_desktop.engine.estimation.network import Counts, Tables
from cdm_desktop.engine.estimation.response_patterns import NOT_GIVEN
from cdm_desktop.engine.inference.interface import HOLDERS, TINY, Posterior
from cdm_desktop.engine.inference.junction_tree import CliqueBeliefs, CliqueEvidence, JunctionTree, Potentials
from cdm_desktop.engine.inference.loopy_propagation import DAMPING, ROUNDS, LoopyFactors
from cdm_desktop.engine.inference.triangulation import triangulate


class FactorGroup(NamedTuple):
    """These are the loopy factors that have the same number of skills."""

    numbers: Integers
    skills: Integers
    slots: Integers
    """(factors, cells): where each factor's cells are in the array of all the tables."""


class PropagationBlock(NamedTuple):
    evidences: list[CliqueEvidence]
    relevant: Flags
    """(skills, rows): marks where the student was asked about the skill, or one that builds on it."""
    loopy_answers: list[Floats]
    """Each group of loopy questions has (questions, 2, rows): how wrong each answer is, then how right."""
    frequencies: Floats


class Beliefs(NamedTuple):
    log_likelihood: Floats
    cliques: CliqueBeliefs
    questions: list[LoopyFactors]
    families: list[LoopyFactors]


class BeliefPropagation:
    def __init__(self, items: CptCells, families: CptCells, level_weights: Floats) -> None:
        triangulation = triangulate(items.scopes, families.scopes)
        self.items, self.families, self.exact = items, families, triangulation.exact
        self.level_weights, self.level_count = level_weights, len(level_weights)
        self.tree = JunctionTree(triangulation.cliques, items, families)
        self.loopy_questions = _factor_groups(items, triangulation.loopy_questions)
        self.loopy_families = [
            FactorGroup(own, np.column_stack([skills, own]), np.hstack([cells, cells + families.count]))
            for own, skills, cells in _factor_groups(families, triangulation.loopy_families)
        ]
        ancestors = np.isfinite(shortest_path(sparse.csr_array(families.scopes), unweighted=True))
        self.relevance = (sparse.csr_array(items.scopes) @ sparse.csr_array(ancestors)).T.tocsr()
        """(skills, questions): marks each question's skills and all their ancestors."""
        loopy_cells = sum(group.slots.size for group in (*self.loopy_questions, *self.loopy_families))
        cost = triangulation.cells * self.level_count + 5 * loopy_cells
        self.seconds_per_row = 5e-9 * cost * (1 if self.exact else ROUNDS)

    def block(self, scores: Floats, frequencies: Floats) -> PropagationBlock:
        scores = np.ascontiguousarray(scores.T)
        given, right = scores != NOT_GIVEN, scores.clip(0)
        relevant = self.relevance @ given
        answers = [np.stack([given[at] - right[at], right[at]], axis=1) for at, *_ in self.loopy_questions]
        evidences = self.tree.evidence(scores, relevant | (not self.exact))
        return PropagationBlock(evidences, relevant, answers, frequencies)

    def e_step(self, block: PropagationBlock, tables: Tables) -> Counts:
        """Return the expected counts, leaving out each student's barren skills, which only slow EM down."""
        beliefs, frequencies = self._infer(block, tables, everybody=False), block.frequencies
        items = np.zeros_like(_by_cell(tables.items))
        skills, levels = np.zeros((2 * self.families.count, self.level_count)), items.shape[1]
        for node, evidence, belief in beliefs.cliques:
            weights = frequencies[evidence.rows]
            if node.questions:
                sums = node.by_item(belief, levels) @ (evidence.answers[:, :-1] * weights).T
                np.add.at(
                    items, node.item_cells, sums.reshape(len(sums), levels, 2, -1).transpose(0, 3, 1, 2)
                )
            for skill, slots in zip(node.families, node.slots, strict=True):
                sums = belief @ (weights * block.relevant[skill, evidence.rows])
                np.add.at(skills, np.broadcast_to(slots, belief.shape[:-2]), sums)
        for group, answers, factors in zip(
            self.loopy_questions, block.loopy_answers, beliefs.questions, strict=True
        ):
            items[group.slots] = factors.joint_belief() @ (answers * frequencies).transpose(0, 2, 1)[:, None]
        for group, factors in zip(self.loopy_families, beliefs.families, strict=True):
            students = block.relevant[group.numbers] * frequencies
            skills[group.slots] = np.einsum("fcls,fs->fcl", factors.joint_belief(), students)
        structure = skills.reshape(2, -1, self.level_count).transpose(0, 2, 1).reshape(tables.structure.shape)
        return Counts(
            float(beliefs.log_likelihood @ frequencies),
            Tables(items.T.reshape(tables.items.shape), structure),
        )

    def posterior(self, block: PropagationBlock, tables: Tables, mastered: Floats = HOLDERS) -> Posterior:
        """Return the posterior, deciding each skill alone: the likeliest of so many profiles means little."""
        beliefs = self._infer(block, tables, everybody=True)
        mastered = np.broadcast_to(mastered, (2, self.level_count, len(self.families.scopes)))
        mastery = np.empty((len(block.frequencies), mastered.shape[2]))
        for node, _, belief in islice(beliefs.cliques, 1, None):
            by_level = belief.reshape(2, -1, *belief.shape[-2:]).sum(axis=1)
            mastery[:, node.skills[0]] = np.tensordot(mastered[..., node.skills[0]], by_level).clip(0, 1)
        return Posterior(beliefs.log_likelihood, mastery, mastery > 0.5)

    def predict(self, block: PropagationBlock, tables: Tables, success: Floats) -> Floats:
        beliefs = self._infer(block, tables, everybody=True)
        chances = np.empty((len(self.items.scopes), len(block.frequencies)))
        for node, _, belief in beliefs.cliques:
            if node.questions:
                chances[node.questions] = np.tensordot(
                    success.T[node.item_cells], node.by_item(belief, len(success)), ((0, 2), (0, 1))
                )
        for group, factors in zip(self.loopy_questions, beliefs.questions, strict=True):
            chances[group.numbers] = np.einsum("qcl,qcls->qs", success.T[group.slots], factors.joint_belief())
        return chances.T

    def _infer(self, block: PropagationBlock, tables: Tables, everybody: bool) -> Beliefs:
        rows, log_items = len(block.frequencies), np.log(_by_cell(tables.items))
        by_level = tables.structure.reshape(2, self.level_count, -1).transpose(0, 2, 1)
        skills = by_level.reshape(-1, self.level_count)
        potentials = Potentials(log_items, skills, self.level_weights[:, None])
        questions = [
            LoopyFactors(group.skills, np.exp(log_items[group.slots] @ answers[:, None]), rows)
            for group, answers in zip(self.loopy_questions, block.loopy_answers, strict=True)
        ]
        families = [
            LoopyFactors(group.skills, skills[group.slots][..., None], rows) for group in self.loopy_families
        ]
        if self.exact:
            conditionals, log_likelihood = self.tree.collect(block.evidences, potentials)
            beliefs = self.tree.distribute(block.evidences, conditionals, everybody)
            return Beliefs(log_likelihood, beliefs, [], [])
        loopy = (*questions, *families)
        for iteration in range(ROUNDS):
            if iteration:
                potentials = self._with_messages(potentials, loopy, DAMPING if iteration > 1 else 0)
            conditionals, log_likelihood = self.tree.collect(block.evidences, potentials)
            cliques = list(self.tree.distribute(block.evidences, conditionals, everybody))
            (lacks, holds), levels = self._marginals(iter(cliques), rows)
            log_odds, log_levels = np.log((holds + TINY) / (lacks + TINY)), np.log(levels + TINY)
            for factors in loopy:
                factors.receive(log_odds, log_levels)
        log_likelihood += sum(factors.bethe_correction() for factors in loopy)
        return Beliefs(log_likelihood, iter(cliques), questions, families)

    def _with_messages(
        self, potentials: Potentials, loopy: tuple[LoopyFactors, ...], damping: float
    ) -> Potentials:
        columns = loopy[0].to_skills.shape[-1] + 1
        log_odds = np.zeros((len(self.families.scopes), columns))
        levels = np.zeros((self.level_count, columns))
        for factors in loopy:
            factors.send(damping)
            np.add.at(log_odds[:, :-1], factors.skills, factors.to_skills)
            levels[:, :-1] += factors.to_levels.sum(axis=0)
        return potentials._replace(
            log_odds=log_odds, level_weights=self.level_weights[:, None] * np.exp(levels)
        )

    def _marginals(self, cliques: CliqueBeliefs, rows: int) -> tuple[Floats, Floats]:
        """Return the marginals of the skills (2, skills, rows) and of general ability (levels, rows)."""
        levels = next(cliques)[2]
        skills = np.empty((2, len(self.families.scopes), rows))
        for node, _, belief in cliques:
            skills[:, node.skills[0]] = belief.reshape(2, -1, rows).sum(axis=1)
        return skills, levels


def _by_cell(items: Floats) -> Floats:
    """Return the questions' tables as (cells, levels, 2), with one level if they do not depend on ability."""
    return items.reshape(2, -1, items.shape[-1]).T


def _factor_groups(cells: CptCells, tables: list[int]) -> list[FactorGroup]:
    numbers = np.array(tables, dtype=int)
    sizes = cells.scopes[numbers].sum(axis=1)
    return [
        FactorGroup(
            alike,
            np.nonzero(cells.scopes[alike])[1].reshape(-1, size),
            cells.offsets[alike, None] + np.arange(1 << size),
        )
        for size in np.unique(sizes)
        for alike in [numbers[sizes == size]]
    ]
