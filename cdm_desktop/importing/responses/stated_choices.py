"""The choices that the options of a command, or the arguments of a call, state. A bad value is refused."""

import math
import os
import re
from collections.abc import Iterable, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack, get_args

from cdm_desktop.domain.errors import InputError, quoted
from cdm_desktop.importing.mapping.roles import Field, Role
from cdm_desktop.importing.responses.choices import FIELD_ROLES, Attempt, Blanks, Choices, Join, Totals

type File = str | os.PathLike[str]

ROLE_WORDS = {role.name.lower().replace("_", "-"): role for role in Role}


class ReadingOptions(TypedDict, total=False):
    """How files of responses are read, as by the options of `cdm diagnose`."""

    key: File | None
    forms: File | None
    blanks: str | None
    attempt: str | None
    join: str | None
    sheet: str | Iterable[str] | None
    layout: str | None
    column: str | Iterable[str] | Mapping[str, str] | None
    fields: str | None
    maxima: str | float | Iterable[float] | None
    totals: str | None
    absent: str | Iterable[str] | None


def stated_choices(**options: Unpack[ReadingOptions]) -> Choices:
    if unknown := options.keys() - ReadingOptions.__optional_keys__:
        raise TypeError(f"There is no argument {quoted(sorted(unknown))}.")
    key, forms = options.get("key"), options.get("forms")
    return Choices(
        key=None if key is None else Path(key),
        forms=None if forms is None else "same" if forms == "same" else Path(forms),
        blanks=_one_of(get_args(Blanks), options.get("blanks"), "blanks"),
        attempt=_one_of(get_args(Attempt), options.get("attempt"), "attempt") or "first",
        join=_one_of(get_args(Join), options.get("join"), "join"),
        sheets=_texts(options.get("sheet"), "sheet"),
        layout=options.get("layout"),
        columns=_columns(options.get("column")),
        fields=_fields(options.get("fields")),
        maxima=_maxima(options.get("maxima")),
        totals=_one_of(get_args(Totals), options.get("totals"), "totals"),
        absent=_texts(options.get("absent"), "absent"),
    )


def _one_of(words: Iterable[str], value: Any, option: str) -> Any:
    if value is not None and value not in (known := list(words)):
        raise InputError(f'{option}: "{value}" is unknown. The choices are {quoted(known, len(known))}.')
    return value


def _texts(given: object, option: str) -> tuple[str, ...]:
    """Return one value, or each of several, as text."""
    if given is None:
        return ()
    several = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    texts = tuple(str(each).strip() for each in several)
    if not all(texts):
        raise InputError(f"{option}: a value is empty. Fill it in, or leave it out.")
    return texts


def _role(word: str, option: str, possible: Iterable[Role] = Role) -> Role:
    words = [each for each, role in ROLE_WORDS.items() if role in possible]
    return ROLE_WORDS[_one_of(words, re.sub("[ _]", "-", word.strip().lower()), option)]


def _columns(given: str | Iterable[str] | Mapping[str, str] | None) -> dict[str, Role]:
    if isinstance(given, Mapping):
        given = [f"{heading}={word}" for heading, word in given.items()]
    roles: dict[str, Role] = {}
    for text in _texts(given, "column"):
        # A heading may hold "=" itself, as a question's wording often does.
        heading, _, word = map(str.strip, text.rpartition("="))
        if not heading:
            raise InputError(f'column: "{text}" needs a heading and a role, such as "Pupil code=id".')
        if roles.setdefault(heading, role := _role(word, "column")) is not role:
            raise InputError(f'column: "{heading}" has two roles. Give it one.')
    return roles


def _fields(given: str | None) -> tuple[Field, ...]:
    fields = {}
    for part in (part.strip() for text in _texts(given, "fields") for part in text.split(",")):
        match = re.fullmatch(r"(.+)=\s*([0-9]{1,6})(?:\s*-\s*([0-9]{1,6}))?", part)
        if not match or not 0 < int(match[2]) <= int(match[3] or match[2]):
            raise InputError(
                f'fields: "{part}" needs a role with its first and last character, counted from 1, '
                'such as "id=52-60".'
            )
        fields[part] = Field(
            _role(match[1], "fields", FIELD_ROLES), int(match[2]) - 1, int(match[3] or match[2])
        )
    in_order = sorted(fields, key=lambda part: fields[part].start)
    for first, second in pairwise(in_order):
        if fields[first].end > fields[second].start:
            raise InputError(f"fields: {quoted([first, second])} overlap. Give each its own characters.")
    return tuple(fields[part] for part in in_order)


def _maxima(given: str | float | Iterable[float] | None) -> Literal["highest"] | tuple[float, ...] | None:
    figures = [part for text in _texts(given, "maxima") for part in text.split(",")]
    if figures == ["highest"]:
        return "highest"
    return tuple(map(_maximum, figures)) or None


def _maximum(text: str) -> float:
    try:
        if 0 < (points := float(text)) < math.inf:
            return points
    except ValueError:
        pass
    raise InputError(
        f'maxima: "{text}" is no number above 0. Give "highest", one number, '
        'or one for each question, such as "2,2,0.5".'
    )
