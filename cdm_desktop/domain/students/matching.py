"""Which row of the roster is which student. In any doubt there is no match."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cdm_desktop.domain.arrays import Flags, Integers
from cdm_desktop.domain.assessments.responses import Students
from cdm_desktop.domain.names import name_key, names_agree, plain

Texts = NDArray[np.object_]
NOBODY = -1


def match_students(
    sat: Students, listed: Students, settled: dict[int, int]
) -> tuple[Integers, dict[int, int]]:
    """Each student's row of the roster (students,), and the row that each one in conflict has a claim to.

    `settled` gives the rows that the user chose.
    """
    matching = _by_id(sat, listed, settled)
    _by_name(matching)
    return matching.rows, matching.conflicts


def match_by_id(now: Students, before: Students, settled: dict[int, int]) -> tuple[Integers, dict[int, int]]:
    """The same for two sittings, where a name matches only if neither has an ID, and is otherwise a claim."""
    matching = _by_id(now, before, settled)
    if not any(matching.sat.ids) and not any(matching.listed.ids):
        _by_name(matching)
    unmatched = [row for row in np.flatnonzero(matching.rows == NOBODY).tolist() if row not in settled]
    free = np.setdiff1d(np.arange(len(before)), matching.rows).tolist() if unmatched else []
    for key in ("bare_ids", "name_keys") if free else ():
        ours, theirs = getattr(matching.sat, key), getattr(matching.listed, key)
        row_of = {theirs[row]: row for row in free if theirs[row]}
        matching.conflicts |= {row: row_of[ours[row]] for row in unmatched if ours[row] in row_of}
    return matching.rows, matching.conflicts


def _by_id(sat: Students, listed: Students, settled: dict[int, int]) -> "_Matching":
    matching = _Matching(_Side(sat), _Side(listed), settled)
    matching.by(lambda side: [side.ids])
    matching.by(lambda side: [side.ids, side.schools])
    matching.by(lambda side: [side.bare_ids])
    matching.by(lambda side: [side.bare_ids, side.schools])
    matching.by(lambda side: [side.bare_ids, side.name_keys])
    matching.by(lambda side: [side.emails])
    matching.by(lambda side: [side.emails, side.name_keys])
    return matching


def _by_name(matching: "_Matching") -> None:
    matching.by(lambda side: [side.name_keys, side.classes, side.schools], by_name=True)
    matching.by(lambda side: [side.name_keys, side.classes], by_name=True)
    matching.by(lambda side: [side.name_keys], by_name=True)


def _each(change: Callable[[str], str], texts: Sequence[str] | Texts) -> Texts:
    codes, distinct = pd.factorize(np.asarray(texts, object))
    return np.array([change(text) for text in distinct], object)[codes]


class _Side:
    """The keys of one list, each worked out only if a match needs it. An empty key matches nothing."""

    def __init__(self, students: Students) -> None:
        self.students, self.names = students, np.array(students.names, object)
        self.schools, self.classes = _each(plain, students.schools), _each(plain, students.classes)

    @cached_property
    def ids(self) -> Texts:
        ids = np.array(self.students.ids, object)
        stand_in = (ids == self.names) | (ids == np.array(self.students.emails, object))
        return _each(str.casefold, np.where(stand_in, "", ids))

    @cached_property
    def bare_ids(self) -> Texts:
        return _each(lambda text: text.lstrip("0") or text[:1], self.ids)

    @cached_property
    def emails(self) -> Texts:
        pairs = zip(self.students.emails, self.students.ids, strict=True)
        return _each(str.casefold, [email or (own if "@" in own else "") for email, own in pairs])

    @cached_property
    def name_keys(self) -> Texts:
        return _each(name_key, self.names)


class _Matching:
    def __init__(self, sat: _Side, listed: _Side, settled: dict[int, int]) -> None:
        self.sat, self.listed = sat, listed
        self.rows = np.full(len(sat.names), NOBODY)
        self.rows[list(settled)] = list(settled.values())
        self.open = np.ones(len(sat.names), bool)
        self.open[list(settled)] = False
        self.conflicts: dict[int, int] = {}

    def by(self, key: Callable[[_Side], list[Texts]], *, by_name: bool = False) -> None:
        """Matches the open students whose key stands once on the roster."""
        if not self.open.any():
            return
        keys = key(self.sat), key(self.listed)
        if not all(any(part) for side in keys for part in side):
            return
        ours, theirs = _codes(*keys)
        size = max(ours.max(), theirs.max()) + 1
        row_of = np.full(size, NOBODY)
        row_of[theirs] = np.arange(len(theirs))
        row_of[np.bincount(theirs, minlength=size) != 1] = row_of[0] = NOBODY
        if by_name:
            row_of[np.bincount(ours, minlength=size) != 1] = NOBODY
        students = np.flatnonzero(self.open & (row_of[ours] != NOBODY))
        rows = row_of[ours[students]]
        if by_name:
            near = self._may_be(students, rows)
            students, rows = students[near], rows[near]
        agreed = np.ones(len(students), bool) if by_name else self._agree(students, rows)
        claimed = np.concatenate([self.rows[self.rows != NOBODY], rows[agreed]])
        agreed &= np.bincount(claimed, minlength=len(theirs))[rows] == 1
        self.rows[students[agreed]] = rows[agreed]
        self.conflicts |= dict(zip(students[~agreed].tolist(), rows[~agreed].tolist(), strict=True))
        self.open[students] = False

    def _agree(self, students: Integers, rows: Integers) -> Flags:
        ours, theirs = self.sat.names[students], self.listed.names[rows]
        agreed = np.ones(len(students), bool)
        doubtful = np.flatnonzero(_differ(ours, theirs))
        agreed[doubtful] = list(map(names_agree, ours[doubtful], theirs[doubtful]))
        # Each school may number its own students, so with no name to check, the schools must agree.
        return agreed & ~(((ours == "") | (theirs == "")) & self._elsewhere(students, rows))

    def _may_be(self, students: Integers, rows: Integers) -> Flags:
        """A name needs the class to agree, or else no class, ID or address to speak against it."""
        sat, listed = self.sat, self.listed
        ours, theirs = sat.classes[students], listed.classes[rows]
        against = _differ(ours, theirs) | _differ(sat.bare_ids[students], listed.bare_ids[rows])
        against |= _differ(sat.emails[students], listed.emails[rows])
        return (((ours == theirs) & (ours != "")) | ~against) & ~self._elsewhere(students, rows)

    def _elsewhere(self, students: Integers, rows: Integers) -> Flags:
        return _differ(self.sat.schools[students], self.listed.schools[rows])


def _differ(ours: Texts, theirs: Texts) -> Flags:
    return (ours != theirs) & (ours != "") & (theirs != "")


def _codes(ours: list[Texts], theirs: list[Texts]) -> list[Integers]:
    """For each side, a number per row that is equal for equal keys, and 0 where a part is empty."""
    parts = [np.concatenate(both) for both in zip(ours, theirs, strict=True)]
    codes = np.zeros(len(parts[0]), np.int64)
    for part in parts:
        codes = pd.factorize(codes * len(part) + pd.factorize(part)[0])[0]
    whole = np.logical_and.reduce([part != "" for part in parts])
    return np.split(np.where(whole, codes + 1, 0), [len(ours[0])])
