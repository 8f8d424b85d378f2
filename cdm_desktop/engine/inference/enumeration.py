"""Enumeration infers exactly over all the profiles, with two matrix products per chunk of students."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from cdm_desktop.domain.arrays import Floats, Integers
from cdm_desktop.engine.cells import CptCells, all_profiles, sums_by
from cdm_desktop.engine.estimation.network import Counts, Tables
from cdm_desktop.engine.estimation.response_patterns import NOT_GIVEN
from cdm_desktop.engine.inference.interface import HOLDERS, TINY, Posterior

MOST_SKILLS = 16
CHUNK_CELLS = 1 << 16
"""One product covers about this many latent classes times students, so that it stays in the cache."""
NEGLIGIBLE = 1e-14
"""A latent class less likely than this is left out of the E-step. With 15 skills, most are."""
LOG_FLOORS: dict[type, int] = {np.float32: -40, np.float64: -300}
"""Logarithms are held above these, since numbers that underflow take the processor's slow path."""


class EnumerationBlock(NamedTuple):
    designs: list[Floats]
    """Each chunk is (questions + incomplete + 1, rows): the scores, marks for the missing ones, and ones."""
    frequencies: list[Floats]
    incomplete: Integers
    """(incomplete,): the questions that somebody in this block was not given."""


class ChunkPosterior(NamedTuple):
    joint: Floats
    """(classes, rows): the unnormalised posterior, whose columns sum to `total`."""
    total: Floats
    log_likelihood: Floats


class Enumeration:
    """This enumerates latent classes, each of which merges the profiles that no question tells apart."""

    def __init__(self, cells: CptCells, ties: Integers, levels: int = 1) -> None:
        """`ties` is (cells,), and has the same number where cells of a table always share a chance."""
        self.profiles = all_profiles(cells.scopes.shape[1])
        cell_of = cells.of(self.profiles)
        signatures = np.ascontiguousarray(ties[cell_of].T, dtype=np.int32)
        _, first, class_of = np.unique(
            signatures.view(f"V{4 * len(cell_of)}")[:, 0], return_index=True, return_inverse=True
        )
        self.levels = levels
        self.class_of = np.concatenate([class_of + level * len(first) for level in range(levels)])
        """(levels × profiles,)"""
        self.cell_of: Integers = np.hstack(
            [cell_of[:, first] + level * cells.count for level in range(levels)]
        )
        """(questions, classes): the cell of each question's table, at the class's level, that it falls in."""
        self.seconds_per_row = 1e-9 * (levels * len(first) * (3 + 0.08 * len(cell_of)) + 2 * len(cell_of))

        self.precision: type[np.floating[Any]] = np.float64
        """The matrix products use this type. Only a fit lowers it; results are in double precision."""

    def block(self, scores: Floats, frequencies: Floats) -> EnumerationBlock:
        missing = scores == NOT_GIVEN
        incomplete = np.flatnonzero(missing.any(axis=0))
        design = np.concatenate(
            [np.maximum(scores, 0), missing[:, incomplete], np.ones_like(missing[:, :1])], axis=1
        )
        size = min(max(CHUNK_CELLS // self.cell_of.shape[1], 128), 4096)
        chunks = [slice(start, start + size) for start in range(0, len(scores), size)]
        designs = [np.ascontiguousarray(design[rows].T, self.precision) for rows in chunks]
        return EnumerationBlock(designs, [frequencies[rows] for rows in chunks], incomplete)

    def e_step(self, block: EnumerationBlock, tables: Tables) -> Counts:
        prior, share = self._class_priors(tables)
        active = np.flatnonzero(prior > NEGLIGIBLE)
        cell_of = self.cell_of if len(active) == len(prior) else self.cell_of.take(active, axis=1)
        sums, log_likelihood = np.zeros((len(block.designs[0]), len(active))), 0.0
        chunks = _chunk_posteriors(
            block, _weights(tables, prior[active], cell_of, block.incomplete).astype(self.precision)
        )
        for chunk, design, frequencies in zip(chunks, block.designs, block.frequencies, strict=True):
            weights = (frequencies / chunk.total).astype(self.precision, copy=False)
            if len(active) < len(design):
                sums += design @ (chunk.joint * weights).T
            else:
                sums += (design * weights) @ chunk.joint.T
            log_likelihood += float(chunk.log_likelihood @ frequencies)
        right, members = sums[: len(cell_of)], np.zeros(len(prior))
        wrong, members[active] = sums[-1] - right, sums[-1]
        wrong[block.incomplete] -= sums[len(cell_of) : -1]
        items = [np.bincount(cell_of.ravel(), part.ravel(), tables.items[0].size) for part in (wrong, right)]
        return Counts(
            log_likelihood,
            Tables(np.maximum(items, 0).reshape(tables.items.shape), members[self.class_of] * share),
        )

    def posterior(self, block: EnumerationBlock, tables: Tables, mastered: Floats = HOLDERS) -> Posterior:
        prior, share = self._class_priors(tables)
        lackers, holders = np.broadcast_to(mastered, (2, self.levels, self.profiles.shape[1]))[:, :, None]
        masters = np.where(self.profiles, holders, lackers).reshape(len(share), -1)
        holds = np.column_stack([np.bincount(self.class_of, share * skill) for skill in masters.T])
        # Rounding lets a tie go to the lowest-numbered profile, which credits no needless skill.
        numbers = (masters > 0.5) @ (1 << np.arange(masters.shape[1]))
        to_profiles = sparse.csr_array(
            (share.round(9), (numbers, self.class_of)), (len(self.profiles), len(prior))
        )
        parts = [
            (
                chunk.log_likelihood,
                (chunk.joint.T @ holds / chunk.total[:, None]).clip(0, 1),
                self.profiles[(to_profiles @ chunk.joint).argmax(axis=0)],
            )
            for chunk in self._chunk_posteriors(block, tables)
        ]
        return Posterior(*map(np.concatenate, zip(*parts, strict=True)))

    def predict(self, block: EnumerationBlock, tables: Tables, success: Floats) -> Floats:
        by_class = success.take(self.cell_of.T)
        return np.concatenate([posterior @ by_class for posterior in self._normalised_chunks(block, tables)])

    def class_posteriors(self, block: EnumerationBlock, tables: Tables) -> Floats:
        """Return (rows, classes): the whole posterior, which fits in memory for short blocks only."""
        return np.concatenate(list(self._normalised_chunks(block, tables)))

    def profile_posteriors(self, block: EnumerationBlock, tables: Tables) -> Floats:
        """Return (rows, levels × profiles): each class's posterior, shared out by its profiles' priors."""
        return self.class_posteriors(block, tables)[:, self.class_of] * self._class_priors(tables)[1]

    def _normalised_chunks(self, block: EnumerationBlock, tables: Tables) -> Iterator[Floats]:
        return ((chunk.joint / chunk.total).T for chunk in self._chunk_posteriors(block, tables))

    def _chunk_posteriors(self, block: EnumerationBlock, tables: Tables) -> Iterator[ChunkPosterior]:
        return _chunk_posteriors(
            block, _weights(tables, self._class_priors(tables)[0], self.cell_of, block.incomplete)
        )

    def _class_priors(self, tables: Tables) -> tuple[Floats, Floats]:
        """Return each class's probability (classes,), and each profile's share of its class (profiles,)."""
        prior = sums_by(self.class_of, tables.structure)
        return prior, tables.structure / (prior + TINY)[self.class_of]


def _weights(tables: Tables, prior: Floats, cell_of: Integers, incomplete: Integers) -> Floats:
    """Return (rows of a design, classes): weights that turn a design into log joint probabilities."""
    log_wrong, log_right = np.log(tables.items)
    wrong = log_wrong.take(cell_of)
    base = np.log(prior, out=np.full_like(prior, -1e30), where=prior > 0) + wrong.sum(axis=0)
    return np.concatenate([(log_right - log_wrong).take(cell_of), -wrong[incomplete], base[None]])


def _chunk_posteriors(block: EnumerationBlock, weights: Floats) -> Iterator[ChunkPosterior]:
    for design in block.designs:
        joint = weights.T @ design
        largest = joint.max(axis=0)
        joint -= largest
        np.exp(np.maximum(joint, LOG_FLOORS[joint.dtype.type], out=joint), out=joint)
        total = joint.sum(axis=0)
        yield ChunkPosterior(joint, total, np.log(total, dtype=float) + largest)
