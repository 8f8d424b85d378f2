"""The model file's contents. Format 2 adds `options`, and the fitted model's `ability` and `weights`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from cdm_desktop.domain.assessments.marking import Flip, KeyChange, Marking, QuestionMarking
from cdm_desktop.domain.keys import StudentKey
from cdm_desktop.domain.results.shared_model import SharedModel
from cdm_desktop.storage.consistency import Unsound
from cdm_desktop.storage.formats import records
from cdm_desktop.storage.formats.records import Record, as_fields, as_value


class _Array(Record, frozen=True):
    type: str
    values: list[Any]


class _Paper(Record, frozen=True, omit_defaults=True):
    questions: tuple[records.QuestionRecord, ...]
    keys: tuple[records.AnswerKeyRecord, ...]
    blanks: str | None = None
    blocks: tuple[tuple[int, ...], ...] = ()


class _Model(Record, frozen=True):
    title: str
    skills: tuple[records.SkillRecord, ...]
    prerequisites: records.PrerequisitesRecord
    criteria: records.CriteriaRecord
    paper: _Paper
    ticks: records.QMatrixRecord
    marking: records.MarkingRecord
    method: records.MethodRecord
    fitted: records.FittedModelRecord
    converged: bool
    origin: records.ModelOriginRecord
    options: tuple[tuple[str, int], ...] = ()


def encode(model: SharedModel) -> bytes:
    fields = as_fields(model, lambda array: {"type": array.dtype.name, "values": array.tolist()})
    for skill in fields["skills"]:
        del skill["subject"], skill["unit"]
    records.model_record_fields(fields["fitted"])
    fields["marking"] = records.MarkingRecord(
        model.marking.left_out,
        tuple(
            records.KeyChangeRecord(name, c.form, c.accepted, c.was) for name, c in model.marking.key_changes
        ),
        tuple(records.FlipRecord(name, ()) for name in model.marking.flipped),
    )
    return msgspec.json.encode(msgspec.convert(fields, _Model))


def decode(contents: bytes | msgspec.Raw) -> SharedModel:
    record = msgspec.json.decode(contents, type=_Model)
    return replace(as_value(record, SharedModel, _array), marking=marking_of(record.marking, {}))


def marking_of(record: records.MarkingRecord, students: Mapping[str, StudentKey]) -> Marking:
    """Return the marking of a format 1 file. `students` gives the keys of the IDs that a flip has seen."""
    flips = {
        flip.question: Flip(tuple((students[own], right) for own, right in flip.seen if own in students))
        for flip in record.flips
    }

    def changes(name: str) -> QuestionMarking:
        keys = tuple(
            KeyChange(key.form, key.accepted, key.was) for key in record.keys if key.question == name
        )
        return QuestionMarking(name in record.left_out, keys, flips.get(name))

    names = {*record.left_out, *flips, *(key.question for key in record.keys)}
    return Marking.of((name, changes(name)) for name in names)


def _array(stored: object) -> np.ndarray:
    array = msgspec.convert(stored, _Array)
    if array.type not in ("bool", "float32", "float64"):
        raise Unsound("an array holds something other than numbers")
    return np.array(array.values, array.type)
