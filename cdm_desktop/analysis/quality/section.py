"""What a check gives, in a form that a screen or a sheet can show without knowing the check."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from cdm_desktop.analysis.findings.finding import Finding

Cell = str | int | float | None
"""Text, a count, a finite number rounded for showing, or None where there is no figure."""


@dataclass(frozen=True)
class Section:
    title: str
    sentence: str
    """The result in plain words, to be shown first. It can hold users' text."""
    statistics: tuple[tuple[str, Cell], ...] = ()
    """Pairs of a label and its figure."""
    headings: tuple[str, ...] = ()
    rows: tuple[tuple[Cell, ...], ...] = ()
    """The rows of its table. With none, no table is shown."""


@dataclass(frozen=True)
class CheckOutcome:
    section: Section
    figures: Mapping[str, float | list[float]] = field(default_factory=dict)
    """The figures for summary.json, by their names there."""
    findings: tuple[Finding, ...] = ()
    left_out: tuple[str, ...] = ()


class Unsupported(Exception):
    """The data cannot support a check. The message is the reason, as a clause."""


def section(
    title: str,
    sentence: str,
    statistics: Mapping[str, object] | None = None,
    headings: Iterable[str] = (),
    rows: Iterable[Iterable[object]] = (),
) -> Section:
    """Return a section with every value made a `Cell`, and without the statistics that are undefined."""
    figures = ((label, _cell(value)) for label, value in (statistics or {}).items())
    return Section(
        title,
        sentence,
        tuple(figure for figure in figures if figure[1] is not None),
        tuple(headings),
        tuple(tuple(map(_cell, row)) for row in rows),
    )


def _cell(value: object) -> Cell:
    if isinstance(value, int | np.integer):
        return int(value)
    if isinstance(value, float | np.floating):
        return round(float(value), 3) + 0.0 if math.isfinite(value) else None
    return None if value is None else str(value)
