"""Who sat a test, what was asked, and how each did."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cdm_desktop.domain.arrays import Flags, Floats


@dataclass(frozen=True)
class Students:
    """One entry per student in each column, empty where unknown. Columns keep a million students light."""

    ids: tuple[str, ...]
    """The school's ID, else the e-mail address, else the name."""
    names: tuple[str, ...]
    schools: tuple[str, ...]
    classes: tuple[str, ...]
    """A class belongs to its school: two schools may both have a "5A"."""
    forms: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.ids)


@dataclass(frozen=True)
class Question:
    name: str
    points: float = 1.0


@dataclass(frozen=True, eq=False)
class Responses:
    students: Students
    questions: tuple[Question, ...]
    scores: Floats
    """(students, questions), float32: the share of the points earned, NaN where not given."""
    sources: tuple[str, ...] = ()
    """The names of the files read, without their folders."""
    notices: tuple[str, ...] = ()
    """Sentences on what the reading assumed or left out."""

    @cached_property
    def question_names(self) -> tuple[str, ...]:
        return tuple(question.name for question in self.questions)

    @cached_property
    def absent(self) -> Flags:
        """(students,): gave no answer at all."""
        return np.asarray(np.isnan(self.scores).all(axis=1))

    @cached_property
    def digest(self) -> str:
        """Stands for the scores in a diagnosis's fingerprint."""
        return hashlib.sha256(np.ascontiguousarray(self.scores).data).hexdigest()
