"""The code pages of text that is not Unicode: their names, the one that a run states, and what was read."""

import codecs
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from cdm_desktop.domain.errors import InputError, quoted

CODE_PAGES = {
    "cp1252": "Western European (Windows-1252)",
    "mac-roman": "Western European (Mac Roman)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1250": "Central European (Windows-1250)",
    "gb18030": "Chinese, simplified (GB18030)",
    "cp950": "Chinese, traditional (Big5)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp932": "Japanese (Shift-JIS)",
    "cp949": "Korean (Windows-949)",
    "cp874": "Thai (Windows-874)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1258": "Vietnamese (Windows-1258)",
}
"""The code pages in which Excel saves CSV files, by their codecs' names."""

# What people call Big5, GBK and Shift-JIS is a wider set than Python's codecs of those names.
_ALIASES = {"big5": "cp950", "gbk": "gb18030", "gb2312": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}


@dataclass(frozen=True)
class Decoded:
    """A file that is not Unicode, with some of its text for the user to judge. That may name children."""

    file: str
    encoding: str
    examples: tuple[str, ...]

    @property
    def sentence(self) -> str:
        gives = f", which gives {quoted(self.examples)}" if self.examples else ""
        return f"{self.file} is not Unicode. It was read as {code_page_title(self.encoding)}{gives}."

    def naming(self, switch: str) -> str:
        """Return the sentence, and how a door's switch corrects it."""
        return f"{self.sentence} If that is misspelt, give the file's code page with {switch}."


@dataclass(frozen=True)
class Decoding:
    encoding: str | None = None
    """The code page that the user has stated."""
    tell: Callable[[Decoded], object] = lambda decoded: None


_current: ContextVar[Decoding | None] = ContextVar("decoding", default=None)


@contextmanager
def decoding(
    encoding: str | None, tell: Callable[[Decoded], object] = lambda _: None
) -> Iterator[list[Decoded]]:
    """Apply a code page to every file that this thread reads meanwhile, and list those that needed one.

    A run reads up to seven kinds of file, and in this way no reader can forget the choice or the notice.
    """
    read: list[Decoded] = []

    def note(decoded: Decoded) -> None:
        if decoded not in read:
            read.append(decoded)
            tell(decoded)

    with _current.set(Decoding(None if encoding is None else codec_named(encoding), note)):
        yield read


def current_decoding() -> Decoding:
    return _current.get() or Decoding()


def code_page_title(codec: str) -> str:
    return CODE_PAGES.get(codec, codec)


def codec_named(name: str) -> str:
    """Return the codec that a user means by a name such as "Windows-1251". An unknown one is refused."""
    try:
        codec = codecs.lookup(str(name).strip().lower().replace("windows-", "cp")).name
        "a,1".encode(codec)  # Some codecs, such as base64, are not for text.
    except LookupError, ValueError:
        titles = ", ".join(title.partition("(")[2].removesuffix(")") for title in CODE_PAGES.values())
        raise InputError(f'The encoding "{name}" is unknown. The usual ones are {titles}.') from None
    return _ALIASES.get(codec, codec)
