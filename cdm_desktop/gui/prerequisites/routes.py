"""Leads arrows round the skills in their way. Routes follow from positions, so none is stored."""

import math
from bisect import bisect, bisect_left
from collections import defaultdict
from collections.abc import Iterable

from cdm_desktop.gui.prerequisites.layout import HEIGHT, WIDTH, Position

REACH, CLEARANCE = WIDTH / 2 + 4, HEIGHT / 2 + 7
_STEPS = [step / 200 for step in range(201)]
# The Bézier curve that leaves and arrives level: how far across and how far down it is at each step.
_ACROSS = [1.5 * t - 1.5 * t**2 + t**3 for t in _STEPS]
_DOWN = [3 * t**2 - 2 * t**3 for t in _STEPS]


class Obstacles:
    def __init__(self, centres: Iterable[Position]) -> None:
        columns: dict[float, list[float]] = defaultdict(list)
        for x, y in sorted(centres):
            edges = columns[x]
            if edges and y - CLEARANCE <= edges[-1]:
                edges[-1] = y + CLEARANCE
            else:
                edges += [y - CLEARANCE, y + CLEARANCE]
        self._xs = list(columns)
        self._edges = list(columns.values())
        """Each column has the heights at which it becomes blocked and free by turns."""

    def route(self, start: Position, end: Position, lane: float) -> list[Position]:
        """Return the points to pass on the way. `lane`, from 0 to 1, parts arrows that share a gap."""
        (left, top), (right, bottom) = start, end
        across, down = right - left, bottom - top
        for at in range(bisect(self._xs, left + REACH), bisect_left(self._xs, right - REACH)):
            x, edges = self._xs[at], self._edges[at]
            entering = top + down * _DOWN[bisect(_ACROSS, (x - REACH - left) / across) - 1]
            leaving = top + down * _DOWN[bisect(_ACROSS, (x + REACH - left) / across) - 1]
            if (band := bisect(edges, entering)) % 2 or band != bisect(edges, leaving):
                y = _free_near(edges, (entering + leaving) / 2, lane)
                way_in, way_out = (x - REACH, y), (x + REACH, y)
                return [*self.route(start, way_in, lane), way_in, way_out, *self.route(way_out, end, lane)]
        return []


def _free_near(edges: list[float], y: float, lane: float) -> float:
    band = bisect(edges, y)
    if band % 2:
        band += 1 if edges[band] - y < y - edges[band - 1] else -1
    low, high = edges[band - 1] if band else -math.inf, edges[band] if band < len(edges) else math.inf
    spread = min(high - low, 28) - 2
    return min(max(y, low + 1 + spread * lane), high - 1 - spread * (1 - lane))
