"""Finding the columns that repeat for each question, by their headings alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from cdm_desktop.importing.mapping.arranged_grid import ArrangedGrid
from cdm_desktop.importing.mapping.column import Column
from cdm_desktop.importing.vocabulary.cell_values import marks_in
from cdm_desktop.importing.vocabulary.headings import keyword

_NEIGHBOURS = 3


@dataclass(frozen=True, eq=False)
class BlockPart:
    """The columns that have one place in the block: one for each question."""

    places: list[int]
    columns: list[Column]
    stem: str | None
    """What their headings share, or None if each has its own, such as a question's wording."""

    def most(self, flags: Sequence[object]) -> bool:
        return 2 * sum(map(bool, flags)) > len(self.columns)

    @cached_property
    def is_constant(self) -> bool:
        return self.most([column.is_constant for column in self.columns])

    @cached_property
    def has_figures(self) -> bool:
        filled = [column for column in self.columns if column.counts]
        return 2 * sum(column.has_scores for column in filled) > len(filled)

    @cached_property
    def has_marks(self) -> bool:
        """Return whether the cells are marks, which start from 0 as options and seconds do not."""
        from_zero = 3 * sum(0 in column.numbers for column in self.columns) > len(self.columns)
        return bool(marks_in({text for c in self.columns for text in c.counts})) or (
            self.has_figures and from_zero
        )


def block_parts(grid: ArrangedGrid) -> list[BlockPart]:
    """Return the sets of columns whose headings repeat equally often, with any that fill the gaps between."""
    stems = [_stem(grid.header, at) for at in range(len(grid.header))]
    places = defaultdict(list)
    for at, stem in enumerate(stems):
        places[stem].append(at)
    repeating = [_evenly_spaced(part) for stem, part in places.items() if stem and len(part) > 1]
    count = max(map(len, repeating), default=0)
    parts = sorted(part for part in repeating if len(part) == count)
    steps = {part[1] - part[0] for part in parts}
    if len(steps) == 1 and parts[-1][0] - parts[0][0] < (step := steps.pop()):
        # A question's own wording heads its answer, which comes before the score.
        start = max(parts[-1][0] - step + 1, 0)
        while start < parts[0][0] and (grid.columns[start].role or not stems[start]):
            start += 1
        firsts = range(start, min(start + step, len(stems) - step * (count - 1)))
        parts = [list(range(at, at + step * count, step)) for at in firsts]

    def shared(part: list[int]) -> str | None:
        return stems[part[0]] if len({stems[at] for at in part}) == 1 else None

    return [BlockPart(part, [grid.columns[at] for at in part], shared(part)) for part in parts]


def _stem(headings: Sequence[str], at: int) -> str:
    """Return a heading without its number, and without a neighbour's heading that it repeats."""
    heading = headings[at]
    for other in sorted(headings[max(at - _NEIGHBOURS, 0) : at], key=len, reverse=True):
        if 0 < len(other) < len(heading) - 2 and other in heading:
            heading = re.sub(rf"(?<![^\W_]){re.escape(other)}(?![^\W_])", "", heading, count=1)
    return re.sub(r"\d+", "", keyword(heading)) or ("#" if re.search(r"\d", heading) else "")


def _evenly_spaced(places: list[int]) -> list[int]:
    """Return the longest run of evenly spaced columns. The whole test may have a "Score" of its own."""
    step = Counter(after - before for before, after in pairwise(places)).most_common(1)[0][0]
    runs: list[list[int]] = []
    for at in places:
        if runs and at - runs[-1][-1] == step:
            runs[-1].append(at)
        else:
            runs.append([at])
    return max(runs, key=len)
