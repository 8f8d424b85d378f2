"""Places skills in layers from left to right, prerequisites first."""

import math
from statistics import fmean

import networkx as nx

from cdm_desktop.domain.project import Project

Position = tuple[float, float]
COLUMN, ROW = 270.0, 110.0


def positions(project: Project) -> dict[str, Position]:
    """Each skill's centre. Those that have none yet go below those that do."""
    placed = {skill.name: skill.position for skill in project.skills if skill.position is not None}
    graph = nx.DiGraph()
    graph.add_nodes_from(name for name in project.skill_names if name not in placed)
    graph.add_edges_from(project.prerequisites.among(graph).arrows)
    loose = list(nx.isolates(graph))
    graph.remove_nodes_from(loose)
    placed |= _below(placed, _layers(graph))
    return placed | _below(placed, _grid(loose))


def _layers(graph: nx.DiGraph) -> dict[str, Position]:
    found: dict[str, Position] = {}
    for depth, layer in enumerate(nx.topological_generations(graph)):
        # Level with its prerequisites, a skill's arrows cross few others.
        layer = sorted(layer, key=lambda name: fmean([found[p][1] for p in graph.pred[name]] or [0]))
        for row, name in enumerate(layer):
            found[name] = depth * COLUMN, (row - (len(layer) - 1) / 2) * ROW
    return found


def _grid(names: list[str]) -> dict[str, Position]:
    across = math.ceil(math.sqrt(len(names)))
    return {name: (place % across * COLUMN, place // across * ROW) for place, name in enumerate(names)}


def _below(placed: dict[str, Position], new: dict[str, Position]) -> dict[str, Position]:
    if not placed or not new:
        return new
    drop = max(y for _, y in placed.values()) + ROW - min(y for _, y in new.values())
    return {name: (x, y + drop) for name, (x, y) in new.items()}
