"""Standard errors of the questions' chances come from the complete outer-product information."""

import numpy as np

from cdm_desktop.domain.arrays import Floats
from cdm_desktop.domain.task import Task
from cdm_desktop.engine.cells import CptCells, incidence
from cdm_desktop.engine.estimation.network import StandardModel, Tables
from cdm_desktop.engine.estimation.response_patterns import NOT_GIVEN, ResponsePatterns
from cdm_desktop.engine.inference.enumeration import Enumeration
from cdm_desktop.engine.measurement.tied import BOUND

MOST_CLASSES = 512
"""Rarer latent classes hold few students, so their probabilities are taken as known."""
MOST_PARAMETERS = 4000
ROWS_AT_ONCE = 1024


def standard_errors(
    cells: CptCells, measurement: StandardModel, tables: Tables, patterns: ResponsePatterns, task: Task
) -> Floats:
    """Return (cells,): each chance's standard error, or NaN if it is on its bound or not identified."""
    wrong, right = tables.items
    interior = np.minimum(wrong, right) > 2 * BOUND
    jacobian = measurement.jacobian(right)
    if jacobian.shape[1] > min(MOST_PARAMETERS, len(patterns.scores)):
        return np.full(cells.count, np.nan)
    inference = Enumeration(cells, np.unique(right, return_inverse=True)[1])
    prior = np.bincount(inference.class_of, tables.structure)
    commonest, *others = np.argsort(-prior)[:MOST_CLASSES]
    free = [other for other in others if prior[other] * patterns.frequencies.sum() > 0.01]
    membership = incidence(inference.cell_of.T, cells.count)

    information = np.zeros((jacobian.shape[1] + len(free),) * 2)
    for start in range(0, len(patterns.scores), ROWS_AT_ONCE):
        task.check()
        scores, frequencies = (
            patterns.scores[start : start + ROWS_AT_ONCE],
            patterns.frequencies[start : start + ROWS_AT_ONCE],
        )
        posterior = inference.class_posteriors(inference.block(scores, frequencies), tables)
        answers = scores[:, cells.table]
        by_cell = (
            (posterior @ membership)
            * (answers != NOT_GIVEN)
            * (answers - right)
            * (interior / (wrong * right))
        )
        by_class = posterior[:, free] / prior[free] - posterior[:, [commonest]] / prior[commonest]
        weighted = np.column_stack([by_cell @ jacobian, by_class]) * np.sqrt(frequencies)[:, None]
        information += weighted.T @ weighted

    scale = np.sqrt(np.diag(information)) + 1e-12
    eigenvalues, eigenvectors = np.linalg.eigh(information / np.outer(scale, scale))
    loadings = (jacobian @ (eigenvectors / scale[:, None])[: jacobian.shape[1]]) ** 2
    errors = np.sqrt(loadings @ (1 / np.maximum(eigenvalues, 1e-14)))
    # A probability's standard deviation is at most 0.5, so a larger error means no information.
    return np.where(interior & (errors < 0.5), errors, np.nan)
