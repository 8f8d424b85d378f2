"""The junction tree algorithm passes exact messages between cliques, for a block of students at once.

An array over a clique has an axis of two for each of its skills, then the levels of ability, then a column
for each student with evidence in its subtree. One last column stands for everybody else, so sparse answers
cost in proportion to their number.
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
    """This holds a block's answers to one clique's questions, and maps its columns to its children's."""

    rows: Integers
    """(columns - 1,): the students with evidence in this clique's subtree."""
    answers: Floats
    """(2 × its questions, columns): how wrong each answer is, then how right; zero where not given."""
    from_children: list[Integers]
    """Each child has (columns,): the child's column for each column here."""
    to_children: list[Integers]
    """Each child has (its rows,): the column here for each of the child's students."""


class Potentials(NamedTuple):
    log_items: Floats
    """(cells, levels, 2): the log chance of a wrong answer, then of a right one."""
    skills: Floats
    """(2 × the skills' cells, levels): the chance of lacking each skill, then of holding it."""
    level_weights: Floats
    """(levels, 1 or rows + 1): the weight of each level of ability, times any loopy messages to it."""
    log_odds: Floats | None = None
    """(skills, rows + 1): the summed messages from the loopy factors, which are outside the tree."""


class CliqueNode:
    """This is a clique with the indices that lay its tables' cells along its axes."""

    def __init__(self, clique: Clique, shared: list[Scope], items: CptCells, families: CptCells) -> None:
        self.skills, self.children, self.questions = clique.skills, clique.children, clique.questions
        self.families = clique.families
        self.child_shapes = [self._shape(scope) for scope in shared]
        self.child_sum_axes = [self._other_axes(scope) for scope in shared]
        self.slots = [self._cells(families, k, (k,)) + families.count * self._bit(k) for k in self.families]
        asked = (*self.skills[:1], *np.flatnonzero(items.scopes[self.questions].any(axis=0)))
        self.item_shape, self.item_sum_axes = self._shape(asked), self._other_axes(asked)
        cells = [self._cells(items, question, asked).ravel() for question in self.questions]
        self.item_cells = np.array(cells, dtype=int).reshape(len(cells), int(np.prod(self.item_shape))).T
        """(configurations, questions): each question's cell, by configuration of the skills asked here."""

    def by_item(self, belief: Floats, levels: int) -> Floats:
        """Return (configurations, levels, columns): the belief's marginal over the skills asked about here.

        `levels` is one where the questions do not depend on ability.
        """
        axes = self.item_sum_axes + (len(self.skills),) * (levels == 1)
        marginal = belief.sum(axis=axes) if axes else belief
        return marginal.reshape(len(self.item_cells), levels, belief.shape[-1])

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
        """Return each clique's evidence, from (questions, rows) `scores`.

        `relevant` is (skills, rows), and marks the skills whose tables need a column for each student.
        """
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
        """Pass messages from the leaves to the root, and return the conditionals and log-likelihoods.

        A clique's conditional is that of its first skill given its separator. The log-likelihoods are
        (rows,).
        """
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
        """Yield each clique's posterior, root first, for its own rows or for `everybody`."""
        students = len(evidences[-1].rows)
        above: dict[int, Floats] = {len(self.nodes) - 1: np.ones(students)}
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
    """Return (students + 1,): each student's column in a clique that has evidence from these rows."""
    columns = np.full(students + 1, len(rows))
    columns[rows] = np.arange(len(rows))
    return columns


def _likelihood(node: CliqueNode, evidence: CliqueEvidence, potentials: Potentials) -> tuple[Floats, Floats]:
    """Return the scaled likelihood of this clique's answers, and the (columns,) logarithm of the scale."""
    levels = potentials.log_items.shape[1] if node.questions else 1
    tables = potentials.log_items[node.item_cells].transpose(0, 2, 3, 1)
    logs = tables.reshape(len(tables) * levels, len(evidence.answers)) @ evidence.answers
    if potentials.log_odds is not None and node.skills:
        logs[len(logs) // 2 :] += potentials.log_odds[node.skills[0]]
    largest = logs.max(axis=0)
    logs -= largest
    return np.exp(logs, out=logs).reshape(*node.item_shape, levels, -1), largest


def _rescale(array: Floats) -> Floats:
    """Divide each column by its largest value, in place, and return the logarithms of those values."""
    largest = array.reshape(-1, array.shape[-1]).max(axis=0) + TINY
    array /= largest
    return np.log(largest)
