"""One test on one day: what was asked, answered, changed by staff, diagnosed and sent."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from cdm_desktop.domain.arrays import Integers
from cdm_desktop.domain.assessments.adjustments import Adjustments
from cdm_desktop.domain.assessments.marking import QuestionMarking
from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.assessments.sent import Export, SentPage
from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.keys import AssessmentKey, KeyArrow, QuestionKey, SkillKey, StudentKey
from cdm_desktop.domain.notices import Notice
from cdm_desktop.domain.results.diagnosis import Diagnosis
from cdm_desktop.domain.results.method import Method
from cdm_desktop.domain.students.details import NO_STUDENTS, Register
from cdm_desktop.domain.students.roster import Conflict, Moment

ClassSource = Literal["list", "sheet"]


class Anchor(NamedTuple):
    """A question of an earlier test that is asked again, and keeps the parameters that it had there."""

    assessment: AssessmentKey
    question: QuestionKey


@dataclass(frozen=True)
class Item:
    """What the project knows of a question, beyond what the file of responses says of it."""

    name: str
    """As in the responses or, until there are any, as in the Q-matrix."""
    skills: frozenset[SkillKey] = frozenset()
    text: str = ""
    """Its wording in the Q-matrix."""
    label: str = ""
    """Its name in the Q-matrix's file, by which it is paired with other responses."""
    marking: QuestionMarking = field(default_factory=QuestionMarking)
    anchor: Anchor | None = None
    options: int | None = None
    """Its number of options as the user set it. With None, it is what the students' answers show."""


@dataclass(frozen=True)
class QMatrixSource:
    """Where a test's ticks came from. Ticks made by hand have no file."""

    file: str = ""
    notices: tuple[Notice, ...] = ()
    pairing_notices: tuple[Notice, ...] = ()


@dataclass(frozen=True)
class Dismissal:
    """A finding that the office chose to leave."""

    kind: str
    subject: tuple[int, ...]
    """The key of its question or skill, or the keys of its arrow's two skills."""
    form: str = ""


@dataclass(frozen=True, eq=False)
class Fit:
    """A diagnosis, with the keys that its names stood for and the fingerprint of its inputs."""

    diagnosis: Diagnosis
    skills: tuple[SkillKey, ...]
    """In the order of `diagnosis.skills`."""
    questions: tuple[QuestionKey, ...]
    """In the order of the model's questions."""
    fingerprint: str


@dataclass(frozen=True, eq=False)
class Assessment:
    key: AssessmentKey
    title: str = ""
    date: datetime.date = field(default_factory=datetime.date.today)
    subject: str = ""

    items: Mapping[QuestionKey, Item] = field(default_factory=dict)
    """In the order of the responses' questions, once there are responses."""
    qmatrix_source: QMatrixSource | None = None
    """None until a Q-matrix is opened or a skill is ticked."""
    skills: tuple[SkillKey, ...] = ()
    arrows: tuple[KeyArrow, ...] = ()
    arrow_notices: tuple[Notice, ...] = ()

    responses: Responses | None = None
    """As read. Results and reports go by `scoring.scored_answers`."""
    paper_keys: Integers = field(default_factory=lambda: np.empty(0, np.int64))
    """(rows of `responses`,): whose answers each row holds."""
    enrolment: Register = NO_STUDENTS
    """Who was expected, and in which class: the rows of `responses`, then those who are only on the list."""
    departed: Register = NO_STUDENTS
    """Students whom the files no longer have, kept so that what was noted of them can find them again."""
    conflicts: Mapping[StudentKey, Conflict] = field(default_factory=dict)
    settled: frozenset[StudentKey] = frozenset()
    """The students whose rows the user matched by hand."""
    class_source: ClassSource | None = None
    """Whose classes count where the sheet and the list differ. Until the user says, the list's do."""
    adjustments: Mapping[StudentKey, Adjustments] = field(default_factory=dict)

    method: Method = field(default_factory=Method)
    fit: Fit | None = None
    dismissed: tuple[Dismissal, ...] = ()
    exports: tuple[Export, ...] = ()
    sent: tuple[SentPage, ...] = ()
    """Every family page of those exports, the oldest first."""
    frozen: bool = False
    """True from the first export of family pages. From then on only the user starts a new fit."""

    @property
    def moment(self) -> Moment:
        return Moment(self.date, self.key)

    @property
    def caption(self) -> str:
        return f"{self.title or 'Untitled test'} ({self.date.isoformat()})"

    @cached_property
    def papers(self) -> Register:
        """The rows of the responses, with the details that the file gave."""
        return Register(self.paper_keys, self.responses.students) if self.responses else NO_STUDENTS

    def require_responses(self) -> Responses:
        if self.responses is None:
            raise InputError("There are no answers yet. Open a file of responses first.")
        return self.responses

    def sat(self, row: int) -> bool:
        """Say whether the file has answers for this row of the enrolment."""
        read = self.responses
        return read is not None and row < len(read.students) and not read.absent[row]

    @cached_property
    def question_keys(self) -> dict[str, QuestionKey]:
        return {item.name: key for key, item in self.items.items()}
