"""Which encoding a text file is in."""

import codecs
import re
from io import BytesIO
from itertools import islice

from cdm_desktop.domain.errors import InputError
from cdm_desktop.importing.files.code_pages import CODE_PAGES, code_page_title

# UTF-32's mark starts as UTF-16's does.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
# No code page has these bytes inside a character.
_BETWEEN_WORDS = re.compile(rb"[\x00-/:-?]+")
_DETECTOR_NAMES = {"big5hkscs": "cp950"}
_CHUNK_BYTES, _SAMPLE_CHUNKS = 1 << 16, 10
# The detector scores one language at a time, but a Western school's names come from many.
_PRIOR = {"cp1252": 3}
# A file with only a few signs, such as × and ½, scores about this by chance.
_NOISE = 0.002


def encoding_of(name: str, data: bytes, stated: str | None) -> str:
    """Return the codec of a file. A `stated` one holds only if the file is not Unicode."""
    for mark, codec in _MARKS.items():
        if data.startswith(mark):
            return codec
    if b"\0" not in data[:_CHUNK_BYTES] and _fits(data, "utf-8"):
        return "utf-8"
    if stated and not _fits(data, stated):
        raise InputError(
            f"{name} is not written in {code_page_title(stated)}. Choose another encoding, or save it as "
            '"CSV UTF-8".'
        )
    return stated or next((codec for codec in _likeliest_first(data) if _fits(data, codec)), "cp1252")


def _likeliest_first(data: bytes) -> list[str]:
    import chardet  # here, since most files are Unicode

    # Digits and English headings would drown the few words that hold the evidence.
    file = BytesIO(data)
    chunks = iter(lambda: file.read(_CHUNK_BYTES) + file.readline(_CHUNK_BYTES), b"")
    sample = b" ".join(islice((chunk for chunk in chunks if not chunk.isascii()), _SAMPLE_CHUNKS))
    words = b"\n".join(word for word in dict.fromkeys(_BETWEEN_WORDS.split(sample)) if not word.isascii())
    found = chardet.detect_all(
        words,
        ignore_threshold=True,
        include_encodings=CODE_PAGES,
        compat_names=False,
        empty_input_encoding=None,
    )
    scores = {_DETECTOR_NAMES.get(name := str(each["encoding"]), name): each["confidence"] for each in found}
    return sorted(CODE_PAGES, key=lambda codec: -(scores.get(codec, 0) + _NOISE) * _PRIOR.get(codec, 1))


def _fits(data: bytes, codec: str) -> bool:
    chunks = (data[at : at + _CHUNK_BYTES] for at in range(0, len(data), _CHUNK_BYTES))
    try:
        for _ in codecs.iterdecode(chunks, codec):
            pass
    except UnicodeError:
        return False
    return True
