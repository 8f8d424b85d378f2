"""Places skills in layers from left to right, prerequisites first, by Sugiyama's method."""

import math
from bisect import bisect, insort
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise

import networkx as nx

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.skills.prerequisites import Arrow, Prerequisites
from cdm_desktop.domain.task import Task

Position = tuple[float, float]
Places = dict[str, Position]
Node = str | tuple[Arrow, int]
"""A node is a skill, or the lane that a long arrow takes through one layer."""
Links = dict[Node, list[Node]]

WIDTH, HEIGHT = 180.0, 68.0
COLUMN, ROW, LANE = 260.0, 104.0, 16.0
SWEEPS = 12
SCREEN_SHAPE = 1.6


def positions(test: AssessmentView, task: Task | None = None) -> Places:
    """Return each skill's centre. Those that have none yet go below those that do."""
    placed = {skill.name: skill.position for skill in test.skills if skill.position is not None}
    new = tidy([name for name in test.skill_names if name not in placed], test.prerequisites, task)
    if not placed:
        return new
    left, bottom = min(x for x, _ in placed.values()), max(y for _, y in placed.values())
    return placed | _shifted(new, left, bottom + ROW)


def tidy(skills: Sequence[str], prerequisites: Prerequisites, task: Task | None = None) -> Places:
    graph = nx.DiGraph()
    graph.add_nodes_from(skills)
    graph.add_edges_from(prerequisites.among(skills).arrows)
    order = {name: number for number, name in enumerate(skills)}
    parts = sorted(nx.weakly_connected_components(graph), key=len, reverse=True)
    return _packed([_layered(graph, sorted(part, key=order.__getitem__), task or Task()) for part in parts])


def _layered(graph: nx.DiGraph, skills: list[str], task: Task) -> Places:
    part = nx.DiGraph()
    part.add_nodes_from(skills)
    part.add_edges_from(graph.edges(skills))
    depth = _depths(part)
    layers: list[list[Node]] = [[] for _ in range(max(depth.values()) + 1)]
    earlier: Links = defaultdict(list)
    later: Links = defaultdict(list)
    for skill in nx.dfs_preorder_nodes(part.to_undirected()):  # keeps each branch together
        layers[depth[skill]].append(skill)
        for after in part.succ[skill]:
            lanes = [((skill, after), at) for at in range(depth[skill] + 1, depth[after])]
            for lane in lanes:
                layers[lane[1]].append(lane)
            for first, second in pairwise([skill, *lanes, after]):
                later[first].append(second)
                earlier[second].append(first)
    heights = _heights(_untangled(layers, earlier, later, task), earlier, later, task)
    top = min(heights[skill] for skill in skills)
    return {skill: (depth[skill] * COLUMN, float(round(heights[skill] - top))) for skill in skills}


def _depths(graph: nx.DiGraph) -> dict[str, int]:
    depth = {skill: at for at, layer in enumerate(nx.topological_generations(graph)) for skill in layer}
    for skill in reversed(depth):
        # Moving it up to the skills that need it shortens at least as many arrows as it lengthens.
        if graph.out_degree(skill) >= max(1, graph.in_degree(skill)):
            depth[skill] = min(depth[after] for after in graph.succ[skill]) - 1
    return depth


def _untangled(layers: list[list[Node]], earlier: Links, later: Links, task: Task) -> list[list[Node]]:
    """Return the layers in the order that crosses least, found by sorting on neighbours' mean ranks."""
    rank = {node: at for layer in layers for at, node in enumerate(layer)}
    fewest, best = math.inf, layers
    for sweep in range(2 * SWEEPS):
        task.report("Tidying", sweep / (2 * SWEEPS))
        links = later if sweep % 2 else earlier
        for layer in layers[::-1] if sweep % 2 else layers:
            linked = (node for node in layer if links[node])
            moving = iter(sorted(linked, key=lambda n: sum(map(rank.__getitem__, links[n])) / len(links[n])))
            layer[:] = [next(moving) if links[node] else node for node in layer]
            rank.update((node, at) for at, node in enumerate(layer))
            _swap_neighbours(layer, rank, (earlier, later))
        if (crossings := sum(_crossings(layer, rank, later) for layer in layers)) < fewest:
            fewest, best = crossings, [list(layer) for layer in layers]
        if not fewest:
            break
    return best


def _swap_neighbours(layer: list[Node], rank: dict[Node, int], sides: tuple[Links, Links]) -> None:
    for at in range(len(layer) - 1):
        upper, lower = layer[at], layer[at + 1]
        gaps = [rank[a] - rank[b] for links in sides for a in links[upper] for b in links[lower]]
        if sum((gap > 0) - (gap < 0) for gap in gaps) > 0:
            layer[at], layer[at + 1] = lower, upper
            rank[lower], rank[upper] = at, at + 1


def _crossings(layer: list[Node], rank: dict[Node, int], later: Links) -> int:
    ends: list[int] = []
    count = 0
    for node in layer:
        for end in sorted(rank[other] for other in later[node]):
            count += len(ends) - bisect(ends, end)
            insort(ends, end)
    return count


def _heights(layers: list[list[Node]], earlier: Links, later: Links, task: Task) -> dict[Node, float]:
    """Return each node's height, as nearly level with its neighbours as its layer's order allows."""
    stacks, height = [], {}
    for layer in layers:
        sizes = [ROW if isinstance(node, str) else LANE for node in layer]
        stacks.append(stack := [0.0, *accumulate((a + b) / 2 for a, b in pairwise(sizes))])
        height.update({node: y - stack[-1] / 2 for node, y in zip(layer, stack, strict=False)})
    rows = list(zip(layers, stacks, strict=True))
    for sweep in range(2 * SWEEPS):
        task.check()
        for layer, stack in rows[::-1] if sweep % 2 else rows:
            around = [earlier[node] + later[node] or [node] for node in layer]
            wanted = [sum(map(height.__getitem__, nodes)) / len(nodes) for nodes in around]
            shifts = _never_falling([y - least for y, least in zip(wanted, stack, strict=False)])
            height.update({node: a + b for node, a, b in zip(layer, shifts, stack, strict=False)})
    return height


def _never_falling(values: list[float]) -> list[float]:
    """Return the nearest non-decreasing values, by pooling adjacent violators."""
    pools: list[tuple[float, int]] = []
    for mean in values:
        size = 1
        while pools and pools[-1][0] > mean:
            other, more = pools.pop()
            mean, size = (mean * size + other * more) / (size + more), size + more
        pools.append((mean, size))
    return [mean for mean, size in pools for _ in range(size)]


def _packed(parts: list[Places]) -> Places:
    """Return the places of unconnected parts set in rows, tallest first, in about a screen's shape."""
    sizes = [(max(x for x, _ in p.values()) + COLUMN, max(y for _, y in p.values()) + ROW) for p in parts]
    room = max([3 * COLUMN, math.sqrt(SCREEN_SHAPE * sum(w * h for w, h in sizes)), *(w for w, _ in sizes)])
    places: Places = {}
    left = top = bottom = 0.0
    for part, (width, height) in sorted(zip(parts, sizes, strict=True), key=lambda pair: -pair[1][1]):
        if left + width > room + COLUMN / 2:
            left, top = 0.0, bottom
        places |= _shifted(part, left, top)
        left, bottom = left + width, max(bottom, top + height)
    return places


def _shifted(places: Places, right: float, down: float) -> Places:
    return {name: (x + right, y + down) for name, (x, y) in places.items()}
