"""The model file: one JSON text, as docs/late-students.md describes it."""

from contextlib import suppress
from pathlib import Path

import msgspec

from cdm_desktop.domain.errors import InputError
from cdm_desktop.domain.results.shared_model import SharedModel
from cdm_desktop.storage.consistency import require_consistent_model
from cdm_desktop.storage.formats.model import decode, encode
from cdm_desktop.storage.refusals import unreadable

SUFFIX, KIND, FORMAT_VERSION = ".cdmmodel", "CDM Desktop model", 2
MOST_BYTES = 200_000_000


class _Envelope(msgspec.Struct):
    kind: str
    version: int
    model: msgspec.Raw


def write_model(model: SharedModel, path: Path) -> None:
    contents = msgspec.Raw(encode(model))
    path.write_bytes(msgspec.json.encode(_Envelope(KIND, FORMAT_VERSION, contents)))


def is_model_file(path: Path) -> bool:
    """Say whether the file begins as this program's model files do, or is empty and waits for one."""
    start = msgspec.json.encode({"kind": KIND}).removesuffix(b"}")
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(len(start)) in (start, b"")
    return False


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
        model = decode(envelope.model)
        require_consistent_model(model)
    except (ValueError, TypeError, OverflowError, msgspec.DecodeError) as error:
        raise InputError(
            f"{path.name} is damaged: {str(error).rstrip('.')}. Export the model again."
        ) from error
    return model
