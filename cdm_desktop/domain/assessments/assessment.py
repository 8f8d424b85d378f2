"""One test on one day: what was read, decided and sent."""

import datetime
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from cdm_desktop.domain.assessments.adjustments import Amendment, Correction, Override, Status
from cdm_desktop.domain.assessments.marking import Marking
from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.assessments.sent import Export, SentPage
from cdm_desktop.domain.comments import Comment
from cdm_desktop.domain.errors import counted, quoted
from cdm_desktop.domain.notices import Notice
from cdm_desktop.domain.results.diagnosis import Diagnosis
from cdm_desktop.domain.results.method import Method
from cdm_desktop.domain.skills.prerequisites import Prerequisites
from cdm_desktop.domain.skills.qmatrix import QMatrix
from cdm_desktop.domain.skills.skill import Skill
from cdm_desktop.domain.students.roster import HandPair
from cdm_desktop.domain.tags import Tag


@dataclass(frozen=True)
class Dismissal:
    """Names a finding that the office chose to leave."""

    kind: str
    subject: str
    form: str = ""


@dataclass(frozen=True)
class Recurrence:
    """Says that a question is one that an earlier sitting asked."""

    question: str
    sitting: int
    earlier: str
    """Its name there."""


@dataclass(frozen=True)
class Match:
    """Half of what the user said of a child: the other sitting holds the half with the same key.

    Alone, it says that the child was nobody at that sitting.
    """

    student: Tag
    sitting: int
    key: int


@dataclass(frozen=True)
class Shelf:
    """The skills and arrows of a sitting that is not in hand, so that work on another leaves it as it was."""

    skills: tuple[Skill, ...]
    prerequisites: Prerequisites


@dataclass(frozen=True, eq=False)
class Sitting:
    """One test on one day."""

    title: str = ""
    date: datetime.date = field(default_factory=datetime.date.today)
    responses: Responses | None = None
    """As read, without the marking or what the roster adds. Results and reports go by `Project.responses`."""
    qmatrix: QMatrix | None = None
    """Once paired, its questions go by the names that they have in the responses."""
    method: Method = field(default_factory=Method)
    diagnosis: Diagnosis | None = None
    pairing_notices: tuple[Notice, ...] = ()
    """How the questions were paired with the Q-matrix."""
    pairs: tuple[HandPair, ...] = ()
    """The students whom the user matched to the roster."""
    marking: Marking = field(default_factory=Marking)
    dismissed: tuple[Dismissal, ...] = ()
    comments: tuple[Comment, ...] = ()
    statuses: tuple[Status, ...] = ()
    corrections: tuple[Correction, ...] = ()
    amendments: tuple[Amendment, ...] = ()
    overrides: tuple[Override, ...] = ()
    exports: tuple[Export, ...] = ()
    sent: tuple[SentPage, ...] = ()
    """Every family page of those exports, the oldest first."""
    frozen: bool = False
    """True from the first export of family pages: from then on only the user starts a new fit."""
    recurring: tuple[Recurrence, ...] = ()
    matches: tuple[Match, ...] = ()
    shelf: Shelf | None = None
    """None while the sitting is in hand, when its skills and arrows are the project's."""

    @property
    def caption(self) -> str:
        return f"{self.title or 'Untitled test'} ({self.date.isoformat()})"

    def adjustment_notices(self, used: Collection[object], corrected: int) -> tuple[str, ...]:
        """Says how many answers were corrected, and whose changes by hand are not among those `used`."""
        kinds: dict[str, Sequence[Correction | Amendment | Status | Override]] = {
            "corrected answer": self.corrections,
            "corrected ID, name or class": self.amendments,
            "status": self.statuses,
            "teacher's judgement": self.overrides,
        }
        made = (f"Corrected by hand: {counted(corrected, 'answer')}.",) if corrected else ()
        return made + tuple(
            f"The {what} for {quoted(dict.fromkeys(tag.who.called for tag in tags))} "
            "does not fit the test as it now stands: not used."
            for what, held in kinds.items()
            if (tags := [each.student for each in held if each not in used])
        )
