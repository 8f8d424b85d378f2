"""Exact inference by listing the profiles: two matrix products per chunk of students."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cdm_desktop.domain.arrays import Floats, Integers
from cdm_desktop.engine.cells import Cells, all_profiles, sums_by
from cdm_desktop.engine.inference import Posterior
from cdm_desktop.engine.network import Counts, Tables
from cdm_desktop.engine.patterns import NOT_GIVEN

MOST_SKILLS = 16
CHUNK_CELLS = 1 << 16
"""Classes times students in one product, so that it stays in the cache."""
TINY = 1e-300


class Rows(NamedTuple):
    design: Floats
    """(rows, questions + gappy + 1): the scores, which of the gappy questions were not given, and a one."""
    gappy: Integers
    """The questions that somebody in this block was not given."""
    students: Floats


class Chunk(NamedTuple):
    rows: slice
    design: Floats
    joint: Floats
    """(classes, rows): the posterior times `total`."""
    total: Floats
    log_likelihood: Floats


class Enumeration:
    """Profiles that no question tells apart are merged into one class."""

    def __init__(self, cells: Cells, ties: Integers) -> None:
        """`ties` is (cells,): the same number where cells of a table always have the same chance."""
        self.cells = cells
        self.profiles = all_profiles(cells.scopes.shape[1])
        cell_of = cells.of(self.profiles)
        signatures = np.ascontiguousarray(ties[cell_of].T, dtype=np.int32)
        _, first, self.class_of = np.unique(
            signatures.view(f"V{4 * len(cell_of)}")[:, 0], return_index=True, return_inverse=True
        )
        self.cell_of: Integers = np.ascontiguousarray(cell_of[:, first].T)
        """(classes, questions)"""
        self.seconds_per_row = 1e-9 * (len(first) * (3 + 0.08 * len(cell_of)) + 2 * len(cell_of))

    def block(self, scores: Floats, students: Floats) -> Rows:
        missing = scores == NOT_GIVEN
        gappy = np.flatnonzero(missing.any(axis=0))
        columns = [np.maximum(scores, 0), missing[:, gappy], np.ones((len(scores), 1), dtype=bool)]
        return Rows(np.concatenate(columns, axis=1), gappy, students)

    def count(self, block: Rows, tables: Tables) -> Counts:
        prior, share = self._classes(tables)
        sums, log_likelihood = np.zeros((len(prior), block.design.shape[1])), 0.0
        for chunk in self._chunks(block, tables, prior):
            students = block.students[chunk.rows]
            chunk.joint[...] *= students / chunk.total
            sums += chunk.joint @ chunk.design
            log_likelihood += float(chunk.log_likelihood @ students)
        questions = self.cell_of.shape[1]
        right, members = sums[:, :questions], sums[:, -1]
        wrong = members[:, None] - right
        wrong[:, block.gappy] -= sums[:, questions:-1]
        items = [np.bincount(self.cell_of.ravel(), part.ravel(), self.cells.count) for part in (wrong, right)]
        return Counts(log_likelihood, Tables(np.maximum(items, 0), members[self.class_of] * share))

    def posterior(self, block: Rows, tables: Tables) -> Posterior:
        prior, share = self._classes(tables)
        holds = np.column_stack([np.bincount(self.class_of, share * skill) for skill in self.profiles.T])
        # Rounded, so that profiles that are equally likely go to the one that claims least.
        ranked = np.lexsort((-share.round(9), self.class_of))
        likeliest = ranked[np.searchsorted(self.class_of[ranked], np.arange(len(prior)))]
        parts = [
            (
                chunk.log_likelihood,
                (chunk.joint.T @ holds / chunk.total[:, None]).clip(0, 1),
                self.profiles[likeliest[(chunk.joint.T * share[likeliest]).argmax(axis=1)]],
            )
            for chunk in self._chunks(block, tables, prior)
        ]
        return Posterior(*map(np.concatenate, zip(*parts, strict=True)))

    def predict(self, block: Rows, tables: Tables) -> Floats:
        success = tables.items[1][self.cell_of]
        return np.concatenate([posterior @ success for posterior in self._posteriors(block, tables)])

    def classes(self, block: Rows, tables: Tables) -> Floats:
        """(rows, classes): the whole posterior, so for short blocks only."""
        return np.concatenate(list(self._posteriors(block, tables)))

    def _posteriors(self, block: Rows, tables: Tables) -> Iterator[Floats]:
        return (
            (chunk.joint / chunk.total).T for chunk in self._chunks(block, tables, self._classes(tables)[0])
        )

    def _classes(self, tables: Tables) -> tuple[Floats, Floats]:
        """Each class's probability, and each profile's share of its class."""
        prior = sums_by(self.class_of, tables.structure)
        return prior, tables.structure / (prior + TINY)[self.class_of]

    def _chunks(self, block: Rows, tables: Tables, prior: Floats) -> Iterator[Chunk]:
        log_wrong, log_right = np.log(tables.items)
        wrong = log_wrong[self.cell_of]
        log_prior = np.log(prior, out=np.full_like(prior, -1e30), where=prior > 0)
        weights = np.column_stack(
            [(log_right - log_wrong)[self.cell_of], -wrong[:, block.gappy], wrong.sum(axis=1) + log_prior]
        )
        size = min(max(CHUNK_CELLS // len(prior), 128), 4096)
        for start in range(0, len(block.design), size):
            rows = slice(start, start + size)
            design = block.design[rows].astype(float)
            joint = weights @ design.T
            largest = joint.max(axis=0)
            joint -= largest
            # Underflow takes the processor's slow path.
            np.exp(np.maximum(joint, -300, out=joint), out=joint)
            total = joint.sum(axis=0)
            yield Chunk(rows, design, joint, total, np.log(total) + largest)
