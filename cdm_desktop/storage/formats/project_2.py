"""Format 2 of the project file, as docs/project-file.md describes it. Each number is a key."""

import datetime
from dataclasses import replace
from typing import Any, Literal

import msgspec

from cdm_desktop.domain.assessments.view import AssessmentView
from cdm_desktop.domain.keys import AssessmentKey
from cdm_desktop.domain.project import Project
from cdm_desktop.domain.students.details import NO_STUDENTS
from cdm_desktop.storage.formats import records
from cdm_desktop.storage.formats.records import Array, Loader, Record, Storer, Texts, as_fields, as_value

_Arrows = tuple[tuple[int, int], ...]


class _Notice(Record, frozen=True):
    kind: str
    students: tuple[int, ...]
    """Rows of the responses, not keys."""
    names: Texts
    sources: Texts
    cells: Texts
    count: int
    values: Texts


class _Skill(records.SkillRecord, frozen=True):
    subject: str
    unit: str


class _Register(Record, frozen=True):
    keys: Array
    students: records.StudentsRecord


class _Roster(Record, frozen=True):
    students: records.StudentsRecord
    languages: Texts
    further: tuple[records.FurtherColumnRecord, ...]
    source: str
    notices: tuple[_Notice, ...]


class _Conflict(Record, frozen=True):
    candidates: tuple[int, ...]
    withholds_page: bool


class _ClassList(Record, frozen=True):
    since: tuple[datetime.date, int]
    roster: _Roster
    keys: Array
    conflicts: dict[int, _Conflict]


class _Amendment(Record, frozen=True):
    id: str | None
    name: str | None


class _KeyChange(Record, frozen=True):
    form: str
    accepted: Texts
    was: Texts


class _Flip(Record, frozen=True):
    seen: tuple[tuple[int, bool], ...]


class _Marking(Record, frozen=True):
    left_out: bool
    key_changes: tuple[_KeyChange, ...]
    flip: _Flip | None


class _Item(Record, frozen=True):
    name: str
    skills: tuple[int, ...]
    text: str
    label: str
    marking: _Marking
    anchor: tuple[int, int] | None
    options: int | None = None


class _QMatrixSource(Record, frozen=True):
    file: str
    notices: tuple[_Notice, ...]
    pairing_notices: tuple[_Notice, ...]


class _Responses(Record, frozen=True):
    students: records.StudentsRecord
    questions: tuple[records.QuestionRecord, ...]
    scores: Array
    sources: Texts
    notices: tuple[_Notice, ...]
    gaps: Array
    chosen: Array
    labels: Texts
    keys: tuple[records.AnswerKeyRecord, ...]
    from_log: bool
    numbered: bool
    blanks: str | None = None


class _Status(Record, frozen=True):
    kind: Literal["Absent", "Exempt", "Withdrawn", "Void"]
    note: str
    until_sat: bool


class _Correction(Record, frozen=True):
    answer: str
    score: float
    was: str


class _Judgement(Record, frozen=True):
    state: int
    reason: str


class _Adjustments(Record, frozen=True):
    status: _Status | None
    corrections: dict[int, _Correction]
    judgements: dict[int, _Judgement]
    comment: str
    group: str | None


class _StoredFit(Record, frozen=True):
    diagnosis: records.DiagnosisRecord
    skills: tuple[int, ...]
    questions: tuple[int, ...]
    fingerprint: str


class _Dismissal(Record, frozen=True):
    kind: str
    subject: tuple[int, ...]
    form: str


class _SentPage(Record, frozen=True):
    student: int
    export: int
    """The export's place among the test's exports."""
    verdicts: bytes
    details: int
    advice: int
    corrected: bool
    rule: Literal[1, 2] = 1


class _Assessment(Record, frozen=True):
    key: int
    title: str
    date: datetime.date
    subject: str
    items: dict[int, _Item]
    qmatrix_source: _QMatrixSource | None
    skills: tuple[int, ...]
    arrows: _Arrows
    arrow_notices: tuple[_Notice, ...]
    responses: _Responses | None
    paper_keys: Array
    enrolment: _Register
    """Empty where it is just the rows of the responses, so that a million students are stored once."""
    departed: _Register
    conflicts: dict[int, _Conflict]
    settled: tuple[int, ...]
    class_source: Literal["list", "sheet"] | None
    adjustments: dict[int, _Adjustments]
    method: records.MethodRecord
    fit: _StoredFit | None
    dismissed: tuple[_Dismissal, ...]
    exports: tuple[records.ExportRecord, ...]
    sent: tuple[_SentPage, ...]
    frozen: bool


class _Project(Record, frozen=True):
    skills: dict[int, _Skill]
    arrows: _Arrows
    assessments: dict[int, _Assessment]
    class_lists: tuple[_ClassList, ...]
    amendments: dict[int, _Amendment]
    criteria: records.CriteriaRecord
    letterhead: records.LetterheadRecord
    keys_issued: int
    last_worked_on: int
    """The test on which the window opens, and on which a command acts by default."""


def encode(test: AssessmentView, store: Storer) -> bytes:
    """Return the JSON of the test's whole project. A field that this format lacks is refused, not dropped."""
    tests = test.project.assessments.values()
    as_read = (each for each in tests if each.enrolment.students == each.papers.students)
    project = test.project.with_assessments(*(replace(each, enrolment=NO_STUDENTS) for each in as_read))
    fields: dict[str, Any] = as_fields(project, store) | {"last_worked_on": test.key}
    for each in fields["assessments"].values():
        if each["fit"]:
            records.model_record_fields(each["fit"]["diagnosis"]["model"])
    return msgspec.json.encode(msgspec.convert(fields, _Project))


def decode(contents: bytes, load: Loader) -> AssessmentView:
    record = msgspec.json.decode(contents, type=_Project)
    project = as_value(record, Project, load)
    as_read = (each for each in project.assessments.values() if not len(each.enrolment))
    project = project.with_assessments(*(replace(each, enrolment=each.papers) for each in as_read))
    return AssessmentView(project, AssessmentKey(record.last_worked_on))
