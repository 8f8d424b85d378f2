"""Inference for many skills, by passing messages over the graph. It gives the same counts as enumeration."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import shortest_path

from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.engine.cells import CptCells
from cdm_desktop.engine.estimation.network import Counts, Tables
from cdm_desktop.engine.estimation.response_patterns import NOT_GIVEN
from cdm_desktop.engine.inference.interface import TINY, Posterior
from cdm_desktop.engine.inference.junction_tree import Node, Potentials, Reach, Tree
from cdm_desktop.engine.inference.loopy_propagation import DAMPING, ROUNDS, Loose
from cdm_desktop.engine.inference.triangulation import plan


class Group(NamedTuple):
    """Loose tables of one size."""

    numbers: Integers
    skills: Integers
    slots: Integers


class Rows(NamedTuple):
    reaches: list[Reach]
    counted: Flags
    """(skills, rows): the student was asked about the skill, or about one that comes after it."""
    loose_answers: list[Floats]
    """For each group of loose questions, (questions, 2, rows): how wrong, then how right."""
    frequencies: Floats


class Beliefs(NamedTuple):
    log_likelihood: Floats
    clusters: Iterator[tuple[Node, Reach, Floats]]
    questions: list[Loose]
    families: list[Loose]


class Propagation:
    def __init__(self, items: CptCells, families: CptCells, levels: Floats) -> None:
        junctions = plan(items.scopes, families.scopes)
        self.items, self.families, self.levels, self.exact = items, families, levels, junctions.exact
        self.tree = Tree(junctions.clusters, items, families)
        self.loose_questions = _groups(items, junctions.loose_questions)
        self.loose_families = [
            Group(own, np.column_stack([skills, own]), np.hstack([cells, cells + families.count]))
            for own, skills, cells in _groups(families, junctions.loose_families)
        ]
        ancestors = np.isfinite(shortest_path(sparse.csr_array(families.scopes), unweighted=True))
        self.bears_on = (sparse.csr_array(items.scopes) @ sparse.csr_array(ancestors)).T.tocsr()
        """(skills, questions)"""
        loose = sum(group.slots.size for group in (*self.loose_questions, *self.loose_families))
        self.seconds_per_row = (
            5e-9 * (junctions.cells * len(levels) + 5 * loose) * (1 if self.exact else ROUNDS)
        )

    def block(self, scores: Floats, frequencies: Floats) -> Rows:
        scores = np.ascontiguousarray(scores.T)
        given, right = scores != NOT_GIVEN, scores.clip(0)
        counted = self.bears_on @ given
        loose = [np.stack([given[at] - right[at], right[at]], axis=1) for at, *_ in self.loose_questions]
        return Rows(self.tree.reaches(scores, counted | (not self.exact)), counted, loose, frequencies)

    def e_step(self, block: Rows, tables: Tables) -> Counts:
        """A skill that bears on none of a student's answers is not counted: it would only slow EM down."""
        beliefs, frequencies = self._infer(block, tables, everybody=False), block.frequencies
        items, skills = np.zeros((2, self.items.count)), np.zeros((2 * self.families.count, len(self.levels)))
        for node, reach, belief in beliefs.clusters:
            weights = frequencies[reach.rows]
            if node.questions:
                sums = (node.by_item(belief) * weights) @ reach.answers[:, :-1].T
                np.add.at(items.T, node.item_cells, sums.reshape(len(sums), 2, -1).transpose(0, 2, 1))
            for skill, slots in zip(node.families, node.slots, strict=True):
                sums = belief @ (weights * block.counted[skill, reach.rows])
                np.add.at(skills, np.broadcast_to(slots, belief.shape[:-2]), sums)
        for group, answers, loose in zip(
            self.loose_questions, block.loose_answers, beliefs.questions, strict=True
        ):
            items.T[group.slots] = loose.belief @ (answers * frequencies).transpose(0, 2, 1)
        for group, loose in zip(self.loose_families, beliefs.families, strict=True):
            skills[group.slots] = loose.by_level(block.counted[group.numbers] * frequencies)
        structure = skills.reshape(2, -1, len(self.levels)).transpose(0, 2, 1).reshape(tables.structure.shape)
        return Counts(float(beliefs.log_likelihood @ frequencies), Tables(items, structure))

    def posterior(self, block: Rows, tables: Tables) -> Posterior:
        """Each skill is decided on its own: the likeliest of so many whole profiles means little."""
        beliefs = self._infer(block, tables, everybody=True)
        lacks, holds = self._marginals(beliefs.clusters, len(block.frequencies))[0]
        mastery = (holds / (lacks + holds)).T
        return Posterior(beliefs.log_likelihood, mastery, mastery > 0.5)

    def predict(self, block: Rows, tables: Tables, success: Floats) -> Floats:
        beliefs = self._infer(block, tables, everybody=True)
        chances = np.empty((len(self.items.scopes), len(block.frequencies)))
        for node, _, belief in beliefs.clusters:
            if node.questions:
                chances[node.questions] = success[node.item_cells].T @ node.by_item(belief)
        for group, loose in zip(self.loose_questions, beliefs.questions, strict=True):
            chances[group.numbers] = np.einsum("qc,qcs->qs", success[group.slots], loose.belief)
        return chances.T

    def _infer(self, block: Rows, tables: Tables, everybody: bool) -> Beliefs:
        rows, log_items = len(block.frequencies), np.log(tables.items)
        skills = np.hstack(list(tables.structure.reshape(2, len(self.levels), -1))).T
        potentials = Potentials(log_items, skills, self.levels[:, None])
        questions = [
            Loose(
                group.skills,
                np.ones((*group.slots.shape, 1)),
                np.exp(log_items.T[group.slots] @ answers),
                rows,
            )
            for group, answers in zip(self.loose_questions, block.loose_answers, strict=True)
        ]
        families = [
            Loose(group.skills, skills[group.slots], np.ones(1), rows) for group in self.loose_families
        ]
        if self.exact:
            conditionals, log_likelihood = self.tree.collect(block.reaches, potentials)
            return Beliefs(log_likelihood, self.tree.beliefs(block.reaches, conditionals, everybody), [], [])
        outside = (*questions, *families)
        for turn in range(ROUNDS):
            if turn:
                potentials = self._told(potentials, outside, DAMPING if turn > 1 else 0)
            conditionals, log_likelihood = self.tree.collect(block.reaches, potentials)
            clusters = list(self.tree.beliefs(block.reaches, conditionals, everybody))
            (lacks, holds), levels = self._marginals(iter(clusters), rows)
            log_odds, log_levels = np.log((holds + TINY) / (lacks + TINY)), np.log(levels + TINY)
            for loose in outside:
                loose.listen(log_odds, log_levels)
        log_likelihood += sum(loose.correction() for loose in outside)
        return Beliefs(log_likelihood, iter(clusters), questions, families)

    def _told(self, potentials: Potentials, outside: tuple[Loose, ...], damping: float) -> Potentials:
        columns = outside[0].to_skills.shape[-1] + 1
        field, levels = np.zeros((len(self.families.scopes), columns)), np.zeros((len(self.levels), columns))
        for loose in outside:
            loose.reply(damping)
            np.add.at(field[:, :-1], loose.skills, loose.to_skills)
            levels[:, :-1] += loose.to_levels.sum(axis=0)
        return potentials._replace(field=field, levels=self.levels[:, None] * np.exp(levels))

    def _marginals(self, clusters: Iterator[tuple[Node, Reach, Floats]], rows: int) -> tuple[Floats, Floats]:
        """(2, skills, rows) and (levels, rows)."""
        levels = next(clusters)[2]
        skills = np.empty((2, len(self.families.scopes), rows))
        for node, _, belief in clusters:
            skills[:, node.skills[0]] = belief.reshape(2, -1, rows).sum(axis=1)
        return skills, levels


def _groups(cells: CptCells, tables: list[int]) -> list[Group]:
    numbers = np.array(tables, dtype=int)
    sizes = cells.scopes[numbers].sum(axis=1)
    return [
        Group(
            at,
            np.nonzero(cells.scopes[at])[1].reshape(-1, size),
            cells.offsets[at, None] + np.arange(1 << size),
        )
        for size in np.unique(sizes)
        for at in [numbers[sizes == size]]
    ]
