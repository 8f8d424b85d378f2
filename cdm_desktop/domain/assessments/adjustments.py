"""What staff say of one student on one test. It lies over the answers, and outlasts a new reading."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum

from cdm_desktop.domain.keys import QuestionKey, SkillKey

MOST_LETTERS = 1_000
"""The longest comment, note or reason."""


class Absence(Enum):
    ABSENT = "Absent"
    EXEMPT = "Exempt"
    WITHDRAWN = "Withdrawn"
    VOID = "Void"


@dataclass(frozen=True)
class Status:
    kind: Absence
    note: str = ""
    until_sat: bool = False
    """True for an absence with no answers, which ends when the student sits the test late."""


@dataclass(frozen=True)
class Judgement:
    """A state that a teacher puts in place of the test's."""

    state: int
    """The place of its word in `Criteria.words`."""
    reason: str


@dataclass(frozen=True)
class Correction:
    """A corrected cell: either the answer that was given, which the key then marks, or its score."""

    answer: str
    score: float
    """The share of the points. With an answer, it counts only while the key is not known."""
    was: str
    """The file's own cell. The correction lapses if a new reading gives another."""


@dataclass(frozen=True)
class Adjustments:
    status: Status | None = None
    corrections: Mapping[QuestionKey, Correction] = field(default_factory=dict)
    judgements: Mapping[SkillKey, Judgement] = field(default_factory=dict)
    comment: str = ""
    """The teacher's words for the family's page."""
    group: str | None = None
    """The corrected class."""

    def __bool__(self) -> bool:
        return self != Adjustments()

    def merged_over(self, other: Adjustments) -> Adjustments:
        """Return the adjustments of two records of one child. These win, and both comments are kept."""
        return Adjustments(
            self.status or other.status,
            {**other.corrections, **self.corrections},
            {**other.judgements, **self.judgements},
            " ".join(filter(None, dict.fromkeys((other.comment, self.comment)))),
            other.group if self.group is None else self.group,
        )
