"""Who is who in a project of format 1, which stored no matches and worked them out at every opening."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from cdm_desktop.domain.assessments.responses import Responses
from cdm_desktop.domain.keys import NOBODY, StudentKey
from cdm_desktop.domain.names import name_key, names_agree, plain
from cdm_desktop.domain.students.details import Register, Students
from cdm_desktop.domain.students.enrolment import with_list
from cdm_desktop.domain.students.matching import match_students, same_id
from cdm_desktop.domain.students.roster import Conflict
from cdm_desktop.storage.formats.project_1 import DetailsCorrection, Identity, Sitting, Tag


class Seating:
    """One sitting's students, in the rows and under the details that format 1 showed."""

    def __init__(self, sitting: Sitting, read: Responses, listed: Register, issue: Iterator[int]) -> None:
        self.sitting, self.read, self.listed, self._issue = sitting, read, listed, issue
        self.papers = len(read.students)
        self.amendments: list[tuple[int, DetailsCorrection]] = []
        self.settled: set[int] = set()
        """The rows that were matched by hand."""
        self.conflicts: dict[int, Conflict] = {}
        self.misbubbled: list[int] = []
        """The rows that format 1 matched by their ID, although their name and class are another child's."""
        self.departed: dict[Identity, StudentKey] = {}
        students = self._amended(read.students, over_roster=False)
        keys = np.append(listed.keys, NOBODY)[self._list_rows(students)]
        keys[keys == NOBODY] = np.fromiter(issue, np.int64, np.count_nonzero(keys == NOBODY))
        enrolment = with_list(Register(keys, students), listed)
        self.keys, self.shown = enrolment.keys.copy(), self._amended(enrolment.students, over_roster=True)

    def key(self, tag: Tag) -> StudentKey:
        """Return the key of a tag's child. One whom the files no longer have gets a key of their own."""
        if (row := self.row(tag)) is not None:
            return StudentKey(self.keys.item(row))
        return self.departed.get(tag.who) or self.departed.setdefault(tag.who, StudentKey(next(self._issue)))

    def row(self, tag: Tag) -> int | None:
        return _placed(tag, self.shown, self._rows_by_id, self.read.digest)

    @cached_property
    def _rows_by_id(self) -> dict[str, list[int]]:
        return _rows_by_id(self.shown)

    def _amended(self, students: Students, *, over_roster: bool) -> Students:
        own = [each for each in self.sitting.amendments if each.over_roster == over_roster]
        index = _rows_by_id(students) if own else {}
        rows = [(_placed(each.student, students, index, self.read.digest), each) for each in own]
        self.amendments += [(row, each) for row, each in rows if row is not None]
        return students.changed({row: dict(each.changes) for row, each in rows if row is not None})

    def _list_rows(self, students: Students) -> np.ndarray:
        """(papers,): each one's row of the class list. What format 1 let pass still withholds no page."""
        listed, rows = self.listed.students, np.full(len(students), NOBODY)
        for pair in self.sitting.pairs:
            ours = _rows_being(students, pair.student, unnamed=self.read.digest)
            theirs = _rows_being(listed, pair.listed) if pair.listed else [NOBODY]
            if len(ours) == len(theirs) == 1:
                rows[ours[0]] = theirs[0]
                self.settled.add(ours[0])
        among, taken = (
            ~np.isin(np.arange(len(rows)), list(self.settled)),
            np.isin(np.arange(len(listed)), rows),
        )
        found = match_students(students, listed, among=among, taken=taken)
        rows = np.where(among, found.rows, rows)
        for row, candidates in found.candidates.items():
            own = _identity(students, row)
            others = {at: _identity(listed, at) for at in candidates}
            by_id = [at for at, other in others.items() if same_id(own.id, other.id)]
            by_id += [
                at for at in candidates if students.emails[row] and students.emails[row] == listed.emails[at]
            ]
            if by_id:
                passed = [
                    at
                    for at in by_id
                    if own.name and others[at].name and names_agree(own.name, others[at].name)
                ]
            else:
                passed = [at for at, other in others.items() if own.group and _seat(own) == _seat(other)]
            if len(passed) == 1 and passed[0] not in rows:
                rows[row] = passed[0]
                self.misbubbled += [row] if by_id else []
            else:
                self.conflicts[row] = Conflict(tuple(map(self.listed.key, candidates)), bool(by_id))
        return rows


def link(seatings: dict[int, Seating]) -> None:
    """Give a child one key in all sittings. `seatings` are by their places in the file, the oldest first."""
    earlier: list[int] = []
    for number, later in seatings.items():
        # From the nearest sitting back, so that what is known by way of one in between is not asked again.
        for before in earlier:
            decided = _link_by_hand(seatings, number, before)
            _link_by_details(later, seatings[before], decided)
        earlier.insert(0, number)


def _link_by_hand(seatings: dict[int, Seating], number: int, before: int) -> list[int]:
    """Apply the matches that the user made between two sittings, and return the later one's rows."""
    later, earlier = seatings[number], seatings[before]
    theirs = {
        half.key: earlier.row(half.student) for half in earlier.sitting.matches if half.sitting == number
    }
    halves = (
        (later.row(half.student), theirs.get(half.key))
        for half in later.sitting.matches
        if half.sitting == before
    )
    rows = {row: was for row, was in halves if row is not None}
    for row, was in rows.items():
        if was is None:
            continue
        old, new, scope = later.keys[row], earlier.keys[was], list(seatings.values())
        if old in later.listed:
            old, new, scope = new, old, [earlier] if new in later.listed else scope
        if not any(np.isin([old, new], each.keys[: each.papers]).all() for each in scope):
            for each in scope:
                each.keys[each.keys == old] = new
    later.settled.update(rows)
    return list(rows)


def _link_by_details(later: Seating, earlier: Seating, decided: Sequence[int]) -> None:
    """Format 1 matched by name only where neither sitting had IDs. A doubt cost the history, not the page."""
    now, before = (replace(each.read, students=each.shown).identifiable for each in (later, earlier))
    among = ~np.isin(later.keys, np.append(earlier.keys, later.listed.keys))
    among[[*decided, *(row for row, each in later.conflicts.items() if each.withholds_page)]] = False
    found = match_students(now, before, among=among, taken=np.isin(earlier.keys, later.keys))
    doubts, ids, ids_before = dict(found.candidates), now.school_ids, before.school_ids
    by_name = not any(ids) and not any(ids_before)
    for row in np.flatnonzero(found.rows != NOBODY).tolist():
        was = found.rows.item(row)
        sure = by_name or same_id(ids[row], ids_before[was]) or same_id(now.emails[row], before.emails[was])
        if sure and not (was in earlier.conflicts and earlier.conflicts[was].withholds_page):
            later.keys[row] = earlier.keys[was]
        else:
            doubts[row] = (was,)
    for row, candidates in doubts.items():
        conflict = Conflict(
            tuple(StudentKey(earlier.keys.item(at)) for at in candidates), withholds_page=False
        )
        later.conflicts[row] = conflict.beside(later.conflicts.get(row))


def _placed(tag: Tag, students: Students, rows_by_id: dict[str, list[int]], digest: str) -> int | None:
    """Return the row that format 1 took a tag to belong to, if any."""
    own, name, school, _ = tag.who
    rows = rows_by_id.get(own, [])
    same = [row for row in rows if _identity(students, row) == tag.who]
    same_paper = tag.digest == digest and 0 <= tag.row < len(students)
    if same_paper and tag.row in same:
        return tag.row
    if not same and own != name and name:  # moved to another class
        same = [row for row in rows if _identity(students, row)[1:3] == (name, school)]
    if len(same) == 1:
        return same[0]
    if same_paper and not same:  # a class list has since given the child an ID, a name or a class
        now = _identity(students, tag.row)
        if names_agree(name, now.name) and (
            now.id == own or (name and now.name and (own == name or now.id == now.name))
        ):
            return tag.row
    return None


def _rows_by_id(students: Students) -> dict[str, list[int]]:
    rows = defaultdict(list)
    for row, own in enumerate(students.ids):
        rows[own].append(row)
    return rows


def _rows_being(students: Students, who: Identity, unnamed: str = "") -> list[int]:
    rows = (row for row, own in enumerate(students.ids) if own == who.id)
    return [
        row for row in rows if _identity(students, row)._replace(name=students.names[row] or unnamed) == who
    ]


def _identity(students: Students, row: int) -> Identity:
    return Identity(students.ids[row], students.names[row], students.schools[row], students.classes[row])


def _seat(who: Identity) -> tuple[str, str]:
    return name_key(who.name), plain(who.group)
