"""Rows of averages and totals, known by their figures whatever their labels."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import dropwhile

import numpy as np
import pandas as pd

from cdm_desktop.domain.arrays import Integers
from cdm_desktop.importing.mapping.column import Column
from cdm_desktop.importing.mapping.line import TYPED_ROWS, Line
from cdm_desktop.importing.mapping.roles import RowRole
from cdm_desktop.importing.mapping.table import numbers_in
from cdm_desktop.importing.vocabulary.cell_values import is_score, number, out_of
from cdm_desktop.importing.vocabulary.headings import keyword


def sums_up(line: Line, set_aside: Collection[int]) -> bool:
    """Return whether a row holds the averages or totals of the others, or figures that no student has."""
    scored = [(at, column, text) for at, column, text in line.cells if column.has_scores and is_score(text)]
    rare = [(column, text) for _, column, text in scored if column.is_rare(text)]
    if not (rare or line.lacks_id) or {_value(text) for _, _, text in scored} <= {0, 1}:
        return False
    odd = [text for column, text in rare if _is_no_mark(text, column)]
    # A child may have earned a third or two, but not figures of every kind, nor below the averages.
    follows_summary = line.row - 1 in set_aside and line.row - 1 not in line.table.grid.body_rows[:3]
    if (
        2 * len(odd) >= len(scored)
        and not line.has_id
        and (follows_summary or len({*odd}) > 2 or not line.may_be_a_child)
    ):
        return True
    rows = line.table.grid.body_rows
    # A few figures can be the averages of a few rows by chance, so a row with a name needs more of both.
    fewest_rows, fewest_figures = (2, 1) if line.lacks_id and not line.may_be_a_child else (3, 2)
    if len(scored) < fewest_figures or (len(rows) > TYPED_ROWS and (line.names or line.row < rows[-3])):
        return False
    others = rows[~np.isin(rows, [line.row, *set_aside])]
    above = others[others < line.row]
    last_break = max((row for row in set_aside if row < above.max(initial=0)), default=-1)
    figures = {at: out_of(text)[0] for at, _, text in scored}
    groups = (others, above, above[above > last_break])
    return any(_are_statistics(line, figures, group) for group in groups if len(group) >= fewest_rows)


def closing_rows(lines: Sequence[Line], roles: Mapping[int, RowRole]) -> list[int]:
    """Return the rows that follow a summary or a signature at the table's end, such as the lowest scores."""
    closing: list[Line] = []
    for line, row in zip(reversed(lines), lines[0].table.grid.body_rows[::-1] if lines else (), strict=False):
        if line.row != row or not (row in roles or line.lacks_id or _is_an_extreme(line, roles)):
            break
        closing.insert(0, line)
    else:
        return []
    following = dropwhile(lambda line: roles.get(line.row) is not RowRole.OTHER, closing)
    # A key or the maxima may close a table too, but "Max" among statistics is the highest score.
    return [line.row for line in following if line.row not in roles or keyword(line.label) == "max"]


def _is_an_extreme(line: Line, set_aside: Collection[int]) -> bool:
    """Return whether a row with no ID holds each question's lowest, highest or median score."""
    rows = line.table.grid.body_rows
    if line.has_id or not line.cells or len(rows) > TYPED_ROWS:
        return False
    above = rows[(rows < line.row) & ~np.isin(rows, [*set_aside])]
    scores = pd.DataFrame({at: numbers_in(line.table.grid, above, at) for at, _, _ in line.cells})
    figures = [_value(text) for _, _, text in line.cells]
    return any(own.tolist() == figures for own in (scores.min(), scores.max(), scores.median()))


def _value(text: str) -> float:
    return number(out_of(text)[0])


def _is_no_mark(text: str, column: Column) -> bool:
    """Return whether a figure is finer than quarters, a percentage or huge, unlike the column's others."""

    def is_fine(text: str) -> bool:
        return "%" in text or _value(text) * 4 % 1 > 0

    huge = _value(text) > 100 * max(column.numbers - {_value(text)} | {1})
    return huge or (is_fine(text) and not column.mostly(is_fine))


def _are_statistics(line: Line, figures: dict[int, str], rows: Integers) -> bool:
    """Return whether the figures are all these rows' sums, or all their means, as far as they are written."""
    fitting = np.ones(4, bool)
    for at, figure in figures.items():
        scores = numbers_in(line.table.grid, rows, at)
        total, given = float(np.nansum(scores)), int(np.count_nonzero(~np.isnan(scores))) or 1
        decimals = re.search(r"[.,](\d+)", figure)
        rounding = 0.51 / 10 ** len(decimals[1]) if decimals else 0.051
        statistics = np.array([total, total / given, total / len(rows), 100 * total / given])
        fitting &= np.abs(statistics - number(figure)) <= [rounding, rounding, rounding, 0.51]
        if not fitting.any():
            return False
    return True
