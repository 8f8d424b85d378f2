"""The wording files, shipped and the school's own, and which of them a class list's entry means."""

import gettext
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import msgspec

from cdm_desktop.domain.errors import InputError, listed, quoted
from cdm_desktop.domain.names import unaccented
from cdm_desktop.domain.resources import resource
from cdm_desktop.reports.language import BLANK, Language

_Word = Annotated[str, msgspec.Meta(min_length=1)]
_Phrases = dict[str, Any]
_RETIRED = frozenset(
    {"evidence", "on_its_own", "all_right_so_far", "right_of", "more_needed", "all_needed", "not_reached"}
    | {"or", "why_partly", "why_put_down", "why_count"}
)
"""Phrases that no page has any more, and that a school's own files may still hold."""


class _Before(msgspec.Struct, forbid_unknown_fields=True):
    start: str
    phrases: _Phrases


class _File(msgspec.Struct, forbid_unknown_fields=True):
    names: Annotated[tuple[_Word, ...], msgspec.Meta(min_length=1)]
    months: Annotated[tuple[_Word, ...], msgspec.Meta(min_length=12, max_length=12)]
    states: Annotated[tuple[_Word, ...], msgspec.Meta(min_length=4, max_length=4)]
    phrases: _Phrases
    right_to_left: bool = False
    plural: str = "n != 1"
    decimal_mark: str = "."
    before: tuple[_Before, ...] = ()


def languages(folder: str = "") -> dict[str, Language]:
    """Return the languages by file name. A school's file overrules the shipped one, phrase by phrase."""
    if not folder:
        return dict(_shipped())
    if not Path(folder).is_dir():
        raise InputError(f'The wording folder "{folder}" is not there. Choose it again, or choose none.')
    return _shipped() | _read_folder(Path(folder), _shipped())


def language_named(name: str, known: Mapping[str, Language]) -> Language | None:
    """Return the language that best fits a name like "Spanish", "español", "es-MX" or "Spanish (Mexico)"."""
    words = _words(name)
    for length in range(len(words), 0, -1):
        # A copy of a file may still hold the names of its original, so a file's own name goes first.
        found = [each for each in known.values() if _words(each.code) == words[:length]]
        found += [each for each in known.values() if words[:length] in map(_words, each.names)]
        if found:
            return found[0]
    return None


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", unaccented(name))


@cache
def _shipped() -> dict[str, Language]:
    return _read_folder(resource("wording"), {})


def _read_folder(folder: Path, shipped: Mapping[str, Language]) -> dict[str, Language]:
    paths = [path for path in sorted(folder.glob("*.toml")) if not path.name.startswith(".")]
    return {path.stem.casefold(): _read(path, shipped.get(path.stem.casefold())) for path in paths}


@cache
def _blanks() -> dict[str, set[str]]:
    """Return the blanks that each phrase may use: the English one's, and a count if it has several forms."""
    english = tomllib.loads(resource("wording", "en.toml").read_text(encoding="utf-8"))["phrases"]
    return {
        key: {*BLANK.findall("".join(phrase)), *(["count"] if isinstance(phrase, list) else [])}
        for key, phrase in english.items()
    }


@dataclass(frozen=True)
class _Source:
    name: str
    text: str

    def refusal(self, key: str, fault: str) -> InputError:
        found = re.search(rf"^[ \t]*{re.escape(key)}[ \t]*=", self.text, re.MULTILINE)
        line = ", line " + str(self.text.count("\n", 0, found.start()) + 1) if found else ""
        return InputError(f"{self.name}{line}: {fault}")


def _read(path: Path, shipped: Language | None) -> Language:
    try:
        source = _Source(path.name, path.read_text(encoding="utf-8-sig"))
        file = msgspec.convert(tomllib.loads(source.text), _File)
    except OSError as error:
        raise InputError(f"{path.name} cannot be read ({error.strerror}). Check the folder.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path.name} is not in UTF-8. Save it again with that encoding.") from error
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise InputError(f"{path.name}: {error}. Compare it with the shipped en.toml.") from error
    usual = shipped.phrases if shipped else {}
    if missing := [key for key in _blanks() if key not in file.phrases and key not in usual]:
        raise InputError(
            f"{path.name}: [phrases] lacks {quoted(missing, len(missing))}. Copy these lines from the "
            "shipped en.toml, which may be newer than this file, and translate them."
        )
    try:
        plural = gettext.c2py(file.plural)
        forms = max(map(plural, range(200))) + 1
    except (ValueError, ZeroDivisionError) as error:
        raise source.refusal("plural", 'this is no rule for plurals. Write one such as "n != 1".') from error
    try:
        starts = [re.compile(each.start, re.IGNORECASE) for each in file.before]
    except re.error as error:
        raise source.refusal("start", f"a start is no regular expression ({error}). Correct it.") from error
    special = [_checked(each.phrases, forms, source) for each in file.before]
    return Language(
        path.stem.casefold(),
        file.names,
        file.right_to_left,
        plural,
        file.decimal_mark,
        file.months,
        file.states,
        {**usual, **_checked(file.phrases, forms, source)},
        tuple(zip(starts, special, strict=True)),
    )


def _checked(phrases: _Phrases, forms: int, source: _Source) -> dict[str, str | tuple[str, ...]]:
    phrases = {key: phrase for key, phrase in phrases.items() if key not in _RETIRED}
    for key, phrase in phrases.items():
        if key not in _blanks():
            raise source.refusal(key, f'there is no phrase "{key}". Use the names in the shipped en.toml.')
        texts = phrase if isinstance(phrase, list) else [phrase] * forms
        if len(texts) != forms or not all(isinstance(text, str) for text in texts):
            raise source.refusal(key, f'give "{key}" one text, or a list of {forms}, in quotation marks.')
        for text in texts:
            if set(BLANK.findall(text)) - _blanks()[key] or re.search("[{}]", BLANK.sub("", text)):
                allowed = listed(f"{{{blank}}}" for blank in sorted(_blanks()[key])) or "nothing"
                raise source.refusal(key, f'"{key}" can hold {allowed} in braces. Correct the braces.')
    return {key: phrase if isinstance(phrase, str) else tuple(phrase) for key, phrase in phrases.items()}
