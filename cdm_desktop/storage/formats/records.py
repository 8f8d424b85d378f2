"""The records that the released formats share, and the way between a record and a domain value.

Released files depend on these, so a field never changes or goes, and a new one has a default.
"""

import datetime
from collections.abc import Callable
from typing import Any

import msgspec
import numpy as np

Array = Any
"""The name of a member of a project file or, in a model file, the values with their type."""
Texts = tuple[str, ...]


class Record(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class StudentsRecord(Record, frozen=True):
    ids: Texts
    names: Texts
    schools: Texts
    classes: Texts
    forms: Texts
    emails: Texts


class FurtherColumnRecord(Record, frozen=True):
    heading: str
    values: Texts


class QuestionRecord(Record, frozen=True):
    name: str
    points: float
    text: str
    places: tuple[tuple[str, int], ...]


class AnswerKeyRecord(Record, frozen=True):
    form: str
    answers: tuple[Texts, ...]


class SkillWordingRecord(Record, frozen=True):
    language: str
    description: str
    at_home: str


class SkillRecord(Record, frozen=True):
    name: str
    description: str
    position: tuple[float, float] | None
    at_home: str
    translations: tuple[SkillWordingRecord, ...]


class PrerequisitesRecord(Record, frozen=True):
    arrows: tuple[tuple[str, str], ...]
    notices: Texts


class QMatrixRecord(Record, frozen=True):
    questions: Texts
    skills: Texts
    needs: Array
    source: str
    texts: Texts
    labels: Texts
    notices: Texts


class KeyChangeRecord(Record, frozen=True):
    question: str
    form: str
    accepted: Texts
    was: Texts


class FlipRecord(Record, frozen=True):
    question: str
    seen: tuple[tuple[str, bool], ...]
    """Students' IDs, and whether the file had each of them right."""


class MarkingRecord(Record, frozen=True):
    left_out: Texts
    keys: tuple[KeyChangeRecord, ...]
    flips: tuple[FlipRecord, ...]


class MethodRecord(Record, frozen=True):
    name: str
    model: str | None
    strict_prerequisites: bool
    seed: int


class AbilityTablesRecord(Record, frozen=True):
    success: Array
    mastered: Array
    given_profile: Array


class FittedModelRecord(Record, frozen=True):
    qmatrix: QMatrixRecord
    success: Array
    structure: Array
    parents: Array
    levels: Array
    tempering: float = msgspec.field(name="trust")
    ability: AbilityTablesRecord | None = None
    weights: Array = None


class ModelOriginRecord(Record, frozen=True):
    students: int
    source: str


class DiagnosisRecord(Record, frozen=True):
    method: MethodRecord
    model: FittedModelRecord
    skills: Texts
    mastery: Array
    profiles: Array
    log_likelihood: float
    converged: bool
    seconds: float
    parameters: int | None
    origin: ModelOriginRecord | None


class CriteriaRecord(Record, frozen=True):
    secure_from: float
    practice_up_to: float
    share_right: str
    fewest_questions: int
    words: tuple[str, str, str, str]


class LetterheadRecord(Record, frozen=True):
    school: str
    logo: bytes
    contact: str
    paper: str
    language: str
    wording_folder: str


class ExportRecord(Record, frozen=True):
    when: datetime.datetime
    printed: bool
    readers: Texts
    skills: Texts
    letterhead: LetterheadRecord
    one_language: bool


Loader = Callable[[Array], np.ndarray]
Storer = Callable[[np.ndarray], Array]


def as_value[Value](record: object, kind: type[Value], load: Loader) -> Value:
    """Return the domain value that has the record's fields. Those that the value lacks are passed over."""
    return msgspec.convert(record, kind, from_attributes=True, dec_hook=lambda _, stored: load(stored))


def as_fields(value: object, store: Storer) -> Any:
    """Return a domain value as built-in types, from which `msgspec.convert` makes and checks a record."""

    def plain(part: object) -> Any:
        if isinstance(part, np.generic):
            return part.item()
        if not isinstance(part, np.ndarray):
            raise NotImplementedError(f"A file cannot hold a {type(part).__name__}.")
        return store(part)

    return msgspec.to_builtins(value, enc_hook=plain, builtin_types=(bytes,))


def model_record_fields(model: dict[str, Any]) -> None:
    """Give the fields of a `FittedModel` the names that they have in files."""
    model["trust"] = model.pop("tempering")
