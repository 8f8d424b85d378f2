"""The one answer to "is this the same child?". In any doubt there is no match.

Two rows are one child if they share an ID, an e-mail address, or a name and class, and nothing about either
points to somebody else. Where the signs point to different children, the row is in conflict with them all.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cdm_desktop.domain.arrays import Flags, Integers
from cdm_desktop.domain.keys import NOBODY
from cdm_desktop.domain.names import name_key, name_words, names_agree, plain
from cdm_desktop.domain.students.details import Register, Students
from cdm_desktop.domain.students.roster import Conflict

_Texts = NDArray[np.object_]

_MOST_SHARING = 200
"""A sign that more rows than this share, such as the name "Anonymous", points to nobody."""


@dataclass(frozen=True, eq=False)
class Matches:
    rows: Integers
    """(incoming students,): each one's row among the known students, or `NOBODY`."""
    candidates: dict[int, tuple[int, ...]]
    """For each unmatched student whose details point to known students, their rows, the likeliest first."""
    by_name_alone: frozenset[int]
    """Those of them who have one known student's name, with another class or address and no other ID."""

    def conflicts(self, known: Register) -> dict[int, Conflict]:
        """Return the `candidates` as conflicts, by row. `known` holds the known students with their keys."""
        return {
            row: Conflict(tuple(map(known.key, rows)), withholds_page=row not in self.by_name_alone)
            for row, rows in self.candidates.items()
        }


def match_students(
    incoming: Students, known: Students, *, among: Flags | None = None, taken: Flags | None = None
) -> Matches:
    """Match the incoming students that `among` marks with the known ones that `taken` does not."""
    waiting = np.ones(len(incoming), bool) if among is None else among.copy()
    free = np.ones(len(known), bool) if taken is None else ~taken
    rows = np.full(len(incoming), NOBODY)
    if not (waiting.any() and len(known)):
        return Matches(rows, {}, frozenset())
    ours, theirs = _Columns(incoming), _Columns(known)
    obvious, at = _obvious_pairs(ours, theirs, waiting, free)
    rows[obvious], waiting[obvious], free[at] = at, False, False
    if not waiting.any():
        return Matches(rows, {}, frozenset())
    contested = pd.Index(theirs.bare_ids).isin(set(ours.bare_ids[waiting]) - {""})
    return _weigh(_Side(ours, waiting, waiting), _Side(theirs, free | contested, free), rows)


def identical_rows(incoming: Students, known: Students) -> Integers:
    """Return, for each incoming student, the one known row with the very same details, or `NOBODY`."""
    if incoming == known:
        return np.arange(len(known))
    ours, theirs = (
        np.array(["\n".join(row) for row in zip(*each.columns[:4], strict=True)], object)
        for each in (incoming, known)
    )
    return _sole_partners(ours, theirs)


def same_id(one: str, other: str) -> bool:
    """Say whether two IDs are one, whatever their case, leading zeros and ".0"."""
    return bool(one) and bare_id(one) == bare_id(other)


def bare_id(own_id: str) -> str:
    return whole_id(own_id).lstrip("0").casefold() or own_id[:1]


def whole_id(own_id: str) -> str:
    """Return "100" for "100.0", as pandas saves a column of IDs that has a gap."""
    return own_id[:-2] if own_id.endswith((".0", ",0")) and own_id[:-2].isdecimal() else own_id


class _Columns:
    """The students' details as arrays, in the spellings by which they are compared."""

    def __init__(self, students: Students) -> None:
        self.students, self.names = students, np.array(students.names, object)
        self.ids = np.array(students.school_ids, object)
        self.bare_ids = np.array([bare_id(own) for own in self.ids], object)
        self.schools, self.classes = _each(plain, students.schools), _each(plain, students.classes)

    @cached_property
    def name_keys(self) -> _Texts:
        return _each(name_key, self.students.names)

    @cached_property
    def has_namesake(self) -> Flags:
        return pd.Index(self.name_keys).duplicated(keep=False)


def _each(change: Callable[[str], str], texts: Sequence[str]) -> _Texts:
    codes, distinct = pd.factorize(np.array(texts, object))
    return np.array([change(text) for text in distinct], object)[codes]


def _sole_partners(ours: _Texts, theirs: _Texts) -> Integers:
    """Return where each of our texts stands among theirs, if it is not empty and stands once on each side."""
    codes, distinct = pd.factorize(np.concatenate([ours, theirs]))
    here, there = np.split(codes, [len(ours)])
    row_of = np.full(len(distinct), NOBODY)
    row_of[there] = np.arange(len(there))
    for side in (here, there):
        row_of[np.bincount(side, minlength=len(distinct)) != 1] = NOBODY
    return np.where(ours == "", NOBODY, row_of[here])


def _obvious_pairs(
    ours: _Columns, theirs: _Columns, waiting: Flags, free: Flags
) -> tuple[Integers, Integers]:
    """Return the pairs of rows that share an ID and differ in nothing. Most do, so arrays save the time."""
    partners = _sole_partners(np.where(waiting, ours.bare_ids, ""), theirs.bare_ids)
    here = np.flatnonzero(np.append(free, False)[partners])
    there = partners[here]

    def differ(one: _Texts, other: _Texts) -> Flags:
        return (one[here] != other[there]) & (one[here] != "") & (other[there] != "")

    respelt = differ(ours.names, theirs.names)
    if respelt.any():
        respelt &= (
            differ(ours.name_keys, theirs.name_keys) | ours.has_namesake[here] | theirs.has_namesake[there]
        )
    same = ~(respelt | differ(ours.classes, theirs.classes) | differ(ours.schools, theirs.schools))
    return here[same], there[same]


class _Signs(NamedTuple):
    """What tells one student apart. Each is empty where it is unknown."""

    id: str
    bare_id: str
    email: str
    name: str
    words: list[str]
    school: str
    group: str

    @property
    def handles(self) -> list[Hashable]:
        """The signs by which another row of this child can be looked up."""
        # A Chinese name is written with or without a space.
        unspaced = "" if self.name.isascii() else "".join(self.words)
        signs = self.bare_id, self.email, " ".join(sorted(self.words)), unspaced
        return [(kind, sign) for kind, sign in enumerate(signs) if sign]


class _Likeness(IntEnum):
    OTHER_NAME = 0
    MIDDLE_NAME_APART = 1
    SAME_WORDS = 2
    SAME_OR_UNKNOWN = 3


class _Bond(IntEnum):
    """The surest sign that two rows share."""

    NONE = 0
    NAME = 1
    EMAIL = 2
    ID = 3


class _Pair:
    """The evidence that two rows are one child. It is the same whichever of them comes first."""

    def __init__(self, one: _Signs, other: _Signs) -> None:
        self.likeness, named = _likeness(one, other), bool(one.name and other.name)
        elsewhere, self.moved = _differ(one.school, other.school), _differ(one.group, other.group)
        self.other_id, other_email = _differ(one.bare_id, other.bare_id), _differ(one.email, other.email)
        same_class = bool(one.group) and one.group == other.group
        self.namesakes = named and bool(self.likeness) and not elsewhere
        # Each school may number its own students, so across schools an ID needs a name to back it.
        if one.bare_id and one.bare_id == other.bare_id and (self.likeness or not elsewhere):
            self.bond, self.sound = _Bond.ID, bool(self.likeness) and (named or not elsewhere)
        elif one.email and one.email == other.email:
            # Siblings share a parent's address, so under another ID it needs a name to back it too.
            self.bond, self.sound = _Bond.EMAIL, bool(self.likeness) and (named or not self.other_id)
        elif self.namesakes and not set(one.handles).isdisjoint(other.handles):
            self.bond = _Bond.NAME
            self.sound = not self.other_id and (same_class or not (self.moved or other_email))
        else:
            self.bond, self.sound = _Bond.NONE, False
        self.holds_id = self.bond is _Bond.ID and not elsewhere
        self.fit = not self.moved, self.likeness
        self.rank = *self.fit, self.bond, one.id == other.id, not elsewhere, same_class

    def rivals(self, best: _Pair) -> bool:
        """Say whether this pair, which shares a row with `best`, casts doubt on it."""
        if self.bond > best.bond or (self.namesakes and self.fit > best.fit):
            return True
        return self.sound and self.rank == best.rank


def _likeness(one: _Signs, other: _Signs) -> _Likeness:
    # "Li, Na" may be Li Na or Na Li, so the order of the words counts only between like spellings.
    if not (one.name and other.name) or (one.words, "," in one.name) == (other.words, "," in other.name):
        return _Likeness.SAME_OR_UNKNOWN
    if sorted(one.words) == sorted(other.words):
        return _Likeness.SAME_WORDS
    return _Likeness.MIDDLE_NAME_APART if names_agree(one.name, other.name) else _Likeness.OTHER_NAME


def _differ(one: str, other: str) -> bool:
    return bool(one and other and one != other)


class _Side:
    """The rows of one list that need a closer look, and which of them are still free."""

    def __init__(self, columns: _Columns, wanted: Flags, free: Flags) -> None:
        self.free, students = free, columns.students
        self.signs = {
            row: _Signs(
                columns.ids[row].casefold(),
                columns.bare_ids[row],
                (students.emails[row] or students.ids[row] * ("@" in students.ids[row])).casefold(),
                students.names[row],
                name_words(students.names[row]),
                columns.schools[row],
                columns.classes[row],
            )
            for row in np.flatnonzero(wanted).tolist()
        }
        self._rows_with: dict[Hashable, list[int]] = defaultdict(list)
        for row, signs in self.signs.items():
            for handle in (*signs.handles, *_classmate_handles(signs)):
                self._rows_with[handle].append(row)

    def pairs(self, signs: _Signs) -> dict[int, _Pair]:
        """Return, by row, the students that a student of the other list may be."""
        found = self._found(signs, signs.handles)
        if any(pair.sound and pair.moved for pair in found.values()):
            found |= self._found(signs, _classmate_handles(signs))
        return {row: pair for row, pair in found.items() if pair.bond or pair.namesakes}

    def claims(self, pairs: dict[int, _Pair]) -> dict[int, _Pair]:
        """Return the pairs that still count. An ID points to its holder even once they are matched."""
        return {row: pair for row, pair in pairs.items() if self.free[row] or pair.holds_id}

    def _found(self, signs: _Signs, handles: Iterable[Hashable]) -> dict[int, _Pair]:
        sharing = (self._rows_with.get(handle, ()) for handle in handles)
        rows = {row for rows in sharing if len(rows) <= _MOST_SHARING for row in rows}
        return {row: _Pair(signs, self.signs[row]) for row in sorted(rows)}


def _classmate_handles(signs: _Signs) -> list[Hashable]:
    """Return the signs that find a classmate with a longer or shorter form of the same name."""
    return [(signs.group, word) for word in signs.words] if signs.group else []


def _weigh(ours: _Side, theirs: _Side, rows: Integers) -> Matches:
    """Accept the surest pairs first, so that a child who has a row of their own is nobody's rival."""
    pairs = {row: theirs.pairs(signs) for row, signs in ours.signs.items()}
    sound = [(pair, row, at) for row, own in pairs.items() for at, pair in own.items() if pair.sound]
    doubted: set[int] = set()
    for pair, row, at in sorted(sound, key=lambda each: each[0].rank, reverse=True):
        if row in doubted or not (ours.free[row] and theirs.free[at]):
            continue
        others = [each for other, each in theirs.claims(pairs[row]).items() if other != at]
        others += [each for other, each in ours.claims(ours.pairs(theirs.signs[at])).items() if other != row]
        if any(each.rivals(pair) for each in others):
            doubted.add(row)
        else:
            rows[row], ours.free[row], theirs.free[at] = at, False, False
    claims = {row: found for row in pairs if ours.free[row] and (found := theirs.claims(pairs[row]))}
    return Matches(
        rows,
        {row: tuple(sorted(own, key=lambda at: own[at].rank, reverse=True)) for row, own in claims.items()},
        frozenset(row for row, own in claims.items() if _by_name_alone(*own.values())),
    )


def _by_name_alone(pair: _Pair, *others: _Pair) -> bool:
    return not others and pair.bond is _Bond.NAME and not (pair.sound or pair.other_id)
