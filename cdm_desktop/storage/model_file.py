"""The model file: one JSON text, as docs/late-students.md describes it."""

from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.results.shared_model import SharedModel
from cdm_desktop.storage.consistency import Unsound, require_consistent_model
from cdm_desktop.storage.refusals import unreadable

SUFFIX, KIND, FORMAT_VERSION = ".cdmmodel", "CDM Desktop model", 1
MOST_BYTES = 200_000_000


class _Envelope(msgspec.Struct):
    kind: str
    version: int
    model: msgspec.Raw


class _Array(msgspec.Struct):
    type: str
    values: list[Any]


def write_model(model: SharedModel, path: Path) -> None:
    contents = msgspec.Raw(msgspec.json.encode(model, enc_hook=_plain))
    path.write_bytes(msgspec.json.encode(_Envelope(KIND, FORMAT_VERSION, contents)))


def read_model(path: Path) -> SharedModel:
    other = InputError(f"{path.name} is not a model file, or is cut short. Export the model again.")
    try:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"{path.name} is past the limit of {MOST_BYTES // 10**6} MB for a model file.")
        envelope = msgspec.json.decode(path.read_bytes(), type=_Envelope)
    except OSError as error:
        raise unreadable(path, error) from error
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise other from error
    if envelope.kind != KIND:
        raise other
    if envelope.version > FORMAT_VERSION:
        raise InputError(
            f"{path.name} was saved by a newer version of this program. Update it to use the file."
        )
    try:
        model = msgspec.json.decode(envelope.model, type=SharedModel, dec_hook=_array)
        require_consistent_model(model)
    except (ValueError, TypeError, OverflowError, msgspec.DecodeError) as error:
        raise InputError(
            f"{path.name} is damaged: {str(error).rstrip('.')}. Export the model again."
        ) from error
    return model


def _plain(value: np.ndarray | np.generic) -> Any:
    return _Array(value.dtype.name, value.tolist()) if isinstance(value, np.ndarray) else value.item()


def _array(_: type, value: object) -> np.ndarray:
    array = msgspec.convert(value, _Array)
    if array.type not in ("bool", "float32", "float64"):
        raise Unsound("an array holds something other than numbers")
    return np.array(array.values, array.type)
