"""The rules by which format 1 found a student's row. It stored no matches, so these must never change."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, cached_property

from cdm_desktop.domain.keys import NOBODY
from cdm_desktop.domain.names import name_key, names_agree, plain
from cdm_desktop.domain.students.details import Students
from cdm_desktop.storage.formats.project_1 import Identity, Tag

BY_ID = (
    ("ids",),
    ("ids", "schools"),
    ("bare_ids",),
    ("bare_ids", "schools"),
    ("bare_ids", "name_keys"),
    ("emails",),
    ("emails", "name_keys"),
)
BY_NAME = (("name_keys", "classes", "schools"), ("name_keys", "classes"), ("name_keys",))
"""Each step of a match names the columns of `Lookup` that must be equal."""


class Lookup:
    """Some students, with their details in the spellings that were compared."""

    def __init__(self, students: Students) -> None:
        self.students, self.names = students, students.names

    @cached_property
    def ids(self) -> list[str]:
        rows = zip(self.students.ids, self.names, self.students.emails, strict=True)
        return ["" if own in (name, email) else own.casefold() for own, name, email in rows]

    @cached_property
    def bare_ids(self) -> list[str]:
        return [own.lstrip("0") or own[:1] for own in self.ids]

    @cached_property
    def emails(self) -> list[str]:
        rows = zip(self.students.emails, self.students.ids, strict=True)
        return [(email or own * ("@" in own)).casefold() for email, own in rows]

    @cached_property
    def name_keys(self) -> list[str]:
        return list(map(name_key, self.names))

    @cached_property
    def schools(self) -> list[str]:
        return list(map(cache(plain), self.students.schools))

    @cached_property
    def classes(self) -> list[str]:
        return list(map(cache(plain), self.students.classes))

    def signs(self, step: Sequence[str]) -> list[str]:
        """Return each student's entries in these columns as one text, which is empty if any entry is."""
        columns = [getattr(self, name) for name in step]
        return ["\n".join(row) if all(row) else "" for row in zip(*columns, strict=True)]

    def identity(self, row: int, unnamed: str = "") -> Identity:
        own = self.students
        return Identity(own.ids[row], own.names[row] or unnamed, own.schools[row], own.classes[row])

    def rows_being(self, who: Identity, unnamed: str = "") -> list[int]:
        return [row for row in self._rows_by_id.get(who.id, ()) if self.identity(row, unnamed) == who]

    def row_of(self, tag: Tag, digest: str) -> int | None:
        """Return the row that a tag belongs to, if any. `digest` is that of these students' scores."""
        own, name, school, _ = tag.who
        same, same_paper = self.rows_being(tag.who), tag.digest == digest and 0 <= tag.row < len(self.names)
        if same_paper and tag.row in same:
            return tag.row
        if not same and own != name and name:  # moved to another class
            same = [row for row in self._rows_by_id.get(own, ()) if self.identity(row)[1:3] == (name, school)]
        if len(same) == 1:
            return same[0]
        if same_paper and not same:  # a class list has since given the child an ID, a name or a class
            now = self.identity(tag.row)
            if names_agree(name, now.name) and (
                now.id == own or (name and now.name and (own == name or now.id == now.name))
            ):
                return tag.row
        return None

    @cached_property
    def _rows_by_id(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, own in enumerate(self.students.ids):
            rows[own].append(row)
        return rows


def match(
    ours: Lookup, theirs: Lookup, settled: Mapping[int, int], steps: Iterable[Sequence[str]]
) -> tuple[list[int], dict[int, int]]:
    """Return each of our students' row among theirs or `NOBODY`, and the row that each in conflict claims."""

    def differ(row: int, at: int, *columns: str) -> bool:
        pairs = ((getattr(ours, name)[row], getattr(theirs, name)[at]) for name in columns)
        return any(one and other and one != other for one, other in pairs)

    def may_be_named(row: int, at: int) -> bool:
        classmates = ours.classes[row] == theirs.classes[at] != ""
        return not differ(row, at, "schools", *(() if classmates else ("classes", "bare_ids", "emails")))

    def agree(row: int, at: int) -> bool:
        one, other = ours.names[row], theirs.names[at]
        return (one == other or names_agree(one, other)) if one and other else not differ(row, at, "schools")

    rows, claims = [settled.get(row, NOBODY) for row in range(len(ours.names))], {}
    waiting = [row for row in range(len(rows)) if row not in settled]
    for step in steps:
        if not waiting or not all(any(getattr(side, name)) for name in step for side in (ours, theirs)):
            continue
        signs = ours.signs(step)
        row_of = _sole_rows(theirs.signs(step), {signs[row] for row in waiting})
        found = {row: row_of[signs[row]] for row in waiting if signs[row] in row_of}
        if step in BY_NAME:
            sole = _sole_rows(signs, row_of)
            found = {row: at for row, at in found.items() if signs[row] in sole and may_be_named(row, at)}
        agreed = {row: at for row, at in found.items() if step in BY_NAME or agree(row, at)}
        claimed = Counter([*rows, *agreed.values()] if found else ())
        for row, at in found.items():
            if row in agreed and claimed[at] == 1:
                rows[row] = at
            else:
                claims[row] = at
        waiting = [row for row in waiting if row not in found]
    return rows, claims


def _sole_rows(signs: Sequence[str], wanted: Collection[str]) -> dict[str, int]:
    """Return the row of each wanted sign that stands just once."""
    rows: dict[str, int] = {}
    for row, sign in enumerate(signs):
        if sign and sign in wanted:
            rows[sign] = NOBODY if sign in rows else row
    return {sign: row for sign, row in rows.items() if row != NOBODY}
