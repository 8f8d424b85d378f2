"""Exact message passing up and down a tree of clusters, for a block of students at once.

An array over a cluster has an axis of two for each of its skills, then the levels of ability, then a column
for each student whose answers reach it. One last column stands for everybody else, so sparse answers cost
in proportion to their number.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats, Integers
from cdm_desktop.engine.cells import CptCells
from cdm_desktop.engine.estimation.response_patterns import NOT_GIVEN
from cdm_desktop.engine.inference.interface import TINY
from cdm_desktop.engine.inference.triangulation import Clique, Scope


class CliqueEvidence(NamedTuple):
    """A block's students in one cluster."""

    rows: Integers
    answers: Floats
    """(2 × its questions, columns): how wrong each answer is, then how right; zero where not given."""
    from_children: list[Integers]
    """For each child, its column for each column here."""
    to_children: list[Integers]
    """For each child, the column here for each of its students."""


class Potentials(NamedTuple):
    log_items: Floats
    """(2, cells)"""
    skills: Floats
    """(2 × the families' cells, levels)"""
    level_weights: Floats
    """(levels, 1 or rows + 1)"""
    log_odds: Floats | None = None
    """(skills, rows + 1): log-odds from the tables that are outside the tree."""


class CliqueNode:
    """A cluster, with its tables' cells laid along its axes."""

    def __init__(self, clique: Clique, shared: list[Scope], items: CptCells, families: CptCells) -> None:
        self.skills, self.children, self.questions = clique.skills, clique.children, clique.questions
        self.families = clique.families
        self.child_shapes = [self._shape(scope) for scope in shared]
        self.child_sum_axes = [self._other_axes(scope) for scope in shared]
        self.slots = [self._cells(families, k, (k,)) + families.count * self._bit(k) for k in self.families]
        asked = (*self.skills[:1], *np.flatnonzero(items.scopes[self.questions].any(axis=0)))
        self.item_shape, self.item_sum_axes = self._shape(asked), (*self._other_axes(asked), len(self.skills))
        cells = [self._cells(items, question, asked).ravel() for question in self.questions]
        self.item_cells = np.array(cells, dtype=int).reshape(len(cells), int(np.prod(self.item_shape))).T
        """(combinations of the skills that are asked about here, questions)"""

    def by_item(self, belief: Floats) -> Floats:
        """(rows of `item_cells`, columns)"""
        return belief.sum(axis=self.item_sum_axes).reshape(len(self.item_cells), belief.shape[-1])

    def _shape(self, scope: Scope) -> tuple[int, ...]:
        return tuple(2 if skill in scope else 1 for skill in self.skills)

    def _other_axes(self, scope: Scope) -> tuple[int, ...]:
        return tuple(axis for axis, skill in enumerate(self.skills) if skill not in scope)

    def _bit(self, skill: int) -> Integers:
        return np.arange(2).reshape(self._shape((skill,)))

    def _cells(self, cells: CptCells, table: int, scope: Scope) -> Integers:
        numbers = np.full(self._shape(scope), cells.offsets[table])
        for place, skill in enumerate(np.flatnonzero(cells.scopes[table]).tolist()):
            numbers = numbers + (self._bit(skill) << place)
        return numbers


CliqueBeliefs = Iterator[tuple[CliqueNode, CliqueEvidence, Floats]]


class JunctionTree:
    def __init__(self, cliques: list[Clique], items: CptCells, families: CptCells) -> None:
        self.nodes = [
            CliqueNode(clique, [cliques[child].skills[1:] for child in clique.children], items, families)
            for clique in cliques
        ]

    def evidence(self, scores: Floats, relevant: Flags) -> list[CliqueEvidence]:
        """`scores` is (questions, rows). `relevant` is (skills, rows): whose tables each student needs."""
        reached: list[Flags] = []
        evidences: list[CliqueEvidence] = []
        for node in self.nodes:
            given = scores[node.questions] != NOT_GIVEN
            here = np.any([*given, *relevant[node.families], *(reached[c] for c in node.children)], axis=0)
            reached.append(here | np.full(scores.shape[1], node is self.nodes[-1]))
            rows = np.flatnonzero(reached[-1])
            right = scores[node.questions][:, rows].clip(0)
            answers = np.pad(np.concatenate([given[:, rows] - right, right]), ((0, 0), (0, 1)))
            below = [evidences[child].rows for child in node.children]
            from_children = [_columns(theirs, scores.shape[1])[np.append(rows, -1)] for theirs in below]
            evidences.append(
                CliqueEvidence(rows, answers, from_children, [rows.searchsorted(theirs) for theirs in below])
            )
        return evidences

    def collect(self, evidences: list[CliqueEvidence], potentials: Potentials) -> tuple[list[Floats], Floats]:
        """Each cluster's own skill given its others, and each student's log-likelihood."""
        log_likelihood, everybody = np.zeros(len(evidences[-1].rows)), 0.0
        conditionals: list[Floats] = []
        messages: dict[int, Floats] = {}
        for place, (node, evidence) in enumerate(zip(self.nodes, evidences, strict=True)):
            factors = [potentials.skills[slots][..., None] for slots in node.slots]
            for child, shape, columns in zip(
                node.children, node.child_shapes, evidence.from_children, strict=True
            ):
                factors.append(messages.pop(child).take(columns, axis=-1).reshape(*shape, -1, len(columns)))
            if not node.skills:
                factors.append(potentials.level_weights)
            product, log_scale = _likelihood(node, evidence, potentials)
            for count, factor in enumerate(sorted(factors, key=lambda factor: factor[..., 0].size), 1):
                product = product * factor
                if count % 16 == 0:
                    log_scale += _rescale(product)
            if product.shape[-2] < len(potentials.level_weights):
                product = product.repeat(len(potentials.level_weights), axis=-2)
            messages[place] = product.sum(axis=0) + TINY
            product /= messages[place]
            conditionals.append(product)
            log_scale += _rescale(messages[place])
            everybody += log_scale[-1]
            log_likelihood[evidence.rows] += log_scale[:-1] - log_scale[-1]
        return conditionals, log_likelihood + everybody

    def distribute(
        self, evidences: list[CliqueEvidence], conditionals: list[Floats], everybody: bool
    ) -> CliqueBeliefs:
        """Each cluster's posterior, from the top: for the students who reach it, or for everybody."""
        students = len(evidences[-1].rows)
        above = {len(self.nodes) - 1: np.ones(students)}
        for place in reversed(range(len(self.nodes))):
            node, evidence, conditional = self.nodes[place], evidences[place], conditionals.pop()
            if everybody and len(evidence.rows) < students:
                belief = conditional.take(_columns(evidence.rows, students)[:-1], axis=-1)
                belief *= above.pop(place)
            else:
                belief = conditional[..., :-1] * above.pop(place)
            for child, axes, columns in zip(
                node.children, node.child_sum_axes, evidence.to_children, strict=True
            ):
                same_columns = everybody or len(columns) == len(evidence.rows)
                above[child] = (belief if same_columns else belief.take(columns, axis=-1)).sum(axis=axes)
            yield node, evidence, belief


def _columns(rows: Integers, students: int) -> Integers:
    """(students + 1,): each one's column in a cluster that these rows reach."""
    columns = np.full(students + 1, len(rows))
    columns[rows] = np.arange(len(rows))
    return columns


def _likelihood(node: CliqueNode, evidence: CliqueEvidence, potentials: Potentials) -> tuple[Floats, Floats]:
    """The likelihood of the answers that are taken in at this cluster, and the logarithm of its scale."""
    logs = np.concatenate(potentials.log_items[:, node.item_cells], axis=1) @ evidence.answers
    if potentials.log_odds is not None and node.skills:
        logs[len(logs) // 2 :] += potentials.log_odds[node.skills[0]]
    largest = logs.max(axis=0)
    return np.exp(logs - largest).reshape(*node.item_shape, 1, -1), largest


def _rescale(array: Floats) -> Floats:
    """Makes each column's largest value one, in place. Returns the logarithms of what they were."""
    largest = array.reshape(-1, array.shape[-1]).max(axis=0) + TINY
    array /= largest
    return np.log(largest)
