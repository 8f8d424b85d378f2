"""Which figures to withhold, so that no small group can be read off or worked out by subtraction.

Schools and groups are the nodes of a graph, and each withheld figure is an edge between its school and its
group. The sums that published totals give away are that graph's cuts (Gusfield 1988), so figures are
withheld until every cut holds at least `FEWEST` students.
"""

from collections.abc import Iterator
from itertools import pairwise

import networkx as nx
import numpy as np

from cdm_desktop.domain.arrays import Flags, Integers

FEWEST = 10


def withheld(counts: Integers, pooled: Flags) -> Flags:
    """From the students in each (school, group): (schools + 1, groups), with the district's row last.

    A `pooled` column, (groups,), holds several small groups, and so is withheld whatever its size.
    """
    district = len(counts)
    table = np.vstack([counts, counts.sum(axis=0)])
    hidden = (table < FEWEST) | pooled
    # Rows are numbered from 0 up and columns from -1 down.
    cells = nx.Graph()
    small = counts.sum(axis=1) < FEWEST
    for row, column in np.argwhere(table > 0).tolist():
        if row == district or not small[row]:
            cells.add_edge(row, ~column, students=int(table[row, column]))
    secret = nx.Graph()

    def hide(row: int, column: int) -> None:
        hidden[row, column] = True
        # Without the district's figure a group's column gives no equation, so nothing is cut there.
        secret.add_edge(row, ~column, weight=FEWEST if row == district else int(table[row, column]))

    # A small school's own total is known, so its students need cover but give none.
    for column in np.flatnonzero(counts[small].any(axis=0)).tolist():
        secret.add_edge(district, ~column, weight=0)
    for row, column in np.argwhere(hidden).tolist():
        if cells.has_edge(row, ~column):
            hide(row, column)

    for side in _thin_cuts(secret):
        crossing = list(nx.edge_boundary(secret, side))
        for row, column in _cheapest_cover(cells, hidden, crossing):
            hide(row, column)
    return np.asarray(hidden)


def _thin_cuts(secret: nx.Graph) -> Iterator[set[int]]:
    """One side of each cut that is too light. The caller mends each before asking for the next."""
    while True:
        # Nearly all are one school or one group, and those are quick to find.
        for node in list(secret):
            if secret.degree(node, "weight") < FEWEST:
                yield {node}
        cuts = (nx.stoer_wagner(secret.subgraph(part).copy()) for part in nx.connected_components(secret))
        side = next((set(sides[0]) for students, sides in cuts if students < FEWEST), None)
        if side is None:
            return
        yield side


def _cheapest_cover(cells: nx.Graph, hidden: Flags, crossing: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The cells, with the fewest students newly withheld, that put a crossing edge on a cycle."""
    barred = {(max(ends), ~min(ends)) for ends in crossing}

    def cost(one: int, other: int, edge: dict[str, int]) -> int | None:
        cell = max(one, other), ~min(one, other)
        return edge["students"] if not hidden[cell] else None if cell in barred else 0

    path = nx.dijkstra_path(cells, *crossing[0], cost)
    return [(max(ends), ~min(ends)) for ends in pairwise(path)]
