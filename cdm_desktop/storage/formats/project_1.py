"""Format 1 of the project file. It had no keys: it knew a child by their details, and a test by its place."""

import datetime
from typing import Literal, NamedTuple

from cdm_desktop.storage.formats import records
from cdm_desktop.storage.formats.records import Array, Record, Texts


class Identity(NamedTuple):
    id: str
    name: str
    school: str
    group: str


class Tag(Record, frozen=True):
    """A child as shown when something was noted of them, with the scores' digest and the child's row then."""

    who: Identity
    digest: str
    row: int


class HandPair(Record, frozen=True):
    student: Identity
    """With the scores' digest in place of a name that is lacking."""
    listed: Identity | None


class DetailsCorrection(Record, frozen=True):
    student: Tag
    changes: tuple[tuple[Literal["ids", "names", "classes"], str], ...]
    over_roster: bool
    """Whether it applies after the class list is matched, or before."""


class StudentComment(Record, frozen=True):
    student: Tag
    text: str


class StudentStatus(Record, frozen=True):
    student: Tag
    kind: str
    note: str
    until_sat: bool


class CellCorrection(Record, frozen=True):
    student: Tag
    question: str
    answer: str
    score: float
    was: str


class Override(Record, frozen=True):
    student: Tag
    skill: str
    state: int
    reason: str


class PageSent(Record, frozen=True):
    student: Tag
    export: int
    verdicts: bytes
    details: int
    advice: int
    corrected: bool


class HalfMatch(Record, frozen=True):
    """The other sitting holds the half with the same key. A lone half says that the child was not there."""

    student: Tag
    sitting: int
    key: int


class Recurrence(Record, frozen=True):
    question: str
    sitting: int
    earlier: str


class NamedDismissal(Record, frozen=True):
    kind: str
    subject: str
    form: str


class Shelf(Record, frozen=True):
    skills: tuple[records.SkillRecord, ...]
    prerequisites: records.PrerequisitesRecord


class SittingResponses(Record, frozen=True):
    students: records.StudentsRecord
    questions: tuple[records.QuestionRecord, ...]
    scores: Array
    sources: Texts
    notices: Texts
    gaps: Array
    chosen: Array
    labels: Texts
    keys: tuple[records.AnswerKeyRecord, ...]
    from_log: bool


class SittingDiagnosis(records.DiagnosisRecord, frozen=True):
    fingerprint: str


class Sitting(Record, frozen=True):
    title: str
    date: datetime.date
    responses: SittingResponses | None
    qmatrix: records.QMatrixRecord | None
    method: records.MethodRecord
    diagnosis: SittingDiagnosis | None
    pairing_notices: Texts
    pairs: tuple[HandPair, ...]
    marking: records.MarkingRecord
    dismissed: tuple[NamedDismissal, ...]
    comments: tuple[StudentComment, ...]
    statuses: tuple[StudentStatus, ...]
    corrections: tuple[CellCorrection, ...]
    amendments: tuple[DetailsCorrection, ...]
    overrides: tuple[Override, ...]
    exports: tuple[records.ExportRecord, ...]
    sent: tuple[PageSent, ...]
    frozen: bool
    recurring: tuple[Recurrence, ...]
    matches: tuple[HalfMatch, ...]
    shelf: Shelf | None
    """None for the current sitting, whose skills and arrows are the project's."""


class SoleRoster(Record, frozen=True):
    students: records.StudentsRecord
    languages: Texts
    further: tuple[records.FurtherColumnRecord, ...]
    source: str
    notices: Texts


class SittingsProject(Shelf, frozen=True):
    sittings: tuple[Sitting, ...]
    current: int
    roster: SoleRoster | None
    criteria: records.CriteriaRecord
    letterhead: records.LetterheadRecord
