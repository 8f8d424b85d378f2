"""Each standard model is a restriction of G-DINA's full table for a question."""

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats
from cdm_desktop.engine.cells import CptCells
from cdm_desktop.engine.estimation.network import StandardModel
from cdm_desktop.engine.measurement.additive import IDENTITY, LOG, LOGIT, AdditiveModel
from cdm_desktop.engine.measurement.tied import TiedModel

LINKS = {"acdm": IDENTITY, "llm": LOGIT, "rrum": LOG}
GATES = ("dina", "dino")


def ideal_answers(cells: CptCells, gate: str) -> Flags:
    """Return (cells,): marks the cells that are right with no guess or slip, under DINA or DINO."""
    return cells.held == cells.needed if gate == "dina" else cells.held > 0


def lean_to_dino(cells: CptCells, success: Floats) -> float:
    """Return where the cells of partial mastery lie on average: -1 as under DINA, and 1 as under DINO."""
    partial = (cells.held > 0) & (cells.held < cells.needed)
    if not partial.any():
        return -1
    low, high = (success[ends][cells.table][partial] for ends in (cells.offsets[:-1], cells.offsets[1:] - 1))
    return float((2 * success[partial] - low - high).sum() / (np.abs(high - low).sum() + 1e-9))


def standard_model(cells: CptCells, model: str) -> StandardModel:
    if model in GATES:
        ideal = ideal_answers(cells, model)
        return TiedModel(2 * cells.table + ideal, 0.2 + 0.6 * ideal)
    start = 0.2 + 0.6 * cells.share_held
    return (
        AdditiveModel(cells, LINKS[model], start)
        if model in LINKS
        else TiedModel(np.arange(cells.count), start)
    )


def stated_success(
    cells: CptCells, model: str, guess: Floats, slip: Floats, random: np.random.Generator
) -> Floats:
    """Return (cells,): chances for the (questions,) guess and slip. G-DINA's inner cells rise at random."""
    low, high = guess[cells.table], 1 - slip[cells.table]
    if model in GATES:
        return np.where(ideal_answers(cells, model), high, low)
    if model in LINKS:
        link = LINKS[model]
        return link.inverse(link.forward(low) + cells.share_held * (link.forward(high) - link.forward(low)))
    success = low.copy()
    for held in range(1, int(cells.needed.max()) + 1):
        floor = cells.max_over_subsets(success)
        success = np.where(cells.held == held, floor + random.random(cells.count) * (high - floor), success)
    return np.where(cells.held == cells.needed, high, success)
