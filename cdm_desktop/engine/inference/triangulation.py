"""Triangulation gives the junction tree's cliques, and the factors that are left to loopy propagation."""

from dataclasses import dataclass, field

import networkx as nx
import numpy as np
from networkx.algorithms.approximation import treewidth_min_degree

from cdm_desktop.domain.arrays import Flags

Scope = tuple[int, ...]


@dataclass
class Clique:
    skills: Scope
    """The first skill is eliminated here. The rest are the separator, which the parent clique shares."""
    children: list[int] = field(default_factory=list)
    questions: list[int] = field(default_factory=list)
    families: list[int] = field(default_factory=list)
    """These skills' tables, given their prerequisites, are multiplied in here."""


@dataclass(frozen=True)
class Triangulation:
    cliques: list[Clique]
    """Children come before parents. The root has no skills, and joins the rest through general ability."""
    loopy_questions: list[int]
    loopy_families: list[int]

    @property
    def exact(self) -> bool:
        return not (self.loopy_questions or self.loopy_families)

    @property
    def cells(self) -> int:
        return sum(1 << len(clique.skills) for clique in self.cliques)


def triangulate(needs: Flags, parents: Flags, most_cells: int | None = None) -> Triangulation:
    """Return the first triangulation whose cliques have few enough cells, or else the last.

    The first is exact. The second leaves out the questions that need several skills, and the third also
    leaves out the skills' tables that close a loop.
    """
    questions = {number: tuple(np.flatnonzero(row).tolist()) for number, row in enumerate(needs)}
    families = {skill: (skill, *np.flatnonzero(row).tolist()) for skill, row in enumerate(parents)}
    single: dict[int, Scope] = {number: scope for number, scope in questions.items() if len(scope) == 1}
    for tree_questions, tree_families in (
        (questions, families),
        (single, families),
        (single, _spanning_forest(families)),
    ):
        triangulation = Triangulation(
            _eliminate(len(parents), tree_questions, tree_families),
            sorted(questions.keys() - tree_questions),
            sorted(families.keys() - tree_families),
        )
        if triangulation.cells <= (4096 + 24 * len(parents) if most_cells is None else most_cells):
            break
    return triangulation


def _spanning_forest(families: dict[int, Scope]) -> dict[int, Scope]:
    joined, kept = nx.utils.UnionFind(), {}
    for skill, scope in families.items():
        if len({joined[member] for member in scope}) == len(scope):
            joined.union(*scope)
            kept[skill] = scope
    return kept


def _eliminate(skills: int, questions: dict[int, Scope], families: dict[int, Scope]) -> list[Clique]:
    graph = nx.empty_graph(skills)
    for scope in (*questions.values(), *families.values()):
        graph.add_edges_from((a, b) for a in scope for b in scope if a < b)
    bags = nx.dfs_preorder_nodes(treewidth_min_degree(graph)[1])
    order = list(dict.fromkeys(skill for bag in bags for skill in sorted(bag)))[::-1]
    rank = {skill: place for place, skill in enumerate(order)}

    cliques = [*(Clique((skill,)) for skill in order), Clique(())]

    def clique_for(scope: Scope) -> Clique:
        clique = cliques[min((rank[skill] for skill in scope), default=-1)]
        clique.skills = tuple(sorted({*clique.skills, *scope}, key=rank.__getitem__))
        return clique

    for number, scope in questions.items():
        clique_for(scope).questions.append(number)
    for skill, scope in families.items():
        clique_for(scope).families.append(skill)
    for place, clique in enumerate(cliques[:-1]):
        clique_for(clique.skills[1:]).children.append(place)
    return cliques
