"""Which skills each question needs."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cdm_desktop.domain.arrays import Flags
from cdm_desktop.domain.errors import InputError, quoted
from cdm_desktop.domain.notices import Notice


@dataclass(frozen=True, eq=False)
class QMatrix:
    questions: tuple[str, ...]
    skills: tuple[str, ...]
    needs: Flags
    """(questions, skills)"""
    source: str = ""
    """The name of the file that it came from, for messages."""
    texts: tuple[str, ...] = ()
    """Each question's wording, if the file gave any."""
    labels: tuple[str, ...] = ()
    """The name that each question had in the file, kept after pairing so that it can be paired again."""
    notices: tuple[Notice, ...] = ()
    """What the reading assumed or left out."""

    def with_skills(self, skills: Sequence[str]) -> QMatrix:
        return replace(self, skills=tuple(skills), needs=self.select(self.questions, skills).needs)

    def select(self, questions: Sequence[str], skills: Sequence[str]) -> QMatrix:
        """Return these rows and columns, in this order. One that the matrix lacks has no ticks."""
        row = {name: place for place, name in enumerate(self.questions)}
        column = {name: place for place, name in enumerate(self.skills)}
        padded = np.zeros((len(row) + 1, len(column) + 1), dtype=bool)
        padded[:-1, :-1] = self.needs
        needs = padded[[row.get(name, -1) for name in questions]][
            :, [column.get(name, -1) for name in skills]
        ]
        return QMatrix(tuple(questions), tuple(skills), needs, self.source)

    def without(self, questions: Container[str]) -> QMatrix:
        return self.select([name for name in self.questions if name not in questions], self.skills)

    @property
    def untagged(self) -> list[str]:
        """Return the questions that have no skill."""
        return [self.questions[row] for row in np.flatnonzero(~self.needs.any(axis=1))]

    def skills_of(self, question: int) -> tuple[str, ...]:
        return tuple(self.skills[skill] for skill in np.flatnonzero(self.needs[question]))

    def require_skills(self) -> None:
        if untagged := self.untagged:
            where = f"{self.source}: no" if self.source else "No"
            raise InputError(f"{where} skill is ticked for {quoted(untagged)}. Give every question a skill.")
