"""Ties something to one child, across a re-reading or a new roster. In any doubt it is nobody's."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from operator import is_
from typing import Any

from cdm_desktop.domain.assessments.responses import Students
from cdm_desktop.domain.names import names_agree
from cdm_desktop.domain.students.roster import Identity, identity


@dataclass(frozen=True)
class Tag:
    """Whatever a sitting keeps about a child holds one, so that a correction or a removal can find it."""

    who: Identity
    """As shown when the tag was made."""
    digest: str
    """Of the answers at that time. With `row` it names the paper."""
    row: int


def placed(tags: Sequence[Tag], students: Students, digest: str) -> list[int | None]:
    """The row that each tag belongs to, if any."""
    wanted = {tag.who.id for tag in tags}
    rows_of: dict[str, list[int]] = defaultdict(list)
    for row, own in enumerate(students.ids if wanted else ()):
        if own in wanted:
            rows_of[own].append(row)

    def place(tag: Tag) -> int | None:
        own, name, school, _ = tag.who
        same = [row for row in rows_of[own] if identity(students, row) == tag.who]
        same_paper = tag.digest == digest and tag.row < len(students)
        if same_paper and tag.row in same:
            return tag.row
        if not same and own != name and name:  # moved to another class
            same = [row for row in rows_of[own] if identity(students, row)[1:3] == (name, school)]
        if len(same) == 1:
            return same[0]
        if same_paper and not same:  # a roster has since given the child an ID, a name or a class
            now, named = identity(students, tag.row), bool(name and students.names[tag.row])
            if names_agree(name, now.name) and (
                now.id == own or (named and (own == name or now.id == now.name))
            ):
                return tag.row
        return None

    return list(map(place, tags))


def retagged(value: Any, change: Callable[[Tag], Tag | None]) -> Any:
    """With every tag changed, however deep it lies. Where it changes to None, whatever held it goes."""
    if isinstance(value, Tag):
        return change(value)
    if isinstance(value, tuple) and value and is_dataclass(value[0]):
        parts = [retagged(part, change) for part in value]
        return value if all(map(is_, parts, value)) else tuple(part for part in parts if part is not None)
    if not is_dataclass(value) or isinstance(value, type):
        return value
    olds = {field.name: getattr(value, field.name) for field in fields(value)}
    news = {name: new for name, old in olds.items() if (new := retagged(old, change)) is not old}
    if any(new is None for new in news.values()):
        return None
    return replace(value, **news) if news else value


def tags_in(value: object) -> list[Tag]:
    found: dict[Tag, Tag] = {}
    retagged(value, lambda tag: found.setdefault(tag, tag))
    return list(found)
