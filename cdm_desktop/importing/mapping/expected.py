"""What the Q-matrix, the key and the known paper lead one to expect of a file's questions."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from cdm_desktop.domain.assessments.responses import Question
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.importing.qmatrix.pairing import file_names, likely_rows
from cdm_desktop.importing.responses.choices import Choices
from cdm_desktop.importing.responses.marking.key_file import KeyFile
from cdm_desktop.importing.vocabulary.headings import plain


class Pairing(IntEnum):
    """How well a table's questions pair with those expected."""

    FEW = 0
    MOST = 1
    EXACT = 2


@dataclass(frozen=True, eq=False)
class Expected:
    qmatrices: tuple[QMatrix, ...] = ()
    """Each list of questions that the test may have."""
    key: KeyFile | None = None

    @classmethod
    def of(cls, choices: Choices, key: KeyFile | None) -> Expected:
        if choices.qmatrices:
            return cls(choices.qmatrices, key)
        if choices.paper:
            names = tuple(question.name for question in choices.paper.questions)
        else:
            names = (
                tuple(name for name in key.questions if key.first(name) or name in key.points) if key else ()
            )
        return cls((QMatrix(names, (), np.zeros((len(names), 0), bool)),) if names else (), key)

    @cached_property
    def names(self) -> set[str]:
        return {
            plain(name) for qmatrix in self.qmatrices for name in (*file_names(qmatrix), *qmatrix.texts)
        } - {""}

    @cached_property
    def skills(self) -> set[str]:
        return {plain(skill) for qmatrix in self.qmatrices for skill in qmatrix.skills}

    @property
    def counts(self) -> set[int]:
        return {len(qmatrix.questions) for qmatrix in self.qmatrices}

    def pairing(self, questions: Sequence[Question]) -> Pairing:
        best = Pairing.FEW
        for qmatrix in self.qmatrices:
            paired, wanted = len(likely_rows(qmatrix, questions)[0]), len(qmatrix.questions)
            if paired == wanted == len(questions):
                return Pairing.EXACT
            best = max(best, Pairing(2 * paired >= wanted))
        return best

    def named(self, headings: Collection[str]) -> set[str]:
        """Return those of the headings that are expected questions. The others may be anything."""
        series = defaultdict(list)
        for heading in headings:
            series[stem(heading)].append(heading)
        best: set[str] = set()
        for qmatrix in self.qmatrices:
            # A series such as "P1" to "P6" pairs by its numbers only once it stands alone.
            long = [
                names for names in series.values() if len(headings) > len(names) >= len(qmatrix.questions) / 2
            ]
            for names in (headings, *(names for names in long if len(names) > 1)):
                best = max(best, set(likely_rows(qmatrix, list(map(Question, names)))[0]), key=len)
        return best


def stem(name: str) -> str:
    """Return what stands before a name's number: "ma" for "MA 01". A name with no number is all stem."""
    return re.sub(r"[\W_]*\d.*", "", plain(name))
